/* The general rules, on layouts that nobody described. */
#include "app/datasets/names.h"
#include "tests/data/folders.h"

typedef struct {
    const char *name, *files, *pairs, *problems;
} Case;

static const Case cases[] = {
    {"any-siblings", "pics/1.png pics/2.png +drawn/1.png +drawn/2.png",
     "1=drawn/1.png 2=drawn/2.png", ""},
    {"any-depth", "a/b/c/x.png +d/x.png", "x=d/x.png", ""},
    {"prefixes", "in/img_1.png in/img_2.png +out/lbl_1.png +out/lbl_2.png",
     "img_1=out/lbl_1.png img_2=out/lbl_2.png", ""},
    {"prefixes-of-words", "in/cam_ada.png in/cam_bo.png +out/ref_bo.png +out/ref_ada.png",
     "cam_ada=out/ref_ada.png cam_bo=out/ref_bo.png", ""},
    {"suffixes", "f/ulm_1_leftImg8bit.png f/ulm_2_leftImg8bit.png +g/ulm_2_gtFine_labelIds.png",
     "ulm_1_leftImg8bit=- ulm_2_leftImg8bit=g/ulm_2_gtFine_labelIds.png",
     "missing-mask:ulm_1_leftImg8bit.png"},
    {"middle-words", "f/v1_frame_5.png f/v2_frame_5.png +g/v2_ref_5.png +g/v1_ref_5.png",
     "v1_frame_5=g/v1_ref_5.png v2_frame_5=g/v2_ref_5.png", ""},
    {"unpadded", "images/0001.png images/0010.png +masks/10.png +masks/1.png",
     "0001=masks/1.png 0010=masks/10.png", ""},
    {"exact-beats-padding", "images/01.png images/1.png +masks/1.png +masks/01.png",
     "01=masks/01.png 1=masks/1.png", ""},
    {"any-case", "IMAGES/Édith.PNG +Masks/éDITH_MASK.png", "Édith=Masks/éDITH_MASK.png", ""},
    {"one-folder", "image00.png image01.png +mask00.png +mask01.png",
     "image00=mask00.png image01=mask01.png", ""},
    {"one-folder-by-look", "s1.png s2.png +s1_x.png +s2_x.png", "s1=s1_x.png s2=s2_x.png", ""},
    {"by-extension", "a.jpg +a.png", "a=a.png", ""},
    {"in-colour-by-look", "p/1.png q/1.png=0xff0000,0,0x10000", "1=q/1.png", ""},
    {"flat-renders", "p/1.png=0xff0000,0,0x10000 q/1.png=0,1,2", "1=q/1.png", ""},
    {"two-videos-are-frames", "v1/1.png v2/1.png", "v1_1=- v2_1=-", ""},
    {"videos-below", "p/ada/1.png p/bo/1.png +q/more/bo/1.png +q/more/ada/1.png",
     "p_ada_1=q/more/ada/1.png p_bo_1=q/more/bo/1.png", ""},
    {"videos-in-names", "seq1_cam/1.png seq2_cam/1.png +seq1_ref/1.png +seq2_ref/1.png",
     "seq1_cam_1=seq1_ref/1.png seq2_cam_1=seq2_ref/1.png", ""},
    {"splits-in-names", "train/1.png val/1.png +train_masks/1.png +val_masks/1.png",
     "train_1=train_masks/1.png val_1=val_masks/1.png", ""},
    {"not-across-videos", "images/ada/1.png images/bo/2.png +masks/ada/1.png +masks/cy/2.png",
     "1=masks/ada/1.png 2=-", "missing-mask:2.png bad-mask:2.png"},
    {"not-across-sides", "images/l_1.png images/l_2.png +masks/l_1.png +masks/r_2.png",
     "l_1=masks/l_1.png l_2=-", "missing-mask:l_2.png bad-mask:r_2.png"},
    {"not-the-only-other-video", "images/v1/1.png +masks/v2/1.png", "1=-", "bad-mask:1.png"},
    {"not-the-only-other-split", "train/images/1.png +test/masks/1.png", "1=-", "bad-mask:1.png"},
    {"not-the-only-other-side", "images/left_1.png +masks/right_1.png", "left_1=-",
     "bad-mask:right_1.png"},
    {"version-below-a-video", "images/v1/1.png +masks/v1/v2/1.png", "1=masks/v1/v2/1.png", ""},
    {"folder-per-frame", "a/image.png +a/mask.png b/image.png +b/mask.png",
     "a_image=a/mask.png b_image=b/mask.png", ""},
    {"folder-per-frame-by-look", "1/raw.png +1/tools.png 2/raw.png 3/raw.png +3/tools.png",
     "1_raw=1/tools.png 2_raw=- 3_raw=3/tools.png", "missing-mask:raw.png"},
    {"no-folder-per-frame", "ada.png +bo_mask.png", "ada=-", "bad-mask:bo_mask.png"},
    {"by-products", "1_rgb.png 1_normal.png 1_overlay.png +1_seg.png", "1_rgb=1_seg.png", ""},
    {"folder-of-normals", "rgb/1.png normal/1.png depth/1.png=300,400,500 +semantic/1.png",
     "1=semantic/1.png", ""},
    {"normal-as-a-diagnosis", "1_normal.png 2_polyp.png", "1_normal=- 2_polyp=-", ""},
    {"masks-of-nothing", "p/ada.png +q/bo.png", "ada=-", "bad-mask:bo.png"},
    {"below-a-mask-word", "my_segmentation/images/1.png +my_segmentation/masks/1.png",
     "1=my_segmentation/masks/1.png", ""},
    {"classes-beat-instances", "p/1.png instances/1.png=0,1,2 semantic/1.png=0,1,1",
     "1=semantic/1.png", ""},
    {"numbers-beat-colours", "p/1.png q/1.png=0xff0000,0,0 r/1.png=0,1,2", "1=r/1.png", ""},
    {"loser-fills-no-gap",
     "1.png 2.png 1_mask.png=0,1,2 1_color_mask.png=0xff0000,0,0 "
     "2_color_mask.png=0xff0000,0,0",
     "1=1_mask.png 2=-", "missing-mask:2.png"},
    {"copies-are-no-question", "images/1.png +labels/1.png +masks/1.png", "1=labels/1.png", ""},
    {"one-odd-file",
     "images/1.png images/2.png images/3.png +masks/1.png +masks/2.png "
     "+masks/3.png masks/3_old.png=0,1,2",
     "1=masks/1.png 2=masks/2.png 3=masks/3.png", ""},
};

static const char *made(const char *files)
{
    const char *folder = place(vs_test_folder(), "data");

    put_files(folder, files);
    return folder;
}

static void test_case(gconstpointer data)
{
    const Case *wanted = data;
    const char *folder = made(wanted->files);
    const VsDataset *dataset = scan(folder, NULL);
    g_autoptr(VsDataset) listed = vs_dataset_list(folder, NULL);

    g_assert_cmpstr(list_frames(dataset->frames, "n=m"), ==, wanted->pairs);
    g_assert_cmpstr(list_problems(dataset->problems), ==, wanted->problems);
    g_assert_cmpuint(listed->frames->len, ==, dataset->frames->len);
}

static void test_choice_is_told(void)
{
    const VsDataset *dataset = scan(made("1.png 1_mask.png=0,1,2 1_instance_mask.png=0,1,3"), NULL);

    g_assert_cmpuint(dataset->notes->len, ==, 1);
    g_assert_nonnull(strstr(dataset->notes->pdata[0], "“1_mask.png”"));
}

/* Each answer that is offered must settle the question, and give its own masks. */
static void test_question(gconstpointer files)
{
    const char *folder = made(files);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) choices = NULL;

    g_assert_null(
        vs_dataset_scan_as(folder, &(VsScanOptions){VS_SCAN_REAL, NULL, &choices}, NULL, &error));
    g_assert_cmpuint(g_strv_length(choices), ==, 2);
    assert_refusal(&error, choices[1], "--real-masks");

    const VsDataset *first = scan(folder, choices[0]), *second = scan(folder, choices[1]);

    g_assert_cmpuint(first->frames->len, ==, 2);
    g_assert_cmpuint(second->frames->len, ==, 2);
    for (guint i = 0; i < 2; i++)
        g_assert_cmpstr(stripes_of(first, i), !=, stripes_of(second, i));
}

static void test_file_per_class(gconstpointer files)
{
    const VsDataset *dataset = scan(made(files), NULL);

    g_assert_cmpstr(list_classes(dataset->classes), ==, "background, gall bladder, liver");
    g_assert_cmpstr(stripes_of(dataset, 0), ==, "2,1,0");
    g_assert_cmpstr(stripes_of(dataset, 1), ==, "0,0,2");
    g_assert_cmpstr(list_problems(dataset->problems), ==, "");
}

static void test_depth(void)
{
    const char *folder = made("images/1.png images/2.png Depth/0002.png=300,400,500");
    const char *const paths[] = {folder, place(folder, "images")};

    for (int i = 0; i < 2; i++)
        g_assert_cmpstr(list_frames(scan(paths[i], NULL)->frames, "n:d"), ==, "1:- 2:0002.png");
}

static void test_depth_of_eight_bits(void)
{
    const char *folder = made("color/1.png +drawn/1.png");
    g_autoptr(VsMask) slope = vs_mask_new(96, 64, NULL);

    for (int i = 0; i < 96 * 64; i++)
        slope->values[i] = 1 + i % 96 + i / 96;
    put_files(folder, "z/1.png");
    g_assert_true(vs_mask_write(slope, NULL, place(folder, "z/1.png"), NULL));
    g_assert_cmpstr(list_frames(scan(folder, NULL)->frames, "n:m:d"), ==, "1:drawn/1.png:1.png");
}

static void test_few_masks_show_anything(void)
{
    const char *beside = vs_test_folder(), *apart = vs_test_folder();

    for (int i = 1; i < 30; i++) {
        put_picture(place(beside, "%d.png", i));
        put_picture(place(apart, "a/%d.png", i));
        put_stripes(place(apart, "b/%d.png", i), 0, i == 2 ? 255 : 0, 0);
    }
    put_stripes(place(beside, "2_seg.png"), 0, 255, 0);
    g_assert_cmpuint(scan(beside, NULL)->frames->len, ==, 29);
    g_assert_cmpuint(scan(beside, NULL)->masks, ==, 1);
    g_assert_cmpuint(scan(apart, NULL)->frames->len, ==, 29);
    g_assert_cmpuint(scan(apart, NULL)->masks, ==, 29);
}

static void test_damaged_depth(void)
{
    const char *folder = made("images/1.png images/2.png depth/2.png=300,400,500");

    put_text(place(folder, "depth/1.png"), "no picture");

    const VsDataset *dataset = scan(folder, NULL);

    g_assert_cmpstr(list_frames(dataset->frames, "n:d"), ==, "1:- 2:2.png");
    g_assert_cmpstr(list_problems(dataset->problems), ==, "bad-geometry:1.png");
}

static void test_named_folder_may_have_any_name(void)
{
    const char *folder = made("run1/1.png +run2/1.png");

    g_assert_cmpuint(scan(place(folder, "run1"), place(folder, "run2"))->masks, ==, 1);
}

static void test_out_of_step(gconstpointer files)
{
    const char *folder = made(files);
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_dataset_scan(folder, NULL, NULL, &error));
    assert_refusal(&error, "0.png", "out of step");
    g_assert_cmpuint(scan(place(folder, "images"), place(folder, "masks"))->masks, ==, 3);
}

/* Whatever the folders, affixes and padding, frame n has the mask that holds n. */
static void test_random_names(void)
{
    static const char *const homes[][2] = {{"a", "b"}, {"x/y/z", "w"}, {"d", "d/e"}, {"d", "d"}};
    static const char *const affixes[] = {"", "cam", "Shot_", "REF-", "t.", "left "};
    g_autoptr(GRand) dice = g_rand_new_with_seed(4);

    for (int round = 0; round < 40; round++) {
        const char *folder = vs_test_folder();
        const char *const *home = homes[g_rand_int_range(dice, 0, G_N_ELEMENTS(homes))];
        int own = g_rand_int_range(dice, 0, 6), other = (own + g_rand_int_range(dice, 1, 6)) % 6;
        int pads[] = {g_rand_int_range(dice, 1, 6), g_rand_int_range(dice, 1, 6)};
        const char *ending = g_rand_boolean(dice) ? "" : "_drawn";

        for (int n = 8; n < 12; n++) {
            put_picture(place(folder, "%s/%s%0*d.png", home[0], affixes[own], pads[0], n));
            put_stripes(
                place(folder, "%s/%s%0*d%s.PNG", home[1], affixes[other], pads[1], n, ending), 0, n,
                0);
        }

        const VsDataset *dataset = scan(folder, NULL);

        g_assert_cmpuint(dataset->frames->len, ==, 4);
        for (guint i = 0; i < 4; i++)
            g_assert_cmpint(strtol(stripes_of(dataset, i) + 2, NULL, 10), ==, 8 + i);
    }
}

static void test_numbered_names(void)
{
    g_autoptr(GHashTable) set = vs_name_set_new();
    static const char *const asked[] = {"a", "a-3", "A", "a", "a-2"};
    static const char *const given[] = {"a", "a-3", "A-2", "a-4", "a-2-2"};

    for (gsize i = 0; i < G_N_ELEMENTS(asked); i++) {
        g_autofree char *name = vs_name_set_claim(set, asked[i]);

        g_assert_cmpstr(name, ==, given[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/pairing/", cases[i].name, NULL);

        g_test_add_data_func(name, &cases[i], test_case);
    }
    g_test_add_func("/pairing/choice-is-told", test_choice_is_told);
    g_test_add_data_func("/pairing/question/folders",
                         "images/1.png images/2.png masks/1.png=0,1,2 masks/2.png=0,1,2 "
                         "masks_v2/1.png=0,2,1 masks_v2/2.png=0,2,1",
                         test_question);
    g_test_add_data_func("/pairing/question/endings",
                         "1.png 2.png 1_mask.png=0,1,2 2_mask.png=0,1,2 1_new_mask.png=0,2,1 "
                         "2_new_mask.png=0,2,1",
                         test_question);
    g_test_add_data_func("/pairing/question/two-people",
                         "v1/1.png v1/alice/1.png=0,255,0 v1/bob/1.png=0,255,255 v2/1.png "
                         "v2/alice/1.png=0,255,0 v2/bob/1.png=255,255,0",
                         test_question);
    g_test_add_data_func("/pairing/per-class/folders",
                         "images/1.png images/2.png masks/Liver/1.png=255,0,0 "
                         "masks/gall_bladder/1.png=0,1,0 masks/Liver/2.png=0,0,255",
                         test_file_per_class);
    g_test_add_data_func("/pairing/per-class/endings",
                         "image1.png image2.png mask1_liver.png=255,0,0 "
                         "mask1_gall_bladder.png=0,255,0 mask2_liver.png=0,0,255",
                         test_file_per_class);
    g_test_add_func("/pairing/depth", test_depth);
    g_test_add_func("/pairing/depth-of-eight-bits", test_depth_of_eight_bits);
    g_test_add_func("/pairing/few-masks-show-anything", test_few_masks_show_anything);
    g_test_add_func("/pairing/damaged-depth", test_damaged_depth);
    g_test_add_func("/pairing/named-folder", test_named_folder_may_have_any_name);
    g_test_add_data_func("/pairing/out-of-step/masks-first",
                         "images/1.png images/2.png images/3.png images/4.png +masks/0.png "
                         "+masks/1.png +masks/2.png +masks/3.png",
                         test_out_of_step);
    g_test_add_data_func("/pairing/out-of-step/frames-first",
                         "images/0.png images/1.png images/2.png images/3.png +masks/1.png "
                         "+masks/2.png +masks/3.png +masks/4.png",
                         test_out_of_step);
    g_test_add_func("/pairing/random-names", test_random_names);
    g_test_add_func("/pairing/numbered-names", test_numbered_names);
    return g_test_run();
}
