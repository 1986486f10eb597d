/* Training a record again, here and from what is published. */
#include "tests/app/runs.h"

#include "app/project/staging.h"
#include "engine/base/file.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#define REPLAYING(project, run, record) "train", project, "--run", run, "--replay", record
#define REPLAY(...) vs_json_object(SUCCEED(REPLAYING(__VA_ARGS__)), "replay")

static void make_extended_run(void)
{
    make_study();
    TRAIN("a", UNWATCHED, "--steps", "4", "--set", "checkpoint_every=2");
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "7", "--set", "lambda_ss=1");
}

static void assert_differs(JsonObject *outcome, const char *cause)
{
    JsonArray *causes = json_object_get_array_member(outcome, "causes");

    g_assert_false(json_object_get_boolean_member(outcome, "same"));
    g_assert_cmpuint(json_array_get_length(causes), ==, 1);
    g_assert_cmpstr(json_array_get_string_element(causes, 0), ==, cause);
}

static void test_extended_run(void)
{
    make_extended_run();
    const char *original = fingerprint("study/runs/a");

    g_assert_true(vs_json_is_true(REPLAY("study", "b", "a"), "same"));
    g_assert_cmpstr(MODEL("b"), ==, MODEL("a"));
    g_assert_cmpstr(changes_of("b"), ==, changes_of("a"));
    assert_holds(VERISIM("runs", "study").out, "The replay equals a");
    g_assert_cmpstr(fingerprint("study/runs/a"), ==, original);

    MISUSE("lambda_ss=1", REPLAYING("study", "c", "a"), "--set", "lambda_ss=2");
    MISUSE("steps=7", REPLAYING("study", "c", "a"), "--steps", "9");
    FAIL(WORDS("config.json"), REPLAYING("study", "c", "./plain"));
    SUCCEED(REPLAYING("study", "c", "a"), "--set", "checkpoint_every=1");
    g_assert_cmpstr(MODEL("c"), ==, MODEL("a"));
}

static void test_published_record(void)
{
    make_extended_run();
    SUCCEED("record", "study", "--run", "a", "--out", "paper");
    FAIL(WORDS("never overwritten"), "record", "study", "--run", "a", "--out", "paper");

    g_auto(GStrv) names = vs_folder_names("paper");
    g_autofree char *list = g_strjoinv(" ", names);
    g_autofree char *frames = vs_json_print(json_at("paper/frames.json"));
    g_assert_cmpstr(list, ==, "changes.json config.json curves frames.json status.json");
    g_assert_null(strstr(frames, "camera"));
    g_assert_null(strstr(frames, ".png"));

    /* A reader has the frames elsewhere, one under another name, and more of them. */
    g_assert_no_errno(g_rename("plain", "renders"));
    g_assert_no_errno(g_rename("camera", "video"));
    g_assert_no_errno(g_rename("video/images/000000.png", "video/images/000009.png"));
    g_assert_no_errno(g_rename("video/masks/000000.png", "video/masks/000009.png"));
    SUCCEED("simulate", "--out", "more", "--count", "2", "--size", "64x48", "--look", "camera");
    SUCCEED("new", "reader", "--synthetic", "renders", "--real", "more");
    FAIL(WORDS("lacks 3 of the 6 frames", "real frame 1"), REPLAYING("reader", "b", "paper"));

    g_assert_true(vs_file_append("video/images/000001.png", "padding", 7, NULL));
    SUCCEED("add", "reader", "--real", "video");

    Ending ending = VERISIM(REPLAYING("reader", "b", "paper"), "--json");
    g_assert_true(vs_json_is_true(vs_json_object(answer_of(ending, 0), "replay"), "same"));
    g_assert_null(strstr(ending.err, "inexact"));
    g_assert_cmpstr(fingerprint("reader/runs/b/model.safetensors"), ==, MODEL("a"));
}

/* A project from before there were fingerprints. */
static void forget_pixels(const char *path)
{
    sqlite3 *database = NULL;

    g_assert_cmpint(sqlite3_open(path, &database), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_exec(database, "UPDATE frames SET fingerprint = 0", NULL, NULL, NULL),
                    ==, SQLITE_OK);
    sqlite3_close(database);
}

static void test_record_of_an_older_project(void)
{
    make_study();
    forget_pixels("study/project.db");
    TRAIN("a", UNWATCHED, "--steps", "2");
    SUCCEED("record", "study", "--run", "a", "--out", "paper");
    g_assert_true(vs_json_is_true(REPLAY("study", "b", "paper"), "same"));

    cut_in_half("camera/images/000001.png");
    FAIL(WORDS("camera/images/000001.png", "changed"), "record", "study", "--run", "a", "--out",
         "late");
    g_assert_false(exists("late"));
}

static void test_bare_record(void)
{
    make_extended_run();
    copy_file("study/runs/a/config.json", "bare/config.json");
    copy_file("study/runs/a/changes.json", "bare/changes.json");

    g_assert_true(json_object_get_null_member(REPLAY("study", "b", "bare"), "same"));
    g_assert_cmpstr(MODEL("b"), ==, MODEL("a"));
}

static void test_says_what_differs(void)
{
    make_study();
    TRAIN("a", UNWATCHED, "--steps", "3", "--precision", "f32");

    Ending ending = wait_for(start_under(WORDS("env", "OMP_NUM_THREADS=2"),
                                         WORDS(REPLAYING("study", "threads", "a")), NULL));
    assert_ending(ending, 0, WORDS("may not give the same bits", "OMP_NUM_THREADS"));

    run_program(WORDS("cp", "-r", "study/runs/a", "other"));
    run_program(WORDS("sed", "-i", "s/Verisim [^,]*,/Verisim 0.0.1,/", "other/changes.json"));
    run_program(WORDS("sed", "-i", "s/sha256\" : \"/&0/", "other/status.json"));
    assert_differs(REPLAY("study", "build", "other"), "build");

    copy_file("camera/images/000000.png", "camera/images/000001.png");
    copy_file("camera/images/000000.png", "camera/images/000002.png");
    JsonObject *outcome = REPLAY("study", "frames", "a");
    assert_differs(outcome, "frames");
    assert_holds(vs_json_text(outcome, "summary"), "camera/images/000001.png");
    g_assert_cmpint(vs_json_count(outcome, "first_difference"), >, 0);

    SUCCEED("record", "study", "--run", "frames", "--out", "paper");
    g_autofree char *status = vs_json_print(json_at("paper/status.json"));
    g_assert_null(strstr(status, "camera"));
}

/* Leaves the replay as if it had been killed after its checkpoint of step 2. */
static void roll_back(const char *run)
{
    for (int step = 3; step <= 7; step++)
        g_assert_true(vs_file_remove(checkpoint_of(run, step), NULL));
    g_assert_true(vs_file_remove(text_of("study/runs/%s/status.json", run), NULL));
}

static void test_resumed_replay(void)
{
    make_extended_run();
    g_assert_nonnull(REPLAY("study", "b", "a"));
    g_assert_true(vs_file_remove("study/runs/a", NULL));

    roll_back("b");
    JsonObject *resumed = SUCCEED(REPLAYING("study", "b", "a"), "--resume");
    assert_count(resumed, "resumed_from", 2);
    g_assert_true(vs_json_is_true(vs_json_object(resumed, "replay"), "same"));

    /* Killed after its last step, and before the comparison. */
    put_file("study/runs/b/status.json",
             "{\"version\": 1, \"state\": \"finished\", \"checkpoint\": 7}", -1);
    resumed = SUCCEED("train", "study", "--run", "b", "--resume");
    g_assert_true(vs_json_is_true(vs_json_object(resumed, "replay"), "same"));

    roll_back("b");
    resumed = SUCCEED("train", "study", "--run", "b", "--resume", "--set", "lambda_gan=2");
    assert_differs(vs_json_object(resumed, "replay"), "settings");
}

static void test_run_of_an_older_version(void)
{
    make_extended_run();
    for (const char *const *pair =
             WORDS("config.json", "id", "changes.json", "engines", "status.json", "model_sha256");
         *pair; pair += 2) {
        JsonObject *document = json_at(text_of("study/runs/a/%s", pair[0]));

        json_object_remove_member(document, pair[1]);
        g_assert_true(vs_document_write(document, "study/runs/a", pair[0], NULL));
    }
    assert_holds(vs_json_text(REPLAY("study", "b", "a"), "summary"),
                 "model of step 7 has the same");
    SUCCEED("train", "study", "--run", "c", "--from", "a", "--at", "6");
    g_assert_cmpstr(MODEL("c"), ==, MODEL("a"));
    assert_text(find_entry(SUCCEED("runs", "study"), "runs", "name", "c"), "parent", "a");
}

static void test_best_step_at_an_earlier_end(void)
{
    make_study();
    TRAIN("a", "--steps", "1", "--set", "probe_percent=0");
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "2");
    g_assert_nonnull(REPLAY("study", "b", "a"));
    g_assert_cmpstr(fingerprint("study/runs/b/checkpoints"), ==,
                    fingerprint("study/runs/a/checkpoints"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/replay/extended-run", test_extended_run);
    add_test("/replay/published-record", test_published_record);
    add_test("/replay/record-of-an-older-project", test_record_of_an_older_project);
    add_test("/replay/bare-record", test_bare_record);
    add_test("/replay/says-what-differs", test_says_what_differs);
    add_test("/replay/resumed-replay", test_resumed_replay);
    add_test("/replay/run-of-an-older-version", test_run_of_an_older_version);
    add_test("/replay/best-step-at-an-earlier-end", test_best_step_at_an_earlier_end);
    return g_test_run();
}
