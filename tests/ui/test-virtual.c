/* The window with a run in the direction to-virtual. */
#include "engine/media/image-file.h"
#include "tests/ui/fixtures.h"
#include "ui/common/folder-row.h"
#include "ui/inspect/compare-view.h"
#include "ui/pictures/texture.h"

static VsCompareView *view(void)
{
    return vs_ui_first(vs_ui_window(), VS_TYPE_COMPARE_VIEW);
}

static guint row_choice(const char *row)
{
    return adw_combo_row_get_selected(vs_ui_named(vs_ui_front(), row));
}

static const char *open_trained(const char *page)
{
    const char *folder = vs_test_folder();
    const char *project = vs_fixture_project(folder);
    vs_fixture_run(project, "forth", 1);
    vs_fixture_virtual_run(project, "back", vs_fixture_frames(folder, "clean", VS_REAL));
    vs_ui_open(project);
    VS_WAIT_UNTIL(vs_ui_study());
    vs_study_select_run(vs_ui_study(), "back");
    vs_ui_press(page);
    return folder;
}

static gboolean shows_translation(const VsImage *image)
{
    GdkTexture *shown = vs_compare_view_get_translation(view());
    g_autoptr(GdkTexture) expected = vs_texture_from_image(image);
    g_autoptr(GBytes) first = shown ? gdk_texture_save_to_png_bytes(shown) : NULL;
    g_autoptr(GBytes) second = gdk_texture_save_to_png_bytes(expected);
    return first && g_bytes_equal(first, second);
}

/* What the command line makes of the first picture in `input`, as `folder`/`name`. */
static const char *command_makes(const char *folder, const char *name, const char *const *words)
{
    const char *out = vs_fixture_path(folder, name);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, g_getenv("VERISIM"));
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, "--out", out, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(GSubprocess) process = vs_harness_spawn((const char *const *)command);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
    return vs_fixture_picture(out, 0);
}

static VsImage *translation_of(const char *folder, const char *picture, const char *name)
{
    const char *run = vs_fixture_path(folder, "study/runs/back");
    return vs_image_read(
        command_makes(folder, name, (const char *[]){"translate", run, picture, NULL}), NULL);
}

static void test_new_run(void)
{
    const char *folder = vs_test_folder();
    vs_ui_open(vs_fixture_project(folder));
    vs_ui_press("<Control>t");
    const guint usual = row_choice("method_row");
    g_assert_false(vs_ui_shows("Clean Frames"));
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "direction_row"), VS_REAL);
    VS_WAIT_FOR_TEXT("Clean Frames");
    const guint local_global = row_choice("method_row");
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "direction_row"), VS_SYNTHETIC);
    g_assert_cmpuint(row_choice("method_row"), ==, usual);
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "method_row"), local_global);
    g_assert_cmpuint(row_choice("direction_row"), ==, VS_REAL);

    vs_folder_row_set_path(vs_ui_named(vs_ui_front(), "clean_row"),
                           vs_fixture_frames(folder, "clean", VS_REAL));
    vs_fixture_confirm_run("back", "2");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() == 2);
    g_assert_cmpstr(
        vs_fixture_json(vs_fixture_path(folder, "study/runs/back/config.json"), "method"), ==,
        "\"local-global\"");

    vs_ui_press("<Alt>3");
    vs_ui_press("u");
    VS_WAIT_FOR_TEXT("1 of 6 clean frames");
    vs_ui_press("Right");
    VS_WAIT_FOR_TEXT("2 of 6 clean frames");

    vs_ui_press("<Control>t");
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "direction_row"), VS_REAL);
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "method_row"), usual);
    g_assert_false(vs_ui_shows("Clean Frames"));
    vs_fixture_confirm_run("other", "3");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() == 3);
    g_assert_cmpint(vs_run_item_source(vs_study_selected_run(vs_ui_study())), ==, VS_REAL);
    vs_ui_press("<Alt>3");
    VS_WAIT_FOR_TEXT("Virtual");
    g_assert_false(vs_ui_shows("Pseudo-Labels") || vs_ui_shows("Cleaned"));
    vs_ui_close();
}

static void test_pictures_and_sliders(void)
{
    const char *folder = open_trained("<Alt>3");
    const char *real = vs_fixture_picture(vs_fixture_path(folder, "surgery/images"), 0);
    const char *dark = command_makes(
        folder, "dark",
        (const char *[]){"corrupt", real, "--type", "contrast", "--severity", "4", NULL});
    g_autoptr(VsImage) plain = translation_of(folder, real, "plain");
    g_autoptr(VsImage) corrupted = translation_of(folder, dark, "corrupted");

    VS_WAIT_UNTIL(shows_translation(plain));
    g_assert_true(vs_ui_shows("Cleaned") && !shows_translation(corrupted));
    vs_ui_click("Score This Run");
    VS_WAIT_FOR_TEXT("worst first");
    g_assert_null(vs_ui_button("Train Segmenter and Score"));
    vs_ui_press("k");
    VS_WAIT_FOR_TEXT("000005 · ");
    VS_WAIT_FOR_TEXT("worst first");

    vs_ui_press("k");
    vs_ui_press("Home");
    vs_ui_press("k");
    vs_ui_drag_slider(vs_ui_named(vs_ui_window(), "contrast"), 4);
    VS_WAIT_UNTIL(shows_translation(corrupted));
    g_assert_true(vs_ui_shows("Corrupted") && vs_ui_shows("has no overlay"));
    vs_ui_press("z");
    VS_WAIT_UNTIL(shows_translation(plain));

    vs_ui_press("m");
    VS_WAIT_FOR_TEXT("Original Mask");
    g_assert_true(vs_ui_shows("000000 · "));
    vs_ui_press("m");
    VS_WAIT_FOR_TEXT("Cleaned");

    vs_study_select_run(vs_ui_study(), "forth");
    VS_WAIT_FOR_TEXT("Not Scored Yet");
    VS_WAIT_UNTIL(vs_ui_shows("Source") && !vs_ui_shows("Cleaned"));
    g_assert_false(vs_ui_shows("Contrast"));
    vs_ui_close();
}

static void test_review_and_export(void)
{
    const char *folder = open_trained("<Alt>4");
    vs_ui_press("<Control>r");
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "kind_row"), 1);
    VS_WAIT_FOR_TEXT("not meant to pass for real");
    g_assert_null(vs_ui_button("Make the Review"));
    adw_combo_row_set_selected(vs_ui_named(vs_ui_front(), "kind_row"), 0);
    vs_ui_click("Make the Review");
    VS_WAIT_FOR_TEXT("All of them come from patients");
    vs_ui_type(vs_ui_named(vs_ui_window(), "reviewer"), "AB");
    vs_ui_press("Return");
    VS_WAIT_FOR_TEXT("the same openings");

    vs_ui_press("<Alt>5");
    VS_WAIT_FOR_TEXT("all from patients");
    vs_ui_press("<Control>e");
    VS_WAIT_FOR_TEXT("6 pictures of patients would leave");
    g_assert_false(g_file_test(vs_fixture_path(folder, "study-back"), G_FILE_TEST_EXISTS));
    vs_ui_click("Export Real Frames");
    VS_WAIT_FOR_TEXT("Exported 6 frames");
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/virtual/new-run", test_new_run);
    g_test_add_func("/virtual/pictures-and-sliders", test_pictures_and_sliders);
    g_test_add_func("/virtual/review-and-export", test_review_and_export);
    return vs_harness_run(g_test_run);
}
