/* Files that Pillow and tifffile wrote. The first word of each name says what it shows. */
#include "tests/media/samples.h"

#include <glob.h>

typedef void (*Check)(const char *path, gconstpointer wanted);

static void check_each(const char *pattern, guint count, Check check, gconstpointer wanted)
{
    glob_t found;

    g_assert_cmpint(glob(sample_path(pattern), 0, NULL, &found), ==, 0);
    g_assert_cmpuint(found.gl_pathc, ==, count);
    for (gsize i = 0; i < found.gl_pathc; i++) {
        g_test_message("%s", found.gl_pathv[i]);
        g_assert_true(vs_image_recognize(found.gl_pathv[i]));
        check(found.gl_pathv[i], wanted);
    }
    globfree(&found);
}

static void check_picture(const char *path, gconstpointer twin)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsImage) image = vs_image_read(path, &error);
    g_autoptr(VsImage) wanted = vs_image_read(sample_path(twin), NULL);

    g_assert_no_error(error);
    g_assert_cmpint(largest_difference(image, wanted), <=, strstr(path, "lossy-") ? 4 : 0);
}

static void test_pictures(void)
{
    check_each("tiff/picture-*", 17, check_picture, "picture.png");
    check_each("tiff/lossy-*", 2, check_picture, "picture.png");
    check_each("tiff/grey-*", 5, check_picture, "grey.png");
    check_each("tiff/hidden-*", 2, check_picture, "hidden.png");
}

static void check_mask(const char *path, gconstpointer twin)
{
    g_autoptr(GError) error = NULL;
    VsMaskFormat format;
    g_autoptr(VsMask) mask = vs_mask_read(path, &format, &error);
    g_autoptr(VsMask) wanted = vs_mask_read(sample_path(twin), NULL, NULL);

    g_assert_no_error(error);
    g_assert_cmpint(mask->width, ==, SAMPLE_WIDTH);
    g_assert_cmpint(mask->height, ==, SAMPLE_HEIGHT);
    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT; i++)
        g_assert_cmphex((guint64)mask->values[i] * (strstr(path, "binary-") ? 255 : 1), ==,
                        wanted->values[i]);
    if (g_str_has_suffix(path, "palette.tif"))
        g_assert_cmphex(vs_mask_color(&format, 3), ==, 0x0909c8);
}

static void test_masks(void)
{
    check_each("tiff/labels-*", 11, check_mask, "mask-grey.png");
    check_each("tiff/deep-*", 2, check_mask, "mask-16-bit.png");
    check_each("tiff/colors-*", 1, check_mask, "mask-colors.png");
    check_each("tiff/binary-*", 2, check_mask, "mask-binary.jpg");
}

static void check_refused(const char *path, gconstpointer cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_mask_read(path, NULL, &error));
    assert_refusal(&error, path, cause);
}

static void test_inexact_masks(void)
{
    check_refused(sample_path("tiff/fractions.tif"), "one is 0.5");
    check_refused(sample_path("tiff/negative.tif"), "one is -1");
    check_refused(sample_path("tiff/lossy-jpeg.tif"), "black and white");
}

static gboolean can_read(const char *path, GError **error)
{
    g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);
    g_autoptr(VsImage) image = vs_image_read(path, error);

    return image != NULL;
}

static void test_damaged(void)
{
    try_damaged(sample_path("tiff/picture-raw.tif"), 150, can_read);
    try_damaged(sample_path("tiff/picture-tiles.tif"), 150, can_read);
    try_damaged(sample_path("tiff/picture-planes.tif"), 150, can_read);
    try_damaged(sample_path("tiff/labels-f4.tif"), 150, can_read);
    try_damaged(sample_path("tiff/lossy-jpeg.tif"), 150, can_read);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tiff/pictures", test_pictures);
    g_test_add_func("/tiff/masks", test_masks);
    g_test_add_func("/tiff/inexact-masks", test_inexact_masks);
    g_test_add_func("/tiff/damaged", test_damaged);
    return g_test_run();
}
