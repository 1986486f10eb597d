#include "app/corrupt/record.h"
#include "app/datasets/scan.h"
#include "engine/base/file.h"
#include "tests/app/driver.h"
#include "tests/support/support.h"

static void render(const char *folder)
{
    SUCCEED("simulate", "--out", folder, "--look", "camera", "--count", "3", "--size", "67x45");
}

static VsCorruptionRecord *record_of(const char *folder, guint count)
{
    g_autoptr(GError) error = NULL;
    VsCorruptionRecord *record = vs_corruption_record_read(folder, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_corruption_record_free, record);
    g_assert_cmpuint(vs_corruption_record_count(record), ==, count);
    return record;
}

static void test_record_gives_the_pictures_again(void)
{
    render("set");

    JsonObject *answer = SUCCEED("corrupt", "set/images", "--out", "out", "--seed", "5");
    const VsCorruptionRecord *record = record_of("out", 3);

    assert_count(answer, "images", 3);
    g_assert_cmpuint(count_files("out"), ==, 4);
    g_assert_null(vs_corruption_record_find(record, "out/000003.png"));
    for (int i = 0; i < 3; i++) {
        const char *path = text_of("out/%06d.png", i);
        const VsCorrupted *entry = vs_corruption_record_find(record, path);
        VsImage *clean = (VsImage *)picture_at(entry->original);
        g_autoptr(VsImage) again =
            vs_corrupt(clean, &entry->corruptions, vs_corrupted_key(entry), NULL);

        g_assert_cmpuint(entry->corruptions.count, ==, 2);
        g_assert_cmpuint(entry->seed, ==, 5);
        g_assert_cmpstr(entry->source, ==, text_of("%06d.png", i));
        g_assert_cmpuint(vs_image_fingerprint(again), ==, vs_image_fingerprint(picture_at(path)));
        g_assert_cmpuint(vs_image_fingerprint(again), !=, vs_image_fingerprint(clean));
    }
}

static void test_other_files_do_not_matter(void)
{
    render("set");
    copy_file("set/images/000001.png", "few/op1/7.png");
    copy_file("set/images/000001.png", "more/op1/7.png");
    copy_file("set/images/000001.png", "more/op2/7.png");
    SUCCEED("corrupt", "few", "--out", "a");
    SUCCEED("corrupt", "more", "--out", "b");
    SUCCEED("corrupt", "more", "--out", "c");
    SUCCEED("corrupt", "more", "--out", "d", "--seed", "1");
    g_assert_cmpstr(fingerprint("a/7.png"), ==, fingerprint("b/op1_7.png"));
    g_assert_cmpstr(fingerprint("a/7.png"), !=, fingerprint("b/op2_7.png"));
    g_assert_cmpstr(fingerprint("b"), ==, fingerprint("c"));
    g_assert_cmpstr(fingerprint("a/7.png"), !=, fingerprint("d/op1_7.png"));
}

static void test_pictures_one_by_one(void)
{
    GSubprocess *processes[3];

    render("set");
    SUCCEED("corrupt", "set/images", "--out", "all");
    for (int i = 0; i < 3; i++)
        processes[i] = start_verisim(
            WORDS("corrupt", text_of("set/images/%06d.png", i), "--out", "each"), NULL);
    for (int i = 0; i < 3; i++)
        g_assert_cmpint(wait_for(processes[i]).status, ==, 0);
    g_assert_cmpstr(fingerprint("each"), ==, fingerprint("all"));
}

static VsCorruptions corruptions_in(const char *folder)
{
    return vs_corruption_record_find(record_of(folder, 1), "é, 5%.png")->corruptions;
}

static void test_choices(void)
{
    put_black_picture("é, 5%.png", 5, 3);
    SUCCEED("corrupt", "é, 5%.png", "--out", "a", "--type", "fog", "--type", "noise", "--severity",
            "4");
    SUCCEED("corrupt", "é, 5%.png", "--out", "b", "--type", "zoom");
    SUCCEED("corrupt", "é, 5%.png", "--out", "c", "--severity", "1");

    const VsCorruptions both = corruptions_in("a"), typed = corruptions_in("b");
    const VsCorruptions mild = corruptions_in("c");

    g_assert_cmpuint(both.count, ==, 2);
    g_assert_cmpint(both.steps[0].type, ==, VS_CORRUPTION_FOG);
    g_assert_cmpint(vs_corruptions_severity(&both, VS_CORRUPTION_NOISE), ==, 4);
    g_assert_cmpint(vs_corruptions_severity(&both, VS_CORRUPTION_DARK), ==, 0);
    g_assert_cmpuint(typed.count, ==, 1);
    g_assert_cmpint(typed.steps[0].type, ==, VS_CORRUPTION_ZOOM);
    g_assert_cmpuint(mild.count, ==, 2);
    g_assert_cmpint(mild.steps[0].severity + mild.steps[1].severity, ==, 2);
}

static void assert_same_mask(const VsFrame *before, const VsFrame *after)
{
    g_autoptr(VsMask) first = vs_frame_read_mask(before, NULL, NULL);
    g_autoptr(VsMask) second = vs_frame_read_mask(after, NULL, NULL);
    const gsize size = (gsize)first->width * first->height * sizeof *first->values;

    g_assert_cmpmem(first->values, size, second->values, size);
}

static void assert_same_frame(const VsFrame *before, const VsFrame *after)
{
    g_assert_cmpstr(after->group, ==, before->group);
    g_assert_cmpint(after->split, ==, before->split);
    g_assert_cmpuint(after->fingerprint, !=, before->fingerprint);
    g_assert_cmpint(!after->mask_path, ==, !before->mask_path);
    g_assert_cmpint(!after->depth_path, ==, !before->depth_path);
    g_assert_cmpint(!after->pose, ==, !before->pose);
    if (before->mask_path)
        assert_same_mask(before, after);
    for (int i = 0; before->pose && after->pose && i < VS_POSE_NUMBERS; i++)
        g_assert_cmpfloat_with_epsilon(after->pose[i], before->pose[i], 1e-9);
}

static gboolean has_name(gconstpointer frame, gconstpointer name)
{
    return g_str_equal(((const VsFrame *)frame)->name, name);
}

static void assert_same_dataset(const char *source, const char *corrupted)
{
    g_autoptr(VsDataset) before = vs_dataset_scan(source, NULL, NULL, NULL);
    g_autoptr(VsDataset) after = vs_dataset_scan(corrupted, NULL, NULL, NULL);
    const VsCorruptionRecord *record = record_of(corrupted, before->frames->len);

    g_assert_cmpuint(after->frames->len, ==, before->frames->len);
    g_assert_cmpfloat_with_epsilon(after->depth_unit_mm, before->depth_unit_mm, 1e-12);
    g_assert_true(after->camera || !before->camera);
    g_assert_cmpuint(after->classes->len, ==, before->classes->len);
    for (guint i = 0; i < before->classes->len; i++)
        g_assert_cmpstr(((VsClass *)after->classes->pdata[i])->name, ==,
                        ((VsClass *)before->classes->pdata[i])->name);
    for (guint i = 0; i < after->frames->len; i++) {
        const VsFrame *frame = after->frames->pdata[i];
        guint index = 0;

        g_assert_true(
            g_ptr_array_find_with_equal_func(before->frames, frame->name, has_name, &index));
        assert_same_frame(before->frames->pdata[index], frame);
        g_assert_cmpstr(vs_corruption_record_find(record, frame->image_path)->original, ==,
                        ((const VsFrame *)before->frames->pdata[index])->image_path);
    }
}

static void test_dataset_keeps_its_labels(void)
{
    render("set");
    put_file("set/mesh.obj", "v 0 0 0\n", -1);

    JsonObject *answer = SUCCEED("corrupt", "set", "--out", "out");

    for (const char *const *key = WORDS("images", "masks", "depths", "poses"); *key; key++)
        assert_count(answer, *key, 3);
    g_assert_cmpuint(objects_of(answer, "skipped")->len, ==, 0);
    assert_same_dataset("set", "out");
    g_assert_cmpstr(fingerprint("out/depth"), ==, fingerprint("set/depth"));
    g_assert_cmpstr(fingerprint("out/mesh.obj"), ==, fingerprint("set/mesh.obj"));
    SUCCEED("corrupt", "out", "--out", "twice");
    assert_same_dataset("out", "twice");

    const Ending bare = VERISIM("corrupt", "set/images", "--out", "bare");

    assert_holds(bare.err, "Only the pictures");
}

static void test_dataset_keeps_groups_and_splits(void)
{
    render("set");
    for (int i = 0; i < 3; i++) {
        const char *place = i == 0 ? "test/op1" : "train/op2";

        for (const char *const *kind = WORDS("images", "masks"); *kind; kind++)
            copy_file(text_of("set/%s/%06d.png", *kind, i),
                      text_of("videos/%s/%s/%d.png", place, *kind, i));
    }
    g_assert_true(vs_file_make_folder("out", NULL));
    SUCCEED("corrupt", "videos", "--out", "out");
    assert_same_dataset("videos", "out");
}

static void test_public_dataset(void)
{
    g_autofree char *folder = vs_test_shared_path("data/simcol");

    if (!folder)
        return;
    SUCCEED("corrupt", folder, "--out", "out", "--type", "contrast");
    assert_same_dataset(folder, "out");
}

static void test_damaged_files_are_named(void)
{
    render("set");
    cut_in_half("set/images/000000.png");
    cut_in_half("set/masks/000001.png");
    cut_in_half("set/depth/000002.png");

    JsonObject *answer = SUCCEED("corrupt", "set", "--out", "out");

    for (const char *const *file =
             WORDS("images/000000.png", "masks/000001.png", "depth/000002.png");
         *file; file++)
        find_entry(answer, "skipped", "file", *file);
    assert_count(answer, "images", 2);
    assert_count(answer, "masks", 1);
    assert_same_dataset("set", "out");
    find_entry(SUCCEED("corrupt", "set/images", "--out", "bare"), "skipped", "file", "000000.png");
    record_of("bare", 2);
    FAIL(WORDS("000000.png"), "corrupt", "set/images/000000.png", "--out", "none");
    FAIL(WORDS("missing"), "corrupt", "missing", "--out", "none");
    g_assert_false(exists("none"));
}

static void test_nothing_is_overwritten(void)
{
    render("set");
    SUCCEED("corrupt", "set/images", "--out", "done");
    put_file("own/" VS_CORRUPTION_RECORD, "{\"version\": 1}", -1);

    const char *before = fingerprint(".");

    FAIL(WORDS("originals"), "corrupt", "set/images", "--out", "set/images");
    FAIL(WORDS("never overwritten"), "corrupt", "set/images/000000.png", "--out", "set/images");
    FAIL(WORDS("never overwritten"), "corrupt", "set", "--out", "set");
    FAIL(WORDS("never overwritten"), "corrupt", "set/images", "--out", "done");
    FAIL(WORDS(VS_CORRUPTION_RECORD, "damaged"), "corrupt", "set/images", "--out", "own");
    g_assert_cmpstr(fingerprint("."), ==, before);
}

static void test_damaged_records(void)
{
    for (const char *const *steps =
             WORDS("[]", "[7]", "[{'type': 'rain', 'severity': 1}]", "[{'type': 'fog'}]",
                   "[{'type': 'fog', 'severity': 6}]",
                   "[{'type': 'fog', 'severity': 1}, {'type': 'fog', 'severity': 2}]");
         *steps; steps++) {
        g_autofree char *text =
            g_strdup_printf("{'format': 'verisim-corruptions', 'version': 1, 'images': [{'name': "
                            "'a', 'source': 'a.png', 'seed': 0, 'corruptions': %s}]}",
                            *steps);
        g_autoptr(GError) error = NULL;

        put_file("out/" VS_CORRUPTION_RECORD, g_strdelimit(text, "'", '"'), -1);
        g_assert_null(vs_corruption_record_read("out", &error));
        assert_holds(error->message, "is damaged");
    }
    record_of("elsewhere", 0);
}

static void test_wrong_usage(void)
{
    MISUSE("--out", "corrupt", "in");
    MISUSE("INPUT", "corrupt", "--out", "x");
    MISUSE("defocus", "corrupt", "in", "--out", "x", "--type", "blur");
    MISUSE("twice", "corrupt", "in", "--out", "x", "--type", "fog", "--type", "fog");
    MISUSE("1 to 5", "corrupt", "in", "--out", "x", "--type", "fog", "--severity", "0");
    MISUSE("1 to 5", "corrupt", "in", "--out", "x", "--type", "fog", "--severity", "6");
    MISUSE("--seed", "corrupt", "in", "--out", "x", "--seed", "-1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/corrupt/record-gives-the-pictures-again", test_record_gives_the_pictures_again);
    add_test("/corrupt/other-files-do-not-matter", test_other_files_do_not_matter);
    add_test("/corrupt/pictures-one-by-one", test_pictures_one_by_one);
    add_test("/corrupt/choices", test_choices);
    add_test("/corrupt/dataset-keeps-its-labels", test_dataset_keeps_its_labels);
    add_test("/corrupt/dataset-keeps-groups-and-splits", test_dataset_keeps_groups_and_splits);
    add_test("/corrupt/public-dataset", test_public_dataset);
    add_test("/corrupt/damaged-files-are-named", test_damaged_files_are_named);
    add_test("/corrupt/nothing-is-overwritten", test_nothing_is_overwritten);
    add_test("/corrupt/damaged-records", test_damaged_records);
    add_test("/corrupt/wrong-usage", test_wrong_usage);
    return g_test_run();
}
