/* Training from real frames to the virtual look, with local-global and the other methods. */
#include "tests/app/runs.h"

#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/nets/model-file.h"
#include "tests/support/stand-ins.h"

#define LOCAL_GLOBAL "--direction", "to-virtual", "--steps", "4"

static const GPtrArray *clean_frames_of(const char *run)
{
    JsonObject *list = json_at(text_of("study/runs/%s/frames.json", run));

    return objects_of(objects_of(list, "clean")->pdata[0], "frames");
}

static void make_clean(void)
{
    SUCCEED("simulate", "--out", "clean", "--look", "camera", "--count", "2", "--size", "48x40",
            "--seed", "9");
}

static void test_is_the_default_and_resumes(void)
{
    make_study();
    make_clean();

    JsonObject *answer =
        TRAIN("a", LOCAL_GLOBAL, "--clean", "clean", "--set", "checkpoint_every=2");

    assert_text(answer, "method", "local-global");
    g_assert_true(json_object_has_member(vs_json_object(answer, "losses"), "cycle_local"));
    g_assert_cmpuint(clean_frames_of("a")->len, ==, 2);

    SUCCEED("train", "study", "--run", "b", "--from", "a", "--at", "2");
    g_assert_cmpstr(MODEL("a"), ==, MODEL("b"));
    g_assert_true(vs_json_is_true(
        SUCCEED("train", "study", "--run", "b", "--resume", "--steps", "5"), "exact"));
    assert_count(SUCCEED("translate", "study/runs/a", "camera", "--out", "out"), "images",
                 STUDY_FRAMES);
}

static const char *first_clean_frame_of(const char *run)
{
    return vs_json_text(vs_json_object(clean_frames_of(run)->pdata[0], "image"), "path");
}

static void test_pseudo_labels(void)
{
#define LUMEN "simulate", "--scene", "lumen", "--to", "8", "--count", "4", "--size", "16x16"
#define WITHOUT_CLEAN(run) "train", "study", "--run", run, TINY_SETTINGS, LOCAL_GLOBAL
    vs_test_hide_weights();
    vs_test_stand_in("resnet18");
    SUCCEED(LUMEN, "--out", "plain");
    SUCCEED(LUMEN, "--out", "camera", "--look", "camera");
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
    SUCCEED(WITHOUT_CLEAN("a"));
    g_assert_cmpuint(clean_frames_of("a")->len, ==, 4);
    assert_holds(first_clean_frame_of("a"), "study/pseudo-labels/");

    const char *kept = fingerprint("study/pseudo-labels");

    assert_ending(VERISIM(WITHOUT_CLEAN("b"), "--seed", "1"), 0, WORDS("pseudo-labels kept in"));
    g_assert_cmpstr(first_clean_frame_of("b"), ==, first_clean_frame_of("a"));
    g_assert_cmpstr(fingerprint("study/pseudo-labels"), ==, kept);

    /* A published record has no pictures, so its replay makes them again. */
    SUCCEED("record", "study", "--run", "a", "--out", "record");
    SUCCEED("new", "other", "--synthetic", "plain", "--real", "camera");
    SUCCEED("train", "other", "--run", "a", "--replay", "record");
    g_assert_cmpstr(fingerprint("other/runs/a/model.safetensors"), ==, MODEL("a"));

    g_autofree char *images = g_path_get_dirname(first_clean_frame_of("a"));
    JsonObject *record = json_at(text_of("%s/../splat.json", images));

    json_object_set_double_member(record, "psnr", 12);
    g_assert_true(vs_document_write(record, text_of("%s/..", images), "splat.json", NULL));
    FAIL(WORDS("only 12.0 dB", "--clean"), WITHOUT_CLEAN("c"));
}

static void test_neither_poses_nor_clean_frames(void)
{
    make_folders();
    g_assert_true(vs_file_remove("plain/poses.csv", NULL));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
    FAIL(WORDS("have no poses", "--clean", "stages=global"), WITHOUT_CLEAN("a"));
    g_assert_false(exists("study/runs/a") || exists("study/pseudo-labels"));
}

static void test_clean_frames_count(void)
{
    make_study();
    make_clean();
    TRAIN("a", LOCAL_GLOBAL, "--clean", "clean");
    TRAIN("b", LOCAL_GLOBAL, "--clean", "camera");
    g_assert_cmpstr(MODEL("a"), !=, MODEL("b"));
}

/* The fingerprint that a model would have with that direction in its metadata. */
static const char *marked_to_virtual(const char *path)
{
    g_autoptr(VsTensorSet) model = vs_weights_read(path, NULL);

    vs_model_mark_to_virtual(model);
    g_assert_true(vs_weights_write(model, "marked.safetensors", NULL));
    return fingerprint("marked.safetensors");
}

/* The same training as in a project whose folders were given the other way round. */
static void test_other_methods_turn_round(void)
{
    make_study();
    SUCCEED("new", "turned", "--synthetic", "camera", "--real", "plain");
#define CUT                                                                                        \
    "--method", "cut", "--steps", "3", "--set", "mask_guidance=false", "--set",                    \
        "field_of_view=false"
    TRAIN("a", CUT, "--direction", "to-virtual");
    TRAIN("b", CUT);
    SUCCEED("train", "turned", "--run", "a", TINY_SETTINGS, CUT);
    g_assert_cmpstr(MODEL("a"), ==, marked_to_virtual("turned/runs/a/model.safetensors"));
    g_assert_cmpstr(MODEL("a"), !=, marked_to_virtual("study/runs/b/model.safetensors"));
}

static void test_one_stage(void)
{
    make_study();

    JsonObject *losses =
        vs_json_object(TRAIN("global", LOCAL_GLOBAL, "--set", "stages=global"), "losses");

    g_assert_true(json_object_has_member(losses, "resilient"));
    g_assert_false(json_object_has_member(losses, "gan_local"));
    losses = vs_json_object(
        TRAIN("local", LOCAL_GLOBAL, "--set", "stages=local", "--clean", "camera"), "losses");
    g_assert_false(json_object_has_member(losses, "gan"));
}

static void test_refusals(void)
{
    make_study();
#define START "train", "study", "--run", "a", TINY_SETTINGS
    FAIL(WORDS("with poses", "--clean", "stages=global", "in a row"), START, LOCAL_GLOBAL);
    FAIL(WORDS("nowhere"), START, LOCAL_GLOBAL, "--clean", "nowhere");
    g_assert_true(vs_file_make_folder("black", NULL));
    put_black_picture("black/0.png", 40, 40);
    FAIL(WORDS("black"), START, LOCAL_GLOBAL, "--clean", "black");
    MISUSE("to-real | to-virtual", START, "--direction", "back");
    MISUSE("only in the direction to-virtual", START, "--method", "local-global", "--direction",
           "to-real");
    MISUSE("only for the direction to-real", START, LOCAL_GLOBAL, "--method", "cut+mask");
    MISUSE("--clean is for", START, "--method", "cut", "--clean", "camera");
    g_assert_false(exists("study/runs/a"));

    TRAIN("a", LOCAL_GLOBAL, "--method", "cut");
    MISUSE("cannot change direction", "train", "study", "--run", "b", "--from", "a", "--direction",
           "to-real");
}

static void test_nothing_learns_from_the_test_split(void)
{
    make_study();
    make_clean();
    TRAIN("early", LOCAL_GLOBAL, "--clean", "clean");
    SUCCEED("add", "study", "--real", "clean", "--split", "test");
    FAIL(WORDS("test split"), "train", "study", "--run", "early", "--resume", "--steps", "5");

    copy_file("clean/images/000000.png", "mixed/renamed.png");
    copy_file("camera/images/000001.png", "mixed/other.png");
    TRAIN("a", LOCAL_GLOBAL, "--clean", "mixed");
    g_assert_cmpuint(clean_frames_of("a")->len, ==, 1);
    assert_holds(first_clean_frame_of("a"), "other.png");
}

static void test_published_record(void)
{
    g_autofree char *list = NULL;

    make_study();
    make_clean();
    TRAIN("a", LOCAL_GLOBAL, "--clean", "clean");
    SUCCEED("record", "study", "--run", "a", "--out", "record");
    g_assert_true(g_file_get_contents("record/frames.json", &list, NULL, NULL));
    g_assert_null(strstr(list, ".png"));

    g_assert_true(vs_file_rename("clean", "moved", NULL));
    FAIL(WORDS("clean frame 1"), "train", "study", "--run", "b", "--replay", "record");
    SUCCEED("train", "study", "--run", "b", "--replay", "record", "--clean", "moved");
    g_assert_cmpstr(MODEL("a"), ==, MODEL("b"));
}

static void test_queue(void)
{
    make_study();
    make_clean();
    TRAIN("a", LOCAL_GLOBAL, "--clean", "clean", "--queue");
    SUCCEED("queue", "run", "study");
    g_assert_cmpuint(clean_frames_of("a")->len, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/to-virtual/is-the-default-and-resumes", test_is_the_default_and_resumes);
    add_test("/to-virtual/pseudo-labels", test_pseudo_labels);
    add_test("/to-virtual/neither-poses-nor-clean-frames", test_neither_poses_nor_clean_frames);
    add_test("/to-virtual/clean-frames-count", test_clean_frames_count);
    add_test("/to-virtual/other-methods-turn-round", test_other_methods_turn_round);
    add_test("/to-virtual/one-stage", test_one_stage);
    add_test("/to-virtual/refusals", test_refusals);
    add_test("/to-virtual/test-split", test_nothing_learns_from_the_test_split);
    add_test("/to-virtual/published-record", test_published_record);
    add_test("/to-virtual/queue", test_queue);
    return g_test_run();
}
