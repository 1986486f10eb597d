#include "app/project/groups.h"
#include "tests/data/editing.h"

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

static void test_only_folder_trains(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    put_files(folder, "test/a.png");
    add_folder(project, VS_REAL, place(folder, "test"), NULL);
    g_assert_cmpstr(real_frames(project, "s"), ==, "train");
    g_assert_true(has_note(project, "despite its name"));

    /* Only until there is something else to learn from. */
    put_files(folder, "val/b.png ward/c.png");
    add_folder(project, VS_REAL, place(folder, "test"), NULL);
    add_folder(project, VS_REAL, place(folder, "val"), NULL);
    add_folder(project, VS_REAL, place(folder, "ward"), NULL);
    g_assert_cmpstr(real_frames(project, "s"), ==, "test validation train");
    g_assert_false(has_note(project, "despite its name"));
}

static void test_moving_across_datasets(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);
    g_autoptr(GError) error = NULL;

    put_files(folder, "a/train/7_1.png a/val/8_1.png b/7_2.png c/7_3.png test/8_3.png");
    add_folder(project, VS_REAL, place(folder, "a"), NULL);
    add_folder(project, VS_REAL, place(folder, "b"), NULL);
    edit(project, vs_edit_move_groups(VS_REAL, WORDS("7"), VS_SPLIT_TEST));
    edit(project, vs_edit_move_groups(VS_ANY_DOMAIN, WORDS("8"), VS_SPLIT_TRAIN));

    /* New frames follow their video, whatever their subfolder is called. */
    put_files(folder, "a/val/8_2.png");
    add_folder(project, VS_REAL, place(folder, "a"), NULL);
    add_folder(project, VS_REAL, place(folder, "c"), NULL);
    g_assert_cmpstr(real_frames(project, "n:s"), ==,
                    "7_1:test 8_1:train 8_2:train 7_2:test 7_3:test");
    g_assert_false(try_adding(project, VS_REAL, place(folder, "test"), NULL, &error));
    assert_refusal(&error, "8_3.png", "change the split of: 8");
}

static const char *deal(GArray *groups, const double *shares, guint64 seed, double *frames)
{
    GString *text = g_string_new(NULL);

    vs_groups_deal(groups, shares, seed);
    for (guint i = 0; i < groups->len; i++) {
        const VsGroup *group = &g_array_index(groups, VsGroup, i);

        g_string_append_printf(text, "%u", group->split);
        frames[group->split] += group->frames;
    }

    char *splits = g_string_free_and_steal(text);

    g_test_queue_free(splits);
    return splits;
}

static void test_dealing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (guint count = 1; count < 60; count++) {
        g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(VsGroup));
        double shares[] = {0.7, count % 2 ? 0.1 : 0, count % 2 ? 0.2 : 0.3};
        double frames[VS_SPLIT_COUNT] = {0}, unused[VS_SPLIT_COUNT] = {0}, total = 0;

        for (guint i = 0; i < count; i++) {
            VsGroup group = {.frames = g_rand_int_range(random, 1, 100)};

            g_array_append_val(groups, group);
            total += group.frames;
        }

        const char *splits = deal(groups, shares, count, frames);

        g_assert_cmpstr(deal(groups, shares, count, unused), ==, splits);
        g_assert_true(count < 20 || !g_str_equal(deal(groups, shares, 99, unused), splits));
        g_assert_cmpfloat(frames[VS_SPLIT_TRAIN], >, 0);
        for (VsSplit split = 0; count >= 3 && split < VS_SPLIT_COUNT; split++) {
            g_assert_cmpint(frames[split] > 0, ==, shares[split] > 0);
            g_assert_cmpfloat_with_epsilon(frames[split], shares[split] * total, 100);
        }
    }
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

static void test_folder_joins_its_video(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_study(folder);

    put_files(folder, "public/video01_000001.png public/video02_000001.png cut/Video_1/a.png "
                      "cut/Video_2/b.png");
    add_folder(project, VS_REAL, place(folder, "public"), NULL);
    edit(project, vs_edit_move_groups(VS_REAL, WORDS("video01"), VS_SPLIT_TEST));
    add_folder(project, VS_REAL, place(folder, "cut"), NULL);
    g_assert_cmpstr(real_frames(project, "g:s"), ==,
                    "video01:test video02:train video01:test video02:train");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/splits/groups", test_groups);
    g_test_add_func("/splits/folders-name-splits", test_folders_name_splits);
    g_test_add_func("/splits/only-folder-trains", test_only_folder_trains);
    g_test_add_func("/splits/video-stays-in-one-split", test_video_stays_in_one_split);
    g_test_add_func("/splits/moving-across-datasets", test_moving_across_datasets);
    g_test_add_func("/splits/dealing", test_dealing);
    g_test_add_func("/splits/adding-again", test_adding_again);
    g_test_add_func("/splits/part-with-new-frames", test_part_with_new_frames);
    g_test_add_func("/splits/equal-names", test_equal_names);
    g_test_add_func("/splits/folder-joins-its-video", test_folder_joins_its_video);
    return g_test_run();
}
