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
    return vs_harness_run(g_test_run);
}
