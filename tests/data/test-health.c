/* The problems that a scan finds by comparing frames, and its limits. */
#include "app/datasets/classes.h"
#include "app/datasets/text.h"
#include "tests/data/folders.h"

#include <unistd.h>

static const char *problems_in(const char *folder)
{
    return list_problems(scan(folder, NULL)->problems);
}

static void test_duplicates(void)
{
    const char *folder = vs_test_folder();
    g_autoptr(VsImage) black = vs_image_new(SAMPLE_WIDTH, SAMPLE_HEIGHT, NULL);

    put_files(folder, "a.png b.png");

    g_autoptr(VsImage) image = vs_image_read(place(folder, "a.png"), NULL);

    g_assert_true(vs_image_write(image, place(folder, "other/c.png"), NULL));
    g_assert_true(vs_image_write(black, place(folder, "d.png"), NULL));
    g_assert_true(vs_image_write(black, place(folder, "e.png"), NULL));
    g_assert_cmpstr(problems_in(folder), ==, "blank:d.png blank:e.png duplicate:c.png");
    g_assert_cmpuint(((VsFrame *)scan(folder, NULL)->frames->pdata[0])->fingerprint, ==,
                     vs_image_fingerprint(image));
}

static void test_unreadable_is_listed_once(void)
{
    const char *folder = vs_test_folder();

    put_files(folder, "images/a.png +masks/a.png +masks/c.png");
    put_text(place(folder, "images/b.png"), "no picture");
    put_text(place(folder, "images/c.png"), "no picture");
    g_assert_cmpstr(problems_in(folder), ==, "unreadable:b.png unreadable:c.png");
}

static void test_stray_values(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "masks/b.png");

    put_files(folder, "images/a.png images/b.png masks/a.png=0,1,255 masks/b.png=0,1,2");
    g_assert_cmpstr(problems_in(folder), ==, "");

    g_autoptr(VsMask) mask = vs_mask_read(place(folder, "masks/a.png"), NULL, NULL);

    mask->values[30] = 99;
    g_assert_true(vs_mask_write(mask, NULL, path, NULL));
    g_assert_cmpstr(problems_in(folder), ==, "stray-value:b.png");
    put_stripes(path, 0, 1, 2);
    put_text(place(folder, "classes.json"), "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}]}");
    g_assert_cmpstr(problems_in(folder), ==, "stray-value:b.png");
}

static void test_swapped_palettes(void)
{
    static const VsMaskFormat formats[] = {{VS_MASK_PALETTE, 3, {0, 0xff0000, 0x00ff00}},
                                           {VS_MASK_PALETTE, 3, {0, 0x00ff00, 0xff0000}},
                                           {VS_MASK_PALETTE, 3, {0, 0x0000ff, 0xffff00}}};
    const char *folder = vs_test_folder();

    put_files(folder, "images/0.png images/1.png images/2.png masks/0.png=0,1,2");

    g_autoptr(VsMask) mask = vs_mask_read(place(folder, "masks/0.png"), NULL, NULL);

    for (int i = 0; i < 3; i++)
        g_assert_true(vs_mask_write(mask, &formats[i], place(folder, "masks/%d.png", i), NULL));
    g_assert_cmpstr(problems_in(folder), ==, "stray-value:1.png");
}

static void test_out_of_body(void)
{
    const char *folder = vs_test_folder();

    put_files(folder, "a.png b.png");

    g_autoptr(VsImage) drape = vs_image_read(place(folder, "a.png"), NULL);

    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT * 3; i += 3) {
        drape->pixels[i + 2] = drape->pixels[i];
        drape->pixels[i] = 30;
    }
    g_assert_true(vs_image_write(drape, place(folder, "c.png"), NULL));
    g_assert_cmpstr(problems_in(folder), ==, "out-of-body:c.png");
    g_assert_cmpuint(scan_as(folder, &(VsScanOptions){.domain = VS_SCAN_SYNTHETIC})->problems->len,
                     ==, 0);
}

static void test_sixteen_bits_stay_exact(void)
{
    const char *folder = vs_test_folder();

    put_files(folder, "images/a.png masks/a.png=256,257,65535");
    g_assert_cmpstr(stripes_of(scan(folder, NULL), 0), ==, "256,257,65535");
}

static void test_too_many_classes(void)
{
    enum { AREA = SAMPLE_WIDTH * SAMPLE_HEIGHT, FITTING = VS_MAX_CLASSES / AREA };
    const char *folder = vs_test_folder();
    g_autoptr(VsMask) mask = vs_mask_new(SAMPLE_WIDTH, SAMPLE_HEIGHT, NULL);

    for (int n = 0; n <= FITTING; n++) {
        for (int i = 0; i < AREA; i++)
            mask->values[i] = n * AREA + i;
        put_picture(place(folder, "images/%d.png", n));
        g_assert_true(vs_mask_write(mask, NULL, place(folder, "masks/%d.png", n), NULL));
    }
    g_assert_cmpuint(scan(folder, NULL)->masks, ==, FITTING);
    g_assert_true(g_str_has_suffix(problems_in(folder), "bad-mask:10.png"));
}

static void test_too_large_a_file(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "annotations.json");

    put_files(folder, "a.png");
    put_text(path, "{");
    g_assert_no_errno(truncate(path, VS_TEXT_MAX_SIZE + 1));
    g_assert_cmpstr(problems_in(folder), ==, "unreadable:annotations.json");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/health/duplicates", test_duplicates);
    g_test_add_func("/health/unreadable-is-listed-once", test_unreadable_is_listed_once);
    g_test_add_func("/health/stray-values", test_stray_values);
    g_test_add_func("/health/swapped-palettes", test_swapped_palettes);
    g_test_add_func("/health/out-of-body", test_out_of_body);
    g_test_add_func("/health/sixteen-bits-stay-exact", test_sixteen_bits_stay_exact);
    g_test_add_func("/health/too-many-classes", test_too_many_classes);
    g_test_add_func("/health/too-large-a-file", test_too_large_a_file);
    return g_test_run();
}
