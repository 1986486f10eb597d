/* What `train` measures beside training, keeps, and warns of. */
#include "app/project/run-checkpoints.h"
#include "app/project/run-monitor.h"
#include "app/project/run-pushes.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/app/driver.h"
#include "tests/support/stand-ins.h"

#include <math.h>

#define MODEL(run) fingerprint("study/runs/" run "/model.safetensors")
#define BEST(run) fingerprint("study/runs/" run "/best.safetensors")
#define START(run, ...) "train", "study", "--run", run, TINY_SETTINGS, __VA_ARGS__
#define RESUME(run, ...) "train", "study", "--run", run, "--resume", __VA_ARGS__
#define UNWATCHED "--set", "probe_percent=0", "--set", "track_every=0"
/* So that a tiny generator moves within a few steps. */
#define BRISK "--set", "average_decay=0", "--set", "learning_rate=0.003"

static const VsRunMonitor *monitor_of(const char *run)
{
    VsRunMonitor *monitor = vs_run_monitor_read(text_of("study/runs/%s", run));

    g_test_queue_destroy((GDestroyNotify)vs_run_monitor_free, monitor);
    return monitor;
}

static const VsTrackedPoint *tracked_at(const char *run, int step)
{
    const VsTrackedPoint *point = vs_run_monitor_tracked_at(monitor_of(run), step);

    g_assert_nonnull(point);
    return point;
}

static const char *checkpoints_of(const char *run)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(text_of("study/runs/%s", run));
    const char *text = "";

    for (guint i = 0; i < steps->len; i++)
        text = text_of("%s %d", text, g_array_index(steps, int, i));
    return text;
}

static void test_watching_changes_nothing(void)
{
    make_study();
    TRAIN("watched", "--steps", "6", "--set", "probe_percent=100", "--set", "track_every=2");

    JsonObject *plain = TRAIN("plain", "--steps", "6", UNWATCHED);
    g_autofree char *first = vs_checkpoint_path("study/runs/watched", 6);
    g_autofree char *second = vs_checkpoint_path("study/runs/plain", 6);

    g_assert_cmpstr(fingerprint(first), ==, fingerprint(second));
    g_assert_cmpuint(monitor_of("watched")->shares->len, ==, 6);
    g_assert_cmpuint(monitor_of("watched")->tracked->len, ==, 3);
    for (const char *const *key = WORDS("shares", "tracked", "best"); *key; key++)
        g_assert_true(json_object_get_null_member(plain, *key));
    assert_holds(vs_json_text(plain, "tracking_note"), "track_every");
    g_assert_false(exists("study/runs/plain/pushes"));
}

static void test_shares_and_maps(void)
{
    make_study();
    TRAIN("a", "--steps", "2", "--set", "probe_percent=100");

    JsonObject *shares =
        vs_json_object(SUCCEED(RESUME("a", "--steps", "3", "--set", "lambda_ss=0")), "shares");
    const GPtrArray *terms = objects_of(shares, "terms");
    double sum = 0;

    assert_count(shares, "step", 3);
    g_assert_cmpuint(terms->len, ==, 4);
    for (guint i = 0; i < terms->len; i++)
        sum += json_object_get_double_member(terms->pdata[i], "share");
    g_assert_cmpfloat_with_epsilon(sum, 1, 1e-9);
    g_assert_cmpfloat(
        json_object_get_double_member(find_entry(shares, "terms", "name", "ss"), "share"), ==, 0);
    g_assert_false(vs_json_is_true(find_entry(shares, "terms", "name", "nce_identity"), "has_map"));
    g_assert_cmpfloat(vs_share_of(&g_array_index(monitor_of("a")->shares, VsSharePoint, 1), 3), >,
                      0);

    float hardest = 0;
    for (guint frame = 0; frame < STUDY_FRAMES; frame++) {
        g_autoptr(VsPlanes) map = vs_push_read("study/runs/a", 3, "gan", frame, NULL);

        g_assert_cmpfloat_with_epsilon((double)map->width / map->height, 67.0 / 45, 0.05);
        g_assert_true(isnan(map->values[0]));
        for (gsize i = 0; i < vs_planes_pixels(map); i++)
            hardest = fmaxf(hardest, map->values[i]);
    }
    g_assert_cmpfloat(hardest, ==, 1);
    g_assert_null(vs_push_read("study/runs/a", 3, "nce_identity", 0, NULL));

    /* However short it is. */
    assert_count(vs_json_object(TRAIN("b", "--steps", "1"), "shares"), "step", 1);
}

static void add_synthetic(const char *split, const char *seed)
{
    SUCCEED("simulate", "--out", split, "--count", "2", "--size", "67x45", "--seed", seed);
    SUCCEED("add", "study", "--synthetic", split, "--split", split);
}

static void test_which_frames_are_tracked(void)
{
    make_study();
    add_synthetic("test", "5");

    Ending ending = VERISIM(START("a", "--steps", "1", "--json"));
    JsonObject *tracked = vs_json_object(answer_of(ending, 0), "tracked");

    assert_ending(ending, 0, WORDS("3 train frames", "Distortion and eval-1 are not", "segment"));
    g_assert_true(json_object_get_null_member(tracked, "miou"));
    g_assert_false(exists("study/segmenter"));
    /* An untrained generator. */
    g_assert_cmpfloat(json_object_get_double_member(tracked, "merit"), <, 0.01);

    add_synthetic("validation", "6");
    assert_holds(vs_json_text(TRAIN("b", "--steps", "1"), "tracking_note"), "2 validation frames");
    TRAIN("c", "--steps", "2", "--seed", "1", "--method", "fastcut", "--size", "48x32");
    g_assert_cmpstr(monitor_of("b")->yardstick, ==, monitor_of("c")->yardstick);
    g_assert_cmpstr(monitor_of("b")->yardstick, !=, monitor_of("a")->yardstick);

    cut_in_half("validation/images/000000.png");
    cut_in_half("validation/images/000001.png");
    ending = VERISIM(START("d", "--steps", "2", "--set", "track_every=1", "--json"));
    assert_ending(ending, 0, WORDS("Training goes on", "can be read"));
    assert_holds(vs_json_text(answer_of(ending, 0), "tracking_note"), "can be read");
}

static void test_segmenter_agrees_with_evaluate(void)
{
    make_study();
    add_synthetic("validation", "6");
    SUCCEED("simulate", "--out", "more", "--look", "camera", "--count", "8", "--size", "67x45");
    SUCCEED("add", "study", "--real", "more");
    vs_test_stand_in("resnet18");
    TRAIN("a", "--steps", "20", BRISK);
    SUCCEED("segment", "study", "--steps", "12", "--size", "32x32");

    /* The segmenter is new to this run, so its best so far is scored again. */
    Ending ending = VERISIM(RESUME("a", "--steps", "22"));
    assert_ending(ending, 0, WORDS("Before step 22"));
    g_assert_null(strstr(ending.err, "not among them"));
    g_assert_true(isfinite(tracked_at("a", 20)->figures[VS_TRACKED_MIOU]));

    const VsTrackedPoint *point = tracked_at("a", 22);
    JsonObject *evaluated =
        SUCCEED("evaluate", "study", "--run", "a", "--features", "none", "--no-baseline");

    g_test_message("Tracked mIoU: %g", point->figures[VS_TRACKED_MIOU]);
    for (VsTracked figure = VS_TRACKED_PIXEL_ACCURACY; figure <= VS_TRACKED_MIOU; figure++)
        g_assert_cmpfloat_with_epsilon(
            point->figures[figure],
            json_object_get_double_member(evaluated, vs_tracked_about(figure)->name), 0.02);
    g_assert_cmpfloat(point->figures[VS_TRACKED_DISTORTION], >=, 0);
}

/* Its real frames are blue, which even a tiny generator soon learns. */
static void make_blue_study(void)
{
    make_folders();
    for (int frame = 0; frame < STUDY_FRAMES; frame++) {
        const char *path = text_of("camera/images/%06d.png", frame);
        const VsImage *image = picture_at(path);

        for (int i = 0; i < 3 * image->width * image->height; i += 3) {
            image->pixels[i] /= 4;
            image->pixels[i + 2] = 128 + (image->pixels[i + 2] / 2);
        }
        g_assert_true(vs_image_write(image, path, NULL));
    }
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
}

static void test_best_outlasts_worse(void)
{
    make_blue_study();
    TRAIN("a", "--steps", "60", BRISK, "--set", "lambda_gan=20", "--set", "track_every=25", "--set",
          "checkpoint_every=10");
    g_assert_cmpstr(checkpoints_of("a"), ==, " 10 20 25 30 40 50 60");

    const int best = monitor_of("a")->best_step;
    const double merit = tracked_at("a", best)->figures[VS_TRACKED_MERIT];

    g_assert_cmpfloat(merit, >, 0);
    for (const int *step = (const int[]){25, 50, 60, 0}; *step; step++)
        g_assert_cmpfloat(tracked_at("a", *step)->figures[VS_TRACKED_MERIT], <=, merit);

    const char *good = BEST("a");
    JsonObject *spoilt = SUCCEED(
        RESUME("a", "--steps", "100", "--set", "learning_rate=1", "--set", "checkpoint_budget=0"));

    assert_count(vs_json_object(spoilt, "best"), "step", best);
    assert_count(vs_json_object(spoilt, "tracked"), "step", 100);
    g_assert_cmpstr(checkpoints_of("a"), ==, text_of(" %d 90 100", best));
    g_assert_cmpstr(fingerprint(vs_json_text(vs_json_object(spoilt, "best"), "model")), ==, good);

    /* It is made again from its checkpoint. */
    g_assert_true(vs_file_remove("study/runs/a/best.safetensors", NULL));
    SUCCEED(RESUME("a", "--steps", "101"));
    g_assert_cmpstr(BEST("a"), ==, good);
    SUCCEED("translate", "study/runs/a/best.safetensors", "plain/images", "--out", "best");
}

static void test_resume_goes_back(void)
{
    make_study();
    TRAIN("a", "--steps", "6", BRISK, "--set", "probe_percent=100", "--set", "track_every=2",
          "--set", "checkpoint_every=2");

    const VsRunMonitor *whole = monitor_of("a");
    const char *best = BEST("a"), *pushes = fingerprint("study/runs/a/pushes");

    /* As if killed, with the newer checkpoints lost. */
    g_assert_true(vs_checkpoints_set_aside("study/runs/a", 2, NULL));
    assert_count(SUCCEED(RESUME("a", "--steps", "6")), "resumed_from", 2);

    const VsRunMonitor *again = monitor_of("a");
    g_assert_cmpuint(again->shares->len, ==, 6);
    g_assert_cmpuint(again->tracked->len, ==, 3);
    g_assert_cmpfloat(tracked_at("a", 4)->figures[VS_TRACKED_LOOK_GAP], ==,
                      vs_run_monitor_tracked_at(whole, 4)->figures[VS_TRACKED_LOOK_GAP]);
    g_assert_cmpint(again->best_step, ==, whole->best_step);
    g_assert_cmpstr(BEST("a"), ==, best);
    g_assert_cmpstr(fingerprint("study/runs/a/pushes"), ==, pushes);

    g_assert_true(vs_checkpoints_set_aside("study/runs/a", 2, NULL));
    assert_count(vs_json_object(SUCCEED(RESUME("a", "--steps", "3", UNWATCHED)), "best"), "step",
                 2);
    g_assert_cmpuint(count_files("study/runs/a/pushes"), ==, 2);
}

static void test_fork_and_its_replay(void)
{
    make_study();
    TRAIN("a", "--steps", "4", BRISK, "--set", "track_every=2", "--set", "checkpoint_every=2");
    SUCCEED("train", "study", "--run", "b", "--from", "a", "--at", "2", "--size", "64x48");
    g_assert_cmpfloat(tracked_at("b", 2)->figures[VS_TRACKED_LOOK_GAP], ==,
                      tracked_at("a", 2)->figures[VS_TRACKED_LOOK_GAP]);
    g_assert_cmpstr(monitor_of("b")->yardstick, ==, monitor_of("a")->yardstick);

    /* This one changes its size in one sitting. */
    SUCCEED("train", "study", "--run", "c", "--replay", "b");
    g_assert_cmpfloat(tracked_at("c", 4)->figures[VS_TRACKED_LOOK_GAP], ==,
                      tracked_at("b", 4)->figures[VS_TRACKED_LOOK_GAP]);
}

static void test_older_run_resumes(void)
{
    make_study();
    TRAIN("new", "--steps", "2");
    SUCCEED(RESUME("new", "--steps", "4"));
    TRAIN("old", "--steps", "2", UNWATCHED);

    JsonObject *config = json_at("study/runs/old/config.json");
    for (const char *const *name = WORDS("probe_percent", "track_every", "checkpoint_budget");
         *name; name++)
        json_object_remove_member(vs_json_object(config, "settings"), *name);
    g_assert_true(vs_document_write(config, "study/runs/old", "config.json", NULL));
    g_assert_true(vs_file_remove("study/runs/old/" VS_RUN_MONITOR, NULL));

    assert_count(vs_json_object(SUCCEED(RESUME("old", "--steps", "4")), "best"), "step", 4);
    g_assert_cmpstr(MODEL("old"), ==, MODEL("new"));
}

/* The run's one warning, which standard error and the JSON must both have. */
static JsonObject *warning_in(Ending ending, const char *trouble, const char *setting,
                              const char *direction)
{
    JsonObject *warning = find_entry(answer_of(ending, 0), "warnings", "trouble", trouble);

    assert_text(warning, "setting", setting);
    assert_text(warning, "direction", direction);
    assert_count(warning, "ended", -1);
    assert_holds(ending.err, vs_json_text(warning, "message"));
    return warning;
}

static const char *advice_of(JsonObject *warning)
{
    return text_of("%s=%s", vs_json_text(warning, "setting"), vs_json_text(warning, "suggested"));
}

static void assert_over(Ending ending, const char *trouble, const char *phrase)
{
    JsonObject *warning = find_entry(answer_of(ending, 0), "warnings", "trouble", trouble);

    g_assert_cmpint(vs_json_count(warning, "ended"), >, vs_json_count(warning, "step"));
    assert_holds(ending.err, phrase);
}

static void test_collapse(void)
{
    make_study();
    warning_in(VERISIM(START("rash", "--steps", "200", "--set", "learning_rate=0.9", "--json")),
               "collapse", "learning_rate", "lower");

    JsonObject *warning = warning_in(
        VERISIM(START("idle", "--steps", "200", "--set", "lambda_nce=0", "--set", "lambda_ss=0",
                      "--set", "lambda_gan=0", "--set", "average_decay=0", "--json")),
        "collapse", "lambda_nce", "raise");

    assert_over(VERISIM(RESUME("idle", "--steps", "300", "--set", advice_of(warning), "--json")),
                "collapse", "differ again");
}

static void test_negative(void)
{
    make_study();
    g_assert_cmpuint(objects_of(TRAIN("a", "--steps", "60", BRISK), "warnings")->len, ==, 0);

    /* The layer that makes the three colours is followed only by tanh, which is odd. */
    g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read("study/runs/a", NULL);
    for (guint i = 0; i < checkpoint->state->tensors->len; i++) {
        const VsTensor *tensor = checkpoint->state->tensors->pdata[i];
        gboolean makes_colours = g_str_has_prefix(tensor->name, "G.") && tensor->dims[0] == 3;
        for (gsize j = 0; makes_colours && j < tensor->count; j++)
            tensor->data[j] = -tensor->data[j];
    }
    g_assert_true(vs_checkpoint_write("study/runs/a", checkpoint->state, 60, NULL));

    JsonObject *warning = warning_in(VERISIM(RESUME("a", "--steps", "61", "--json")), "negative",
                                     "lambda_ss", "raise");

    assert_over(VERISIM(RESUME("a", "--steps", "200", "--set", advice_of(warning), "--json")),
                "negative", "no longer swapped");
}

static void test_discriminator_wins(void)
{
    make_study();
    /* Long enough for the error to end at a quarter of the limit, whatever the rounding. */
    warning_in(VERISIM(START("a", "--steps", "700", "--method", "fastcut", "--set",
                             "lambda_gan=0.001", "--set", "discriminator_rate=10", "--json")),
               "discriminator_won", "lambda_gan", "raise");
    assert_over(VERISIM(RESUME("a", "--steps", "1000", "--set", "lambda_gan=100", "--set",
                               "learning_rate=0.002", "--json")),
                "discriminator_won", "no longer winning");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/monitor/watching-changes-nothing", test_watching_changes_nothing);
    add_test("/monitor/shares-and-maps", test_shares_and_maps);
    add_test("/monitor/which-frames-are-tracked", test_which_frames_are_tracked);
    add_test("/monitor/segmenter-agrees-with-evaluate", test_segmenter_agrees_with_evaluate);
    add_test("/monitor/best-outlasts-worse", test_best_outlasts_worse);
    add_test("/monitor/resume-goes-back", test_resume_goes_back);
    add_test("/monitor/fork-and-its-replay", test_fork_and_its_replay);
    add_test("/monitor/older-run-resumes", test_older_run_resumes);
    add_test("/monitor/collapse", test_collapse);
    add_test("/monitor/negative", test_negative);
    add_test("/monitor/discriminator-wins", test_discriminator_wins);
    return g_test_run();
}
