/* The welcome page, making a project, and the Data page. */
#include <glib/gstdio.h>

#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/ui/fixtures.h"
#include "ui/data/domain-view.h"
#include "ui/pictures/frame-tile.h"
#include "ui/start/welcome-page.h"

static GtkWidget *domain_view(VsDomainKind domain)
{
    vs_ui_first(vs_ui_window(), VS_TYPE_DOMAIN_VIEW);
    g_autoptr(GPtrArray) views = vs_ui_all(vs_ui_window(), VS_TYPE_DOMAIN_VIEW);
    return views->pdata[domain];
}

static void test_sample(void)
{
    vs_ui_open(NULL);
    g_assert_true(vs_ui_shows("both sides are simulated"));
    vs_ui_click("Train on a Sample Project");
    vs_ui_press("Escape");
    vs_ui_click("Train on a Sample Project");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > 0);
    g_assert_true(vs_ui_shows("“quick” is a preview"));
    VS_WAIT_FOR_TEXT("on this machine");
    vs_ui_press("<Alt>1");
    VS_WAIT_FOR_TEXT("Both sides are simulated");
    vs_ui_close();

    g_autofree char *sample = vs_sample_folder();
    g_assert_cmpstr(vs_fixture_json(vs_fixture_path(sample, "runs/run-1/status.json"), "state"), ==,
                    "\"stopped\"");
}

static void test_new_project(void)
{
    const char *folder = vs_test_folder();
    const char *empty = vs_fixture_path(folder, "empty <b>&");
    const char *project = vs_fixture_path(folder, "mine & <yours>");
    g_assert_no_errno(g_mkdir(empty, 0700));
    vs_ui_open(NULL);
    vs_ui_click("New Project…");
    GtkWidget *real = vs_ui_named(vs_ui_window(), "real_row");
    GtkWidget *dialog = vs_ui_front();
    g_assert_null(vs_ui_button("Create Project"));

    vs_ui_drop_folder(vs_ui_named(dialog, "synthetic_row"),
                      vs_fixture_frames(folder, "renders", VS_SYNTHETIC));
    vs_ui_drop_folder(real, empty);
    vs_ui_drop_folder(vs_ui_named(dialog, "location_row"), folder);
    vs_ui_type(vs_ui_named(dialog, "name_row"), "../outside");
    g_assert_null(vs_ui_button("Create Project"));
    vs_ui_type(vs_ui_named(dialog, "name_row"), "mine & <yours>");
    vs_ui_click("Create Project");
    g_assert_true(vs_ui_has_text(vs_ui_named(dialog, "failure"), empty));
    g_assert_false(g_file_test(project, G_FILE_TEST_EXISTS));

    /* The other answers are still there. */
    vs_ui_drop_folder(real, vs_fixture_frames(folder, "surgery", VS_REAL));
    vs_ui_click("Create Project");
    g_assert_true(vs_ui_has_text(domain_view(VS_SYNTHETIC), "6 frames with masks"));
    g_assert_true(vs_ui_has_text(domain_view(VS_REAL), "6 frames with masks"));
    g_assert_true(vs_ui_shows("\nmine & <yours>\n"));
    g_assert_true(vs_ui_shows("\ngallbladder\n"));
    g_assert_true(g_file_test(vs_fixture_path(project, "project.db"), G_FILE_TEST_EXISTS));
    vs_ui_close();
}

static GtkWidget *find_chooser(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        if (gtk_window_get_transient_for(window->data) && gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

static void test_folder_chooser(void)
{
    vs_ui_open(NULL);
    vs_ui_click("Open Project…");
    VS_WAIT_UNTIL(find_chooser());
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(find_chooser())), ==, "Open Project");
    gtk_window_close(GTK_WINDOW(find_chooser()));
    VS_WAIT_UNTIL(!find_chooser());
    g_assert_null(vs_ui_study());
    vs_ui_close();
}

static void test_bad_projects(void)
{
    const char *folder = vs_test_folder();
    vs_fixture_write(vs_fixture_path(folder, "damaged/project.db"), "This is not a database.");
    vs_fixture_write(vs_fixture_path(folder, "plain <i>folder/notes.txt"), "");
    vs_ui_open(NULL);
    const char *const names[] = {"missing", "damaged", "plain <i>folder"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = vs_fixture_path(folder, names[i]);
        vs_ui_drop_folder(vs_ui_first(vs_ui_window(), VS_TYPE_WELCOME_PAGE), path);
        VS_WAIT_FOR_TEXT("Could Not Open the Project");
        g_assert_true(vs_ui_has_text(vs_ui_front(), path));
        vs_ui_click("Close");
        VS_WAIT_UNTIL(!vs_ui_shows("Could Not Open the Project"));
    }
    g_assert_true(vs_ui_shows("Welcome to Verisim"));
    vs_ui_close();
}

static guint32 middle_color(VsFrameTile *tile)
{
    VS_WAIT_UNTIL(vs_frame_tile_is_loaded(tile));
    GtkWidget *widget = GTK_WIDGET(tile);
    return vs_ui_color_at(widget, gtk_widget_get_width(widget) / 2,
                          gtk_widget_get_height(widget) / 2);
}

static void test_masks(void)
{
    vs_ui_open(vs_fixture_project(vs_test_folder()));
    VsFrameTile *tile = vs_ui_first(domain_view(VS_SYNTHETIC), VS_TYPE_FRAME_TILE);
    guint32 plain = middle_color(tile);
    g_assert_cmphex(plain, !=, 0);
    vs_ui_click("Show Masks");
    g_assert_cmphex(middle_color(tile), !=, plain);
    vs_ui_press("m");
    g_assert_cmphex(middle_color(tile), ==, plain);

    g_signal_emit_by_name(vs_ui_first(domain_view(VS_SYNTHETIC), GTK_TYPE_GRID_VIEW), "activate",
                          2);
    VS_WAIT_FOR_TEXT("000002.png · 96 × 64");
    VS_WAIT_UNTIL(vs_ui_has_text(vs_ui_front(), "● liver"));
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    vs_ui_close();
}

static void test_problems(void)
{
    const char *folder = vs_test_folder();
    const char *surgery = vs_fixture_frames(folder, "surgery", VS_REAL);
    vs_fixture_write(vs_fixture_path(surgery, "images/<b>cut & short.png"), "\x89PNG\r\n\x1a\n");
    g_autoptr(VsImage) black = vs_image_new(VS_FIXTURE_WIDTH, VS_FIXTURE_HEIGHT, NULL);
    g_assert_true(
        vs_image_write(black, vs_fixture_picture(vs_fixture_path(surgery, "images"), 1), NULL));
    vs_fixture_write(vs_fixture_path(vs_fixture_frames(folder, "renders", VS_SYNTHETIC),
                                     "images/latin-\xe9.jpg"),
                     "no picture");

    vs_ui_open(vs_fixture_project(folder));
    VS_WAIT_FOR_TEXT("1 blank frame");
    g_assert_true(vs_ui_has_text(domain_view(VS_REAL), " problems"));
    vs_ui_click("1 unreadable file");
    VS_WAIT_FOR_TEXT("<b>cut & short.png");
    vs_ui_close();
}

static void test_add_and_remove(void)
{
    const char *folder = vs_test_folder();
    const char *more = vs_fixture_frames(folder, "more", VS_REAL);
    const char *missing = vs_fixture_path(folder, "missing");
    vs_ui_open(vs_fixture_project(folder));
    vs_ui_drop_folder(domain_view(VS_REAL), missing);
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("Could Not Add the Folder");
    g_assert_true(vs_ui_has_text(vs_ui_front(), missing));
    vs_ui_click("Close");

    vs_ui_press("<Control><Shift>i");
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "folder_row"), more);
    vs_ui_click("Add");
    VS_WAIT_UNTIL(vs_ui_has_text(domain_view(VS_REAL), "12 frames"));

    for (int left = 2; left-- > 0;) {
        vs_ui_click("Remove From Project");
        vs_ui_click("Remove");
        VS_WAIT_UNTIL(vs_ui_has_text(domain_view(VS_REAL), left ? "6 frames" : "No Real Frames"));
    }
    g_assert_nonnull(vs_fixture_picture(vs_fixture_path(more, "images"), VS_FIXTURE_FRAMES - 1));
    g_assert_false(vs_ui_try_keys("<Control>t"));
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("Nothing to Learn From Yet");
    vs_ui_close();
}

static void test_folder_gone(void)
{
    const char *folder = vs_test_folder();
    const char *project = vs_fixture_project(folder);
    g_assert_true(vs_file_remove(vs_fixture_path(folder, "surgery"), NULL));
    vs_ui_open(project);
    VS_WAIT_FOR_TEXT("no longer there");
    vs_fixture_start_run("first", "5");
    VS_WAIT_FOR_TEXT("Training Failed");
    g_assert_true(vs_ui_has_text(vs_ui_front(), vs_fixture_path(folder, "surgery")));
    vs_ui_click("Close");
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
    vs_ui_close();
}

static const VsDomainContent *content_of(VsDomainKind domain)
{
    return &vs_study_snapshot(vs_ui_study())->domains[domain];
}

/* Of a drop-down or a combo row. */
static void choose(gpointer chooser, const char *text)
{
    g_autoptr(GListModel) model = NULL;
    g_object_get(chooser, "model", &model, NULL);
    guint place = 0;
    while (!g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(model), place), text))
        place++;
    g_object_set(chooser, "selected", place, NULL);
}

static void test_editing_classes(void)
{
    vs_ui_open(vs_fixture_project(vs_test_folder()));
    vs_ui_click("Edit Synthetic “liver”");
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), " ");
    g_assert_null(vs_ui_button("Apply"));
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), "<b>Leber");
    gtk_color_dialog_button_set_rgba(vs_ui_named(vs_ui_front(), "color_button"),
                                     &(GdkRGBA){1, 0, 1, 1});
    vs_ui_click("Apply");
    VS_WAIT_FOR_TEXT("<b>Leber = liver");
    g_assert_cmphex(((VsClass *)content_of(VS_SYNTHETIC)->classes->pdata[1])->color, ==, 0xff00ff);

    vs_ui_click("Edit Synthetic “fat”");
    choose(vs_ui_named(vs_ui_front(), "match_row"), "liver");
    vs_ui_click("Apply");
    VS_WAIT_FOR_TEXT("↳ fat");

    vs_ui_click("Edit Synthetic “fat”");
    choose(vs_ui_named(vs_ui_front(), "merge_row"), "gallbladder");
    vs_ui_click("Apply");
    VS_WAIT_UNTIL(!vs_ui_shows("↳ fat"));
    vs_ui_click("Edit Real “instrument”");
    adw_switch_row_set_active(vs_ui_named(vs_ui_front(), "ignore_row"), TRUE);
    vs_ui_click("Apply");
    VS_WAIT_FOR_TEXT("No real class is matched to: instrument.");

    vs_ui_click("Edit Synthetic “gallbladder”");
    vs_ui_click("Undo All Its Edits");
    VS_WAIT_UNTIL(vs_ui_button("Edit Synthetic “fat”"));
    vs_ui_close();
}

static void test_leaving_out(void)
{
    const char *folder = vs_test_folder();
    const char *images = vs_fixture_path(vs_fixture_frames(folder, "surgery", VS_REAL), "images");
    g_autoptr(VsImage) first = vs_image_read(vs_fixture_picture(images, 0), NULL);
    g_assert_true(vs_image_write(first, vs_fixture_picture(images, 1), NULL));
    vs_ui_open(vs_fixture_project(folder));
    VS_WAIT_FOR_TEXT("1 duplicate frame");
    choose(vs_ui_named(vs_ui_window(), "filter"), "Duplicates");
    vs_ui_click("Leave All Out");
    VS_WAIT_UNTIL(!vs_ui_shows("1 duplicate frame"));

    choose(vs_ui_named(vs_ui_window(), "filter"), "All Frames");
    GtkWidget *grid = vs_ui_first(domain_view(VS_REAL), GTK_TYPE_GRID_VIEW);
    g_signal_emit_by_name(grid, "activate", 2);
    vs_ui_click("Leave Out");
    VS_WAIT_FOR_TEXT("2 left out");
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
    gtk_grid_view_scroll_to(GTK_GRID_VIEW(grid), 4, GTK_LIST_SCROLL_FOCUS, NULL);
    gtk_widget_grab_focus(grid);
    vs_ui_press("x");
    VS_WAIT_FOR_TEXT("3 left out");
    g_assert_true(((VsFrame *)content_of(VS_REAL)->frames->pdata[4])->left_out);

    choose(vs_ui_named(vs_ui_window(), "filter"), "Left Out");
    vs_ui_click("Bring All Back");
    VS_WAIT_FOR_TEXT("1 duplicate frame");
    g_assert_cmpuint(content_of(VS_REAL)->left_out, ==, 0);
    vs_ui_close();
}

static void test_splits(void)
{
    const char *folder = vs_test_folder();
    vs_fixture_frames(folder, "surgery/video1", VS_REAL);
    vs_fixture_frames(folder, "surgery/video2", VS_REAL);
    vs_ui_open(vs_fixture_project(folder));
    vs_ui_press("<Control>g");
    vs_ui_type(vs_ui_named(vs_ui_front(), "shares_entry"), "half");
    vs_ui_click("Deal");
    VS_WAIT_FOR_TEXT("Write three numbers");
    vs_ui_type(vs_ui_named(vs_ui_front(), "shares_entry"), "50/0/50");
    vs_ui_click("Deal");
    VS_WAIT_FOR_TEXT("6 train, 0 validation, 6 test");
    choose(vs_ui_first(vs_ui_named(vs_ui_front(), "list"), GTK_TYPE_DROP_DOWN), "Validation");
    vs_ui_click("Apply");
    VS_WAIT_UNTIL(((VsFrame *)content_of(VS_REAL)->frames->pdata[5])->split == VS_SPLIT_VALIDATION);
    g_assert_cmpint(((VsFrame *)content_of(VS_REAL)->frames->pdata[6])->split, !=,
                    VS_SPLIT_VALIDATION);
    vs_ui_close();
}

static void test_moved_folder(void)
{
    const char *folder = vs_test_folder();
    const char *project = vs_fixture_project(folder);
    g_assert_no_errno(
        g_rename(vs_fixture_path(folder, "surgery"), vs_fixture_path(folder, "moved")));
    vs_ui_open(project);
    vs_ui_click("Point to Its New Place");
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "folder_row"), vs_fixture_path(folder, "renders"));
    vs_ui_click("Use This Folder");
    VS_WAIT_FOR_TEXT("another picture");
    vs_ui_click("Close");
    vs_ui_click("Point to Its New Place");
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "folder_row"), vs_fixture_path(folder, "moved"));
    vs_ui_click("Use This Folder");
    VS_WAIT_UNTIL(!vs_ui_shows("no longer there"));
    g_assert_cmphex(middle_color(vs_ui_first(domain_view(VS_REAL), VS_TYPE_FRAME_TILE)), !=, 0);
    vs_ui_close();
}

static void test_asking_for_masks(void)
{
    const char *folder = vs_test_folder();
    const char *more = vs_fixture_frames(folder, "more", VS_REAL);
    const char *other = vs_fixture_frames(folder, "other", VS_REAL);
    g_assert_no_errno(g_rename(vs_fixture_path(more, "masks"), vs_fixture_path(more, "masks_a")));
    g_assert_no_errno(g_rename(vs_fixture_path(other, "masks"), vs_fixture_path(more, "masks_b")));
    vs_ui_open(vs_fixture_project(folder));
    vs_ui_drop_folder(domain_view(VS_REAL), more);
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("Which Masks Are the Labels?");
    g_object_set(vs_ui_first(vs_ui_front(), GTK_TYPE_DROP_DOWN), "selected", 1, NULL);
    vs_ui_click("Use These");
    for (guint frames = 2 * VS_FIXTURE_FRAMES; frames >= 2 * VS_FIXTURE_FRAMES - 1; frames--) {
        VS_WAIT_UNTIL(content_of(VS_REAL)->masks == frames);
        const VsFrame *last = content_of(VS_REAL)->frames->pdata[frames - 1];
        g_assert_nonnull(strstr(last->mask_path, "/masks_b/"));

        /* The answer is remembered. */
        g_assert_true(vs_file_remove(last->image_path, NULL));
        vs_ui_click("Read Afresh");
    }
    vs_ui_close();
}

static void test_adding_a_video(void)
{
    g_autofree char *video = vs_test_shared_path("data/video/cholec80_vid03_overlay.mp4");
    if (!video)
        return;
    vs_ui_open(vs_fixture_project(vs_test_folder()));
    vs_ui_drop_folder(domain_view(VS_REAL), video);
    vs_ui_click("Add");
    vs_ui_click("Use These Frames");
    VS_WAIT_UNTIL(content_of(VS_REAL)->datasets->len == 2);
    const VsDataset *cut = content_of(VS_REAL)->datasets->pdata[1];
    g_assert_true(g_str_has_prefix(cut->folder, vs_study_folder(vs_ui_study())));
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/start/sample-trains-on-one-click", test_sample);
    g_test_add_func("/start/new-project", test_new_project);
    g_test_add_func("/start/folder-chooser", test_folder_chooser);
    g_test_add_func("/start/bad-projects", test_bad_projects);
    g_test_add_func("/data/masks", test_masks);
    g_test_add_func("/data/problems", test_problems);
    g_test_add_func("/data/add-and-remove", test_add_and_remove);
    g_test_add_func("/data/folder-gone", test_folder_gone);
    g_test_add_func("/data/editing-classes", test_editing_classes);
    g_test_add_func("/data/leaving-out", test_leaving_out);
    g_test_add_func("/data/splits", test_splits);
    g_test_add_func("/data/moved-folder", test_moved_folder);
    g_test_add_func("/data/asking-for-masks", test_asking_for_masks);
    g_test_add_func("/data/adding-a-video", test_adding_a_video);
    return vs_harness_run(g_test_run);
}
