/* Frames in memory: what they show, and that they repeat. */
#include "engine/base/error.h"
#include "engine/simulate/simulate.h"

#include <string.h>

static VsSimulatedFrame *render(VsLook look, VsSize size, guint64 seed, int index)
{
    VsSimulation simulation = {VS_SCENE_LAPAROSCOPY, look, 1000, size, seed};
    g_autoptr(GError) error = NULL;
    VsSimulatedFrame *frame = vs_simulation_render(&simulation, index, &error);

    g_assert_no_error(error);
    return frame;
}

static gssize pixel_count(const VsSimulatedFrame *frame)
{
    return (gssize)frame->mask->width * frame->mask->height;
}

/* Whether a pixel shows the class that its mask names, judged by hue alone. */
static gboolean looks_like(const guint8 *rgb, guint32 value)
{
    double green = rgb[1] / (rgb[0] + 0.5), blue = rgb[2] / (rgb[0] + 0.5);

    if (green > 0.9)
        return value == (blue > 0.97 ? VS_CLASS_INSTRUMENT : VS_CLASS_GALLBLADDER);
    if (green - blue > 0.15)
        return value == VS_CLASS_FAT;
    return value == (green > 0.58 ? VS_CLASS_WALL : VS_CLASS_LIVER);
}

static int count_disagreements(const VsSimulatedFrame *frame, int shift)
{
    int width = frame->mask->width, count = 0;

    for (gssize i = width; i < pixel_count(frame) - width; i++)
        count += !looks_like(&frame->image->pixels[3 * i], frame->mask->values[i + shift]);
    return count;
}

static void test_mask_fits_picture(void)
{
    for (int index = 0; index < 6; index++) {
        g_autoptr(VsSimulatedFrame) frame = render(VS_LOOK_PLAIN, (VsSize){224, 128}, 5, index);
        const int shifts[] = {-1, 1, -224, 224};
        int aligned = count_disagreements(frame, 0);

        g_assert_cmpint(aligned, <, pixel_count(frame) / 50);
        for (gsize i = 0; i < G_N_ELEMENTS(shifts); i++)
            g_assert_cmpint(aligned, <, count_disagreements(frame, shifts[i]));
    }
}

static void test_camera_look(void)
{
    int highlights = 0;

    for (int index = 0; index < 6; index++) {
        g_autoptr(VsSimulatedFrame) frame = render(VS_LOOK_CAMERA, (VsSize){224, 128}, 5, index);
        const guint32 *values = frame->mask->values;
        double green[256] = {0}, pixels[256] = {0};

        for (gssize i = 0; i < pixel_count(frame); i++) {
            const guint8 *rgb = &frame->image->pixels[3 * i];

            green[values[i]] += rgb[1];
            pixels[values[i]]++;
            highlights += values[i] != VS_CLASS_INSTRUMENT && rgb[1] > 235 && rgb[2] > 235;
        }
        g_assert_cmpuint(values[0], ==, VS_CLASS_OUTSIDE_SCOPE);
        g_assert_cmpuint(values[pixel_count(frame) - 1], ==, VS_CLASS_OUTSIDE_SCOPE);
        g_assert_cmpuint(values[64 * 224 + 112], !=, VS_CLASS_OUTSIDE_SCOPE);
        g_assert_cmpfloat(green[VS_CLASS_OUTSIDE_SCOPE] / pixels[VS_CLASS_OUTSIDE_SCOPE], <, 6);
        g_assert_cmpfloat(green[VS_CLASS_GALLBLADDER] / pixels[VS_CLASS_GALLBLADDER], >,
                          1.5 * green[VS_CLASS_LIVER] / pixels[VS_CLASS_LIVER]);
    }
    g_assert_cmpint(highlights, >, 50);
}

/* No hole, nothing against the lens, and nothing beyond what 16 bits of depth can hold. */
static void check_pixels(const VsSimulatedFrame *frame, VsLook look)
{
    for (gssize i = 0; i < pixel_count(frame); i++) {
        if (look == VS_LOOK_CAMERA && frame->mask->values[i] == VS_CLASS_OUTSIDE_SCOPE) {
            g_assert_cmpfloat(frame->depth[i], ==, 0);
        } else {
            g_assert_cmpuint(frame->mask->values[i], <, VS_CLASS_COUNT);
            g_assert_cmpfloat(frame->depth[i], >, 5);
            g_assert_cmpfloat(frame->depth[i], <, 450);
        }
    }
}

static void measure_shares(VsLook look, double shares[VS_CLASS_COUNT])
{
    const int frames = g_test_thorough() ? 1000 : 30;

    for (int index = 0; index < frames; index++) {
        g_autoptr(VsSimulatedFrame) frame = render(look, (VsSize){56, 32}, 11, index);
        double pixels[256] = {0};

        check_pixels(frame, look);
        for (gssize i = 0; i < pixel_count(frame); i++)
            pixels[frame->mask->values[i]]++;
        g_assert_cmpfloat(pixels[VS_CLASS_GALLBLADDER], >, 20);
        g_assert_cmpfloat(pixels[VS_CLASS_LIVER], >, 100);
        for (int value = 0; value < VS_CLASS_COUNT; value++)
            shares[value] += pixels[value] / (56 * 32 - pixels[VS_CLASS_OUTSIDE_SCOPE]) / frames;
    }
}

static void test_class_shares(void)
{
    double plain[VS_CLASS_COUNT] = {0}, camera[VS_CLASS_COUNT] = {0};

    measure_shares(VS_LOOK_PLAIN, plain);
    measure_shares(VS_LOOK_CAMERA, camera);
    for (int value = 0; value < VS_CLASS_COUNT; value++) {
        g_test_message("class %d: plain %.3f, camera %.3f", value, plain[value], camera[value]);
        g_assert_cmpfloat(MIN(plain[value], camera[value]), >, 0.01);
    }
    g_assert_cmpfloat(plain[VS_CLASS_WALL], >, 2 * camera[VS_CLASS_WALL]);
    g_assert_cmpfloat(camera[VS_CLASS_GALLBLADDER], >, 1.5 * plain[VS_CLASS_GALLBLADDER]);
}

static void test_odd_sizes(void)
{
    const VsSize sizes[] = {{16, 16}, {17, 301}, {4096, 16}, {16, 4096}, {101, 99}};

    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (VsLook look = VS_LOOK_PLAIN; look <= VS_LOOK_CAMERA; look++) {
            g_autoptr(VsSimulatedFrame) frame = render(look, sizes[i], G_MAXUINT64 - i, 999);

            g_assert_cmpint(frame->image->width, ==, sizes[i].width);
            g_assert_cmpint(frame->image->height, ==, sizes[i].height);
            check_pixels(frame, look);
        }
    }
}

static gboolean same_picture(const VsSimulatedFrame *a, const VsSimulatedFrame *b)
{
    return memcmp(a->image->pixels, b->image->pixels, 3 * pixel_count(a)) == 0;
}

static gpointer render_small(gpointer index)
{
    return render(VS_LOOK_CAMERA, (VsSize){64, 48}, 3, GPOINTER_TO_INT(index));
}

static void test_repeats(void)
{
    GThread *thread = g_thread_new("render", render_small, GINT_TO_POINTER(7));
    g_autoptr(VsSimulatedFrame) next = render_small(GINT_TO_POINTER(8));
    g_autoptr(VsSimulatedFrame) frame = render_small(GINT_TO_POINTER(7));
    g_autoptr(VsSimulatedFrame) again = g_thread_join(thread);
    g_autoptr(VsSimulatedFrame) other_seed = render(VS_LOOK_CAMERA, (VsSize){64, 48}, 4, 7);
    g_autoptr(VsSimulatedFrame) other_look = render(VS_LOOK_PLAIN, (VsSize){64, 48}, 3, 7);

    g_assert_true(same_picture(frame, again));
    g_assert_cmpmem(frame->depth, pixel_count(frame) * sizeof(float), again->depth,
                    pixel_count(again) * sizeof(float));
    g_assert_false(same_picture(frame, next));
    g_assert_false(same_picture(frame, other_seed));
    g_assert_cmpfloat(frame->pose.position[0], !=, other_look->pose.position[0]);
}

static void assert_refused(gboolean accepted, GError **error, const char *named)
{
    g_assert_false(accepted);
    g_assert_error(*error, VS_ERROR, VS_ERROR_INVALID_SETTING);
    g_assert_nonnull(strstr((*error)->message, named));
    g_clear_error(error);
}

static void test_options(void)
{
    VsSimulation simulation = VS_SIMULATION_DEFAULTS;
    GError *error = NULL;

    g_assert_true(vs_scene_parse("laparoscopy", &simulation.scene, NULL));
    g_assert_true(vs_look_parse("camera", &simulation.look, NULL));
    g_assert_cmpint(simulation.look, ==, VS_LOOK_CAMERA);
    g_assert_true(vs_simulation_check(&simulation, NULL));

    assert_refused(vs_scene_parse("knee", &simulation.scene, &error), &error, "knee");
    assert_refused(vs_look_parse("real", &simulation.look, &error), &error, "real");
    simulation.size = (VsSize){100000, 100000};
    assert_refused(vs_simulation_check(&simulation, &error), &error, "100000x100000");
    simulation.size = (VsSize){64, 15};
    assert_refused(vs_simulation_check(&simulation, &error), &error, "64x15");
    simulation.count = 0;
    assert_refused(vs_simulation_check(&simulation, &error), &error, "0 frames");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/frames/mask-fits-picture", test_mask_fits_picture);
    g_test_add_func("/frames/camera-look", test_camera_look);
    g_test_add_func("/frames/class-shares", test_class_shares);
    g_test_add_func("/frames/odd-sizes", test_odd_sizes);
    g_test_add_func("/frames/repeats", test_repeats);
    g_test_add_func("/frames/options", test_options);
    return g_test_run();
}
