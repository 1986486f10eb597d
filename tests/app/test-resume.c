/* Stopping, killing and going on. */
#include "tests/app/runs.h"

#include "app/project/run-steps.h"
#include "engine/base/file.h"

#include <glib/gstdio.h>
#include <signal.h>

#define RESUME(...) "train", "study", "--run", "a", "--resume", __VA_ARGS__

#define LONG_RUN                                                                                   \
    TINY_SETTINGS, "--steps", "200", "--set", "checkpoint_every=7", "--set", "preview_every=9"

/* Previews outlast checkpoints, so they are what is waited for. */
static Ending interrupt(const char *const *words, int preview, int signal)
{
    GSubprocess *process = start_verisim(words, NULL);
    g_autofree char *path = vs_step_path("study/runs/a/previews", preview, "-0.png");

    await_file(process, path);
    g_subprocess_send_signal(process, signal);
    return wait_for(process);
}

static void test_any_stop_gives_the_same_bits(void)
{
    make_study();
    SUCCEED("train", "study", "--run", "whole", LONG_RUN);

    Ending ending = interrupt(WORDS("train", "study", "--run", "a", LONG_RUN), 1, SIGKILL);
    g_assert_cmpint(ending.status, ==, -SIGKILL);
    ending = interrupt(WORDS(RESUME(LONG_RUN)), 9, SIGKILL);
    g_assert_cmpint(ending.status, ==, -SIGKILL);
    put_file("study/runs/a/checkpoints/.verisim-AbCdEf", "half a checkpoint", -1);

    JsonObject *stopped = answer_of(interrupt(WORDS(RESUME("--json")), 27, SIGTERM), 1);
    gint64 step = vs_json_count(stopped, "steps");
    g_assert_cmpint(vs_json_count(stopped, "resumed_from"), >=, 7);
    g_assert_true(exists(checkpoint_of("a", (int)step)));

    JsonObject *resumed = SUCCEED(RESUME("--device", "auto"));
    assert_count(resumed, "resumed_from", step);
    assert_count(resumed, "steps", 200);
    g_assert_true(json_object_get_boolean_member(resumed, "exact"));
    g_assert_cmpstr(MODEL("a"), ==, MODEL("whole"));
    g_assert_cmpstr(fingerprint("study/runs/a/checkpoints"), ==,
                    fingerprint("study/runs/whole/checkpoints"));
    g_assert_cmpstr(fingerprint("study/runs/a/previews"), ==,
                    fingerprint("study/runs/whole/previews"));
    assert_same_curves("study/runs/a", "study/runs/whole", 200);
}

static void check_signal_saves(int signal)
{
    GSubprocess *process =
        start_verisim(WORDS("train", "study", "--run", "a", TINY_SETTINGS, "--steps", "1000000",
                            "--set", "checkpoint_every=1000000", "--json"),
                      NULL);

    await_file(process, "study/runs/a/model.safetensors");
    FAIL(WORDS("runs/a", "locked"), RESUME("--json"));
    assert_holds(VERISIM("export", "study", "--run", "a", "--out", "early").err, "not finished");
    g_assert_cmpuint(count_files("early/images"), ==, STUDY_FRAMES);
    g_subprocess_send_signal(process, signal);

    JsonObject *stopped = answer_of(wait_for(process), 1);
    g_assert_false(json_object_get_boolean_member(stopped, "finished"));
    assert_holds(vs_json_text(stopped, "error"), "--resume");
    g_assert_true(exists(checkpoint_of("a", (int)vs_json_count(stopped, "steps"))));
    assert_text(json_at("study/runs/a/status.json"), "state", "stopped");
}

static void test_signals_save(void)
{
    make_study();
    check_signal_saves(SIGTERM);
    g_assert_true(vs_file_remove("study/runs/a", NULL) && vs_file_remove("early", NULL));
    check_signal_saves(SIGINT);
}

static void test_finished_run(void)
{
    make_study();
    TRAIN("a", "--steps", "4");
    const char *folder = fingerprint("study/runs/a"), *model = MODEL("a");

    FAIL(WORDS("runs/a", "--resume"), "train", "study", "--run", "a", TINY_SETTINGS);
    MISUSE("4 steps", RESUME("--steps", "2"));
    MISUSE("generator_width", RESUME("--set", "generator_width=8"));
    MISUSE("cut", RESUME("--method", "cut"));
    Ending again = VERISIM(RESUME("--json"));
    assert_count(answer_of(again, 0), "resumed_from", 4);
    assert_holds(again.err, "already finished");
    g_assert_cmpstr(fingerprint("study/runs/a"), ==, folder);

    /* Even one more step must have a rate above zero. */
    assert_count(SUCCEED(RESUME("--steps", "5")), "steps", 5);
    g_autofree char *preview = vs_step_path("study/runs/a/previews", 5, "-0.png");
    g_assert_true(exists(preview));
    g_assert_cmpstr(MODEL("a"), !=, model);
}

static void test_damaged_checkpoints(void)
{
    make_study();
    TRAIN("a", "--steps", "4", "--set", "checkpoint_every=2");
    SUCCEED(RESUME("--steps", "6", "--set", "learning_rate=0.001"));
    const char *model = MODEL("a");

    /* Both leave the run at step 2, before the changes that it must now replay. */
    g_autofree char *content = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(checkpoint_of("a", 6), &content, &size, NULL));
    content[size - 100] ^= 1;
    put_file(checkpoint_of("a", 6), content, (gssize)size);
    cut_in_half(checkpoint_of("a", 4));

    Ending ending = VERISIM(RESUME("--json"));
    assert_count(answer_of(ending, 0), "resumed_from", 2);
    assert_holds(ending.err, checkpoint_of("a", 6));
    assert_holds(ending.err, checkpoint_of("a", 4));
    g_assert_cmpstr(MODEL("a"), ==, model);

    for (int step = 2; step <= 6; step += 2)
        cut_in_half(checkpoint_of("a", step));
    FAIL(WORDS("no whole checkpoint"), RESUME("--steps", "8"));
    g_assert_cmpstr(MODEL("a"), ==, model);
}

static void test_inexact_resume_says_so(void)
{
    make_study();
    TRAIN("a", "--steps", "2", "--precision", "f32");
    assert_text(SUCCEED(RESUME("--steps", "3")), "precision", "f32");

    copy_file("camera/images/000000.png", "camera/images/000001.png");
    Ending ending = VERISIM(RESUME("--steps", "4", "--json"));
    g_assert_false(json_object_get_boolean_member(answer_of(ending, 0), "exact"));
    assert_holds(ending.err, "camera/images/000001.png");

    g_assert_no_errno(g_remove("camera/images/000001.png"));
    FAIL(WORDS("camera/images/000001.png", "No such file"), RESUME("--steps", "5"));
}

static void test_moved_project(void)
{
    make_folders();
    SUCCEED("new", "apart", "--synthetic", "plain", "--real", "camera");
    SUCCEED("train", "apart", "--run", "a", TINY_SETTINGS, "--steps", "2");
    g_assert_no_errno(g_mkdir("all", 0777));
    g_assert_no_errno(g_rename("apart", "all/apart"));
    assert_count(SUCCEED("train", "all/apart", "--run", "a", "--resume", "--steps", "3"), "steps",
                 3);

    /* Its frames follow. */
    g_assert_no_errno(g_rename("plain", "all/plain"));
    g_assert_no_errno(g_rename("camera", "all/camera"));
    assert_count(SUCCEED("train", "all/apart", "--run", "a", "--resume", "--steps", "4"), "steps",
                 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/resume/any-stop-gives-the-same-bits", test_any_stop_gives_the_same_bits);
    add_test("/resume/signals-save", test_signals_save);
    add_test("/resume/finished-run", test_finished_run);
    add_test("/resume/damaged-checkpoints", test_damaged_checkpoints);
    add_test("/resume/inexact-resume-says-so", test_inexact_resume_says_so);
    add_test("/resume/moved-project", test_moved_project);
    return g_test_run();
}
