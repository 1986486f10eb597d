#include "tests/data/folders.h"

static const char *real_frames(VsProject *project, const char *fields)
{
    return list_frames(look_at(project)->domains[VS_REAL].frames, fields);
}

static void test_groups(void)
{
    const char *folder = place(vs_test_folder(), "ward");

    put_files(folder, "38_100.jpg frame_1.png video07_000125.png videos/VID68/1.png "
                      "videos/VID70/clip2/2.png");
    g_assert_cmpstr(list_frames(scan(folder, NULL)->frames, "g"), ==,
                    "38 ward video07 VID68 VID70");
}

static void test_folders_name_splits(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    put_files(folder, "set/test/seq_1/a.png set/train/seq_1/b.png set/val_seg/c.png set/x/d.png "
                      "more_test/images/e.png contest/f.png");
    add_folder(project, VS_REAL, place(folder, "set"), NULL);
    add_folder(project, VS_REAL, place(folder, "more_test/images"), NULL);
    add_folder(project, VS_REAL, place(folder, "contest"), NULL);
    g_assert_cmpstr(real_frames(project, "g:s"), ==,
                    "seq_1:test seq_1-2:train set:validation x:train more_test:test contest:train");
}

static void test_first_folder_trains(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    put_files(folder, "test/a.png");
    add_folder(project, VS_REAL, place(folder, "test"), NULL);
    g_assert_cmpstr(real_frames(project, "s"), ==, "train");
}

static void test_video_stays_in_one_split(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);
    g_autoptr(GError) error = NULL;

    put_files(folder, "a/7_100.png b/7_200.png b/8_100.png");
    add_folder(project, VS_REAL, place(folder, "a"), NULL);
    g_assert_false(try_adding(project, VS_REAL, place(folder, "b"), "test", &error));
    assert_refusal(&error, "7_200.png", "one video");
    g_assert_cmpstr(real_frames(project, "n:s"), ==, "7_100:train");
}

static void test_adding_again(void)
{
    const char *folder = vs_test_folder(), *videos = place(folder, "videos");
    VsProject *project = new_study(folder);

    put_files(videos, "v1/a.png v2/b.png");
    add_folder(project, VS_REAL, place(videos, "v1"), "validation");
    add_folder(project, VS_REAL, videos, NULL);
    g_assert_cmpstr(real_frames(project, "n:i:s"), ==, "a:1:validation b:2:train");

    add_folder(project, VS_REAL, place(videos, "v2"), "test");
    g_assert_cmpstr(real_frames(project, "n:i:s"), ==, "a:1:validation b:2:test");

    /* A new frame of a held-out video is held out too, and takes no name or id that was given. */
    put_files(videos, "v2/a.png");
    g_assert_true(vs_file_remove(place(videos, "v2/b.png"), NULL));
    add_folder(project, VS_REAL, place(videos, "../videos/"), NULL);
    g_assert_cmpstr(real_frames(project, "n:i:s"), ==, "a:1:validation v2_a:3:test");
    g_assert_cmpuint(look_at(project)->domains[VS_REAL].datasets->len, ==, 1);
}

static void test_part_with_new_frames(void)
{
    const char *folder = vs_test_folder(), *videos = place(folder, "videos");
    VsProject *project = new_study(folder);
    g_autoptr(GError) error = NULL;

    put_files(videos, "v1/a.png v2/b.png");
    add_folder(project, VS_REAL, videos, NULL);
    put_files(videos, "v2/c.png");
    g_assert_false(try_adding(project, VS_REAL, place(videos, "v2"), NULL, &error));
    assert_refusal(&error, "v2", "Add that folder again");
}

static void test_equal_names(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    put_files(folder, "monday/0.png tuesday/images/0.png");
    add_folder(project, VS_REAL, place(folder, "monday"), NULL);
    add_folder(project, VS_REAL, place(folder, "tuesday/images"), NULL);
    g_assert_cmpstr(real_frames(project, "n"), ==, "0 tuesday_0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/splits/groups", test_groups);
    g_test_add_func("/splits/folders-name-splits", test_folders_name_splits);
    g_test_add_func("/splits/first-folder-trains", test_first_folder_trains);
    g_test_add_func("/splits/video-stays-in-one-split", test_video_stays_in_one_split);
    g_test_add_func("/splits/adding-again", test_adding_again);
    g_test_add_func("/splits/part-with-new-frames", test_part_with_new_frames);
    g_test_add_func("/splits/equal-names", test_equal_names);
    return g_test_run();
}
