/* Several ranks under mpirun, on this machine. */
#include "tests/app/runs.h"

#include "app/project/run-checkpoints.h"
#include "app/project/run-frames.h"
#include "app/project/run-record.h"
#include "engine/backends/device.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>

#define TRAINING(run, ...) "train", "study", "--run", run, TINY_SETTINGS, __VA_ARGS__
#define IN_TEAM(...) wait_for(start_team("2", ":", WORDS(__VA_ARGS__)))
#define SUCCEED_IN_TEAM(...) answer_of(IN_TEAM(__VA_ARGS__, "--json"), 0)
#define WITH_RANK_1(script, ...) wait_for(start_team("2", script, WORDS(__VA_ARGS__)))

/* Each rank leaves its process id in pid-RANK. Rank 1 also runs the shell's `script` first. */
static GSubprocess *start_team(const char *ranks, const char *script, const char *const *words)
{
    const char *wrapper = text_of("rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; echo $$ >pid-$rank; "
                                  "if [ $rank = 1 ]; then %s; fi; exec \"$@\"",
                                  script);

    return start_under(WORDS(g_getenv("MPIRUN"), "-n", ranks, "sh", "-c", wrapper, "sh"), words,
                       NULL);
}

static void play(const char *ranks, const char *const *words, int status)
{
    const char *const *launcher =
        WORDS("sh", "-c", "ranks=$1; shift 2; exec \"$MPIRUN\" -n $ranks \"$MEMBER\" \"$@\"", "sh",
              ranks);

    assert_ending(wait_for(start_under(launcher, words, NULL)), status, WORDS(""));
}

static pid_t process_of(int rank)
{
    g_autofree char *text = NULL;

    g_assert_true(g_file_get_contents(text_of("pid-%d", rank), &text, NULL, NULL));
    return (pid_t)g_ascii_strtoll(text, NULL, 10);
}

static void assert_said_once(const char *text, const char *phrase)
{
    assert_holds(text, phrase);
    g_assert_true(strstr(text, phrase) == g_strrstr(text, phrase));
}

static void test_mean(void)
{
    play("3", WORDS("average"), 0);
}

static void test_cores_are_shared(void)
{
    play("2", WORDS("share-cores"), 0);
}

static void test_unheard_rank_ends_all(void)
{
    play("2", WORDS("go-unheard"), 1);
}

static gboolean keep_own(G_GNUC_UNUSED const VsTeam *team, G_GNUC_UNUSED float *values,
                         G_GNUC_UNUSED gsize count, G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

/* The state after the first step of run a, had `rank` learned from its own picture alone. */
static VsTensorSet *step_alone(int rank)
{
    const VsTeam team = {.rank = rank, .size = 2, .local_size = 1, .average = keep_own};
    g_autoptr(VsRunRecord) record = vs_run_record_read("study/runs/a", NULL);
    g_autofree char *project = g_canonicalize_filename("study", NULL);
    g_autoptr(VsProject) opened = vs_project_open(project, NULL);
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(opened, NULL);
    g_autoptr(VsRunFrames) frames = vs_run_frames_read("study/runs/a", project, snapshot, NULL);
    VsTrainingData data = vs_run_frames_training_data(frames, record->settings);
    g_autoptr(VsBackend) backend = vs_backend_open("cpu", "f32", &team, NULL);
    g_autoptr(VsTrainer) trainer = vs_trainer_new(backend, record->settings, &data, NULL);
    VsStepResult result;

    g_assert_true(vs_trainer_step(trainer, &result, NULL));
    return vs_trainer_checkpoint(trainer, NULL);
}

/* After one update, Adam's mean is half the gradient. At a rate of zero, the generator meets the
 * same discriminator whichever gradient that was given. */
static void test_gradients_are_averaged(void)
{
    make_study();
    assert_count(SUCCEED_IN_TEAM(TRAINING("a", "--steps", "1", "--precision", "f32", "--set",
                                          "discriminator_rate=0")),
                 "ranks", 2);

    g_autoptr(VsCheckpoint) together = vs_checkpoint_read("study/runs/a", NULL);
    g_autoptr(VsTensorSet) first = step_alone(0);
    g_autoptr(VsTensorSet) second = step_alone(1);

    for (const char *const *block = WORDS("G_mean.", "F_mean.", "D_mean."); *block; block++) {
        double size = 0, error = 0, spread = 0;

        for (guint i = 0; i < first->tensors->len; i++) {
            const VsTensor *a = first->tensors->pdata[i], *b = second->tensors->pdata[i];
            const VsTensor *both = vs_tensor_set_find(together->state, a->name);

            for (gsize j = 0; g_str_has_prefix(a->name, *block) && j < a->count; j++) {
                double mean = ((double)a->data[j] + b->data[j]) / 2;

                size = hypot(size, mean);
                error = hypot(error, both->data[j] - mean);
                spread = hypot(spread, a->data[j] - mean);
            }
        }
        g_test_message("%s off by %.2g, where one picture is by %.2g", *block, error / size,
                       spread / size);
        g_assert_cmpfloat(error, <, 1e-6 * size);
        g_assert_cmpfloat(spread, >, 1e-2 * size);
    }
}

#define LONG_RUN "--steps", "60", "--set", "checkpoint_every=7", "--set", "preview_every=9"

static GSubprocess *train_until(const char *const *words, int preview)
{
    GSubprocess *team = start_team("2", ":", words);

    await_file(team, text_of("study/runs/a/previews/step-%010d-0.png", preview));
    return team;
}

static void check_saved(Ending ending)
{
    JsonObject *stopped = answer_of(ending, 1);
    JsonObject *status = json_at("study/runs/a/status.json");

    assert_said_once(ending.err, "Stopped and saved");
    assert_text(status, "state", "stopped");
    assert_count(status, "checkpoint", vs_json_count(stopped, "steps"));
}

static void test_any_stop_gives_the_same_bits(void)
{
    const char *const *resume = WORDS(TRAINING("a", "--resume", "--json"));

    make_study();
    SUCCEED_IN_TEAM(TRAINING("whole", LONG_RUN));

    /* The output ends only when every rank has. */
    GSubprocess *team = train_until(WORDS(TRAINING("a", LONG_RUN)), 9);
    g_assert_no_errno(kill(process_of(1), SIGKILL));
    g_assert_cmpint(wait_for(team).status, !=, 0);
    g_assert_false(vs_run_is_locked("study/runs/a"));

    team = train_until(resume, 18);
    g_assert_no_errno(kill(process_of(0), SIGKILL));
    g_assert_cmpint(wait_for(team).status, !=, 0);

    team = train_until(resume, 27);
    g_assert_no_errno(kill(process_of(1), SIGTERM));
    check_saved(wait_for(team));

    JsonObject *resumed = answer_of(wait_for(start_team("2", ":", resume)), 0);
    g_assert_cmpint(vs_json_count(resumed, "resumed_from"), >=, 27);
    g_assert_true(vs_json_is_true(resumed, "exact"));
    g_assert_cmpstr(MODEL("a"), ==, MODEL("whole"));
    g_assert_cmpstr(fingerprint("study/runs/a/checkpoints"), ==,
                    fingerprint("study/runs/whole/checkpoints"));
    assert_said_once(IN_TEAM(TRAINING("a", "--resume")).err, "already finished");
    g_assert_false(vs_json_is_true(TRAIN("a", "--resume", "--steps", "61"), "exact"));
}

/* A scheduler signals every task, and a script can signal mpirun. */
static void test_signals_save_once(void)
{
    make_study();
    GSubprocess *team = train_until(
        WORDS(TRAINING("a", "--steps", "1000000", "--json", "--set", "checkpoint_every=1000000")),
        1);
    g_assert_no_errno(kill(process_of(0), SIGTERM));
    g_assert_no_errno(kill(process_of(1), SIGTERM));
    check_saved(wait_for(team));
    g_assert_cmpuint(count_files("study/runs/a/checkpoints"), ==, 1);

    int next = (int)vs_json_count(json_at("study/runs/a/status.json"), "checkpoint") + 1;
    team =
        train_until(WORDS(TRAINING("a", "--resume", "--json", "--set", "preview_every=1")), next);
    g_subprocess_send_signal(team, SIGUSR1);
    check_saved(wait_for(team));
    g_assert_cmpuint(count_files("study/runs/a/checkpoints"), ==, 2);
}

static void test_live_change_reaches_all(void)
{
    make_study();
    SUCCEED_IN_TEAM(TRAINING("set", "--steps", "2", "--set", "lambda_gan=3"));
    play("2", WORDS("steer", "steps=2", TINY), 0);
    g_assert_cmpstr(MODEL("steered"), ==, MODEL("set"));
}

static void test_one_failure_ends_all(void)
{
    make_study();
    assert_ending(WITH_RANK_1("set -- \"$@\" --precision bf16",
                              TRAINING("a", "--steps", "2", "--precision", "f32")),
                  1, WORDS("cpu, f32", "cpu, bf16"));
    assert_ending(WITH_RANK_1("set -- \"$@\" --steps 3", TRAINING("a", "--steps", "2")), 1,
                  WORDS("different checkpoints or settings"));
    assert_ending(WITH_RANK_1("set -- \"$@\" --device cuda", TRAINING("a", "--steps", "2")), 1,
                  WORDS("Rank 1: ", "no CUDA"));
    g_assert_false(exists("study/runs/a"));

    /* One rank meets each of these while the other is in the middle of its step. */
    SUCCEED_IN_TEAM(TRAINING("a", "--steps", "2"));
    for (int frame = 0; frame < STUDY_FRAMES; frame++) {
        const char *path = text_of("plain/images/%06d.png", frame);

        copy_file(path, "whole.png");
        cut_in_half(path);
        Ending ending = IN_TEAM(TRAINING("a", "--resume", "--steps", "100"));
        assert_ending(ending, 1, WORDS(path, "is kept"));
        assert_said_once(ending.err, "verisim: ");
        assert_holds(vs_json_text(json_at("study/runs/a/status.json"), "message"), path);
        copy_file("whole.png", path);
    }
}

static void test_gpus(void)
{
    const char *module = g_getenv("CUDA_DOUBLE");

    if (!module) {
        g_test_skip("This build has no CUDA back end");
        return;
    }
    make_study();
    assert_ending(WITH_RANK_1(text_of("export VERISIM_CUDA_MODULE='%s'", module),
                              TRAINING("a", "--steps", "3")),
                  1, WORDS("“cpu, ", "“cuda, "));

    g_setenv("VERISIM_CUDA_MODULE", module, TRUE);
    assert_text(SUCCEED_IN_TEAM(TRAINING("whole", "--steps", "3")), "device", "cuda");
    /* The discriminator has been updated by then, and the generator has not. */
    Ending ending = WITH_RANK_1("export VERISIM_DOUBLE_FAULT=cudaGraphLaunch:3",
                                TRAINING("a", "--steps", "3", "--set", "checkpoint_every=1"));
    assert_ending(ending, 1, WORDS("verisim: Rank 1: The GPU was lost", "step 1 is kept"));
    SUCCEED_IN_TEAM(TRAINING("a", "--resume"));
    g_assert_cmpstr(MODEL("a"), ==, MODEL("whole"));
    g_setenv("VERISIM_CUDA_MODULE", "", TRUE);
}

static void assert_same_list(JsonObject *first, JsonObject *second, const char *key, guint length)
{
    g_assert_cmpuint(objects_of(first, key)->len, ==, length);
    g_assert_true(
        json_node_equal(json_object_get_member(first, key), json_object_get_member(second, key)));
}

static void test_files_are_shared_out(void)
{
    SUCCEED("simulate", "--out", "more", "--count", "9", "--size", "40x33", "--seed", "5");
    make_study();
    TRAIN("a", "--steps", "2");
    SUCCEED("add", "study", "--synthetic", "more");
    cut_in_half("more/images/000001.png");
    cut_in_half("more/images/000002.png");
    cut_in_half("more/masks/000006.png");

    JsonObject *alone = SUCCEED("translate", "study/runs/a", "more", "--out", "alone");
    JsonObject *shared = answer_of(
        wait_for(start_team("3", ":",
                            WORDS("translate", "study/runs/a", "more", "--out", "team", "--json"))),
        0);
    assert_count(shared, "images", 7);
    assert_same_list(alone, shared, "skipped", 2);
    g_assert_cmpstr(fingerprint("team"), ==, fingerprint("alone"));
    assert_said_once(IN_TEAM("translate", "study/runs/a", "more", "--out", "team").err,
                     "never overwritten");

    alone = SUCCEED("export", "study", "--run", "a", "--out", "sets/alone");
    shared = SUCCEED_IN_TEAM("export", "study", "--run", "a", "--out", "sets/team");
    assert_same_list(alone, shared, "left_out", 3);
    g_assert_cmpstr(fingerprint("sets/team"), ==, fingerprint("sets/alone"));

    /* In these, rank 0 writes what the others have found. */
    for (const char *const *format = WORDS("coco", "yolo"); *format; format++) {
        const char *one = text_of("sets/%s-alone", *format), *all = text_of("sets/%s", *format);

        SUCCEED("export", "study", "--run", "a", "--out", one, "--format", *format, "--with-real",
                "--confirm-real");
        SUCCEED_IN_TEAM("export", "study", "--run", "a", "--out", all, "--format", *format,
                        "--with-real", "--confirm-real");
        g_assert_cmpstr(fingerprint(all), ==, fingerprint(one));
    }

    put_file("astray/more", "a file where its folder should be", -1);
    assert_ending(WITH_RANK_1("set -- \"$@\" --out astray/more", "translate", "study/runs/a",
                              "more", "--out", "again"),
                  1, WORDS("Rank 1: ", "astray/more"));
}

static void test_other_commands_run_once(void)
{
    make_folders();
    assert_count(SUCCEED_IN_TEAM("new", "study", "--synthetic", "plain", "--real", "camera"),
                 "real", STUDY_FRAMES);
    assert_said_once(IN_TEAM("--version").out, "verisim");
    assert_said_once(IN_TEAM("train", "--help").out, "--resume");

    Ending ending = IN_TEAM("train", "study", "--colour");
    assert_ending(ending, 2, WORDS("--help"));
    assert_said_once(ending.err, "--colour");
}

/* Each process would be rank 0 of a team of its own. */
static void test_foreign_launcher_is_refused(void)
{
    make_study();
    assert_ending(wait_for(start_under(WORDS("env", "PMI_RANK=0", "PMI_SIZE=2"),
                                       WORDS(TRAINING("a", "--steps", "1")), NULL)),
                  1, WORDS("MPI joins only 1"));
    g_assert_false(exists("study/runs/a"));
}

static void test_steering_reaches_all(void)
{
    make_study();
    GSubprocess *team =
        start_team("2", ":", WORDS("train", "study", "--run", "a", ENDLESS, "--json"));

    await_file(team, "study/runs/a/model.safetensors");
    int paused = STEER("a", "--set", "lambda_ss=1", "--pause");
    MISUSE("does not use", "steer", "study", "--run", "a", "--set", "lambda_cycle=1");
    g_assert_cmpint(STEER("a", "--set", "learning_rate=0.001", "--continue"), ==, paused);
    const char *stopped = text_of("%d", STEER("a", "--stop"));
    check_saved(wait_for(team));

    /* Here every rank takes the changes from the record. */
    JsonObject *replay = SUCCEED_IN_TEAM("train", "study", "--run", "b", "--replay", "a");
    g_assert_true(vs_json_is_true(vs_json_object(replay, "replay"), "same"));
    g_assert_cmpstr(MODEL("b"), ==, MODEL("a"));
    assert_count(SUCCEED_IN_TEAM("train", "study", "--run", "c", "--from", "a", "--at",
                                 text_of("%d", paused), "--steps", stopped, "--seed", "1"),
                 "resumed_from", paused);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/team/mean", test_mean);
    add_test("/team/cores-are-shared", test_cores_are_shared);
    add_test("/team/gradients-are-averaged", test_gradients_are_averaged);
    add_test("/team/any-stop-gives-the-same-bits", test_any_stop_gives_the_same_bits);
    add_test("/team/signals-save-once", test_signals_save_once);
    add_test("/team/live-change-reaches-all", test_live_change_reaches_all);
    add_test("/team/steering-reaches-all", test_steering_reaches_all);
    add_test("/team/one-failure-ends-all", test_one_failure_ends_all);
    add_test("/team/unheard-rank-ends-all", test_unheard_rank_ends_all);
    add_test("/team/gpus", test_gpus);
    add_test("/team/files-are-shared-out", test_files_are_shared_out);
    add_test("/team/other-commands-run-once", test_other_commands_run_once);
    add_test("/team/foreign-launcher-is-refused", test_foreign_launcher_is_refused);
    return g_test_run();
}
