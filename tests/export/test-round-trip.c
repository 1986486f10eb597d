/* Whatever is exported reads back unchanged, in every format. */
#include "app/datasets/scan.h"
#include "app/export/format.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/jpeg-write.h"
#include "tests/app/driver.h"

static VsDataset *scan(const char *folder)
{
    g_autoptr(GError) error = NULL;
    VsDataset *dataset = vs_dataset_scan(folder, NULL, NULL, &error);

    g_assert_no_error(error);
    return dataset;
}

static const VsFrame *frame_named(const VsDataset *dataset, const char *name)
{
    for (guint i = 0; i < dataset->frames->len; i++)
        if (g_str_equal(((const VsFrame *)dataset->frames->pdata[i])->name, name))
            return dataset->frames->pdata[i];
    g_error("%s has no frame %s", dataset->folder, name);
}

/* YOLO cannot ignore a pixel, so there it comes back as `background`, unless that is NULL. */
static void assert_same_mask(const VsFrame *before, const VsFrame *after, const guint32 *background)
{
    g_autoptr(VsMask) source = vs_frame_read_mask(before, NULL, NULL);
    g_autoptr(VsMask) copy = vs_frame_read_mask(after, NULL, NULL);

    g_assert_nonnull(copy);
    for (int i = 0; i < source->width * source->height; i++) {
        const VsClass *class = vs_dataset_class(before->dataset, source->values[i]);

        if (class->ignored && background) {
            g_assert_cmpuint(copy->values[i], ==, *background);
            continue;
        }
        g_assert_cmpuint(copy->values[i], ==, class->value);
        g_assert_cmpstr(vs_dataset_class(after->dataset, class->value)->name, ==, class->name);
        g_assert_cmpint(vs_dataset_class(after->dataset, class->value)->ignored, ==,
                        class->ignored);
    }
}

static void assert_same_geometry(const VsFrame *before, const VsFrame *after)
{
    g_assert_cmpint(!before->depth_path, ==, !after->depth_path);
    g_assert_cmpint(!before->pose, ==, !after->pose);
    g_assert_cmpint(!before->dataset->camera, ==, !after->dataset->camera);
    g_assert_cmpfloat(before->dataset->depth_unit_mm, ==, after->dataset->depth_unit_mm);
    for (int i = 0; before->pose && i < VS_POSE_NUMBERS; i++)
        g_assert_cmpfloat(before->pose[i], ==, after->pose[i]);
    if (!before->depth_path)
        return;

    g_autoptr(VsMask) source = vs_mask_read(before->depth_path, NULL, NULL);
    g_autoptr(VsMask) copy = vs_mask_read(after->depth_path, NULL, NULL);
    const gsize size = sizeof(guint32) * source->width * source->height;

    g_assert_cmpmem(source->values, size, copy->values, size);
}

static void assert_round_trips(const guint32 *background)
{
    SUCCEED("new", "study", "--synthetic", "camera", "--real", "plain");
    /* Enough for its pictures not to be blank. */
    TRAIN("a", "--steps", "12", "--set", "learning_rate=0.005");
    SUCCEED("add", "study", "--synthetic", "camera", "--split", "validation");

    g_autoptr(VsDataset) source = scan("camera");

    for (const VsExportFormat *const *format = vs_export_formats; *format; format++) {
        const char *name = (*format)->name;

        g_test_message("%s", name);
        SUCCEED("export", "study", "--run", "a", "--out", name, "--format", name);

        g_autoptr(VsDataset) copy = scan(name);
        JsonObject *manifest = json_at(text_of("%s/manifest.json", name));

        g_assert_cmpuint(copy->frames->len, ==, STUDY_FRAMES);
        g_assert_cmpuint(copy->masks, ==, STUDY_FRAMES);
        for (guint i = 0; i < copy->problems->len; i++)
            g_assert_cmpint(((VsProblem *)copy->problems->pdata[i])->kind, ==,
                            VS_PROBLEM_OUT_OF_BODY);
        for (guint i = 0; i < STUDY_FRAMES; i++) {
            const VsFrame *before = source->frames->pdata[i];
            const VsFrame *after = frame_named(copy, before->name);

            g_assert_cmpint(after->split, ==, VS_SPLIT_VALIDATION);
            assert_text(find_entry(manifest, "frames", "name", before->name), "group",
                        after->group);
            if (*format != &vs_voc_format)
                g_assert_cmpstr(fingerprint(after->image_path), ==,
                                fingerprint(text_of("folder/images/%s.png", before->name)));
            assert_same_mask(before, after, *format == &vs_yolo_format ? background : NULL);
            assert_same_geometry(before, after);
        }
    }
}

/* Class 0 is the abdominal wall, and the scope's border is ignored. */
static void test_simulated(void)
{
    make_folders();

    g_autoptr(VsDataset) source = scan("camera");
    const VsFrame *first = source->frames->pdata[0];

    g_assert_true(first->depth_path && first->pose && source->camera);
    assert_round_trips(NULL);
}

/* Squares within squares, so that every class has a hole. */
static void relabel(const guint32 *values, int count, VsMaskKind kind, const char *classes)
{
    VsMaskFormat format = {kind, 256, {0}};

    for (guint i = 0; i < G_N_ELEMENTS(format.palette); i++)
        format.palette[i] = (i * 0x2f4b7d) & 0xffffff;
    make_folders();
    g_assert_true(vs_file_remove("camera/classes.json", NULL));
    if (classes)
        put_file("camera/classes.json", classes, -1);
    for (int frame = 0; frame < STUDY_FRAMES; frame++) {
        g_autoptr(VsMask) mask = vs_mask_new(67, 45, NULL);

        for (int i = 0; i < 67 * 45; i++)
            mask->values[i] = values[MAX(ABS(i % 67 - 30 - frame), ABS(i / 67 - 20)) / 3 % count];
        g_assert_true(vs_mask_write(mask, &format, text_of("camera/masks/%06d.png", frame), NULL));
    }
}

static void test_odd_names_and_gaps(void)
{
    static const guint32 values[] = {0, 1, 4, 9, 17, 255};

    relabel(
        values, G_N_ELEMENTS(values), VS_MASK_PALETTE,
        "{\"classes\": [{\"value\": 0, \"name\": \"Background\"},"
        "{\"value\": 1, \"name\": \"#1: a, \\\"b\\\" <&>\"}, {\"value\": 4, \"name\": \"肝臓\"},"
        "{\"value\": 9, \"name\": \"ignore\"}, {\"value\": 17, \"name\": \"it's \\\\ no\"}]}");
    assert_round_trips(&values[0]);
}

static void test_16_bits(void)
{
    static const guint32 values[] = {0, 256, 1000, 65535};

    relabel(values, G_N_ELEMENTS(values), VS_MASK_GREY, NULL);
    assert_round_trips(&values[0]);
}

static void test_binary(void)
{
    static const guint32 values[] = {0, 255};

    relabel(values, G_N_ELEMENTS(values), VS_MASK_GREY, NULL);
    assert_round_trips(&values[0]);
}

static void test_colours(void)
{
    static const guint32 values[] = {0x7f7f7f, 0x000000, 0xff7272, 0x0000ff};

    relabel(values, G_N_ELEMENTS(values), VS_MASK_COLOR,
            "{\"classes\": [{\"color\": \"#7f7f7f\", \"name\": \"background\"},"
            "{\"color\": \"#000000\", \"name\": \"tool\"}]}");
    assert_round_trips(&values[0]);
}

/* The picture is to be turned clockwise, and its mask and depth are stored as it is. */
static void test_turned_frame(void)
{
    static const char exif[] = "\xff\xe1\0\x22"
                               "Exif\0\0MM\0*\0\0\0\x08\0\1"
                               "\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0";

    make_folders();

    g_autoptr(VsImage) image = vs_image_read("camera/images/000000.png", NULL);
    g_autoptr(GBytes) jpeg = vs_jpeg_encode(image, NULL, NULL);
    g_autoptr(GString) file =
        g_string_new_len(g_bytes_get_data(jpeg, NULL), (gssize)g_bytes_get_size(jpeg));

    g_string_insert_len(file, 2, exif, sizeof exif - 1);
    put_file("camera/images/000000.png", file->str, (gssize)file->len);
    SUCCEED("new", "study", "--synthetic", "camera", "--real", "plain");
    TRAIN("a", "--steps", "1");
    SUCCEED("export", "study", "--run", "a", "--out", "set");
    for (const char *const *part = WORDS("masks", "depth"); *part; part++) {
        g_autoptr(VsMask) source = vs_mask_read(text_of("camera/%s/000000.png", *part), NULL, NULL);
        g_autoptr(VsMask) copy = vs_mask_read(text_of("set/%s/000000.png", *part), NULL, NULL);
        const int width = source->width, height = source->height;

        g_assert_cmpint(copy->width, ==, height);
        for (int i = 0; i < width * height; i++)
            g_assert_cmpuint(copy->values[i % width * height + height - 1 - i / width], ==,
                             source->values[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/round-trip/simulated", test_simulated);
    add_test("/round-trip/odd-names-and-gaps", test_odd_names_and_gaps);
    add_test("/round-trip/16-bits", test_16_bits);
    add_test("/round-trip/binary", test_binary);
    add_test("/round-trip/colours", test_colours);
    add_test("/round-trip/turned-frame", test_turned_frame);
    return g_test_run();
}
