/* Awkward pictures, all the way through the commands. */
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "tests/media/samples.h"
#include "tests/video/films.h"

#include <unistd.h>

static void put_pair(const char *name, VsSize size)
{
    g_autoptr(VsImage) image = tissue(size, size.width);
    g_autoptr(VsMask) mask = vs_mask_new(size.width, size.height, NULL);

    for (int i = 0; i < size.width * size.height; i++)
        mask->values[i] = (i % size.width / 3 + i / size.width) % 4;
    g_assert_true(vs_image_write(image, place("set/images", "%s.png", name), NULL));
    g_assert_true(vs_mask_write(mask, NULL, place("set/masks", "%s.png", name), NULL));
}

static void export_set(void)
{
    make_folders();
    SUCCEED("new", "study", "--synthetic", "set", "--real", "camera");
    TRAIN("tiny", "--steps", "4");
    SUCCEED("export", "study", "--run", "tiny", "--out", "out");
}

static void assert_exported(const char *name, const char *source_mask)
{
    const VsImage *image = picture_at(text_of("out/images/%s.png", name));
    g_autoptr(VsMask) mask = vs_mask_read(text_of("out/masks/%s.png", name), NULL, NULL);
    g_autoptr(VsMask) wanted = vs_mask_read(source_mask, NULL, NULL);
    gsize bytes = sizeof(guint32) * wanted->width * wanted->height;

    g_assert_cmpint(image->width, ==, wanted->width);
    g_assert_cmpint(image->height, ==, wanted->height);
    g_assert_cmpint(mask->width, ==, wanted->width);
    g_assert_cmpmem(mask->values, sizeof(guint32) * mask->width * mask->height, wanted->values,
                    bytes);
}

/* The training crop is 32x32. */
static void test_sizes(void)
{
    static const VsSize sizes[] = {{853, 481}, {40, 300}, {301, 33}, {64, 64}, {19, 13}};

    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++)
        put_pair(text_of("%c", (int)('a' + i)), sizes[i]);
    export_set();
    for (int name = 'a'; name < 'a' + (int)G_N_ELEMENTS(sizes); name++)
        assert_exported(text_of("%c", name), text_of("set/masks/%c.png", name));
}

static void test_encodings(void)
{
    static const char *const twins[][2] = {
        {"16-bit.png", "picture.png"},
        {"tiff/picture-16-bit.tif", "picture.png"},
        {"opaque.png", "picture.png"},
        {"turned-6.png", "picture.png"},
        {"tiff/picture-turned.tif", "picture.png"},
        {"tiff/grey-8-bit.tif", "grey.png"},
        {"tiff/hidden-multiplied.tif",
         "hidden.png"}, /* the first hides black, the second colours */
    };
    const char *model = tiny_model();

    /* Each is told by its content. */
    for (gsize i = 0; i < G_N_ELEMENTS(twins); i++) {
        put_sample(place("odd", "%zu.jpg", i), twins[i][0]);
        put_sample(place("plain twins", "%zu.png", i), twins[i][1]);
    }
    assert_count(SUCCEED("translate", model, "odd", "--out", "first"), "images",
                 G_N_ELEMENTS(twins));
    SUCCEED("translate", model, "plain twins", "--out", "second");
    g_assert_cmpstr(fingerprint("first"), ==, fingerprint("second"));
}

static void test_turned_with_masks(void)
{
    static const char *const pairs[][4] = {
        {"a.jpg", "turned-6.jpg", "a.png", "mask-sideways.png"},
        {"b.png", "turned-6.png", "b.png", "mask-grey.png"},
        {"c.tif", "tiff/picture-turned.tif", "c.png", "mask-sideways.png"},
        {"d.TIFF", "tiff/picture-turned.tif", "d.tif", "tiff/labels-turned.tif"},
        {"e.png", "grey.png", "e.tif", "tiff/labels-i4.tif"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        put_sample(place("set/images", "%s", pairs[i][0]), pairs[i][1]);
        put_sample(place("set/masks", "%s", pairs[i][2]), pairs[i][3]);
    }
    export_set();
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_exported(text_of("%c", *pairs[i][0]), sample_path("mask-grey.png"));
}

static void test_16_bit_labels(void)
{
    put_sample(place("set/images", "a.tif"), "tiff/picture-16-bit.tif");
    put_sample(place("set/masks", "a.tif"), "tiff/deep-tiles.tif");
    put_sample(place("set/images", "b.png"), "16-bit.png");
    put_sample(place("set/masks", "b.png"), "mask-16-bit.png");
    export_set();
    assert_exported("a", sample_path("mask-16-bit.png"));
    assert_exported("b", sample_path("mask-16-bit.png"));
}

static void test_thousands(void)
{
    enum { COUNT = 2000, BAD_EVERY = 400 };
    const char *model = tiny_model();

    put_sample("good", "picture.png");
    put_sample("bad", "tiff/picture-raw.tif");
    cut_in_half("bad");
    for (int i = 0; i < COUNT; i++)
        g_assert_no_errno(link(i % BAD_EVERY == 7 ? "bad" : "good", place("many", "%d.png", i)));

    JsonObject *answer = SUCCEED("translate", model, "many", "--out", "out");

    assert_count(answer, "images", COUNT - COUNT / BAD_EVERY);
    g_assert_cmpuint(count_files("out"), ==, COUNT - COUNT / BAD_EVERY);
    g_assert_cmpuint(objects_of(answer, "skipped")->len, ==, COUNT / BAD_EVERY);
    assert_holds(vs_json_text(find_entry(answer, "skipped", "file", "/1607.png"), "cause"),
                 "damaged");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/pictures/sizes", test_sizes);
    add_test("/pictures/encodings", test_encodings);
    add_test("/pictures/turned-with-masks", test_turned_with_masks);
    add_test("/pictures/16-bit-labels", test_16_bit_labels);
    add_test("/pictures/thousands", test_thousands);
    return g_test_run();
}
