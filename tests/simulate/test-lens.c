/* Calibrations. tests/crosscheck/test_lumen.py compares the lenses' rays with OpenCV's. */
#include "app/datasets/lens-file.h"
#include "tests/app/driver.h"

#include <math.h>

#define PINHOLE "width: 640\nheight: 480\nfx: 400\nfy: 410\ncx: 321.5\ncy: 238\n"
#define C3VD                                                                                       \
    "{\"width\": 1350, \"height\": 1080, \"cx\": 678.5448, \"cy\": 542.9759, \"a0\": 769.2436, "   \
    "\"a2\": -8.127706e-4, \"a3\": 6.256742e-7, \"a4\": -1.196622e-9, \"c\": 0.999987, "           \
    "\"d\": 0.002883, \"e\": -0.002963}"

static VsLens lens_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    VsLens lens;

    put_file("lens.txt", text, -1);
    vs_lens_read("lens.txt", &lens, &error);
    g_assert_no_error(error);
    return lens;
}

static void test_forms(void)
{
    const char *keys = "# fx: 1\n" PINHOLE "k1: -0.25\nk2: 0.05\n";
    const char *ros =
        "image_width: 640\nimage_height: 480\ncamera_matrix:\n  rows: 3\n  cols: 3\n"
        "  data: [400, 0, 321.5, 0, 410, 238, 0, 0, 1]\ndistortion_model: plumb_bob\n"
        "distortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [-2.5e-01, 0.05, 0, 0, 0]\n";
    const char *by_columns = "{\"width\": 640, \"height\": 480, \"dist\": [[-0.25, 0.05, 0, 0]], "
                             "\"mtx\": [[400, 0, 0], [0, 410, 0], [321.5, 238, 1]]}";
    const char *const forms[] = {keys, ros, by_columns};

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        VsLens lens = lens_of(forms[i]);
        double pixel[2];

        g_assert_cmpint(lens.size.width, ==, 640);
        g_assert_cmpint(lens.size.height, ==, 480);
        /* At a radius of 0.5, these terms shrink by 1 - 0.25 / 4 + 0.05 / 16. */
        g_assert_true(vs_lens_project(&lens, (double[]){3, -4, 10}, pixel));
        g_assert_cmpfloat_with_epsilon(pixel[0], 321.5 + 400 * 0.3 * 0.940625, 1e-9);
        g_assert_cmpfloat_with_epsilon(pixel[1], 238 - 410 * 0.4 * 0.940625, 1e-9);
    }
}

static void test_rays_project_back_at_any_size(void)
{
    static const char *const lenses[] = {PINHOLE, PINHOLE "D: [-0.2, 0.06, 0.003, -0.002]",
                                         PINHOLE "model: fisheye\nk1: -0.03\nk2: 0.01", C3VD};

    for (gsize i = 0; i < G_N_ELEMENTS(lenses); i++) {
        VsLens lens = lens_of(lenses[i]), small = vs_lens_resized(&lens, (VsSize){10, 7});

        for (int y = 0; y < 7; y++) {
            for (int x = 0; x < 10; x++) {
                double ray[3], pixel[2];

                g_assert_true(vs_lens_ray(&small, x, y, ray));
                g_assert_true(vs_lens_project(&lens, ray, pixel));
                g_assert_cmpfloat_with_epsilon(pixel[0], (x + 0.5) * lens.size.width / 10 - 0.5,
                                               1e-4);
                g_assert_cmpfloat_with_epsilon(pixel[1], (y + 0.5) * lens.size.height / 7 - 0.5,
                                               1e-4);
            }
        }
    }
}

/* r (1 - r² / 2) rises no higher than 0.544, and is 0 again at r = √2. */
static void test_nothing_is_seen_beyond_a_fold(void)
{
    VsLens lens = lens_of(PINHOLE "k1: -0.5");
    double ray[3], pixel[2];

    g_assert_true(vs_lens_ray(&lens, 321.5 + 400 * 0.53, 238, ray));
    g_assert_false(vs_lens_ray(&lens, 321.5 + 400 * 0.56, 238, ray));
    g_assert_false(vs_lens_project(&lens, (double[]){1.4, 0, 1}, pixel));
    g_assert_false(vs_lens_project(&lens, (double[]){0, 0, -1}, pixel));
}

static void test_bad_calibrations(void)
{
    static const char *const cases[][2] = {
        {"", "neither a 3×3 camera matrix"},
        {"fx: 0\nfy: 1\ncx: 9\ncy: 9", "above 0"},
        {PINHOLE "model: double_sphere", "“double_sphere”"},
        {PINHOLE "model: fisheye\nD: [1, 2, 3, 4, 5]", "5 distortion coefficients"},
        {"400 0 320\n0 400 240\n0 0 1\n", "--size"},
        {"width: 64\nheight: 48\nfx: 400\nfy: 400\ncx: 320\ncy: 240", "inside frames of 64x48"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("lens.txt", cases[i][0], -1);
        FAIL(WORDS("lens.txt", cases[i][1]), "simulate", "--scene", "lumen", "--out", "x",
             "--camera", "lens.txt");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/lens/forms", test_forms);
    add_test("/lens/rays-project-back-at-any-size", test_rays_project_back_at_any_size);
    add_test("/lens/nothing-is-seen-beyond-a-fold", test_nothing_is_seen_beyond_a_fold);
    add_test("/lens/bad-calibrations", test_bad_calibrations);
    return g_test_run();
}
