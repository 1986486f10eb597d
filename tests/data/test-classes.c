#include "tests/data/folders.h"

static const char *stripes_in(const char *folder, guint32 left, guint32 middle, guint32 right)
{
    put_files(folder, "images/a.png");
    put_stripes(place(folder, "masks/a.png"), left, middle, right);
    return folder;
}

static const char *classes_in(const char *folder)
{
    return list_classes(scan(folder, NULL)->classes);
}

static void test_meaning_of_255(void)
{
    const char *folder = vs_test_folder();

    g_assert_cmpstr(classes_in(stripes_in(folder, 0, 0, 255)), ==, "class 0, class 255");
    g_assert_cmpstr(classes_in(stripes_in(folder, 0, 128, 255)), ==,
                    "class 0, class 128, class 255");

    /* One mask of only 0 and 255 does not change what the others say. */
    put_files(stripes_in(folder, 0, 0, 255), "images/b.png");
    put_stripes(place(folder, "masks/b.png"), 0, 3, 255);

    const VsDataset *dataset = scan(folder, NULL);
    g_autoptr(VsMask) mask = vs_frame_read_mask(dataset->frames->pdata[0], NULL, NULL);

    g_assert_cmpstr(list_classes(dataset->classes), ==, "class 0, class 3, [class 255]");
    g_assert_cmpfloat(vs_dataset_class(dataset, 3)->share, ==, 0.25);
    g_assert_cmpuint(vs_dataset_class(dataset, 3)->pixels, ==, 128);
    g_assert_cmpuint(vs_dataset_class(dataset, 0)->frames, ==, 2);
    g_assert_cmpuint(mask->values[SAMPLE_WIDTH - 1], ==, 255);
}

static void test_palette_and_colors(void)
{
    const char *folder = vs_test_folder();

    put_files(folder, "images/a.png");
    put_sample(place(folder, "masks/a.png"), "mask-palette.png");
    g_assert_cmphex(vs_dataset_class(scan(folder, NULL), 3)->color, ==, 0x0909c8);

    /* Beside masks in colour, one that happens to be grey or indexed holds colours too. */
    put_files(folder, "images/b.png images/c.png");
    put_sample(place(folder, "masks/b.png"), "mask-colors.png");
    put_stripes(place(folder, "masks/c.png"), 7, 0, 0);

    const VsDataset *dataset = scan(folder, NULL);
    VsMaskFormat format;
    g_autoptr(VsMask) grey = vs_frame_read_mask(dataset->frames->pdata[2], &format, NULL);

    g_assert_cmpstr(list_classes(dataset->classes), ==,
                    "#000000, #008200, #070707, #0909c8, #ff0000, #ff0014");
    g_assert_cmpuint(vs_dataset_class(dataset, 0x070707)->frames, ==, 3);
    g_assert_cmphex(grey->values[0], ==, 0x070707);
    g_assert_cmpint(format.kind, ==, VS_MASK_COLOR);
}

static void test_names(void)
{
    const char *folder = stripes_in(vs_test_folder(), 1, 2, 255);

    put_text(place(folder, "classes.json"),
             "\xef\xbb\xbf{\"classes\": [\r\n"
             "{\"value\": 255, \"name\": \"tool'); --\", \"color\": \"#00FF7f\"},\r\n"
             "{\"value\": 1, \"name\": \"<smoke>\", \"ignored\": true},\r\n"
             "{\"value\": 9, \"name\": \"Galle\xc3\xa9\"}]}");

    VsProject *project = new_study(vs_test_folder());

    add_folder(project, VS_REAL, folder, NULL);

    const VsDataset *dataset = look_at(project)->domains[VS_REAL].datasets->pdata[0];

    g_assert_cmpstr(list_classes(dataset->classes), ==, "[<smoke>], class 2, Galleé, tool'); --");
    g_assert_cmphex(vs_dataset_class(dataset, 255)->color, ==, 0x00ff7f);
    g_assert_cmpfloat(vs_dataset_class(dataset, 255)->share, ==, 0.5);
}

static void test_names_in_subfolders(void)
{
    static const char *const liver = "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}]}";
    const char *folder = vs_test_folder();

    put_text(place(stripes_in(place(folder, "test"), 0, 1, 1), "masks/classes.json"), liver);
    put_text(place(stripes_in(place(folder, "train"), 0, 1, 1), "classes.json"), liver);
    g_assert_cmpstr(classes_in(folder), ==, "class 0, liver");
    put_text(place(folder, "train/classes.json"), "{\"classes\": []}");
    g_assert_cmpstr(classes_in(folder), ==, "class 0, class 1");
    g_assert_cmpstr(list_problems(scan(folder, NULL)->problems), ==, "unreadable:classes.json");
}

static void test_bad_names(void)
{
    static const char *const texts[] = {
        "",
        " ",
        "[1]",
        "{\"classes\": [",
        "{\"classes\": {\"1\": \"liver\"}}",
        "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}, {\"value\": -1, \"name\": \"x\"}]}",
        "{\"classes\": [{\"value\": 1, \"name\": null}]}",
        "{\"classes\": [{\"value\": 1, \"name\": \"liver\", \"color\": \"red\"}]}",
        "{\"classes\": [{\"value\": 1, \"name\": \"caf\xe9\"}]}",
    };
    const char *folder = stripes_in(vs_test_folder(), 0, 1, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        put_text(place(folder, "classes.json"), texts[i]);
        g_assert_cmpstr(classes_in(folder), ==, "class 0, class 1");
        g_assert_cmpstr(list_problems(scan(folder, NULL)->problems), ==, "unreadable:classes.json");
    }
}

static void assert_shared(const VsProjectSnapshot *snapshot, VsDomainKind domain, int left,
                          int middle, int right)
{
    g_autoptr(VsMask) mask =
        vs_frame_read_shared_mask(snapshot->domains[domain].frames->pdata[0], NULL);

    g_assert_cmpint((int)mask->values[0], ==, left);
    g_assert_cmpint((int)mask->values[8], ==, middle);
    g_assert_cmpint((int)mask->values[16], ==, right);
}

static void test_matching(void)
{
    const char *folder = vs_test_folder();
    const char *renders = stripes_in(place(folder, "renders"), 1, 4, 255);
    const char *frames = stripes_in(place(folder, "frames"), 4, 6, 255);
    VsProject *project = new_study(folder);

    add_folder(project, VS_SYNTHETIC, renders, NULL);
    add_folder(project, VS_REAL, frames, NULL);
    g_assert_cmpint(look_at(project)->shared_classes, ==, 1);
    assert_shared(look_at(project), VS_SYNTHETIC, -1, 0, -1);
    assert_shared(look_at(project), VS_REAL, 0, -1, -1);

    put_text(place(renders, "classes.json"), "{\"classes\": [{\"value\": 1, \"name\": \"Liver\"},"
                                             "{\"value\": 4, \"name\": \"fat\"}]}");
    put_text(place(frames, "classes.json"), "{\"classes\": [{\"value\": 4, \"name\": \"tool\"},"
                                            "{\"value\": 6, \"name\": \"liver\"}]}");
    add_folder(project, VS_SYNTHETIC, renders, NULL);
    g_assert_cmpint(look_at(project)->shared_classes, ==, 0);
    add_folder(project, VS_REAL, frames, NULL);
    assert_shared(look_at(project), VS_SYNTHETIC, 0, -1, -1);
    assert_shared(look_at(project), VS_REAL, -1, 0, -1);
}

static void test_sum_over_datasets(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    add_folder(project, VS_REAL, stripes_in(place(folder, "one"), 5, 5, 2), NULL);
    add_folder(project, VS_REAL, stripes_in(place(folder, "two"), 0, 5, 2), NULL);

    const GPtrArray *classes = look_at(project)->domains[VS_REAL].classes;

    g_assert_cmpstr(list_classes(classes), ==, "class 0, class 2, class 5");
    g_assert_cmpfloat(((VsClass *)classes->pdata[2])->share, ==, 0.5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/classes/meaning-of-255", test_meaning_of_255);
    g_test_add_func("/classes/palette-and-colors", test_palette_and_colors);
    g_test_add_func("/classes/names", test_names);
    g_test_add_func("/classes/names-in-subfolders", test_names_in_subfolders);
    g_test_add_func("/classes/bad-names", test_bad_names);
    g_test_add_func("/classes/matching", test_matching);
    g_test_add_func("/classes/sum-over-datasets", test_sum_over_datasets);
    return g_test_run();
}
