/* Samples of public datasets, which are kept outside the project. */
#include "tests/data/folders.h"

typedef struct {
    const char *name, *layout;
    guint frames, masks, depth, groups;
    const char *classes;
} Sample;

static const Sample samples[] = {
    {"c3vd", "c3vd", 1, 0, 0, 1, ""},
    {"cholecinstanceseg", "cholecinstanceseg", 10, 10, 0, 1, "background, grasper, hook"},
    {"cholecseg8k", "cholecseg8k", 1, 1, 0, 1,
     "fat, gastrointestinal tract, liver, gallbladder, background, [border]"},
    {"cholect50", "cholect50", 60, 0, 0, 3, ""},
    {"endoscapes", "endoscapes", 419, 419, 0, 40,
     "background, cystic plate, hepatocystic triangle, cystic artery, cystic duct, gallbladder, "
     "tool, [class 7], [uncertain]"},
    {"endoscapes-renders", "images+masks", 237, 237, 0, 40,
     "class 0, class 1, class 2, class 3, class 4, class 5, class 6"},
    {"exif-orientation", "images", 9, 0, 0, 1, ""},
    {"kvasir-seg", "kvasir-seg", 200, 200, 0, 1, "background, polyp"},
    {"pngsuite", "images", 161, 0, 0, 1, ""},
    {"sim-lap-figure", "images", 1, 0, 0, 1, ""},
    {"simcol", "simcol3d", 10, 0, 10, 1, ""},
};

static void test_sample(gconstpointer data)
{
    const Sample *wanted = data;
    g_autofree char *name = g_strconcat("data/", wanted->name, NULL);
    g_autofree char *folder = vs_test_shared_path(name);

    if (!folder)
        return;

    const VsDataset *dataset = scan(folder, NULL);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    guint depth = 0;

    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];

        g_hash_table_add(groups, frame->group);
        depth += frame->depth_path != NULL;
    }
    for (guint i = 0; i < dataset->classes->len; i++)
        if (((const VsClass *)dataset->classes->pdata[i])->pixels)
            g_ptr_array_add(present, dataset->classes->pdata[i]);
    g_assert_cmpstr(dataset->layout, ==, wanted->layout);
    g_assert_cmpuint(dataset->frames->len, ==, wanted->frames);
    g_assert_cmpuint(dataset->masks, ==, wanted->masks);
    g_assert_cmpuint(depth, ==, wanted->depth);
    g_assert_cmpuint(g_hash_table_size(groups), ==, wanted->groups);
    g_assert_cmpstr(list_classes(present), ==, wanted->classes);
    /* PngSuite stores many pictures twice, but SimCol3D's frames are only very much alike. */
    g_assert_true((strstr(list_problems(dataset->problems), "duplicate") != NULL) ==
                  g_str_equal(wanted->name, "pngsuite"));
}

/* The share of the tools' pixels on which two datasets agree. The second shows hooks in green. In
 * two frames it lacks one of the two pieces of a grasper, so those are not compared. */
static double agreement(const VsDataset *dataset, const VsDataset *painted)
{
    double same = 0, either = 0;

    for (guint i = 0; i < dataset->frames->len; i++) {
        g_autoptr(VsMask) ours = vs_frame_read_mask(dataset->frames->pdata[i], NULL, NULL);
        g_autoptr(VsMask) theirs = vs_frame_read_mask(painted->frames->pdata[i], NULL, NULL);

        for (int j = 0; i != 4 && i != 5 && j < ours->width * ours->height; j++) {
            guint32 class = theirs->values[j] == 0x008000 ? 2 : theirs->values[j] != 0;

            either += class || ours->values[j];
            same += class && class == ours->values[j];
        }
    }
    g_test_message("%.5f agree", same / either);
    return same / either;
}

/* COCO's rule leaves out half of the outline, which the authors' own maps include. */
static void test_three_kinds_of_label(void)
{
    g_autofree char *folder = vs_test_shared_path("data/cholecinstanceseg");

    if (!folder)
        return;

    const char *frames = place(folder, "VID03_t80_sparse/img_dir");
    const VsDataset *painted = scan(frames, place(folder, "semantic_maps"));

    g_assert_cmpfloat(agreement(scan(frames, NULL), painted), >, 0.995);
    g_assert_cmpfloat(agreement(scan(frames, place(folder, "sample_generated_coco.json")), painted),
                      >, 0.97);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *name = g_strconcat("/public/", samples[i].name, NULL);

        g_test_add_data_func(name, &samples[i], test_sample);
    }
    g_test_add_func("/public/three-kinds-of-label", test_three_kinds_of_label);
    return g_test_run();
}
