#include "tests/media/samples.h"

typedef struct {
    const char *name;
    VsMaskKind kind;
    guint32 values[6]; /* of each sample_label() */
} Case;

static const Case cases[] = {
    {"mask-grey.png", VS_MASK_GREY, {0, 1, 2, 3, 4, 5}},
    {"mask-equal-channels.png", VS_MASK_GREY, {0, 1, 2, 3, 4, 5}},
    {"mask-turned.png", VS_MASK_GREY, {0, 1, 2, 3, 4, 5}},
    {"mask-16-bit.png", VS_MASK_GREY, {0, 13107, 26214, 39321, 52428, 65535}},
    {"mask-binary.jpg", VS_MASK_GREY, {0, 255, 0, 0, 0, 0}},
    {"mask-palette.png", VS_MASK_PALETTE, {0, 1, 2, 3, 4, 5}},
    {"mask-colors.png", VS_MASK_COLOR, {0, 0xff0000, 0x008200, 0x0909c8, 0xff0014, 0x070707}},
};

static VsMask *read_and_check(const char *path, const Case *wanted, VsMaskFormat *format)
{
    VsMask *mask = vs_mask_read(path, format, NULL);

    g_assert_cmpint(mask->width, ==, SAMPLE_WIDTH);
    g_assert_cmpint(mask->height, ==, SAMPLE_HEIGHT);
    g_assert_cmpint(format->kind, ==, wanted->kind);
    for (int y = 0; y < SAMPLE_HEIGHT; y++)
        for (int x = 0; x < SAMPLE_WIDTH; x++)
            g_assert_cmphex(mask->values[y * SAMPLE_WIDTH + x], ==,
                            wanted->values[sample_label(x, y)]);
    if (wanted->kind == VS_MASK_PALETTE)
        g_assert_cmphex(vs_mask_color(format, 3), ==, 0x0909c8);
    return mask;
}

static void test_values_survive(gconstpointer data)
{
    const Case *wanted = data;
    const char *copy = place(vs_test_folder(), "copy.png");
    VsMaskFormat format;
    g_autoptr(VsMask) mask = read_and_check(sample_path(wanted->name), wanted, &format);

    g_assert_true(vs_mask_write(mask, &format, copy, NULL));
    vs_mask_unref(read_and_check(copy, wanted, &format));
}

static void test_every_16_bit_value(void)
{
    const char *path = place(vs_test_folder(), "depth.png");
    g_autofree guint16 *depths = g_new(guint16, 1 << 16);

    for (int i = 0; i < 1 << 16; i++)
        depths[i] = i;
    g_assert_true(vs_grey16_write(depths, (VsSize){256, 256}, path, NULL));

    g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);
    g_autoptr(VsImage) image = vs_image_read(path, NULL);

    for (gsize i = 0; i < 1 << 16; i++) {
        g_assert_cmpuint(mask->values[i], ==, i);
        g_assert_cmpuint(image->pixels[i * 3], ==, (i + 128) / 257);
    }
}

static gboolean can_read(const char *path, GError **error)
{
    g_autoptr(VsMask) mask = vs_mask_read(path, NULL, error);

    return mask != NULL;
}

static void test_jpeg_of_classes(void)
{
    g_autoptr(GError) error = NULL;

    g_assert_false(can_read(sample_path("mask-numbers.jpg"), &error));
    assert_refusal(&error, "mask-numbers.jpg", "black and white");
    g_assert_false(can_read(sample_path("progressive.jpg"), &error));
    assert_refusal(&error, "progressive.jpg", "black and white");
}

static void test_damaged(void)
{
    try_damaged(sample_path("mask-palette.png"), 200, can_read);
    try_damaged(sample_path("mask-binary.jpg"), 200, can_read);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/masks/values-survive/", cases[i].name, NULL);

        g_test_add_data_func(name, &cases[i], test_values_survive);
    }
    g_test_add_func("/masks/every-16-bit-value", test_every_16_bit_value);
    g_test_add_func("/masks/jpeg-of-classes", test_jpeg_of_classes);
    g_test_add_func("/masks/damaged", test_damaged);
    return g_test_run();
}
