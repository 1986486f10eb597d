/* Miniatures of the known datasets and formats. */
#include "app/datasets/known.h"
#include "tests/data/folders.h"

static const char *made(const char *files)
{
    const char *folder = vs_test_folder();

    put_files(folder, files);
    return folder;
}

static const VsDataset *scan_layout(const char *folder, const char *layout, const char *problems)
{
    const VsDataset *dataset = scan(folder, NULL);

    g_assert_cmpstr(dataset->layout, ==, layout);
    g_assert_cmpstr(list_problems(dataset->problems), ==, problems);
    return dataset;
}

static const char *frames_for(const char *folder, VsScanDomain domain, const char *fields)
{
    return list_frames(scan_as(folder, &(VsScanOptions){.domain = domain})->frames, fields);
}

static void assert_pose(const VsDataset *dataset, guint index, const double *wanted)
{
    const double *pose = ((const VsFrame *)dataset->frames->pdata[index])->pose;

    g_assert_nonnull(pose);
    for (int i = 0; i < VS_POSE_NUMBERS; i++)
        g_assert_cmpfloat_with_epsilon(pose[i], wanted[i], 1e-4);
}

static void test_cyclegan(void)
{
    const char *folder = made("trainA/1.png=0xff0000,0,0 trainB/1.png testA/2.png testB/3.png");

    g_assert_cmpuint(scan_layout(folder, "cyclegan", "")->frames->len, ==, 4);
    g_assert_cmpstr(frames_for(folder, VS_SCAN_SYNTHETIC, "n:s:m"), ==, "2:test:- 1:train:-");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_REAL, "n:s:m"), ==, "3:test:- 1:train:-");
    g_assert_cmpstr(frames_for(place(folder, "testA"), VS_SCAN_REAL, "n"), ==, "2");

    put_files(folder, "+trainA_masks/1.png");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_SYNTHETIC, "m"), ==, "- trainA_masks/1.png");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_REAL, "m"), ==, "- -");
}

static void test_cholecseg8k(void)
{
    const char *folder =
        made("video01/video01_00080/frame_80_endo.png "
             "video01/video01_00080/frame_80_endo_mask.png=0,21,0 "
             "video01/video01_00080/frame_80_endo_watershed_mask.png=50,21,0 "
             "video01/video01_00160/frame_160_endo.png "
             "video01/video01_00160/frame_160_endo_color_mask.png=0xff7272,0xa9ffb8,0xffffff "
             "video09/video09_00080/frame_81_endo.png "
             "video09/video09_00080/frame_81_endo_mask.png=0,5,0");
    const VsDataset *dataset =
        scan_layout(folder, "cholecseg8k",
                    "stray-value:frame_80_endo_watershed_mask.png missing-mask:frame_81_endo.png");

    g_assert_cmpstr(list_frames(dataset->frames, "g"), ==, "video01 video01 video09");
    g_assert_cmpstr(stripes_of(dataset, 0), ==, "50,21,0");
    g_assert_cmpstr(stripes_of(dataset, 1), ==, "21,32,255");
    g_assert_true(vs_dataset_class(dataset, 0)->ignored && vs_dataset_class(dataset, 255)->ignored);
    g_assert_cmphex(vs_dataset_class(dataset, 33)->color, ==, 0x003280);
}

static void test_one_video_in_four_datasets(void)
{
    const char *folder = made("a/frames/video03/video03_000001.png b/videos/VID03/000001.png "
                              "c/VID03_t80_sparse/img_dir/t80_VID03_000030.png "
                              "d/video03_00080/frame_80_endo.png e/VID03/clip.png");

    scan_layout(place(folder, "a"), "cholec80", "");
    scan_layout(place(folder, "b"), "cholect50", "");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_REAL, "g"), ==,
                    "video03 video03 video03 video03 VID03");
}

static void test_endoscapes(void)
{
    const char *folder = made("all/4_25.jpg all/4_50.jpg train/4_25.jpg train/4_50.jpg "
                              "train_seg/4_25.jpg semseg/4_25.png=0,5,6 insseg/4_25.png=0,1,2 "
                              "test/9_25.jpg");

    g_assert_cmpstr(list_frames(scan_layout(folder, "endoscapes", "")->frames, "n:g:s:m"), ==,
                    "9_25:9:test:- 4_50:4:train:- 4_25:4:train:semseg/4_25.png");
    g_assert_cmpstr(scan(place(folder, "train_seg"), place(folder, "semseg"))->known, ==,
                    "endoscapes");
    g_assert_null(scan(place(folder, "train_seg"), place(folder, "insseg"))->known);
}

static void test_pfeiffer(void)
{
    static const guint32 lists[][3] = {{89, 203, 218}, {26, 153, 179}};
    const char *folder = made("simulated/p7/inputs/img00001.png stylernd/p7/style_00/img00001.png");
    const char *label = place(folder, "simulated/p7/labels/lbl00001.png");

    /* Four floats, by FFmpeg. */
    char depth[] =
        "di8xAQIAAABjaGFubmVscwBjaGxpc3QAEwAAAFkAAgAAAAAAAAABAAAAAQAAAABjb21wcmVzc2lvbgBjb21wcmVz"
        "c2lvbgABAAAAAGRhdGFXaW5kb3cAYm94MmkAEAAAAAAAAAAAAAAAAQAAAAEAAABkaXNwbGF5V2luZG93AGJveDJp"
        "ABAAAAAAAAAAAAAAAAEAAAABAAAAbGluZU9yZGVyAGxpbmVPcmRlcgABAAAAAHNjcmVlbldpbmRvd0NlbnRlcgB2"
        "MmYACAAAAAAAAAAAAAAAc2NyZWVuV2luZG93V2lkdGgAZmxvYXQABAAAAAAAgD9waXhlbEFzcGVjdFJhdGlvAGZs"
        "b2F0AAQAAAAAAIA/ZnJhbWVzUGVyU2Vjb25kAHJhdGlvbmFsAAgAAAAZAAAAAQAAAGdhbW1hAGZsb2F0AAQAAAAA"
        "AIA/d3JpdGVyAHN0cmluZwAEAAAAbGF2YwB0AQAAAAAAAIQBAAAAAAAAAAAAAAgAAAD8APw+/AD8PgEAAAAIAAAA"
        "/AD8PvwA/D4=";
    gsize size;

    g_base64_decode_inplace(depth, &size);
    put_bytes(place(folder, "simulated/p7/depths/depth00001.exr"), depth, size);
    for (int i = 0; i < 2; i++) {
        put_stripes(label, lists[i][0], lists[i][1], lists[i][2]);

        const VsDataset *dataset = scan_layout(folder, "pfeiffer", "");

        g_assert_cmpstr(list_frames(dataset->frames, "n:g:d"), ==,
                        "img00001:pfeiffer-p7:depth00001.exr");
        g_assert_cmpstr(
            list_classes(dataset->classes), ==,
            "background, liver, gallbladder, diaphragm, fat, ligament, tool tip, tool shaft");
        g_assert_cmpstr(vs_dataset_class(dataset, lists[i][1])->name, ==, "tool tip");
    }
    g_assert_cmpuint(scan(place(folder, "stylernd"), NULL)->masks, ==, 1);

    /* Another simulator may well use the same folders. */
    put_stripes(label, 0, 1, 2);
    g_assert_cmpstr(list_classes(scan(folder, NULL)->classes), ==, "class 0, class 1, class 2");
    g_assert_null(scan(folder, NULL)->known);
}

static const char *common(const char *known, const char *other, const char *name)
{
    g_autofree char *copy = g_strdup(name);

    return vs_known_common_class(known, other, &(VsClass){.name = copy});
}

static void test_matches(void)
{
    g_assert_cmpstr(common("pfeiffer", "cholecseg8k", "tool shaft"), ==, "instrument");
    g_assert_cmpstr(common("cholecseg8k", "pfeiffer", "L-hook"), ==, "instrument");
    g_assert_cmpstr(common("pfeiffer", "cholecseg8k", "diaphragm"), ==, "abdominal wall");
    g_assert_cmpstr(common("cholecseg8k", "pfeiffer", "liver ligament"), ==, "ligament");
    g_assert_cmpstr(common("sisvse", "sisvse", "Stapler_Head"), ==, "instrument");
    g_assert_null(common("cholecseg8k", "pfeiffer", "blood"));
    g_assert_null(common("pfeiffer", "endoscapes", "liver"));
    g_assert_null(common("pfeiffer", NULL, "liver"));
}

static void test_sisvse(void)
{
    const char *folder = made(
        "images/real/R001_a.jpg images/real/R002_a.jpg images/manual_syn/s.jpg "
        "images/domain_random_syn/t.jpg images/sean_spade_translation/sean/manual_syn/s.jpg "
        "semantic_masks/real_train_1/R001_a.png=0,1,2 semantic_masks/real_val_2/R001_a.png=0,1,2 "
        "semantic_masks/real_val_1/R002_a.png=0,1,2 semantic_masks/manual_syn/s.png=0,1,1 "
        "semantic_masks/domain_random_syn/t.png=0,2,2 raw_syn_masks/manual_syn/s.png=0xff0000,0,0");

    put_text(place(folder, "category.json"),
             "[{\"id\": 1, \"name\": \"Stapler_Head\", \"supercategory\": \"Stapler\"},"
             " {\"id\": 2, \"name\": \"Liver\"}]");
    g_assert_cmpstr(list_classes(scan_layout(folder, "sisvse", "")->classes), ==,
                    "background, Stapler_Head, Liver");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_REAL, "g:s"), ==,
                    "sisvse-R001:train sisvse-R002:validation");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_SYNTHETIC, "m"), ==,
                    "semantic_masks/domain_random_syn/t.png semantic_masks/manual_syn/s.png");
    g_assert_cmpuint(scan(place(folder, "images/real"), NULL)->masks, ==, 2);
}

static void test_dsad(void)
{
    const char *folder =
        made("liver/03/image00.png liver/03/mask00.png=255,0,0 liver/03/anno_1/mask00.png=0,255,0 "
             "multilabel/03/image00.png multilabel/03/mask00_liver.png=255,0,0 "
             "multilabel/03/mask00_abdominal_wall.png=0,255,0 small_intestine/04/image00.png "
             "small_intestine/04/mask00.png=0,0,255");
    const VsDataset *dataset = scan_layout(folder, "dsad", "");

    g_assert_cmpstr(list_frames(dataset->frames, "g"), ==, "dsad-03 dsad-03 dsad-04");
    g_assert_cmpstr(stripes_of(dataset, 0), ==, "5,255,255");
    g_assert_cmpstr(stripes_of(dataset, 1), ==, "5,1,0");
    g_assert_cmpstr(stripes_of(dataset, 2), ==, "255,255,7");
    g_assert_true(vs_dataset_class(dataset, 255)->ignored);
    g_assert_cmpstr(stripes_of(scan(place(folder, "liver/03"), NULL), 0), ==, "5,255,255");
}

/* A quarter turn about z, which takes x to y. */
static void test_c3vd(void)
{
    static const double turned[] = {0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3};
    const char *folder = made("cecum_t1_a/0_color.png cecum_t1_a/0000_depth.tiff=1,2,300 "
                              "cecum_t1_a/0000_normals.tiff cecum_t1_a/0000_flow.tiff "
                              "cecum_t1_a/0000_occlusion.png=0,255,0 cecum_t1_a/0002_color.png");

    put_text(place(folder, "cecum_t1_a/pose.txt"), "0,1,0,0,-1,0,0,0,0,0,1,0,1,2,3,1\r\n"
                                                   "0,1,0,0,-1\r\n"
                                                   "0,-1,0,1,1,0,0,2,0,0,1,3,0,0,0,1\r\n");

    const VsDataset *dataset = scan_layout(folder, "c3vd", "bad-geometry:pose.txt");

    g_assert_cmpstr(list_frames(dataset->frames, "g:d"), ==,
                    "c3vd-cecum_t1_a:- c3vd-cecum_t1_a:0000_depth.tiff");
    g_assert_cmpfloat_with_epsilon(dataset->depth_unit_mm * 65535, 100, 1e-9);
    g_assert_nonnull(strstr(dataset->camera, "769.243"));
    assert_pose(dataset, 0, turned);
    assert_pose(dataset, 1, turned);
}

/* The same turn where y is up goes the other way where it is down. */
static void test_simcol(void)
{
    const char *folder =
        made("Frames_S1/FrameBuffer_0001.png Frames_S1/Depth_0001.png=256,512,768");

    put_text(place(folder, "cam.txt"), "227.6 0 237.5\n0 227.6 237.5\n0 0 1\n");
    put_text(place(folder, "SavedPosition_S1.txt"), "0 0 0\n1 2 3\n");
    put_text(place(folder, "SavedRotationQuaternion_S1.txt"), "0 0 0 1\n0 0 0.7071068 0.7071068");

    const VsDataset *dataset = scan_layout(place(folder, "Frames_S1"), "simcol3d", "");

    g_assert_cmpstr(list_frames(dataset->frames, "g:d"), ==, "simcol3d-S1:Depth_0001.png");
    g_assert_cmpfloat_with_epsilon(dataset->depth_unit_mm * 65280, 200, 1e-9);
    g_assert_nonnull(strstr(dataset->camera, "\"cx\":237.5"));
    assert_pose(dataset, 0, (const double[]){0, 1, 0, 10, -1, 0, 0, -20, 0, 0, 1, 30});
}

static void test_endoslam(void)
{
    static const char *const tables[] = {
        "tX,tY,tZ,rX,rY,rZ,rW,time(s)\n0.5,0.25,2,0,0,0,1,0\n",
        "\xef\xbb\xbftX;tY;tZ;rX;rY;rZ;rW;time(s)\r\n0,5;0,25;2;0;0;0;1;0,03\r\n\r\n",
        "\"rW\", \"tX\", \"tY\", \"tZ\", \"rX\", \"rY\", \"rZ\"\r1, 5e-1, .25, 2, 0, 0, 0",
    };
    const char *folder = made("Cameras/HighCam/Colon-IV/Trajectory_1/Frames/frame_000741.jpg");
    const char *organ = place(folder, "UnityCam/Small Intestine");

    put_files(organ, "Frames/image_0000.png");
    put_picture(place(organ, "Pixelwise Depths/aov_image_0000.png"));
    put_text(place(folder, "Cameras/HighCam/Colon-IV/Trajectory_1/Poses/poses.csv"),
             "ImageFrame,trans_x,trans_y,trans_z,quot_x,quot_y,quot_z,quot_w\n741,0,1,0,0,0,0,1");
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        put_text(place(organ, "Poses/intestine_position_rotation.csv"), tables[i]);

        const VsDataset *dataset = scan_layout(folder, "endoslam", "");

        assert_pose(dataset, 0, (const double[]){1, 0, 0, 0, 0, 1, 0, 1000, 0, 0, 1, 0});
        assert_pose(dataset, 1, (const double[]){1, 0, 0, 500, 0, 1, 0, -250, 0, 0, 1, 2000});
    }
    g_assert_cmpstr(frames_for(folder, VS_SCAN_SYNTHETIC, "d"), ==, "aov_image_0000.png");
    g_assert_cmpstr(frames_for(folder, VS_SCAN_REAL, "g"), ==,
                    "endoslam-HighCam-Colon-IV-Trajectory_1");
}

static void test_voc(void)
{
    const char *folder = made("JPEGImages/a.jpg JPEGImages/b.jpg JPEGImages/7_1.jpg "
                              "JPEGImages/7_2.jpg SegmentationClass/a.png=0,1,255 "
                              "+SegmentationClass/b.png +SegmentationClass/7_1.png "
                              "+SegmentationClass/7_2.png +SegmentationObject/a.png");

    put_text(place(folder, "ImageSets/Segmentation/val.txt"), "b\r\n7_2\r\n");

    const VsDataset *dataset = scan_layout(folder, "voc", "");

    g_assert_cmpstr(list_frames(dataset->frames, "n:s"), ==,
                    "7_1:train 7_2:train a:train b:validation");
    g_assert_true(vs_dataset_class(dataset, 255)->ignored);
}

static void test_cvat(void)
{
    const char *folder = made("JPEGImages/a.png JPEGImages/b.png JPEGImages/c.png "
                              "SegmentationClass/a.png=0,0xff0000,0x0000ff "
                              "SegmentationClass/b.png=0,2,1 SegmentationClass/c.png=0x808080,0,0");

    put_text(place(folder, "ImageSets/Segmentation/default.txt"), "a\nb\nc\n");
    put_text(place(folder, "labelmap.txt"),
             "# label:color_rgb:parts:actions\nbackground:0,0,0::\n"
             "fat:0,0,255::\ntool: tip:255,0,0::\nwall:128,128,128::");

    const VsDataset *dataset = scan_layout(folder, "cvat", "");

    g_assert_cmpstr(list_classes(dataset->classes), ==, "background, fat, tool: tip, wall");
    g_assert_cmpstr(stripes_of(dataset, 0), ==, "0,2,1");
    g_assert_cmpstr(stripes_of(dataset, 1), ==, "0,2,1");
    g_assert_cmpstr(stripes_of(dataset, 2), ==, "3,0,0");
}

static void test_nnunet(void)
{
    const char *folder = made("D/imagesTr/a_0000.png D/labelsTr/a.png=0,1,2 D/imagesTs/b_0000.png");

    put_text(place(folder, "D/dataset.json"),
             "{\"labels\": {\"background\": 0, \"liver\": \"1\", \"ignore\": 2}}");

    const VsDataset *dataset = scan_layout(folder, "nnunet", "");

    g_assert_cmpstr(list_frames(dataset->frames, "n:s:m"), ==, "a:train:D/labelsTr/a.png b:test:-");
    g_assert_cmpstr(list_classes(dataset->classes), ==, "background, liver, [ignore]");
}

static void test_yolo(void)
{
    static const char *const names[] = {"names:\n  0: liver # big\n  1: \"a: \\\"b\\\"\"\n",
                                        "nc: 2\r\nnames: ['liver', 'a: \"b\"']\r\n"};
    const char *folder = made("images/train/a.jpg images/val/b.jpg images/val/c.jpg");

    put_text(place(folder, "labels/train/a.txt"), "1 0 0 0.333333 0 0.333333 1 0 1\r\n"
                                                  "0 0.666667 0 1 0 1 1 0.666667 1\r\n");
    put_text(place(folder, "labels/val/b.txt"), "");
    put_text(place(folder, "labels/val/c.txt"), "0 0.5 0.5 0.2 0.2\n");
    for (int i = 0; i < 2; i++) {
        put_text(place(folder, "data.yaml"), names[i]);

        const VsDataset *dataset = scan_layout(folder, "yolo", "bad-mask:c.txt");

        g_assert_cmpstr(list_classes(dataset->classes), ==, "background, liver, a: \"b\"");
        g_assert_cmpstr(list_frames(dataset->frames, "s"), ==, "train validation validation");
        g_assert_cmpstr(stripes_of(dataset, 0), ==, "2,0,1");
        g_assert_cmpstr(stripes_of(dataset, 1), ==, "0,0,0");
        g_assert_cmpuint(vs_dataset_class(dataset, 2)->pixels, ==, 128);
    }
    put_text(place(folder, "data.yaml"), "names: [");
    scan_layout(folder, "yolo", "unreadable:data.yaml bad-mask:c.txt");
}

static void test_manifest(void)
{
    const char *folder = made("JPEGImages/x_mask.jpg SegmentationClass/x_mask.png=0,1,255");

    put_text(
        place(folder, "manifest.json"),
        "{\"format\": \"verisim-dataset\", \"layout\": \"voc\", \"classes\": ["
        "{\"value\": 50, \"stored\": 0, \"name\": \"wall\", \"named\": true},"
        "{\"value\": 300, \"stored\": 1, \"name\": \"class 300\"},"
        "{\"value\": 7, \"stored\": 255, \"name\": \"x\", \"named\": true, \"ignored\": true}],"
        "\"frames\": [{\"name\": \"x_mask\", \"image\": \"JPEGImages/x_mask.jpg\","
        "\"mask\": \"SegmentationClass/x_mask.png\", \"split\": \"test\", \"group\": \"p7\","
        "\"depth\": \"..\", \"pose\": [1,0,0,4,0,1,0,5,0,0,1,6]}]}");

    const VsDataset *dataset = scan_layout(folder, "voc", "");

    g_assert_cmpstr(list_frames(dataset->frames, "n:g:s:d"), ==, "x_mask:p7:test:-");
    g_assert_cmpstr(list_classes(dataset->classes), ==, "[x], wall, class 300");
    g_assert_cmpstr(stripes_of(dataset, 0), ==, "50,300,7");
    assert_pose(dataset, 0, (const double[]){1, 0, 0, 4, 0, 1, 0, 5, 0, 0, 1, 6});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layouts/cyclegan", test_cyclegan);
    g_test_add_func("/layouts/cholecseg8k", test_cholecseg8k);
    g_test_add_func("/layouts/one-video-in-four-datasets", test_one_video_in_four_datasets);
    g_test_add_func("/layouts/endoscapes", test_endoscapes);
    g_test_add_func("/layouts/pfeiffer", test_pfeiffer);
    g_test_add_func("/layouts/matches", test_matches);
    g_test_add_func("/layouts/sisvse", test_sisvse);
    g_test_add_func("/layouts/dsad", test_dsad);
    g_test_add_func("/layouts/c3vd", test_c3vd);
    g_test_add_func("/layouts/simcol", test_simcol);
    g_test_add_func("/layouts/endoslam", test_endoslam);
    g_test_add_func("/layouts/voc", test_voc);
    g_test_add_func("/layouts/cvat", test_cvat);
    g_test_add_func("/layouts/nnunet", test_nnunet);
    g_test_add_func("/layouts/yolo", test_yolo);
    g_test_add_func("/layouts/manifest", test_manifest);
    return g_test_run();
}
