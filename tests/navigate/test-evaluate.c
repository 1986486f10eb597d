/* `evaluate` in the direction to-virtual, with tiny networks and seeded weights. */
#include "app/datasets/text.h"
#include "app/evaluate/evaluate.h"
#include "engine/base/file.h"
#include "tests/navigate/ward.h"

#include <math.h>

#define EVALUATE "evaluate", "study", "--run", "a", BRIEFLY, "--features", "none"

static JsonObject *table_of(JsonObject *answer, const char *key)
{
    return find_entry(answer, "tables", "key", key);
}

#define assert_says(answer, table, part, phrase)                                                   \
    assert_holds(vs_json_text(table_of(answer, table), part), phrase)

static double figure(JsonObject *table, const char *key, const char *subject, guint column)
{
    const GPtrArray *rows = objects_of(table, "rows");

    for (guint i = 0; i < rows->len; i++)
        if (g_str_equal(vs_json_text(rows->pdata[i], "key"), key) &&
            g_strcmp0(vs_json_text(rows->pdata[i], "subject"), subject) == 0)
            return vs_node_number(json_object_get_member(
                objects_of(rows->pdata[i], "cells")->pdata[column], "value"));
    g_error("No row %s", key);
}

/* "" while the last evaluation is current. */
static const char *what_changed(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsJob) job = vs_last_evaluation_job_new("study", NULL);

    vs_job_run(job, &error);
    return text_of("%s", error ? error->message : "");
}

/* The pictures of ct/, said to be 4.9 mm from there, and every fourth 5.1 mm. */
static void add_held_out(const char *domain, const char *folder)
{
    make_path(folder, 1);
    put_poses(folder, 4.9, 0.2);
    SUCCEED("add", "study", domain, folder, "--split", "test");
}

static void test_known_answers(void)
{
    make_ward();
    add_held_out("--synthetic", "ct-again");
    add_held_out("--real", "jane-doe");

    const Ending ending = VERISIM(EVALUATE, "--json");
    JsonObject *answer = answer_of(ending, 0);
    JsonObject *depth = table_of(answer, "depth");
    JsonObject *registration = table_of(answer, "registration");

    assert_holds(ending.err, "no depth network yet");
    assert_text(answer, "direction", "to-virtual");
    assert_says(answer, "paired", "protocol", "by pose: 16, by name: 0");
    g_assert_cmpfloat(figure(table_of(answer, "paired"), "psnr", NULL, 0), ==, 100);
    g_assert_cmpfloat(json_object_get_double_member(answer, "psnr"), <, 30);
    g_assert_cmpfloat(figure(depth, "rmse", NULL, 0), ==, figure(depth, "rmse", NULL, 2));
    g_assert_cmpfloat(figure(depth, "rmse", NULL, 0), !=, figure(depth, "rmse", NULL, 1));
    g_assert_cmpfloat(figure(registration, "recall", NULL, 0), ==, 0.75);
    g_assert_cmpfloat(figure(registration, "recall", NULL, 2), ==, 0.75);
    assert_holds(vs_json_text(objects_of(registration, "rows")->pdata[0], "title"), "ResNet-18");
    assert_says(answer, "registration", "protocol", "so near: 12");
    /* Both of its two stretches are worse. */
    g_assert_cmpfloat(figure(table_of(answer, "significance"), "psnr_p", "", 1), ==, 0.5);
    assert_says(answer, "features", "missing", "corruptions.json");
    assert_says(answer, "by_dataset", "cause", "jane-doe");

    const char *page = content_of("study/evaluation/report.html");

    assert_holds(page, "Dataset 2, never trained on");
    g_assert_null(strstr(page, "<img"));
    g_assert_null(strstr(page, "jane"));
    g_assert_null(strstr(content_of("study/evaluation/scores.csv"), "jane"));
    g_assert_cmpstr(what_changed(), ==, "");

    copy_file("ct/depth/000001.png", "jane-doe/depth/000000.png");
    assert_holds(what_changed(), "depth, poses");

    const Ending again = VERISIM(EVALUATE, "--json");

    g_assert_null(strstr(again.err, "is trained now"));
    g_assert_cmpfloat(figure(table_of(answer_of(again, 0), "depth"), "rmse", NULL, 0), !=,
                      figure(depth, "rmse", NULL, 0));
    copy_file("ct/depth/000001.png", "ct/depth/000000.png");
    assert_holds(what_changed(), "depth network");
}

static void forget_unit(const char *folder)
{
    put_file(text_of("%s/camera.json", folder), "{}", -1);
}

/* Another patient, whose poses are the same numbers as the first one's. */
static void test_corruptions_in_a_new_anatomy(void)
{
    make_ward();
    make_path("other-ct", 2);
    forget_unit("other-ct");
    make_path("clean", 2);
    forget_unit("clean");
    SUCCEED("corrupt", "clean", "--out", "noisy", "--type", "noise", "--severity", "1");
    SUCCEED("corrupt", "clean", "--out", "foggy", "--type", "fog", "--severity", "5");
    SUCCEED("add", "study", "--synthetic", "other-ct", "--split", "test");
    SUCCEED("add", "study", "--real", "noisy", "--split", "test");
    SUCCEED("add", "study", "--real", "foggy", "--split", "test");

    JsonObject *answer = SUCCEED(EVALUATE);
    JsonObject *types = table_of(answer, "by_corruption");
    JsonObject *severities = table_of(answer, "by_severity");

    assert_says(answer, "depth", "missing", "depth_unit_mm");
    assert_says(answer, "registration", "protocol", "no other path");
    assert_says(answer, "paired", "protocol", "2 stretches");
    /* Noise of that severity has a spread of 0.08. */
    g_assert_cmpfloat_with_epsilon(figure(types, "psnr", "noise", 0), -20 * log10(0.08), 1);
    g_assert_cmpfloat(figure(types, "frames", "fog", 0), ==, PATH_FRAMES);
    g_assert_cmpfloat(figure(types, "psnr", "fog", 0), ==, figure(severities, "psnr", "5", 0));
    g_assert_cmpfloat(figure(table_of(answer, "by_dataset"), "ssim", "2", 1), ==,
                      figure(table_of(answer, "by_corruption_and_severity"), "ssim", "noise 1", 1));
    g_assert_cmpfloat(json_object_get_double_member(answer, "feature_shift"), >, 0);
    assert_count(table_of(answer, "features"), "frames", 2L * PATH_FRAMES);

    copy_file("clean/images/000001.png", "clean/images/000000.png");
    assert_count(table_of(SUCCEED(EVALUATE), "features"), "frames", 2L * (PATH_FRAMES - 1));
}

static void test_without_ground_truth(void)
{
    make_ward();
    make_path("named", 3);
    g_assert_true(vs_file_remove("named/poses.csv", NULL) && vs_file_remove("named/depth", NULL));
    SUCCEED("add", "study", "--real", "named", "--split", "test");
    FAIL(WORDS("Nothing can be computed", "same views", "true depth", "true poses"), EVALUATE);

    make_path("named-ct", 3);
    forget_unit("named-ct");
    g_assert_true(vs_file_remove("named-ct/poses.csv", NULL));
    SUCCEED("add", "study", "--synthetic", "named-ct", "--split", "test");

    JsonObject *answer = SUCCEED(EVALUATE, "--no-baseline");

    assert_says(answer, "paired", "protocol", "by pose: 0, by name: 16");
    assert_says(answer, "significance", "missing", "two runs");
    g_assert_true(json_object_get_null_member(answer, "recall"));

    g_assert_true(vs_file_make_folder("made", NULL));
    copy_file("named/images/000001.png", "made/named_000001.png");
    SUCCEED("add", "study", "--translated", "made", "--run", "copies", "--direction", "to-virtual");
    answer = SUCCEED("evaluate", "study", "--run", "copies", "--features", "none");
    g_assert_cmpfloat(json_object_get_double_member(answer, "psnr"), ==, 100);
    assert_count(table_of(answer, "paired"), "frames", 1);
    FAIL(WORDS("another tool"), "locate", "study", "--run", "copies", "named", "--out", "out");

    TRAIN("b", "--method", "cut", "--steps", "1");
    MISUSE("cannot be compared", EVALUATE, "--run", "b");
    MISUSE("only for the direction to-real", EVALUATE, "--downstream");
    FAIL(WORDS("direction to-virtual"), "locate", "study", "--run", "b", "named", "--out", "out");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/evaluate/known-answers", test_known_answers);
    add_test("/evaluate/corruptions-in-a-new-anatomy", test_corruptions_in_a_new_anatomy);
    add_test("/evaluate/without-ground-truth", test_without_ground_truth);
    return g_test_run();
}
