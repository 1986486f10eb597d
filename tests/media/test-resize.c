#include "engine/base/resize.h"
#include "tests/media/samples.h"

static void assert_as_pillow(const char *name, const VsBox *box)
{
    g_autoptr(VsImage) noise = vs_image_read(sample_path("noise.png"), NULL);
    g_autoptr(VsImage) wanted = vs_image_read(sample_path(name), NULL);
    g_autoptr(VsImage) resized =
        vs_image_resize(noise, box, (VsSize){wanted->width, wanted->height}, NULL);

    g_assert_cmpint(largest_difference(resized, wanted), ==, 0);
}

static void test_as_pillow(void)
{
    static const char *const names[] = {"noise.png",      "noise-11x7.png", "noise-50x31.png",
                                        "noise-37x9.png", "noise-5x40.png", "noise-1x1.png"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        assert_as_pillow(names[i], NULL);
    assert_as_pillow("noise-part.png", &(VsBox){4, 3, 26, 17});
}

/* Also when scaling up, where padding would darken the edges. */
static void test_flat_stays_flat(void)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);

    for (int round = 0; round < 200; round++) {
        g_autoptr(VsImage) image =
            vs_image_new(g_rand_int_range(dice, 1, 60), g_rand_int_range(dice, 1, 60), NULL);
        VsSize size = {g_rand_int_range(dice, 1, 90), g_rand_int_range(dice, 1, 90)};
        int level = 255 - round;

        memset(image->pixels, level, (gsize)image->width * image->height * 3);

        g_autoptr(VsImage) resized = vs_image_resize(image, NULL, size, NULL);

        for (int i = 0; i < size.width * size.height * 3; i++)
            g_assert_cmpint(resized->pixels[i], ==, level);
    }
}

/* An edge between black and white must fall on the same pixel in a picture and in its mask. */
static void test_mask_stays_aligned(void)
{
    static const VsSize sizes[] = {{853, 481}, {427, 241}, {97, 61}};
    const VsBox box = {11, 7, 170, 96};
    g_autoptr(VsImage) image = vs_image_new(200, 120, NULL);
    g_autoptr(VsMask) mask = vs_mask_new(200, 120, NULL);

    for (gsize i = 0; i < (gsize)200 * 120; i++) {
        mask->values[i] = (i % 200 >= 83) != (i / 200 >= 52) ? 0xabcdef : 0;
        memset(image->pixels + i * 3, mask->values[i] ? 255 : 0, 3);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(VsImage) picture = vs_image_resize(image, &box, sizes[i], NULL);
        g_autoptr(VsMask) labels = vs_mask_resize(mask, &box, sizes[i], NULL);

        for (gsize j = 0; j < (gsize)sizes[i].width * sizes[i].height; j++)
            g_assert_cmphex(labels->values[j], ==, picture->pixels[j * 3] >= 128 ? 0xabcdef : 0);
    }
}

static void test_size_text(void)
{
    static const char *const wrong[] = {"",     "512",   "0x4",     "4x",
                                        "-1x4", "4x4x4", "40000x2", "4.5x2"};
    VsSize size;

    g_assert_true(vs_size_parse("853x481", &size, NULL));
    g_assert_true(size.width == 853 && size.height == 481);
    for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_false(vs_size_parse(wrong[i], &size, &error));
        g_assert_error(error, VS_ERROR, VS_ERROR_INVALID_SETTING);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/resize/as-pillow", test_as_pillow);
    g_test_add_func("/resize/flat-stays-flat", test_flat_stays_flat);
    g_test_add_func("/resize/mask-stays-aligned", test_mask_stays_aligned);
    g_test_add_func("/resize/size-text", test_size_text);
    return g_test_run();
}
