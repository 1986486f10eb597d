#include "engine/base/resize.h"
#include "tests/media/samples.h"

#include <sys/stat.h>
#include <unistd.h>

enum { JPEG_LOSS = 4 };

static VsImage *read_image(const char *path)
{
    g_autoptr(GError) error = NULL;
    VsImage *image = vs_image_read(path, &error);

    g_assert_no_error(error);
    return image;
}

static int difference_from_picture(const char *name)
{
    g_autoptr(VsImage) picture = read_image(sample_path("picture.png"));
    g_autoptr(VsImage) image = read_image(sample_path(name));

    return largest_difference(picture, image);
}

static void test_known_values(void)
{
    g_autoptr(VsImage) image = read_image(sample_path("picture.png"));
    const guint8 at_5_3[] = {50, 45, 194};

    g_assert_cmpint(image->width, ==, SAMPLE_WIDTH);
    g_assert_cmpmem(image->pixels + (gsize)(3 * SAMPLE_WIDTH + 5) * 3, 3, at_5_3, 3);
}

static void test_encodings(void)
{
    g_assert_cmpint(difference_from_picture("16-bit.png"), ==, 0);
    g_assert_cmpint(difference_from_picture("opaque.png"), ==, 0);
    g_assert_cmpint(difference_from_picture("progressive.jpg"), <=, JPEG_LOSS);
    g_assert_cmpint(difference_from_picture("cmyk.jpg"), <=, JPEG_LOSS);
}

static void test_grey(void)
{
    g_autoptr(VsImage) png = read_image(sample_path("grey.png"));
    g_autoptr(VsImage) jpeg = read_image(sample_path("grey.jpg"));

    for (gsize i = 0; i < (gsize)SAMPLE_WIDTH * SAMPLE_HEIGHT * 3; i++)
        g_assert_cmpuint(png->pixels[i], ==, i / 3 / SAMPLE_WIDTH * 15);
    g_assert_cmpint(largest_difference(png, jpeg), <=, JPEG_LOSS);
}

static void test_hidden_color(void)
{
    g_autoptr(VsImage) picture = read_image(sample_path("picture.png"));
    g_autoptr(VsImage) image = read_image(sample_path("hidden.png"));

    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT * 3; i++)
        g_assert_cmpint(image->pixels[i], ==, i / 3 % SAMPLE_WIDTH < 8 ? 0 : picture->pixels[i]);
}

static void test_orientation(void)
{
    for (int orientation = 2; orientation <= 8; orientation++) {
        g_autofree char *name = g_strdup_printf("turned-%d.png", orientation);

        g_assert_cmpint(difference_from_picture(name), ==, 0);
    }
    g_assert_cmpint(difference_from_picture("turned-6.jpg"), <=, JPEG_LOSS);
}

/* The photographs differ in a number drawn on them, and little else. */
static void test_turned_photographs(void)
{
    g_autofree char *folder = vs_test_shared_path("data/exif-orientation");
    g_autoptr(VsImage) upright = NULL;

    for (int orientation = 0; folder && orientation <= 8; orientation++) {
        g_autofree char *path = g_strdup_printf("%s/Landscape_%d.jpg", folder, orientation);
        g_autoptr(VsImage) image = vs_image_read_reduced(path, 90, NULL);
        int unlike = 0;

        g_assert_cmpint(image->width, ==, 90);
        g_assert_cmpint(image->height, ==, 60);
        if (!upright)
            upright = vs_image_ref(image);
        for (int i = 0; i < 90 * 60 * 3; i++)
            unlike += ABS(image->pixels[i] - upright->pixels[i]) > 16;
        g_assert_cmpint(unlike, <, 90 * 60 * 3 / 30);
    }
}

static void test_pngsuite(void)
{
    g_autofree char *folder = vs_test_shared_path("data/pngsuite");
    g_autoptr(GBytes) sums = bytes_of(sample_path("pngsuite-sums.txt"));
    g_auto(GStrv) words = g_strsplit_set(g_bytes_get_data(sums, NULL), " \n", -1);

    g_assert_cmpuint(g_strv_length(words), ==, 2 * 161 + 1);
    for (char **entry = words; folder && **entry; entry += 2) {
        g_autofree char *path = g_build_filename(folder, entry[0], NULL);
        g_autoptr(VsImage) image = read_image(path);
        g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA1, image->pixels,
                                                           (gsize)image->width * image->height * 3);
        g_autoptr(GError) error = NULL;
        g_autoptr(VsMask) mask = vs_mask_read(path, NULL, &error);

        if (!g_str_has_prefix(sum, entry[1]))
            g_test_fail_printf("%s differs from pypng's reading", entry[0]);
        if (!mask)
            assert_refusal(&error, path, "more than 8 bits");
    }
}

static void test_round_trip(void)
{
    static const VsSize sizes[] = {{853, 481}, {1, 1}, {3, 700}, {3840, 2160}};
    g_autoptr(VsImage) noise = read_image(sample_path("noise.png"));
    const char *path = place(vs_test_folder(), "wrong extension.jpg");

    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(VsImage) image = vs_image_resize(noise, NULL, sizes[i], NULL);

        g_assert_true(vs_image_write(image, path, NULL));

        g_autoptr(VsImage) again = read_image(path);

        g_assert_cmpint(largest_difference(image, again), ==, 0);
    }
}

static gboolean can_read(const char *path, GError **error)
{
    g_autoptr(VsImage) image = vs_image_read_reduced(path, 64, error);

    return image != NULL;
}

static void test_damaged(void)
{
    try_damaged(sample_path("turned-6.png"), 300, can_read);
    try_damaged(sample_path("turned-6.jpg"), 300, can_read);
    try_damaged(sample_path("progressive.jpg"), 300, can_read);
}

static void test_not_pictures(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "frame.png");
    g_autoptr(GError) error = NULL;

    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "No such file");
    g_assert_no_errno(mkfifo(path, 0600));
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "not a file");
    put_text(path, "");
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "empty");
    put_text(path, "<html>Not found</html>");
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "not a PNG, JPEG or TIFF");
}

static void test_too_large(void)
{
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(bytes_of(sample_path("grey.jpg")));
    guint8 *frame_header = memmem(file->data, file->len, "\xff\xc0", 2);
    const char *path = place(vs_test_folder(), "huge.jpg");
    g_autoptr(GError) error = NULL;

    memset(frame_header + 5, 0x70, 4);
    put_bytes(path, file->data, file->len);
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "too large: it is 28784x28784");
    g_assert_no_errno(truncate(path, VS_IMAGE_MAX_FILE_SIZE + 1));
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "larger than the limit");
}

/* The chunks are as the PNG standard lays them out. */
static void test_marked_synthetic(void)
{
    static const char plain[] = "tEXtSynthetic\0true", wide[] = "iTXtTitle\0\0\0\0\0na\xc3\xafve";
    g_autoptr(VsImage) image = read_image(sample_path("turned-6.png"));
    const char *path = place(vs_test_folder(), "marked.png");

    g_assert_true(
        vs_image_write_synthetic(image, (const char *[]){"Title", "naïve", NULL}, path, NULL));

    g_autoptr(VsImage) again = read_image(path);
    g_autoptr(GBytes) bytes = bytes_of(path);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);

    g_assert_cmpint(largest_difference(image, again), ==, 0);
    g_assert_nonnull(memmem(data, size, plain, sizeof plain - 1));
    g_assert_nonnull(memmem(data, size, wide, sizeof wide - 1));
    g_assert_null(memmem(data, size, "eXIf", 4));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/images/known-values", test_known_values);
    g_test_add_func("/images/encodings", test_encodings);
    g_test_add_func("/images/grey", test_grey);
    g_test_add_func("/images/hidden-color", test_hidden_color);
    g_test_add_func("/images/orientation", test_orientation);
    g_test_add_func("/images/turned-photographs", test_turned_photographs);
    g_test_add_func("/images/pngsuite", test_pngsuite);
    g_test_add_func("/images/round-trip", test_round_trip);
    g_test_add_func("/images/damaged", test_damaged);
    g_test_add_func("/images/not-pictures", test_not_pictures);
    g_test_add_func("/images/too-large", test_too_large);
    g_test_add_func("/images/marked-synthetic", test_marked_synthetic);
    return g_test_run();
}
