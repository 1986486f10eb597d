/* Closed forms. tests/crosscheck/test_corrupt.py compares with imagecorruptions. */
#include "engine/base/random.h"
#include "engine/corrupt/corrupt.h"

#include <math.h>

static const VsCorruptionKey key = {7, "frame.png"};

static gsize samples_of(const VsImage *image)
{
    return (gsize)image->width * image->height * 3;
}

static VsImage *flat(int width, int height, guint8 level)
{
    VsImage *image = vs_image_new(width, height, NULL);

    memset(image->pixels, level, samples_of(image));
    return image;
}

static VsImage *speckled(int width, int height)
{
    VsImage *image = flat(width, height, 0);
    VsRandom random = vs_random_stream(1, 0, "speckles");

    for (gsize i = 0; i < samples_of(image); i++)
        image->pixels[i] = (guint8)vs_random_bits(&random);
    return image;
}

static guint8 *pixel(const VsImage *image, int x, int y)
{
    return image->pixels + ((gsize)y * image->width + x) * 3;
}

static VsImage *corrupt(VsImage *image, VsCorruptionType type, int severity)
{
    VsImage *result = vs_corrupt(image, &(VsCorruptions){1, {{type, severity}}}, key, NULL);

    g_assert_cmpint(result->width, ==, image->width);
    g_assert_cmpint(result->height, ==, image->height);
    return result;
}

static gboolean same(const VsImage *first, const VsImage *second)
{
    return memcmp(first->pixels, second->pixels, samples_of(first)) == 0;
}

typedef struct {
    double mean, deviation;
    int least, most;
} Spread;

static Spread spread_of(const VsImage *image)
{
    const double count = (double)samples_of(image);
    Spread spread = {.least = 255};
    double squares = 0;

    for (gsize i = 0; i < samples_of(image); i++) {
        const int level = image->pixels[i];

        spread.mean += level / count;
        squares += level * level / count;
        spread.least = MIN(spread.least, level);
        spread.most = MAX(spread.most, level);
    }
    spread.deviation = sqrt(squares - spread.mean * spread.mean);
    return spread;
}

static void test_any_size_repeats(void)
{
    static const VsSize sizes[] = {{1, 1}, {2, 1}, {1, 50}, {50, 1}, {3, 5}, {33, 31}};

    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(VsImage) image = speckled(sizes[i].width, sizes[i].height);
        g_autoptr(VsImage) untouched = speckled(sizes[i].width, sizes[i].height);

        for (int n = 0; n < VS_CORRUPTION_TYPE_COUNT * VS_SEVERITY_MAX; n++) {
            const VsCorruption step = {n / VS_SEVERITY_MAX, 1 + n % VS_SEVERITY_MAX};
            g_autoptr(VsImage) first = corrupt(image, step.type, step.severity);
            g_autoptr(VsImage) second = corrupt(image, step.type, step.severity);

            g_assert_true(same(first, second));
            g_assert_true(samples_of(image) < 100 || !same(first, image));
        }
        g_assert_true(same(image, untouched));
    }
}

static void test_flat_stays_flat(void)
{
    static const VsCorruption steps[] = {{VS_CORRUPTION_CONTRAST, 5},
                                         {VS_CORRUPTION_DEFOCUS, 3},
                                         {VS_CORRUPTION_MOTION, 5},
                                         {VS_CORRUPTION_ZOOM, 1}};

    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        for (int level = 0; level <= 255; level += 51) {
            g_autoptr(VsImage) image = flat(level == 102 ? 1 : 9, 4, level);
            g_autoptr(VsImage) result = corrupt(image, steps[i].type, steps[i].severity);

            g_assert_true(same(result, image));
        }
    }
}

static void test_contrast(void)
{
    g_autoptr(VsImage) image = flat(2, 1, 0);

    memcpy(image->pixels, (guint8[]){0, 50, 255, 201, 50, 1}, 6);

    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_CONTRAST, 3);
    const guint8 expected[] = {80, 50, 153, 120, 50, 102};

    g_assert_cmpmem(result->pixels, 6, expected, 6);
}

static void test_defocus_makes_a_disc(void)
{
    g_autoptr(VsImage) image = flat(21, 19, 0);

    pixel(image, 10, 9)[1] = 255;

    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_DEFOCUS, 1);

    for (int y = -9; y <= 9; y++) {
        for (int x = -10; x <= 10; x++) {
            const guint8 expected[] = {0, x * x + y * y <= 9 ? 255 / 29 : 0, 0};

            g_assert_cmpmem(pixel(result, 10 + x, 9 + y), 3, expected, 3);
        }
    }
}

static void test_motion_follows_its_angle(void)
{
    const double angle = vs_motion_angle(key) * G_PI / 180;
    g_autoptr(VsImage) image = flat(64, 64, 0);
    double total = 0, left = 0, up = 0;

    pixel(image, 40, 32)[0] = 255;

    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_MOTION, 3);

    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            const int level = pixel(result, x, y)[0];

            total += level;
            left += level * (40 - x);
            up += level * (32 - y);
        }
    }
    g_assert_cmpfloat_with_epsilon(atan2(up, left), angle, 0.05);
    /* The mean of half a Gaussian, less what truncation takes from its tail. */
    g_assert_cmpfloat_with_epsilon(hypot(up, left) / total, 8 * sqrt(2 / G_PI) - 0.5, 0.4);
}

/* A linear ramp stays one, flatter by the mean of 1 / factor. */
static void test_zoom_flattens_a_ramp(void)
{
    g_autoptr(VsImage) image = flat(256, 3, 0);
    double slope = 1.0 / 12;

    for (gsize i = 0; i < samples_of(image); i++)
        image->pixels[i] = (guint8)(i / 3);
    for (int copy = 0; copy < 11; copy++)
        slope += 1 / (1 + 0.03 * copy) / 12;

    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_ZOOM, 5);

    for (int x = 0; x < 255; x++)
        g_assert_cmpfloat_with_epsilon(pixel(result, x, 1)[2], 127 + (x - 127.5) * slope, 1.5);
}

static void test_noise(void)
{
    g_autoptr(VsImage) image = flat(200, 150, 128);
    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_NOISE, 2);
    const Spread spread = spread_of(result);

    g_assert_cmpfloat_with_epsilon(spread.mean, 127.5, 0.35);
    g_assert_cmpfloat_with_epsilon(spread.deviation, 0.12 * 255, 0.25);
}

/* A flat picture is not stretched. Shot noise and read noise add their variances. */
static void test_dark(void)
{
    g_autoptr(VsImage) image = flat(200, 150, 204);
    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_DARK, 2);
    const double light = 0.5 * 0.8 * 0.8;
    const Spread spread = spread_of(result);

    g_assert_cmpfloat_with_epsilon(spread.mean, light * 255 - 0.5, 0.12);
    g_assert_cmpfloat_with_epsilon(spread.deviation, 255 * sqrt(light / 250 + 0.012 * 0.012), 0.1);
}

/* A square of a power of two holds the whole map, from no fog to the thickest. */
static void test_fog(void)
{
    g_autoptr(VsImage) image = flat(64, 64, 153);
    g_autoptr(VsImage) result = corrupt(image, VS_CORRUPTION_FOG, 2);
    const Spread spread = spread_of(result);

    g_assert_cmpint(spread.least, ==, (int)(153 * 0.6 / 2.6));
    g_assert_cmpint(spread.most, ==, 153);
    for (int x = 1; x < 64; x++)
        g_assert_cmpint(ABS(pixel(result, x, 20)[0] - pixel(result, x - 1, 20)[2]), <, 12);
}

static void test_steps_apply_in_order(void)
{
    const VsCorruptions list = {
        3, {{VS_CORRUPTION_NOISE, 4}, {VS_CORRUPTION_DARK, 0}, {VS_CORRUPTION_DEFOCUS, 2}}};
    g_autoptr(VsImage) image = speckled(40, 30);
    g_autoptr(VsImage) noisy = corrupt(image, VS_CORRUPTION_NOISE, 4);
    g_autoptr(VsImage) expected = corrupt(noisy, VS_CORRUPTION_DEFOCUS, 2);
    g_autoptr(VsImage) result = vs_corrupt(image, &list, key, NULL);
    g_autoptr(VsImage) renamed = vs_corrupt(image, &list, (VsCorruptionKey){7, "other"}, NULL);
    g_autoptr(VsImage) reseeded = vs_corrupt(image, &list, (VsCorruptionKey){8, key.name}, NULL);

    g_assert_true(same(result, expected));
    g_assert_false(same(result, renamed));
    g_assert_false(same(result, reseeded));
}

static void test_draws_are_even(void)
{
    enum { TYPES = VS_CORRUPTION_TYPE_COUNT, EACH = 1000, DRAWS = TYPES * (TYPES - 1) * EACH };
    int pairs[TYPES][TYPES] = {0}, severities[VS_SEVERITY_MAX][VS_SEVERITY_MAX] = {0};
    int angles[9] = {0};

    for (int i = 0; i < DRAWS; i++) {
        g_autofree char *name = g_strdup_printf("%06d.png", i);
        const VsCorruptionKey own = {0, name};
        const VsCorruptions list = vs_corruptions_draw(&(VsCorruptionChoice){0}, own);

        g_assert_cmpuint(list.count, ==, 2);
        pairs[list.steps[0].type][list.steps[1].type]++;
        severities[list.steps[0].severity - 1][list.steps[1].severity - 1]++;
        angles[(int)(vs_motion_angle(own) + 45) / 10]++;
    }
    for (int i = 0; i < TYPES; i++)
        for (int j = 0; j < TYPES; j++)
            g_assert_cmpfloat_with_epsilon(pairs[i][j], i == j ? 0 : EACH, i == j ? 0.5 : 130);
    for (int i = 0; i < VS_SEVERITY_MAX; i++)
        for (int j = 0; j < VS_SEVERITY_MAX; j++)
            g_assert_cmpfloat_with_epsilon(severities[i][j], DRAWS / 25.0, 160);
    for (int i = 0; i < 9; i++)
        g_assert_cmpfloat_with_epsilon(angles[i], DRAWS / 9.0, 260);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/effects/any-size-repeats", test_any_size_repeats);
    g_test_add_func("/effects/flat-stays-flat", test_flat_stays_flat);
    g_test_add_func("/effects/contrast", test_contrast);
    g_test_add_func("/effects/defocus-makes-a-disc", test_defocus_makes_a_disc);
    g_test_add_func("/effects/motion-follows-its-angle", test_motion_follows_its_angle);
    g_test_add_func("/effects/zoom-flattens-a-ramp", test_zoom_flattens_a_ramp);
    g_test_add_func("/effects/noise", test_noise);
    g_test_add_func("/effects/dark", test_dark);
    g_test_add_func("/effects/fog", test_fog);
    g_test_add_func("/effects/steps-apply-in-order", test_steps_apply_in_order);
    g_test_add_func("/effects/draws-are-even", test_draws_are_even);
    return g_test_run();
}
