/* Exports that leave out distorted frames or ignore distorted pixels. */
#include "engine/media/mask-file.h"
#include "tests/app/driver.h"
#include "tests/distortion/painted.h"

#define EXPORT "export", "study", "--run", "painted", "--out"

static void score(VsDistortionRequest request)
{
    g_assert_no_error(vs_job_error(vs_painted_score("study", request)));
}

static void make_project(void)
{
    g_autofree char *folder = g_get_current_dir();

    vs_painted_project(folder);
}

static guint count_value(const char *path, guint32 value)
{
    g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);
    guint count = 0;

    g_assert_nonnull(mask);
    for (int i = 0; i < mask->width * mask->height; i++)
        count += mask->values[i] == value;
    return count;
}

static void test_frames(void)
{
    make_project();
    score((VsDistortionRequest){0});

    JsonObject *answer = SUCCEED(EXPORT, "set", "--max-distortion", "0.6");
    assert_count(answer, "images", 2);
    assert_text(find_entry(answer, "left_out", "file", "a_2.png"), "reason", "distorted");
    g_assert_true(exists("set/images/a_3.png") && !exists("set/images/b_1.png"));
    g_assert_cmpuint(count_value("set/masks/a_3.png", 255), ==, 0);

    JsonObject *manifest = json_at("set/manifest.json");
    JsonObject *filter = vs_json_object(manifest, "distortion");
    g_assert_cmpfloat(json_object_get_double_member(filter, "max_score"), ==, 0.6);
    g_assert_true(json_object_get_null_member(filter, "ignore_from"));
    g_assert_cmpfloat(
        json_object_get_double_member(find_entry(manifest, "frames", "name", "a_3"), "distortion"),
        ==, 0.6);

    assert_holds(VERISIM(EXPORT, "all").out, "would leave out 3 of the 4");
    g_assert_cmpuint(count_files("all/images"), ==, VS_PAINTED_FRAMES);
}

/* The box of 24 by 16 loses its corners to the threshold. */
enum { MARKED = 24 * 16 - 4 };

static void test_pixels(void)
{
    make_project();
    score((VsDistortionRequest){0});
    SUCCEED(EXPORT, "folder", "--ignore-distorted");
    g_assert_cmpuint(count_value("folder/masks/a_2.png", 255), ==, MARKED);
    g_assert_cmpuint(count_value("folder/masks/a_2.png", VS_GALLBLADDER), ==, 48 * 56 - MARKED);
    g_assert_cmpuint(count_value("folder/masks/a_1.png", 255), ==, 0);
    assert_count(vs_json_object(json_at("folder/manifest.json"), "distortion"), "ignored_value",
                 255);
    SUCCEED(EXPORT, "strict", "--ignore-distorted", "--threshold", "0.9");
    g_assert_cmpuint(count_value("strict/masks/a_2.png", 255), ==, 0);

    SUCCEED(EXPORT, "voc", "--ignore-distorted", "--format", "voc");
    g_assert_cmpuint(count_value("voc/SegmentationClass/a_2.png", 255), ==, MARKED);
    SUCCEED(EXPORT, "nnunet", "--ignore-distorted", "--format", "nnunet");
    const gint64 ignore = vs_json_count(
        vs_json_object(json_at("nnunet/Dataset501_Verisim/dataset.json"), "labels"), "ignore");
    g_assert_cmpuint(count_value("nnunet/Dataset501_Verisim/labelsTr/a_2.png", ignore), ==, MARKED);
    SUCCEED(EXPORT, "cvat", "--ignore-distorted", "--format", "cvat");
    const gint64 color = vs_json_count(
        find_entry(json_at("cvat/manifest.json"), "classes", "name", "distorted"), "stored");
    g_assert_cmpuint(count_value("cvat/SegmentationClass/a_2.png", color), ==, MARKED);

    gint64 crowd = 0;
    SUCCEED(EXPORT, "coco", "--ignore-distorted", "--format", "coco");
    const GPtrArray *annotations = objects_of(json_at("coco/annotations.json"), "annotations");
    for (guint i = 0; i < annotations->len; i++)
        if (vs_json_count(annotations->pdata[i], "iscrowd") == 1)
            crowd += vs_json_count(annotations->pdata[i], "area");
    g_assert_cmpint(crowd, ==,
                    MARKED + count_value("folder/masks/a_3.png", 255) +
                        count_value("folder/masks/b_1.png", 255));
    assert_count(SUCCEED(EXPORT, "yolo", "--ignore-distorted", "--format", "yolo"),
                 "ignored_pixels_lost", crowd);
}

/* Rewrites every mask in another format, with `tool` for the tool. */
static void recode_masks(const VsMaskFormat *format, guint32 tool)
{
    static const char *const masks[] = {"train/masks/a_1", "train/masks/a_2", "train/masks/a_3",
                                        "test/masks/b_1"};

    for (gsize i = 0; i < G_N_ELEMENTS(masks); i++) {
        const char *path = text_of("renders/%s.png", masks[i]);
        g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);

        for (int k = 0; k < mask->width * mask->height; k++)
            mask->values[k] = mask->values[k] == VS_TOOL ? tool : mask->values[k];
        g_assert_true(vs_mask_write(mask, format, path, NULL));
    }
    SUCCEED("add", "study", "--synthetic", "renders");
}

static void test_short_palette(void)
{
    make_project();
    recode_masks(&(VsMaskFormat){VS_MASK_PALETTE, 10, {0, 0xff0000, [4] = 0xff00, [9] = 0xff}},
                 VS_TOOL);
    score((VsDistortionRequest){0});
    SUCCEED(EXPORT, "set", "--ignore-distorted");
    g_assert_cmpuint(count_value("set/masks/a_2.png", 255), ==, MARKED);
}

static void test_class_of_255(void)
{
    make_project();
    put_file("renders/classes.json",
             "{\"classes\": [{\"value\": 255, \"name\": \"polyp\", \"ignored\": false}]}", -1);
    recode_masks(NULL, 255);
    score((VsDistortionRequest){0});
    SUCCEED(EXPORT, "set", "--ignore-distorted");
    g_assert_cmpuint(count_value("set/masks/a_2.png", 255), ==, (guint64)8 * VS_PAINTED_WIDTH);
    g_assert_cmpuint(count_value("set/masks/a_2.png", 254), ==, MARKED);
}

static void test_no_scores(void)
{
    make_project();
    MISUSE("--ignore-distorted", EXPORT, "set", "--threshold", "0.3");
    MISUSE("such as 0.5", EXPORT, "set", "--max-distortion", "0");
    FAIL(WORDS("not been scored", "verisim distortion"), EXPORT, "set", "--ignore-distorted");
    score((VsDistortionRequest){.what = {TRUE, VS_SPLIT_TEST}});
    FAIL(WORDS("Only some"), EXPORT, "set", "--max-distortion", "0.5");
    score((VsDistortionRequest){0});
    vs_paint(".", "a_1", VS_PAINTED_BOX, 0xff0000);
    FAIL(WORDS("translations have changed"), EXPORT, "set", "--max-distortion", "0.5");
    g_assert_false(exists("set"));

    SUCCEED(EXPORT, "plain");
    JsonObject *manifest = json_at("plain/manifest.json");
    g_assert_null(vs_json_object(manifest, "distortion"));
    g_assert_true(
        json_object_get_null_member(find_entry(manifest, "frames", "name", "a_2"), "distortion"));

    cut_in_half("painted/a_3.png");
    score((VsDistortionRequest){0});
    assert_text(
        find_entry(SUCCEED(EXPORT, "set", "--ignore-distorted"), "left_out", "file", "a_3.png"),
        "reason", "unscored");
    FAIL(WORDS("No frame of"), EXPORT, "none", "--max-distortion", "0.1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/filter/frames", test_frames);
    add_test("/filter/pixels-in-every-format", test_pixels);
    add_test("/filter/short-palette", test_short_palette);
    add_test("/filter/class-of-255", test_class_of_255);
    add_test("/filter/missing-and-stale-scores", test_no_scores);
    return g_test_run();
}
