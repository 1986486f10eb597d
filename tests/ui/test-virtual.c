/* The window with a run in the direction to-virtual. */
#include "engine/media/image-file.h"
#include "engine/media/raster.h"
#include "tests/support/stand-ins.h"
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

static gboolean is_picture(GdkTexture *shown, const VsImage *image)
{
    g_autoptr(GdkTexture) expected = vs_texture_from_image(image);
    g_autoptr(GBytes) first = shown ? gdk_texture_save_to_png_bytes(shown) : NULL;
    g_autoptr(GBytes) second = gdk_texture_save_to_png_bytes(expected);
    return first && g_bytes_equal(first, second);
}

static gboolean shows_translation(const VsImage *image)
{
    return is_picture(vs_compare_view_get_translation(view()), image);
}

static void run_command(const char *const *words, const char *out)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, g_getenv("VERISIM"));
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, out ? "--out" : NULL, out, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(GSubprocess) process = vs_harness_spawn((const char *const *)command);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
}

/* What the command line makes of the first picture in `input`, as `folder`/`name`. */
static const char *command_makes(const char *folder, const char *name, const char *const *words)
{
    run_command(words, vs_fixture_path(folder, name));
    return vs_fixture_picture(vs_fixture_path(folder, name), 0);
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
    g_assert_cmpuint(row_choice("direction_row"), ==, VS_REAL);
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

static GdkTexture *pane(const char *name)
{
    return (GdkTexture *)gtk_picture_get_paintable(vs_ui_named(vs_ui_window(), name));
}

/* Of two maps in the same unit, as the panel words it. */
static char *describe_abs_rel(const char *estimate_path, const char *truth_path)
{
    g_auto(VsRaster) estimate = {0};
    g_auto(VsRaster) truth = {0};
    g_assert_true(vs_raster_read(estimate_path, (VsRasterRequest){.exact = TRUE}, &estimate, NULL));
    g_assert_true(vs_raster_read(truth_path, (VsRasterRequest){.exact = TRUE}, &truth, NULL));
    double sum = 0;
    int count = 0;
    for (gsize i = 0; i < vs_raster_area(&truth); i++) {
        const double found = vs_raster_get(&estimate, i);
        const double known = vs_raster_get(&truth, i);
        sum += found > 0 && known > 0 ? ABS(found - known) / known : 0;
        count += found > 0 && known > 0;
    }
    char *text = g_strdup_printf("AbsRel %.3f", sum / count);
    text[strlen(text) - 1] = '\0'; /* the files are rounded */
    return text;
}

/* Waits for the frame that `locate` matched with the one in that line of its track. */
static void await_located(const char *folder, int line)
{
    g_autofree char *track = NULL;
    g_assert_true(
        g_file_get_contents(vs_fixture_path(folder, "out/track.csv"), &track, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(track, "\n", -1);
    g_auto(GStrv) cells = g_strsplit(lines[line], ",", -1);
    g_autofree char *file = g_strdup_printf("%s/renders/images/%s.png", folder, cells[3]);
    g_autoptr(VsImage) match = vs_image_read(file, NULL);
    g_autofree char *words =
        g_strdup_printf("Frame %s\nMatch %.2f", cells[3], g_ascii_strtod(cells[5], NULL));
    VS_WAIT_UNTIL(vs_ui_shows(words) && is_picture(pane("retrieved"), match));
}

static void test_navigation(void)
{
    vs_test_stand_in("resnet18");
    const char *folder = vs_test_folder();
    const char *scope = vs_fixture_path(folder, "surgery");
#define FLIGHT "simulate", "--scene", "lumen", "--size", "48x48", "--to", "30", "--count"
    run_command((const char *[]){FLIGHT, "12", NULL}, vs_fixture_path(folder, "renders"));
    run_command((const char *[]){FLIGHT, "4", "--look", "camera", "--path-seed", "5", NULL}, scope);
    const char *project = vs_fixture_project(folder);
    vs_fixture_run(project, "forth", 1);
    const char *labels = vs_fixture_path(project, "pseudo-labels/made");
    run_command((const char *[]){FLIGHT, "12", "--look", "camera", NULL}, labels);
    vs_fixture_virtual_run(project, "back", labels);
    vs_ui_open(project);
    VS_WAIT_UNTIL(vs_ui_study());
    vs_study_select_run(vs_ui_study(), "back");
    vs_ui_press("<Alt>3");
    VS_WAIT_FOR_TEXT("Cleaned");
    vs_ui_press("h");
    VS_WAIT_FOR_TEXT("mm off");
    g_assert_null(pane("depth"));
    vs_ui_click("Train Depth Network");
    vs_ui_press("Escape");
    VS_WAIT_UNTIL(vs_ui_button("Train Depth Network"));

    run_command((const char *[]){"depth", project, "--steps", "2", "--size", "32x32", NULL}, NULL);
    run_command((const char *[]){"locate", project, "--run", "back", scope, NULL},
                vs_fixture_path(folder, "out"));
    await_located(folder, 1);
    vs_ui_press("k");
    VS_WAIT_FOR_TEXT("4 of 4");
    await_located(folder, 4);
    g_autofree char *abs_rel = describe_abs_rel(vs_fixture_path(folder, "out/depth/000003.png"),
                                                vs_fixture_path(scope, "depth/000003.png"));
    VS_WAIT_FOR_TEXT(abs_rel);
    g_assert_true(pane("depth-error") && !vs_ui_button("Train Depth Network"));
    g_autoptr(GdkTexture) before = g_object_ref(pane("depth"));
    vs_ui_drag_slider(vs_ui_named(vs_ui_window(), "noise"), 5);
    VS_WAIT_UNTIL(pane("depth") && pane("depth") != before);

    vs_ui_press("u");
    VS_WAIT_FOR_TEXT("1 of 12 pseudo-labels");
    g_autoptr(VsImage) label = vs_image_read(vs_fixture_path(labels, "images/000000.png"), NULL);
    g_assert_true(shows_translation(label) && vs_ui_shows("Virtual"));

    vs_ui_press("e");
    vs_ui_press("<Control>u");
    VS_WAIT_FOR_TEXT("Untranslated Frames");
    g_assert_false(vs_ui_has_text(vs_ui_front(), "forth") || vs_ui_shows("eval-2"));
    adw_dialog_force_close(ADW_DIALOG(vs_ui_front()));
    vs_ui_press("h");
    vs_study_select_run(vs_ui_study(), "forth");
    VS_WAIT_UNTIL(vs_ui_shows("Not Scored Yet") && !vs_ui_shows("Depth"));
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/virtual/new-run", test_new_run);
    g_test_add_func("/virtual/pictures-and-sliders", test_pictures_and_sliders);
    g_test_add_func("/virtual/review-and-export", test_review_and_export);
    g_test_add_func("/virtual/navigation", test_navigation);
    return vs_harness_run(g_test_run);
}
