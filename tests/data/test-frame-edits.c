/* Leaving frames out, duplicates, and pointing to a folder that has moved. */
#include "tests/data/editing.h"

#include <stdio.h>

static const char *left_out(VsProject *project)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    const GPtrArray *all = look_at(project)->domains[VS_REAL].frames;

    for (guint i = 0; i < all->len; i++)
        if (((const VsFrame *)all->pdata[i])->left_out)
            g_ptr_array_add(frames, all->pdata[i]);
    return list_frames(frames, "n");
}

static VsEdit *leaving(gboolean out, VsFrameChoice choice)
{
    choice.domain = VS_ANY_DOMAIN;
    return vs_edit_leave_out(&choice, out);
}

static void test_leaving_out(void)
{
    const char *folder = vs_test_folder(), *frames = place(folder, "frames");
    VsProject *project = new_study(folder);
    g_autoptr(GError) error = NULL;

    put_frames(frames, "1_1.png 1_2.png 2_1.png 3_1.png 3_2.png", 0);
    add_folder(project, VS_REAL, frames, NULL);
    put_text(place(folder, "list.csv"), "\xef\xbb\xbf# dark\r\n\"3_1.png\",\r\n\r\n 2_1 \r\n");
    edit(project, leaving(TRUE, (VsFrameChoice){.groups = (GStrv)WORDS("1"),
                                                .list = (char *)place(folder, "list.csv")}));
    add_folder(project, VS_REAL, frames, NULL);
    g_assert_cmpstr(left_out(project), ==, "1_1 1_2 2_1 3_1");
    g_assert_false(try_editing(
        project, leaving(FALSE, (VsFrameChoice){.frames = (GStrv)WORDS("1_1", "9_9")}), &error));
    assert_refusal(&error, "9_9", "no frame");
    edit(project,
         leaving(FALSE, (VsFrameChoice){.frames = (GStrv)WORDS(place(frames, "1_2.png"))}));
    g_assert_cmpstr(left_out(project), ==, "1_1 2_1 3_1");
    edit(project, leaving(FALSE, (VsFrameChoice){.all = TRUE}));
    g_assert_cmpstr(left_out(project), ==, "");

    add_folder(project, VS_SYNTHETIC, frames, NULL);
    g_assert_false(try_editing(
        project, leaving(TRUE, (VsFrameChoice){.frames = (GStrv)WORDS("1_1")}), &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_INVALID_SETTING);
}

static double first_share(VsProject *project)
{
    return ((const VsClass *)look_at(project)->domains[VS_REAL].classes->pdata[0])->share;
}

static void test_shares_follow(void)
{
    const char *folder = vs_test_folder();
    const char *frames = put_labelled(place(folder, "frames"), 1, 1, 1, NULL);
    VsFrameChoice choice = {.frames = (GStrv)WORDS("a")};
    VsProject *project = new_study(folder);

    put_frame(place(frames, "images/b.png"), 1);
    put_stripes(place(frames, "masks/b.png"), 1, 2, 2);
    add_folder(project, VS_REAL, frames, NULL);
    edit(project, leaving(TRUE, choice));
    g_assert_cmpfloat_with_epsilon(first_share(project), 1 / 3.0, 1e-9);
    add_folder(project, VS_REAL, frames, NULL);
    g_assert_cmpfloat_with_epsilon(first_share(project), 1 / 3.0, 1e-9);
    edit(project, leaving(FALSE, choice));
    g_assert_cmpfloat_with_epsilon(first_share(project), 4 / 6.0, 1e-9);
}

static void test_duplicates(void)
{
    const char *folder = vs_test_folder();
    VsFrameChoice duplicates = {.problems = (GStrv)WORDS("duplicate")};
    VsProject *project = new_study(folder);

    put_frames(folder, "monday/a.png monday/b.png", 0);
    put_frames(folder, "monday/c.png tuesday/d.png", 0);
    add_folder(project, VS_REAL, place(folder, "monday"), NULL);
    add_folder(project, VS_REAL, place(folder, "tuesday"), "test");
    g_assert_cmpstr(list_problems(look_at(project)->domains[VS_REAL].problems), ==,
                    "duplicate:b.png duplicate:c.png");
    g_assert_true(has_note(project, "1 real frame is in another split too"));

    /* The copy that stays is the one that is held out. */
    edit(project, leaving(TRUE, duplicates));
    g_assert_cmpstr(left_out(project), ==, "b c");
    g_assert_cmpuint(look_at(project)->domains[VS_REAL].problems->len, ==, 0);
    g_assert_false(has_note(project, "another split"));
    edit(project, leaving(FALSE, duplicates));
    g_assert_cmpstr(left_out(project), ==, "");

    add_folder(project, VS_SYNTHETIC, place(folder, "tuesday"), NULL);
    g_assert_true(has_note(project, "2 real frames are among the synthetic"));
}

static void test_out_of_body(void)
{
    const char *folder = vs_test_folder(), *frames = place(folder, "frames");
    VsProject *project = new_study(folder);

    put_frames(frames, "inside.png", 0);

    g_autoptr(VsImage) drape = vs_image_read(place(frames, "inside.png"), NULL);

    for (gsize i = 0; i < (gsize)SAMPLE_WIDTH * SAMPLE_HEIGHT; i++)
        drape->pixels[3 * i + 2] = 255;
    g_assert_true(vs_image_write(drape, place(frames, "outside.png"), NULL));
    add_folder(project, VS_SYNTHETIC, frames, NULL);
    add_folder(project, VS_REAL, frames, NULL);
    g_assert_cmpstr(list_problems(look_at(project)->domains[VS_REAL].problems), ==,
                    "out-of-body:outside.png");
    g_assert_cmpstr(left_out(project), ==, "");
    edit(project, leaving(TRUE, (VsFrameChoice){.problems = (GStrv)WORDS("out-of-body")}));
    g_assert_cmpstr(left_out(project), ==, "outside");
    g_assert_cmpuint(look_at(project)->domains[VS_SYNTHETIC].left_out, ==, 0);
}

static void put_dataset(const char *folder, int first)
{
    put_frames(folder, "frames/1_1.png frames/2_1.png", first);
    put_stripes(place(folder, "labels/1_1.png"), 1, 2, 2);
    put_stripes(place(folder, "labels/2_1.png"), 1, 1, 2);
}

static VsProject *new_edited(const char *folder)
{
    VsProject *project = new_study(folder);
    VsDatasetSource source = {.domain = VS_REAL,
                              .folder = place(folder, "old/frames"),
                              .mask_folder = place(folder, "old/labels")};

    put_dataset(place(folder, "old"), 0);
    g_assert_true(
        vs_project_change(project, &(VsProjectChange){.sources = &source, .count = 1}, NULL));
    edit_classes(project, "1,liver");
    edit(project, vs_edit_move_groups(VS_REAL, WORDS("2"), VS_SPLIT_TEST));
    edit(project, leaving(TRUE, (VsFrameChoice){.frames = (GStrv)WORDS("1_1")}));
    return project;
}

static void assert_found(VsProject *project, const char *folder)
{
    for (int round = 0; round < 2; round++) {
        const VsDomainContent *real = &look_at(project)->domains[VS_REAL];
        const VsDataset *dataset = real->datasets->pdata[0];
        g_autoptr(VsMask) mask = vs_frame_read_mask(real->frames->pdata[0], NULL, NULL);

        g_assert_true(mask && !dataset->missing);
        g_assert_cmpstr(dataset->folder, ==, folder);
        g_assert_cmpstr(list_frames(real->frames, "i:s"), ==, "1:train 2:test");
        g_assert_cmpstr(list_classes(real->classes), ==, "liver, class 2");
        g_assert_cmpstr(left_out(project), ==, "1_1");
        add_folder(project, VS_REAL, folder, NULL);
    }
}

static void test_relinking(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_edited(folder);

    g_assert_no_errno(rename(place(folder, "old"), place(folder, "new")));
    g_assert_true(has_note(project, "moved or gone"));
    edit(project, vs_edit_relink(VS_ANY_DOMAIN, NULL, place(folder, "new"), NULL));
    assert_found(project, place(folder, "new/frames"));

    /* The frames alone, and then the masks alone. */
    g_assert_no_errno(rename(place(folder, "new/frames"), place(folder, "far/renamed")));
    edit(project, vs_edit_relink(VS_ANY_DOMAIN, "frames", place(folder, "far/renamed"), NULL));
    g_assert_no_errno(rename(place(folder, "new/labels"), place(folder, "truth")));
    edit(project,
         vs_edit_relink(VS_REAL, NULL, place(folder, "far/renamed"), place(folder, "truth")));
    assert_found(project, place(folder, "far/renamed"));

    g_autofree char *was = g_build_filename(folder, "old/labels/1_1.png", NULL);
    g_autofree char *now = vs_snapshot_follow_moves(look_at(project), was);

    g_assert_cmpstr(now, ==, place(folder, "truth/1_1.png"));
}

static void test_wrong_folder(void)
{
    const char *folder = vs_test_folder();
    VsProject *project = new_edited(folder);
    g_autoptr(GError) error = NULL;

    put_dataset(place(folder, "other"), 10);
    put_dataset(place(folder, "part"), 0);
    g_assert_true(vs_file_remove(place(folder, "part/frames/2_1.png"), NULL));
    g_assert_false(
        try_editing(project, vs_edit_relink(VS_REAL, NULL, place(folder, "other"), NULL), &error));
    assert_refusal(&error, "--from", "No folder of the project is missing");
    g_assert_false(try_editing(
        project, vs_edit_relink(VS_REAL, "frames", place(folder, "other"), NULL), &error));
    assert_refusal(&error, "other/frames/1_1.png", "another picture");
    g_assert_false(try_editing(
        project, vs_edit_relink(VS_REAL, "frames", place(folder, "part"), NULL), &error));
    assert_refusal(&error, "part/frames/2_1.png", "There is no");
    assert_found(project, place(folder, "old/frames"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/frame-edits/leaving-out", test_leaving_out);
    g_test_add_func("/frame-edits/shares-follow", test_shares_follow);
    g_test_add_func("/frame-edits/relinking", test_relinking);
    g_test_add_func("/frame-edits/duplicates", test_duplicates);
    g_test_add_func("/frame-edits/out-of-body", test_out_of_body);
    g_test_add_func("/frame-edits/wrong-folder", test_wrong_folder);
    return g_test_run();
}
