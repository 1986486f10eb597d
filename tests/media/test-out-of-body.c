#include "engine/media/out-of-body.h"
#include "tests/media/samples.h"

#include <glob.h>

/* Stripes of equal width, with noise. */
static gboolean stripes_are_outside(const guint32 *colors, int count, int noise)
{
    g_autoptr(VsImage) image = vs_image_new(120, 60, NULL);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (int i = 0; i < 120 * 60 * 3; i++)
        image->pixels[i] = (colors[i / 3 % 120 * count / 120] >> (16 - i % 3 * 8) & 255) +
                           g_rand_int_range(dice, 0, noise + 1);
    return vs_image_is_out_of_body(image);
}

static void test_colors(void)
{
    enum { LIVER = 0x70302c, FAT = 0xd0a850, STEEL = 0x909498, SKIN = 0xd8a088 };
    enum { DRAPE = 0x3878a8, GOWN = 0x408870, WALL = 0xc8c8c0 };

    g_assert_false(stripes_are_outside((guint32[]){0, LIVER, FAT, STEEL, 0}, 5, 8));
    g_assert_false(stripes_are_outside((guint32[]){0, 0x081018}, 2, 8));
    g_assert_false(stripes_are_outside((guint32[]){0x303030, 0xa0a0a0}, 2, 0));
    g_assert_true(stripes_are_outside((guint32[]){0, DRAPE, SKIN, SKIN, 0}, 5, 8));
    g_assert_true(stripes_are_outside((guint32[]){GOWN, WALL, SKIN}, 3, 8));
    g_assert_true(stripes_are_outside((guint32[]){WALL, STEEL}, 2, 8));
}

static guint count_if(gboolean (*holds)(const VsImage *), const char *folder, const char *pattern,
                      guint files)
{
    g_autofree char *wanted = g_build_filename(folder, pattern, NULL);
    guint count = 0;
    glob_t found;

    g_assert_cmpint(glob(wanted, 0, NULL, &found), ==, 0);
    g_assert_cmpuint(found.gl_pathc, ==, files);
    for (gsize i = 0; i < found.gl_pathc; i++) {
        g_autoptr(VsImage) image = vs_image_read(found.gl_pathv[i], NULL);

        count += holds(image);
    }
    globfree(&found);
    return count;
}

static guint count_outside(const char *folder, const char *pattern, guint files)
{
    return count_if(vs_image_is_out_of_body, folder, pattern, files);
}

/* One mottled frame in 15 is enough for a video. */
static void test_renders_are_told_from_film(void)
{
    g_autofree char *data = vs_test_shared_path("data");

    if (!data)
        return;

    guint real = count_if(vs_image_is_mottled, data, "endoscapes/*_seg/*.jpg", 419) +
                 count_if(vs_image_is_mottled, data, "cholect50/videos/*/*.png", 60);

    g_test_message("%u of 479 real frames are mottled", real);
    g_assert_cmpuint(real, >, 479 * 9 / 10);
    g_assert_cmpuint(count_if(vs_image_is_mottled, data, "endoscapes-renders/*/images/*.png", 237),
                     ==, 0);
}

static void test_real_frames(void)
{
    g_autofree char *data = vs_test_shared_path("data");

    if (!data)
        return;
    g_assert_cmpuint(count_outside(data, "endoscapes/*_seg/*.jpg", 419), ==, 0);
    g_assert_cmpuint(count_outside(data, "cholect50/videos/*/*.png", 60), ==, 0);
    g_assert_cmpuint(count_outside(data, "cholecinstanceseg/*/img_dir/*.png", 10), ==, 0);
    g_assert_cmpuint(count_outside(data, "cholecseg8k/*/*/*_endo.png", 1), ==, 0);
    g_assert_cmpuint(count_outside(data, "kvasir-seg/images/*.jpg", 200), ==, 0);
    g_assert_cmpuint(count_outside(data, "c3vd/color.png", 1), ==, 0);
    g_assert_cmpuint(count_outside(data, "exif-orientation/*_1.jpg", 1), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/out-of-body/colors", test_colors);
    g_test_add_func("/out-of-body/real-frames", test_real_frames);
    g_test_add_func("/out-of-body/renders", test_renders_are_told_from_film);
    return g_test_run();
}
