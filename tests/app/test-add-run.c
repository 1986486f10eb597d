/* Runs that come from another machine. study/ is the cluster's project, and laptop/ the user's. */
#include "tests/app/runs.h"

#include "app/project/run-checkpoints.h"
#include "app/project/run-previews.h"
#include "engine/base/file.h"

#include <glib/gstdio.h>

#define ADDING(folder) "add", "laptop", "--run-folder", folder
#define EXTEND(project, ...)                                                                       \
    SUCCEED("train", project, "--run", "a", "--resume", "--steps", __VA_ARGS__)
#define HERE "laptop/runs/a"
#define MODEL_HERE fingerprint(HERE "/model.safetensors")

static void make_projects(void)
{
    make_study();
    run_program(WORDS("mkdir", "disk"));
    run_program(WORDS("cp", "-r", "plain", "camera", "disk"));
    SUCCEED("new", "laptop", "--synthetic", "disk/plain", "--real", "disk/camera");
    TRAIN("a", "--steps", "6", "--set", "checkpoint_every=2", "--set", "preview_every=2");
}

static void copy_from_cluster(void)
{
    g_assert_true(vs_file_remove("a", NULL));
    run_program(WORDS("cp", "-r", "study/runs/a", "a"));
}

static void test_copy_in_mid_training(void)
{
    make_projects();
    copy_from_cluster();
    put_file("a/status.json", "{\"version\": 1, \"state\": \"training\", \"checkpoint\": 6}", -1);
    put_file("a/control/old.request", "stop\n", -1);
    put_file("a/checkpoints/.step-0000000008.safetensors.XyZ", "rsync", -1);
    cut_in_half("a/checkpoints/step-0000000006.safetensors");
    cut_in_half("a/previews/step-0000000006-1.png");
    g_assert_true(vs_file_append("a/curves", "torn", 5, NULL));
    g_assert_true(vs_file_remove("plain", NULL) && vs_file_remove("camera", NULL));
    const char *copy = fingerprint("a");

    Ending ending = VERISIM(ADDING("a/"), "--json");
    JsonObject *added = answer_of(ending, 0);
    assert_holds(ending.err, "step 6 is left out");
    assert_text(added, "run", "a");
    assert_text(added, "state", "stopped");
    assert_count(added, "checkpoint", 4);
    assert_count(added, "missing_frames", 0);
    g_assert_cmpstr(fingerprint("a"), ==, copy);
    g_assert_cmpstr(MODEL_HERE, ==, MODEL("a"));
    g_assert_cmpstr(fingerprint(HERE "/curves"), ==, fingerprint("study/runs/a/curves"));
    g_autoptr(GPtrArray) previews = vs_preview_list(HERE);
    g_assert_cmpint(((VsPreview *)previews->pdata[previews->len - 1])->step, ==, 4);

    /* A copy that has its full size, but is not yet filled. */
    run_program(WORDS("truncate", "-s", "-5000", "a/model.safetensors"));
    run_program(WORDS("truncate", "-s", "+5000", "a/model.safetensors"));
    SUCCEED(ADDING("a"));
    SUCCEED("train", "laptop", "--run", "four", "--from", "a", "--steps", "4");
    g_assert_cmpstr(MODEL_HERE, ==, fingerprint("laptop/runs/four/model.safetensors"));

    SUCCEED("export", "laptop", "--run", "a", "--out", "early");
    g_assert_true(vs_json_is_true(EXTEND("laptop", "6"), "exact"));
    g_assert_cmpstr(MODEL_HERE, ==, MODEL("a"));
}

static void test_refresh(void)
{
    make_projects();
    copy_from_cluster();
    assert_text(SUCCEED(ADDING("a")), "state", "finished");
    g_assert_cmpstr(fingerprint(HERE "/checkpoints"), ==, fingerprint("a/checkpoints"));
    SUCCEED("review", "pack", "laptop", "--run", "a", "--out", "pack.zip");
    g_assert_cmpuint(count_files("laptop/objects"), >, 0);
    const char *database = fingerprint("laptop/project.db"),
               *objects = fingerprint("laptop/objects");

    EXTEND("study", "10", "--set", "lambda_ss=1");
    g_assert_true(vs_file_remove(checkpoint_of("a", 2), NULL));
    copy_from_cluster();
    cut_in_half("a/model.safetensors");
    cut_in_half("a/curves");
    JsonObject *added = SUCCEED(ADDING("a"));
    g_assert_true(vs_json_is_true(added, "refreshed"));
    assert_count(added, "steps", 10);
    g_assert_cmpstr(MODEL_HERE, ==, MODEL("a"));
    g_assert_cmpstr(fingerprint(HERE "/checkpoints"), ==, fingerprint("a/checkpoints"));

    SUCCEED(ADDING("study/runs/a"));
    g_assert_cmpstr(fingerprint(HERE "/best.safetensors"), ==, fingerprint("a/best.safetensors"));
    g_assert_cmpstr(fingerprint(HERE "/pushes"), ==, fingerprint("a/pushes"));
    assert_count(find_entry(SUCCEED("runs", "laptop"), "runs", "name", "a"), "best",
                 vs_json_count(find_entry(SUCCEED("runs", "study"), "runs", "name", "a"), "best"));
    assert_same_curves(HERE, "study/runs/a", 10);
    g_assert_cmpstr(fingerprint("laptop/project.db"), ==, database);
    g_assert_cmpstr(fingerprint("laptop/objects"), ==, objects);
    g_assert_cmpuint(count_files("laptop/runs"), ==, 1);
}

static void test_nothing_here_is_lost(void)
{
    make_projects();
    copy_from_cluster();
    SUCCEED(ADDING("a"));
    EXTEND("laptop", "8", "--set", "lambda_ss=1");
    const char *here = fingerprint("laptop");

    FAIL(WORDS("step 8 here", "step 6"), ADDING("a"));
    EXTEND("study", "12");
    FAIL(WORDS("another way"), ADDING("study/runs/a"));
    TRAIN("b", UNWATCHED, "--steps", "9");
    FAIL(WORDS("different run", "--run"), ADDING("study/runs/b"), "--run", "a");
    FAIL(WORDS("never changed"), ADDING(HERE));
    FAIL(WORDS("config.json"), ADDING("study"));
    MISUSE("cannot name", ADDING("a"), "--run", "../a");
    MISUSE("--run-folder", ADDING("a"), "--real", "camera");
    cut_in_half("a/changes.json");
    FAIL(WORDS("changes.json", "damaged"), ADDING("a"), "--run", "c");
    g_assert_cmpstr(fingerprint("laptop"), ==, here);

    assert_count(SUCCEED(ADDING("study/runs/a"), "--run", "cluster"), "steps", 12);
}

static void test_source_is_being_trained(void)
{
    make_projects();
    GSubprocess *process = start_endless("live");
    int saved = STEER("live", "--save");

    JsonObject *added = SUCCEED(ADDING("study/runs/live"));
    assert_text(added, "state", "stopped");
    g_assert_cmpint(vs_json_count(added, "checkpoint"), >=, saved);
    FAIL(WORDS("locked"), "add", "study", "--run-folder", "laptop/runs/live");

    int stopped = STEER("live", "--stop");
    assert_count(SUCCEED(ADDING("study/runs/live")), "checkpoint", stopped);
    wait_for(process);
}

static void test_frames_that_differ(void)
{
    make_projects();
    SUCCEED("simulate", "--out", "more", "--count", "2", "--size", "64x48", "--look", "camera");
    g_assert_true(vs_file_remove("plain", NULL) && vs_file_remove("camera", NULL));
    g_assert_true(vs_file_remove("laptop", NULL));
    SUCCEED("new", "laptop", "--synthetic", "disk/plain", "--real", "more");
    assert_count(SUCCEED(ADDING("study/runs/a")), "missing_frames", STUDY_FRAMES);
    SUCCEED("export", "laptop", "--run", "a", "--out", "out");

    g_assert_no_errno(g_rename("disk/camera/images/000000.png", "disk/camera/images/000007.png"));
    g_assert_no_errno(g_rename("disk/camera/masks/000000.png", "disk/camera/masks/000007.png"));
    SUCCEED("add", "laptop", "--real", "disk/camera", "--split", "test");
    assert_ending(VERISIM(ADDING("study/runs/a")), 0, WORDS("test split has 3"));
    FAIL(WORDS("test split"), "train", "laptop", "--run", "b", "--from", "a", "--steps", "7");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/add-run/copy-in-mid-training", test_copy_in_mid_training);
    add_test("/add-run/refresh", test_refresh);
    add_test("/add-run/nothing-here-is-lost", test_nothing_here_is_lost);
    add_test("/add-run/source-is-being-trained", test_source_is_being_trained);
    add_test("/add-run/frames-that-differ", test_frames_that_differ);
    return g_test_run();
}
