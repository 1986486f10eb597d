#include "engine/base/error.h"
#include "engine/splat/ply.h"
#include "tests/engine/fixture.h"
#include "tests/support/support.h"

#define REAL(name) "property float " name "\r\n"
#define THREE(stem) REAL(stem "0") REAL(stem "1") REAL(stem "2")
/* In another order than ours, and with a byte among them. */
#define PLAIN                                                                                      \
    REAL("opacity")                                                                                \
    "property uchar red\r\n" THREE("rot_") REAL("rot_3") THREE("scale_") THREE("f_dc_") REAL("x")  \
        REAL("y") REAL("z")
#define TEXT(count, properties, body)                                                              \
    "ply\r\nformat ascii 1.0\r\ncomment a b\r\nelement vertex " count "\r\n" properties            \
    "element face 0\r\nproperty list uchar int vertex_indices\r\nend_header\r\n" body
#define ROW "9 1 2 3 4 5 6 7 8 9 10 11 12 13"

static GArray *read_bytes(const char *bytes, gssize size, GError **error)
{
    g_autofree char *path = g_build_filename(vs_test_folder(), "scene.ply", NULL);

    g_assert_true(g_file_set_contents(path, bytes, size, NULL));
    return vs_ply_read(path, error);
}

static void test_round_trip(void)
{
    g_autofree char *path = g_build_filename(vs_test_folder(), "scene.ply", NULL);
    g_autoptr(GArray) written = vs_gaussians_new(5);
    g_autofree char *file = NULL;
    gsize size;

    vs_test_fill((float *)written->data, (gsize)5 * VS_GAUSSIAN_NUMBERS, 1.0F, 1);
    g_assert_true(vs_ply_write(written, path, NULL));

    g_autoptr(GArray) read = vs_ply_read(path, NULL);

    g_assert_cmpmem(read->data, read->len * sizeof(VsGaussian), written->data,
                    5 * sizeof(VsGaussian));
    g_assert_true(g_file_get_contents(path, &file, &size, NULL));
    for (gssize cut = 0; cut < (gssize)size; cut += 397) {
        g_autoptr(GError) error = NULL;

        g_assert_null(read_bytes(file, cut, &error));
        g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    }
}

static void test_text_of_first_degree(void)
{
    g_autoptr(GArray) read =
        read_bytes(TEXT("1",
                        PLAIN THREE("f_rest_") REAL("f_rest_3") REAL("f_rest_4") REAL("f_rest_5")
                            REAL("f_rest_6") REAL("f_rest_7") REAL("f_rest_8"),
                        "inf " ROW " 21 22 23 24 25 26 27 28 29\r\n"),
                   -1, NULL);
    const VsGaussian expected = {
        {11, 12, 13}, {8, 9, 10}, {21, 22, 23, [15] = 24, 25, 26, [30] = 27, 28, 29},
        20,           {5, 6, 7},  {1, 2, 3, 4}};

    g_assert_cmpmem(read->data, read->len * sizeof expected, &expected, sizeof expected);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"solid mesh", "no PLY"},
        {"ply\nformat other 1.0\nend_header\n", "header is damaged"},
        {"ply\nformat ascii 1.0\nelement chunk 1\nend_header\n", "compressed"},
        {TEXT("1", REAL("x") REAL("y") REAL("z"), "1 2 3"), "f_dc_0"},
        {TEXT("1", PLAIN THREE("f_rest_"), ""), "3 values of f_rest"},
        {TEXT("0", PLAIN, ""), "from 1 to"},
        {TEXT("99999999999", PLAIN, ""), "from 1 to"},
        {TEXT("2", PLAIN, "0 " ROW), "at vertex 2"},
        {TEXT("1", PLAIN, "nan " ROW), "not finite"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(read_bytes(cases[i][0], -1, &error));
        g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
        g_assert_nonnull(strstr(error->message, "scene.ply"));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ply/round-trip", test_round_trip);
    g_test_add_func("/ply/text-of-first-degree", test_text_of_first_degree);
    g_test_add_func("/ply/refusals", test_refusals);
    return g_test_run();
}
