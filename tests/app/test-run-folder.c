/* Curves and previews of runs that are longer than a test can train. */
#include "tests/app/driver.h"

#include "app/jobs/job.h"
#include "app/project/run-curves.h"
#include "app/project/run-previews.h"
#include "engine/base/file.h"

/* The loss of a step is `offset` plus its number. */
static void write_steps(int from, int to, float offset)
{
    g_autoptr(VsCurveWriter) writer = vs_curve_writer_new(".", from, NULL);

    for (int step = from + 1; step <= to; step++)
        vs_curve_writer_add(writer, &(VsStepResult){1, {"loss"}, {offset + step}, FALSE}, 0.25);
    g_assert_true(vs_curve_writer_flush(writer, NULL));
}

static void test_curves_never_double_back(void)
{
    g_autoptr(VsCurveReader) reader = vs_curve_reader_new(".");

    write_steps(0, 3000, 0);
    g_assert_true(vs_file_append(VS_RUN_CURVES, "half", 4, NULL));
    g_autoptr(VsCurves) before = vs_curve_reader_read(reader);
    g_assert_cmpint(before->steps, ==, 3000);

    write_steps(2000, 4000, 10000);
    g_autoptr(VsCurves) after = vs_curve_reader_read(reader);
    g_assert_cmpint(after->steps, ==, 4000);
    g_assert_cmpfloat(after->seconds_per_step, ==, 0.25);
    g_assert_cmpuint(after->points->len, ==, 1000);
    for (guint i = 0; i < after->points->len; i++) {
        VsCurvePoint point = g_array_index(after->points, VsCurvePoint, i);
        g_assert_cmpint(point.step, ==, 4 * (i + 1L));
        g_assert_cmpfloat(point.losses[0], ==, point.step - 1.5 + (point.step > 2000 ? 10000 : 0));
    }
}

static GPtrArray *one_ramp(int first, int slope)
{
    GPtrArray *images = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
    VsImage *image = vs_image_new(8, 4, NULL);

    for (int i = 0; i < 3 * 8 * 4; i++)
        image->pixels[i] = first + slope * i;
    g_ptr_array_add(images, image);
    g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, images);
    return images;
}

static void test_previews_stay_few_and_spread(void)
{
    GPtrArray *images = one_ramp(0, 1);

    g_assert_true(vs_preview_write_sources(".", images, NULL));
    for (int step = 1; step <= 120; step++)
        g_assert_true(vs_preview_write(".", step, images, NULL));

    g_autoptr(GPtrArray) previews = vs_preview_list(".");
    const VsPreview *const *kept = (const VsPreview *const *)previews->pdata;
    g_assert_cmpuint(previews->len, ==, VS_PREVIEW_MAX_STEPS);
    g_assert_cmpint(kept[0]->step, ==, 1);
    g_assert_cmpint(kept[previews->len - 1]->step, ==, 120);
    for (guint i = 1; i < previews->len; i++)
        g_assert_cmpint(kept[i]->step - kept[i - 1]->step, <=, 2 * 120 / VS_PREVIEW_MAX_STEPS);
}

static void test_durations(void)
{
    static const struct {
        double seconds;
        const char *text;
    } cases[] = {
        {0.2, "1 s"}, {720, "12 min"}, {3599, "1 h 0 min"}, {11100, "3 h 5 min"}, {8e5, "9 days"}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = vs_duration_text(cases[i].seconds);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/run-folder/curves-never-double-back", test_curves_never_double_back);
    add_test("/run-folder/previews-stay-few-and-spread", test_previews_stay_few_and_spread);
    add_test("/run-folder/durations", test_durations);
    return g_test_run();
}
