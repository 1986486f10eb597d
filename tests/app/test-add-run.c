/* Runs that come from another machine. study/ is the cluster's project, and laptop/ the user's. */
#include "tests/app/runs.h"

#include "app/project/run-checkpoints.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "app/project/run-steps.h"
#include "engine/base/file.h"
#include "tests/support/stand-ins.h"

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

static const char *checkpoints_here(void)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(HERE);
    g_autofree char *text = vs_steps_text(steps);

    return text_of("%s", text);
}

static void test_checkpoints_here_stay(void)
{
    make_study();
    SUCCEED("new", "laptop", "--synthetic", "plain", "--real", "camera");
    TRAIN("a", UNWATCHED, "--steps", "4", "--set", "checkpoint_every=2");
    run_program(WORDS("cp", "-r", "study/runs/a", "early"));
    SUCCEED(ADDING("study/runs/a"));
    g_assert_true(vs_file_remove(checkpoint_of("a", 2), NULL));
    EXTEND("study", "7");
    SUCCEED(ADDING("study/runs/a"));
    g_assert_cmpstr(checkpoints_here(), ==, "2, 4, 6, 7");

    /* The cluster goes back to step 4, so that 7 is of another training. */
    g_assert_true(vs_file_remove("study/runs/a", NULL));
    g_assert_no_errno(g_rename("early", "study/runs/a"));
    EXTEND("study", "8", "--set", "lambda_ss=1");
    SUCCEED(ADDING("study/runs/a"));
    g_assert_cmpstr(checkpoints_here(), ==, "2, 4, 6, 8");

    EXTEND("study", "10", "--set", "checkpoint_budget=0");
    SUCCEED(ADDING("study/runs/a"));
    g_assert_cmpstr(checkpoints_here(), ==, "8, 10");
}

/* Gives the later steps of the copy more merit, and leaves its best model alone. */
static void make_last_step_best(void)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read("a");

    for (guint i = 0; i < monitor->tracked->len; i++) {
        VsTrackedPoint *point = &g_array_index(monitor->tracked, VsTrackedPoint, i);

        point->figures[VS_TRACKED_MERIT] = point->step;
        monitor->best_step = point->step;
    }
    g_assert_true(vs_run_monitor_write(monitor, "a", NULL));
}

static void assert_best(const char *run, int step, const char *model)
{
    SUCCEED(ADDING("a"), "--run", run);
    assert_count(find_entry(SUCCEED("runs", "laptop"), "runs", "name", run), "best", step);
    g_assert_cmpstr(fingerprint(text_of("laptop/runs/%s/best.safetensors", run)), ==, model);
}

static void test_best_model_is_of_the_best_step(void)
{
    vs_test_stand_in("resnet18");
    make_study();
    SUCCEED("new", "laptop", "--synthetic", "plain", "--real", "camera");
    TRAIN("a", "--method", "constructs+mask", "--steps", "1", "--set", "probe_percent=0");
    const char *first = MODEL("a");
    copy_file("study/runs/a/best.safetensors", "first");
    EXTEND("study", "2");
    copy_from_cluster();
    make_last_step_best();

    /* Step 2 became the best after that file was copied. */
    copy_file("first", "a/best.safetensors");
    assert_best("late", 2, MODEL("a"));
    cut_in_half("a/checkpoints/step-0000000002.safetensors");
    assert_best("torn", 1, first);

    g_assert_true(vs_file_remove("a/checkpoints", NULL));
    copy_file("a/model.safetensors", "a/best.safetensors");
    assert_best("light", 2, MODEL("a"));
}

static void test_frames_that_come_later(void)
{
    make_study();
    TRAIN("a", UNWATCHED, "--steps", "1");
    SUCCEED("simulate", "--out", "more", "--count", "2", "--size", "64x48", "--look", "camera");
    SUCCEED("new", "laptop", "--synthetic", "plain", "--real", "more");
    SUCCEED(ADDING("study/runs/a"));
    run_program(WORDS("cp", "-r", "camera/images", "patient"));
    SUCCEED("add", "laptop", "--real", "patient", "--split", "test");

    FAIL(WORDS("patient", "test split"), "train", "laptop", "--run", "a", "--resume", "--steps",
         "2");
    FAIL(WORDS("test split"), "train", "laptop", "--run", "b", "--from", "a", "--steps", "2");
    FAIL(WORDS("test split"), "train", "laptop", "--run", "b", "--replay", "a");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/add-run/copy-in-mid-training", test_copy_in_mid_training);
    add_test("/add-run/refresh", test_refresh);
    add_test("/add-run/nothing-here-is-lost", test_nothing_here_is_lost);
    add_test("/add-run/source-is-being-trained", test_source_is_being_trained);
    add_test("/add-run/frames-that-differ", test_frames_that_differ);
    add_test("/add-run/checkpoints-here-stay", test_checkpoints_here_stay);
    add_test("/add-run/best-model-is-of-the-best-step", test_best_model_is_of_the_best_step);
    add_test("/add-run/frames-that-come-later", test_frames_that_come_later);
    return g_test_run();
}
