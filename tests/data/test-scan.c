#include "app/datasets/video-view.h"
#include "engine/simulate/laparoscopy.h"
#include "engine/simulate/simulate.h"
#include "tests/data/folders.h"

#include <unistd.h>

typedef struct {
    const char *name, *files, *path, *mask_folder;
    const char *layout, *pairs, *problems;
} Layout;

static const Layout layouts[] = {
    {"bare", "10.png 2.JPG 3.jpeg 4", ".", NULL, "images", "2=- 3=- 4=- 10=-", ""},
    {"paired", "images/a.jpg +masks/a.png depth/a.png", ".", NULL, "images+masks", "a=masks/a.png",
     ""},
    {"paired-from-images", "Images/a.jpg +Masks/a.png", "Images/", NULL, "images+masks", "a=a.png",
     ""},
    {"paired-from-split", "images/val/a.png +labels/val/a.png +labels/train/a.png", "images/val",
     NULL, "images+masks", "a=a.png", ""},
    {"masks-below", "a.jpg +masks/a_mask.png b.jpg +masks/b.jpg.png", ".", NULL, "images+masks",
     "a=masks/a_mask.png b=masks/b.jpg.png", ""},
    {"masks-among-frames", "a.png +a_mask.png", ".", NULL, "images+masks", "a=a_mask.png", ""},
    {"rival-masks", "a.png +a_mask.png +a_color_mask.png", ".", NULL, "images+masks",
     "a=a_mask.png", ""},
    {"twin-masks", "images/a.png +masks/a.png +masks/a.tif images/b.png +masks/b.png", ".", NULL,
     "images+masks", "a=- b=masks/b.png", "bad-mask:a.png"},
    {"named", "f/a.jpg +m/a.png +m/spare.png", "f", "m", "mask-folder", "a=a.png", ""},
    {"named-inside", "a.jpg +drawn/a.png", ".", "drawn", "mask-folder", "a=a.png", ""},
    {"named-above", "f/a.jpg +a.png", "f", ".", "mask-folder", "a=a.png", ""},
    {"named-beats-found", "f/images/a.jpg +f/masks/a.png +m/deep/a.png", "f", "m", "mask-folder",
     "a=deep/a.png", ""},
    {"others-masks", "real/a.png images/a.png +masks/a.png", "real", NULL, "images", "a=-", ""},
    {"equal-stems", "v1/images/a.png +v1/masks/a.png v2/images/a.png +v2/masks/a.png", ".", NULL,
     "images+masks", "v1_a=v1/masks/a.png v2_a=v2/masks/a.png", ""},
    {"equal-stems-one-mask", "v1/images/a.png +v1/masks/a.png v2/images/a.png", ".", NULL,
     "images+masks", "v1_a=v1/masks/a.png v2_a=-", "missing-mask:a.png"},
    {"unmatched", "images/a.png images/b.png +masks/a.png +masks/c.png figure.png", ".", NULL,
     "images+masks", "a=masks/a.png b=-",
     "unsupported:figure.png missing-mask:b.png bad-mask:c.png"},
    {"litter", "a.png ._a.png .thumbnails/a.png __MACOSX/a.png @eaDir/a.png old/project.db", ".",
     NULL, "images", "a=-", ""},
    {"one-picture", "a.png b.png", "b.png", NULL, "images", "b=-", ""},
    {"awkward-names", "A.png a.jpg a.png a-2.png caf\xe9.png x\ny.png", ".", NULL, "images",
     "A=- a-2=- a-3=- a-4=- caf\uFFFD=- x_y=-", ""},
};

static void test_layout(gconstpointer data)
{
    const Layout *wanted = data;
    const char *folder = place(vs_test_folder(), "data");

    put_files(folder, wanted->files);

    const VsDataset *dataset =
        scan(place(folder, "%s", wanted->path),
             wanted->mask_folder ? place(folder, "%s", wanted->mask_folder) : NULL);

    g_assert_cmpstr(dataset->layout, ==, wanted->layout);
    g_assert_cmpstr(list_frames(dataset->frames, "n=m"), ==, wanted->pairs);
    g_assert_cmpstr(list_problems(dataset->problems), ==, wanted->problems);
}

static void test_bad_files(void)
{
    const char *folder = vs_test_folder();
    g_autoptr(VsImage) black = vs_image_new(SAMPLE_WIDTH, SAMPLE_HEIGHT, NULL);

    put_files(folder, "images/a.png images/b.png images/c.png images/d.png +masks/a.png "
                      "+masks/e.png +masks/f.png +masks/g.png");
    put_text(place(folder, "masks/b.png"), "\x89PNG\r\n");
    put_sample(place(folder, "masks/c.png"), "noise-11x7.png");
    put_sample(place(folder, "masks/d.png"), "picture.png");
    g_assert_true(vs_image_write(black, place(folder, "images/e.png"), NULL));
    put_text(place(folder, "images/f.png"), "");
    g_assert_no_errno(symlink("gone.png", place(folder, "images/g.png")));
    put_text(place(folder, "images/h.bmp"), "BM");
    put_text(place(folder, "images/Thumbs.db"), "litter");
    g_assert_no_errno(symlink("..", place(folder, "images/circle")));

    const VsDataset *dataset = scan(folder, NULL);

    g_assert_cmpstr(list_frames(dataset->frames, "n=m"), ==,
                    "a=masks/a.png b=- c=- d=- e=masks/e.png");
    g_assert_cmpstr(list_problems(dataset->problems), ==,
                    "blank:e.png unreadable:f.png unreadable:g.png unsupported:h.bmp "
                    "bad-mask:b.png bad-mask:c.png bad-mask:d.png");
    g_assert_cmpuint(dataset->masks, ==, 2);
    g_assert_cmpuint(vs_dataset_class(dataset, 1)->frames, ==, 1);

    g_autoptr(VsDataset) listed = vs_dataset_list(folder, NULL);

    g_assert_cmpstr(list_frames(listed->frames, "n"), ==, "a b c d e f g");
}

static void assert_scan_fails(const char *path, const char *masks, const char *named,
                              const char *cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_dataset_scan(path, masks, NULL, &error));
    assert_refusal(&error, named, cause);
}

static void test_nothing_to_use(void)
{
    const char *folder = vs_test_folder();
    const char *frames = place(folder, "f"), *masks = place(folder, "m");

    assert_scan_fails("", NULL, "", "empty");
    assert_scan_fails(folder, NULL, folder, "holds no PNG, JPEG or TIFF");
    assert_scan_fails(frames, NULL, frames, "No such file");
    put_text(place(frames, "a.png"), "");
    assert_scan_fails(frames, NULL, "f/a.png", "empty");
    put_files(frames, "a.png");
    assert_scan_fails(frames, masks, masks, "No such file");
    put_files(masks, "+b.png");
    assert_scan_fails(frames, masks, masks, "No mask");
    assert_scan_fails(frames, frames, frames, "both frames and masks");
    put_sample(place(masks, "a.png"), "noise.png");
    assert_scan_fails(frames, masks, "m/a.png", "The mask is 37x23, but its frame is 24x16");
}

static void test_turned_frames(void)
{
    static const char *const masks[] = {"mask-grey.png", "mask-sideways.png", "mask-turned.png"};
    const char *folder = vs_test_folder();

    for (gsize i = 0; i < G_N_ELEMENTS(masks); i++) {
        put_sample(place(folder, "images/a.jpg"), "turned-6.jpg");
        put_sample(place(folder, "masks/a.png"), masks[i]);

        g_autoptr(VsMask) mask =
            vs_frame_read_mask(scan(folder, NULL)->frames->pdata[0], NULL, NULL);

        for (int j = 0; j < SAMPLE_WIDTH * SAMPLE_HEIGHT; j++)
            g_assert_cmpuint(mask->values[j], ==, sample_label(j % SAMPLE_WIDTH, j / SAMPLE_WIDTH));
    }
}

static void test_changed_frame(void)
{
    const char *path = place(vs_test_folder(), "a.png");
    g_autoptr(GError) error = NULL;

    put_sample(path, "picture.png");

    const VsFrame *frame = scan(path, NULL)->frames->pdata[0];

    put_sample(path, "noise.png");
    g_assert_null(vs_frame_read_image(frame, &error));
    assert_refusal(&error, "a.png", "from 24x16 to 37x23");
}

static void note_progress(guint done, guint total, gpointer last)
{
    g_assert_cmpuint(done, >, *(guint *)last);
    g_assert_cmpuint(done, <=, total);
    *(guint *)last = done;
}

static void note_listing(const VsDataset *dataset, gpointer count)
{
    const VsFrame *frame = dataset->frames->pdata[0];

    g_assert_cmpstr(frame->name, ==, "1");
    g_assert_cmpint(frame->size.width, ==, 0);
    *(guint *)count += dataset->frames->len;
}

static void test_listed_before_read(void)
{
    const char *folder = vs_test_folder();
    guint listed = 0;

    put_files(folder, "1.png 2.png +1_mask.png");
    vs_dataset_free(vs_dataset_scan(
        folder, NULL, &(VsScanMonitor){.data = &listed, .listed = note_listing}, NULL));
    g_assert_cmpuint(listed, ==, 2);
}

static void test_thousands(void)
{
    enum { COUNT = 3000 };
    const char *folder = vs_test_folder();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    guint done = 0;
    VsScanMonitor monitor = {cancellable, note_progress, .data = &done};

    for (int i = 0; i < COUNT; i++)
        put_sample(place(folder, "%d.png", i + 1), i % 2 ? "noise-11x7.png" : "grey.jpg");

    g_autoptr(VsDataset) dataset = vs_dataset_scan(folder, NULL, &monitor, NULL);

    g_assert_cmpuint(done, ==, COUNT);
    g_assert_cmpuint(dataset->frames->len, ==, COUNT);
    for (int i = 0; i < COUNT; i++)
        g_assert_cmpint(((VsFrame *)dataset->frames->pdata[i])->size.width, ==, i % 2 ? 11 : 24);
    g_cancellable_cancel(cancellable);
    g_assert_null(vs_dataset_scan(folder, NULL, &monitor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* The simulator marks what lies outside the scope, which is the truth that a view must avoid. */
static void test_simulated(void)
{
    const VsSimulation simulation = {VS_SCENE_LAPAROSCOPY, VS_LOOK_CAMERA, 6, {224, 128}, 4};
    const char *folder = vs_test_folder();

    g_assert_true(vs_simulation_begin(&simulation, folder, NULL));
    for (int i = 0; i < simulation.count; i++)
        g_assert_true(vs_simulation_write_frame(&simulation, i, folder, NULL));
    g_assert_true(vs_simulation_finish(&simulation, folder, NULL));

    const VsDataset *dataset = scan(place(folder, "images"), place(folder, "masks"));

    g_assert_true(dataset->simulated);
    g_assert_cmpstr(list_problems(scan(folder, NULL)->problems), ==, "");
    g_assert_cmpfloat(dataset->depth_unit_mm, ==, 0.01);
    g_assert_nonnull(strstr(dataset->camera, "\"fx\""));
    g_assert_cmpstr(list_classes(dataset->classes), ==,
                    "abdominal wall, liver, fat, gallbladder, instrument, [class 255]");
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        g_autoptr(VsMask) mask = vs_frame_read_mask(frame, NULL, NULL);
        VsBox view = frame->view;
        VsCamera camera = vs_laparoscopy_choose(&simulation, (int)i).camera;

        g_assert_cmpstr(frame->depth_path, ==, place(folder, "depth/%06u.png", i));
        g_assert_cmpfloat_with_epsilon(frame->pose[7], vs_camera_pose(&camera).position[1], 1e-3);

        g_assert_cmpfloat(view.width * view.height / (224.0 * 128), >, 0.25);
        for (int y = view.y; y < view.y + view.height; y++)
            for (int x = view.x; x < view.x + view.width; x++)
                g_assert_cmpuint(mask->values[y * 224 + x], !=, 255);
    }
}

/* Of these videos, only 72, 84, 100, 105 and 116 fill the frame, or nearly. */
static void test_endoscapes(void)
{
    static const char *const unframed[] = {"72", "84", "100", "105", "116", NULL};
    g_autofree char *folder = vs_test_shared_path("data/endoscapes");

    if (!folder)
        return;

    const VsDataset *dataset = scan(place(folder, "train_seg"), place(folder, "semseg"));

    g_assert_cmpuint(dataset->masks, ==, 343);
    g_assert_cmpstr(list_problems(dataset->problems), ==,
                    "blank:10_20350.jpg blank:38_50100.jpg blank:39_27425.jpg blank:39_40925.jpg "
                    "blank:117_23125.jpg");
    g_assert_true(vs_dataset_class(dataset, 255)->ignored);
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        double share = frame->view.width * frame->view.height / (854.0 * 480);

        g_assert_cmpfloat(share, >, 0.2);
        if (!frame->blank)
            g_assert_true(g_strv_contains(unframed, frame->group) ? share > 0.6 : share < 0.9);
    }
}

static void test_renders_have_no_border(void)
{
    g_autofree char *folder = vs_test_shared_path("data/endoscapes-renders");
    const VsDataset *dataset = folder ? scan(folder, NULL) : NULL;

    if (!dataset)
        return;
    g_assert_cmpuint(dataset->masks, ==, 237);
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];

        g_assert_true(frame->view.width == 427 && frame->view.height == 240);
    }
}

static int last_width_after_sharing(guint frames)
{
    g_autoptr(VsDataset) dataset = vs_dataset_new();
    VsFrame *frame = NULL;

    for (guint i = 1; i <= frames; i++) {
        frame = g_new(VsFrame, 1);
        *frame = (VsFrame){
            .size = {64, 64}, .view = {0, 0, i < frames ? 64 : 20, 64}, .group = g_strdup("video")};
        g_ptr_array_add(dataset->frames, frame);
    }
    vs_dataset_share_views(dataset);
    return frame ? frame->view.width : 0;
}

static void test_lone_border(void)
{
    g_assert_cmpint(last_width_after_sharing(9), ==, 20);
    g_assert_cmpint(last_width_after_sharing(10), ==, 64);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *name = g_strconcat("/scan/layout/", layouts[i].name, NULL);

        g_test_add_data_func(name, &layouts[i], test_layout);
    }
    g_test_add_func("/scan/lone-border", test_lone_border);
    g_test_add_func("/scan/bad-files", test_bad_files);
    g_test_add_func("/scan/nothing-to-use", test_nothing_to_use);
    g_test_add_func("/scan/turned-frames", test_turned_frames);
    g_test_add_func("/scan/changed-frame", test_changed_frame);
    g_test_add_func("/scan/listed-before-read", test_listed_before_read);
    g_test_add_func("/scan/thousands", test_thousands);
    g_test_add_func("/scan/simulated", test_simulated);
    g_test_add_func("/scan/endoscapes", test_endoscapes);
    g_test_add_func("/scan/renders-have-no-border", test_renders_have_no_border);
    return g_test_run();
}
