/* The rules of monitoring, on made-up times, files and pictures. */
#include "app/jobs/probe-budget.h"
#include "app/jobs/readings.h"
#include "app/jobs/troubles.h"
#include "app/project/run-checkpoints.h"
#include "engine/metrics/look.h"
#include "tests/app/driver.h"

#include <math.h>

typedef struct {
    double share; /* of the time */
    int probes, first, last, first_after_change;
} Spending;

/* Steps of one second, with a change after every `change_every` of them. */
static Spending spend(double percent, int steps, double cost, int change_every)
{
    VsProbeBudget budget = {0};
    Spending spent = {0};

    for (int step = 1; step <= steps; step++) {
        if (vs_probe_budget_step(&budget, percent, 1, steps - step)) {
            vs_probe_budget_spend(&budget, cost);
            spent.probes++;
            spent.first = spent.first ? spent.first : step;
            spent.last = step;
            if (step > change_every && !spent.first_after_change)
                spent.first_after_change = step;
        }
        if (step % change_every == 0)
            vs_probe_budget_note_change(&budget);
    }
    spent.share = spent.probes * cost / (steps + (spent.probes * cost));
    return spent;
}

static void test_probes_keep_to_their_share(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);

    for (int trial = 0; trial < 300; trial++) {
        const Spending spent =
            spend(2.5, g_rand_int_range(random, 1, 8000), g_rand_double_range(random, 2, 12),
                  g_rand_int_range(random, 1, 3000));

        g_assert_cmpfloat(spent.share, <=, 0.025 + 1e-9);
    }

    const Spending quick = spend(2.5, 6500, 8, 3500);
    g_assert_cmpfloat(quick.share, >, 0.022);
    g_assert_cmpint(quick.first, ==, 20);
    g_assert_cmpint(quick.first_after_change, ==, 3520);
    g_assert_cmpint(quick.last, ==, 6500);
    g_assert_cmpint(spend(0, 6500, 8, 3000).probes, ==, 0);
    g_assert_cmpint(spend(100, 50, 8, 3000).probes, ==, 50);
}

static void test_shares_are_thinned(void)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(".");
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(VsTermReading));
    VsTermReading two[] = {{"gan", "lambda_gan", 1, NULL}, {"ss", NULL, 3, NULL}};

    g_array_append_vals(terms, two, G_N_ELEMENTS(two));
    for (int step = 1; step <= 3 * VS_MAX_SHARE_POINTS; step++)
        g_assert_true(vs_reading_add_shares(&(VsProbeReading){terms, 2}, step, monitor));
    g_assert_false(vs_reading_add_shares(&(VsProbeReading){terms, NAN}, G_MAXINT, monitor));
    g_assert_true(vs_run_monitor_write(monitor, ".", NULL));

    g_autoptr(VsRunMonitor) read = vs_run_monitor_read(".");
    const VsSharePoint *points = (const VsSharePoint *)read->shares->data;

    g_assert_cmpuint(read->shares->len, ==, VS_MAX_SHARE_POINTS);
    g_assert_cmpint(points[VS_MAX_SHARE_POINTS - 1].step, ==, 3L * VS_MAX_SHARE_POINTS);
    g_assert_cmpfloat(vs_share_of(points, 1), ==, 0.75);
    for (guint i = 1; i < read->shares->len; i++)
        g_assert_cmpint(points[i].step - points[i - 1].step, <=, 6);
}

static void test_odd_file_is_empty(void)
{
    for (const char *const *text = WORDS(
             "", "{", "[]", "{\"version\": 1, \"shares\": [1, {\"step\": \"x\"}], \"tracked\": 3}",
             "{\"version\": 1, \"terms\": [null], \"warnings\": [{\"trouble\": \"collapse\"}]}");
         *text; text++) {
        put_file(VS_RUN_MONITOR, *text, -1);

        g_autoptr(VsRunMonitor) read = vs_run_monitor_read(".");
        g_assert_cmpuint(
            read->terms->len + read->shares->len + read->tracked->len + read->warnings->len, ==, 0);
    }
}

static const char *kept_steps(void)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(".");
    const char *text = "";

    for (guint i = 0; i < steps->len; i++)
        text = text_of("%s%d ", text, g_array_index(steps, int, i));
    return text;
}

static void test_checkpoints_are_thinned(void)
{
    enum { STEPS = 100, FIT = 12, BEST = 37, BYTES = 10 };

    for (int step = 1; step <= STEPS; step++) {
        g_autofree char *path = vs_checkpoint_path(".", step);

        put_file(path, "ten bytes.", BYTES);
        g_assert_true(vs_checkpoints_thin(".", (FIT * BYTES) + 5, BEST, NULL));
        g_assert_cmpuint(count_files("checkpoints"), ==, MIN(step, FIT));
    }

    g_autoptr(GArray) steps = vs_checkpoint_steps(".");
    g_test_message("Kept: %s", kept_steps());
    for (guint i = 0; i < steps->len; i++)
        g_assert_cmpint(g_array_index(steps, int, i) - (i ? g_array_index(steps, int, i - 1) : 0),
                        <=, 2 * STEPS / (FIT - 2));
    g_assert_true(vs_checkpoints_thin(".", 0, BEST, NULL));
    g_assert_cmpstr(kept_steps(), ==, "37 99 100 ");
}

/* Four grey pictures of waves, `shift` apart. */
static GPtrArray *waves(double mean, double height, double shift)
{
    enum { WIDTH = 80, HEIGHT = 48 };
    GPtrArray *sketches = g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free);

    for (int frame = 0; frame < 4; frame++) {
        g_autoptr(VsImage) image = vs_image_new(WIDTH, HEIGHT, NULL);

        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
            image->pixels[i] = (guint8)lround(
                mean + (height * sin((i / 3 % WIDTH * G_PI / 10) + (frame * shift))));
        g_ptr_array_add(sketches, vs_sketch(image, NULL, NULL));
    }
    g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, sketches);
    return sketches;
}

static void test_known_statistics(void)
{
    const GPtrArray *source = waves(100, 50, G_PI / 2);
    g_autoptr(VsLook) real = vs_look_new(source);
    g_autoptr(VsLook) brighter = vs_look_new(waves(130, 50, G_PI / 2));

    g_assert_cmpfloat_with_epsilon(vs_contrast_within(source), 50 / G_SQRT2, 0.5);
    g_assert_cmpfloat_with_epsilon(vs_contrast_between(source), 50 / G_SQRT2, 0.5);
    g_assert_cmpfloat(vs_look_distance(real, real), ==, 0);
    /* One plane of five has moved, by 30 levels. */
    g_assert_cmpfloat_with_epsilon(vs_look_distance(brighter, real), 30 / (50 / G_SQRT2) / 5, 0.01);
    g_assert_cmpfloat_with_epsilon(vs_detail_correlation(source->pdata[0], source->pdata[2]), -1,
                                   0.02);
    g_assert_cmpfloat_with_epsilon(vs_brightness_correlation(source->pdata[0], source->pdata[1]), 0,
                                   0.02);
}

static void test_signs(void)
{
    const GPtrArray *source = waves(128, 60, 1.5);

    g_assert_cmpint(vs_signs_of_collapse(source, source, waves(90, 25, 1.5)), ==, VS_SIGNS_ABSENT);
    g_assert_cmpint(vs_signs_of_collapse(source, source, waves(90, 15, 1.5)), ==, VS_SIGNS_UNCLEAR);
    g_assert_cmpint(vs_signs_of_collapse(source, source, waves(90, 3, 1.5)), ==, VS_SIGNS_PRESENT);
    g_assert_cmpint(vs_signs_of_collapse(source, source, waves(90, 80, 0.05)), ==,
                    VS_SIGNS_PRESENT);
    /* Sources that are alike or flat themselves. */
    g_assert_cmpint(vs_signs_of_collapse(waves(128, 60, 0), source, waves(90, 80, 0)), ==,
                    VS_SIGNS_ABSENT);
    g_assert_cmpint(vs_signs_of_collapse(waves(128, 1, 1.5), source, waves(90, 0, 0)), ==,
                    VS_SIGNS_ABSENT);
    /* A look that is plainer than the sources'. */
    g_assert_cmpint(vs_signs_of_collapse(source, waves(90, 12, 1.5), waves(90, 10, 1.5)), ==,
                    VS_SIGNS_ABSENT);
    g_assert_cmpint(vs_signs_of_collapse(source, waves(90, 80, 0.3), waves(90, 80, 0.25)), ==,
                    VS_SIGNS_ABSENT);
    g_assert_cmpint(vs_signs_of_collapse(source, waves(90, 80, 0.3), waves(90, 80, 0.02)), ==,
                    VS_SIGNS_PRESENT);

    g_assert_cmpint(vs_signs_of_negative(source, waves(90, -30, 1.5)), ==, VS_SIGNS_PRESENT);
    g_assert_cmpint(vs_signs_of_negative(source, waves(90, 30, 1.5)), ==, VS_SIGNS_ABSENT);
    g_assert_cmpint(vs_signs_of_negative(source, waves(90, 0, 0)), ==, VS_SIGNS_ABSENT);
}

static void test_any_discriminator_may_win(void)
{
    const VsStepResult losses = {4,
                                 {"d_real", "d_fake", "d_real_texture", "d_fake_texture"},
                                 {0.25F, 0.25F, 0.01F, 0.01F},
                                 FALSE};
    g_autoptr(VsSettings) settings = vs_settings_new("cut+texture", "quick", NULL);
    g_autoptr(VsRunMonitor) owner = vs_run_monitor_read(".");
    static VsRecentLosses recent;

    for (int step = 0; step < VS_RECENT_STEPS; step++) {
        g_assert_cmpint(vs_signs_of_discriminator(&recent, settings), !=, VS_SIGNS_PRESENT);
        vs_recent_losses_add(&recent, &losses);
    }
    g_assert_cmpint(vs_signs_of_discriminator(&recent, settings), ==, VS_SIGNS_PRESENT);

    const VsWarning warning = vs_warning_of(VS_TROUBLE_DISCRIMINATOR, 200, settings, &recent);

    g_array_append_val(owner->warnings, warning);
    g_assert_cmpstr(warning.setting, ==, "lambda_texture");
    g_assert_true(vs_settings_set(settings, "lambda_texture", "0", NULL));
    g_assert_cmpint(vs_signs_of_discriminator(&recent, settings), ==, VS_SIGNS_ABSENT);
}

static void test_advice_fits_every_method(void)
{
    gsize count = 0;
    const VsMethod *methods = vs_method_table(&count);
    static const VsRecentLosses none;
    g_autoptr(VsRunMonitor) owner = vs_run_monitor_read(".");

    for (gsize i = 0; i < count * VS_TROUBLE_COUNT; i++) {
        g_autoptr(VsSettings) settings =
            vs_settings_new(methods[i / VS_TROUBLE_COUNT].about.name, "quick", NULL);
        const VsWarning warning =
            vs_warning_of((VsTrouble)(i % VS_TROUBLE_COUNT), 100, settings, &none);

        g_array_append_val(owner->warnings, warning);
        g_assert_true(vs_settings_uses(settings, warning.setting));
        assert_holds(warning.message, warning.setting);

        const double before = vs_settings_number(settings, warning.setting);
        g_assert_true(vs_settings_set(settings, warning.setting, warning.suggested, NULL));
        g_assert_true(warning.raise);
        g_assert_cmpfloat(vs_settings_number(settings, warning.setting), >, before);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/monitor-parts/probes-keep-to-their-share", test_probes_keep_to_their_share);
    add_test("/monitor-parts/shares-are-thinned", test_shares_are_thinned);
    add_test("/monitor-parts/odd-file-is-empty", test_odd_file_is_empty);
    add_test("/monitor-parts/checkpoints-are-thinned", test_checkpoints_are_thinned);
    add_test("/monitor-parts/known-statistics", test_known_statistics);
    add_test("/monitor-parts/signs", test_signs);
    add_test("/monitor-parts/any-discriminator-may-win", test_any_discriminator_may_win);
    add_test("/monitor-parts/advice-fits-every-method", test_advice_fits_every_method);
    return g_test_run();
}
