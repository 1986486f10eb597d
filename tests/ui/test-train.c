/* The Train page, and what closing does to a run. */
#include <errno.h>
#include <signal.h>

#include "engine/base/file.h"
#include "tests/ui/fixtures.h"
#include "ui/charts/chart.h"
#include "ui/train/preview-sheet.h"

static const char ENDLESS[] = "1000000";

static const char *run_json(const char *project, const char *file, const char *member)
{
    return vs_fixture_json(vs_fixture_path(vs_fixture_path(project, "runs/first"), file), member);
}

static int saved_step(const char *project)
{
    return (int)g_ascii_strtoll(run_json(project, "status.json", "checkpoint"), NULL, 10);
}

static const char *start_endless_run(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_ui_open(project);
    vs_fixture_start_run("first", ENDLESS);
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > 0);
    return project;
}

static void test_steer(void)
{
    const char *project = start_endless_run();
    VS_WAIT_FOR_TEXT("steps per second");
    g_assert_true(vs_ui_shows(" left"));
    VS_WAIT_FOR_TEXT("CUDA is not used: This build has no CUDA back end");
    g_assert_nonnull(vs_ui_first(vs_ui_window(), VS_TYPE_CHART));
    VsPreviewSheet *sheet = vs_ui_first(vs_ui_window(), VS_TYPE_PREVIEW_SHEET);
    VS_WAIT_UNTIL(vs_preview_sheet_count(sheet) == 4);

    vs_ui_click("Pause");
    VS_WAIT_FOR_TEXT("Paused at");
    int paused_at = saved_step(project);
    VS_WAIT_UNTIL(vs_fixture_steps_seen() == paused_at);
    g_assert_cmpstr(run_json(project, "status.json", "state"), ==, "\"paused\"");

    vs_ui_click("Resume");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > paused_at);
    vs_ui_click("Stop");
    VS_WAIT_FOR_TEXT("Stopped at");
    int stopped_at = saved_step(project);
    g_assert_cmpint(stopped_at, >, paused_at);
    g_assert_cmpint(stopped_at, ==, vs_fixture_steps_seen());

    vs_ui_press("<Control>r");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > stopped_at);
    g_autofree char *note = g_strdup_printf("Resuming from step %d.", stopped_at);
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "notes"), note));
    vs_ui_press("<Control>period");
    VS_WAIT_FOR_TEXT("Stopped at");
    vs_ui_close();
}

static gboolean has_change(const char *json, int step, const char *name, const char *value)
{
    g_autofree char *entry =
        g_strdup_printf("{\"step\":%d,\"setting\":\"%s\",\"value\":\"%s\"}", step, name, value);
    return strstr(json, entry) != NULL;
}

static void test_tune(void)
{
    const char *project = start_endless_run();
    vs_ui_press("<Control>p");
    VS_WAIT_FOR_TEXT("Paused at");
    int step = saved_step(project);

    GtkWidget *rate = vs_ui_named(vs_ui_window(), "learning_rate");
    const char *const refused[] = {"", "1e", "-1", "nan", "<b>&"};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        vs_ui_enter(rate, refused[i]);
        g_assert_true(vs_ui_has_text(vs_ui_named(rate, "refusal"), "learning_rate"));
    }

    GtkWidget *weight = vs_ui_named(vs_ui_window(), "lambda_gan");
    vs_ui_drag_slider(weight, 0.2);
    vs_ui_drag_slider(weight, 0.4);
    GtkWidget *changes = vs_ui_named(vs_ui_window(), "changes");
    VS_WAIT_UNTIL(vs_ui_has_text(changes, "Realism weight 1 → 0.4"));
    vs_ui_enter(rate, "0.0001");
    VS_WAIT_UNTIL(vs_ui_has_text(changes, "Learning rate 0.0004 → 0.0001"));

    const char *recorded = run_json(project, "changes.json", "changes");
    g_assert_true(has_change(recorded, step, "lambda_gan", "0.4"));
    g_assert_true(has_change(recorded, step, "learning_rate", "0.0001"));
    g_auto(GStrv) entries = g_strsplit(recorded, "},{", -1);
    g_assert_cmpuint(g_strv_length(entries), ==, 2);
    vs_ui_press("<Control>r");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > step);
    vs_ui_close();
}

static gboolean has_row(GtkWidget *root, GType type, const char *name)
{
    g_autoptr(GPtrArray) rows = vs_ui_all(root, type);
    for (guint i = 0; i < rows->len; i++)
        if (g_str_equal(gtk_widget_get_name(rows->pdata[i]), name))
            return TRUE;
    return FALSE;
}

static void test_method_with_term(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    gsize count = 0;
    vs_ui_open(project);
    vs_ui_press("<Control>t");
    GtkWidget *dialog = vs_ui_front();
    vs_ui_type(vs_ui_named(dialog, "name_row"), "first");
    vs_ui_click("All Settings");
    vs_ui_type(vs_ui_named(dialog, "nce_width"), "not for CycleGAN");
    adw_combo_row_set_selected(vs_ui_named(dialog, "method_row"),
                               (guint)(vs_method_find("cyclegan") - vs_method_table(&count)));
    vs_ui_click("Added Terms");
    adw_switch_row_set_active(vs_ui_named(dialog, "scc"), TRUE);
    vs_ui_type(vs_ui_named(dialog, "lambda_scc"), "0.3");
    g_assert_false(has_row(dialog, ADW_TYPE_ACTION_ROW, "nce_width"));
    vs_ui_type(vs_ui_named(dialog, "steps"), ENDLESS);
    vs_ui_type(vs_ui_named(dialog, "size"), "32x32");
    vs_ui_type(vs_ui_named(dialog, "generator_width"), "4");
    vs_ui_click("Start Training");
    VS_WAIT_UNTIL(!vs_ui_shows("All Settings") && vs_fixture_steps_seen() > 0);

    VS_WAIT_FOR_TEXT("CycleGAN + SCC");
    g_assert_cmpstr(run_json(project, "config.json", "method"), ==, "\"cyclegan+scc\"");
    g_assert_nonnull(
        strstr(run_json(project, "config.json", "settings"), "\"lambda_scc\":\"0.3\""));
    vs_ui_drag_slider(vs_ui_named(vs_ui_window(), "lambda_cycle"), 20);
    VS_WAIT_UNTIL(vs_ui_has_text(vs_ui_named(vs_ui_window(), "changes"), "Cycle weight 10 → 20"));
    g_assert_false(has_row(vs_ui_window(), GTK_TYPE_BOX, "lambda_nce"));
    vs_ui_close();
}

static void close_project(void)
{
    vs_ui_press("<Control>w");
    VS_WAIT_FOR_TEXT("Welcome to Verisim");
    vs_ui_close();
}

static void terminate(void)
{
    vs_ui_press("<Control>n");
    VS_WAIT_FOR_TEXT("Project Folder");
    g_assert_no_errno(raise(SIGTERM));
    VS_WAIT_UNTIL(!vs_ui_window());
}

static void test_leave(gconstpointer data)
{
    void (*leave)(void) = (void (*)(void))data;
    const char *project = start_endless_run();
    int seen = vs_fixture_steps_seen();
    leave();
    g_assert_cmpstr(run_json(project, "status.json", "state"), ==, "\"stopped\"");
    int saved = saved_step(project);
    g_assert_cmpint(saved, >=, seen);

    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("Stopped at");
    g_assert_cmpint(vs_fixture_steps_seen(), ==, saved);
    g_assert_nonnull(vs_ui_button("Resume"));
    vs_ui_close();
}

static ssize_t write_to_full_disk(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED const void *data,
                                  G_GNUC_UNUSED size_t size)
{
    errno = ENOSPC;
    return -1;
}

static void test_full_disk(void)
{
    static const VsFileSystem full = {write_to_full_disk, fsync, rename};
    const char *project = start_endless_run();
    vs_ui_click("Pause");
    VS_WAIT_FOR_TEXT("Paused at");
    int saved = saved_step(project);

    vs_file_set_system(&full);
    gtk_window_close(GTK_WINDOW(vs_ui_window()));
    VS_WAIT_FOR_TEXT("Training Failed");
    vs_file_set_system(NULL);
    g_assert_true(vs_ui_has_text(vs_ui_front(), g_strerror(ENOSPC)));
    vs_ui_click("Close");
    g_assert_cmpint(saved_step(project), ==, saved);
    vs_ui_click("Resume");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > saved);
    vs_ui_close();
}

static void test_new_run_refusals(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 2);
    vs_ui_open(project);
    VS_WAIT_UNTIL(vs_fixture_steps_seen() == 2);
    vs_ui_click("New Run…");
    GtkWidget *name = vs_ui_named(vs_ui_window(), "name_row");
    VS_WAIT_FOR_TEXT("on this machine (");

    const char *const names[] = {"first", "", "../up"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        vs_ui_type(name, names[i]);
        g_assert_null(vs_ui_button("Start Training"));
    }
    vs_ui_type(name, "second");
    vs_ui_click("All Settings");
    GtkWidget *size = vs_ui_named(vs_ui_front(), "size");
    vs_ui_type(size, "<big>");
    g_assert_true(vs_ui_has_text(size, "<big>"));
    g_assert_null(vs_ui_button("Start Training"));
    vs_ui_type(size, "64x64");
    g_assert_nonnull(vs_ui_button("Start Training"));
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    VS_WAIT_UNTIL(!vs_ui_shows("All Settings"));
    vs_ui_close();
}

static void test_extend(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 20);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("After Step 20\n");
    vs_ui_press("bracketleft");
    VS_WAIT_FOR_TEXT("After Step 10\n");

    vs_ui_click("Train Longer…");
    vs_ui_type(vs_ui_front(), "5");
    vs_ui_click("Train");
    VS_WAIT_FOR_TEXT("Finished · step 25 of 25");
    g_assert_true(vs_ui_shows("After Step 10\n"));
    g_assert_cmpint(saved_step(project), ==, 25);
    vs_ui_close();
}

static void test_switch_runs(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 2);
    vs_fixture_run(project, "second", 3);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("step 3 of 3");
    vs_ui_press("<Alt>Page_Up");
    VS_WAIT_FOR_TEXT("step 2 of 2");

    /* The pages share one selection. */
    vs_ui_press("<Alt>3");
    GtkDropDown *chooser = vs_ui_named(vs_ui_window(), "run_chooser");
    VS_WAIT_UNTIL(vs_ui_has_text(GTK_WIDGET(chooser), "first"));
    gtk_drop_down_set_selected(chooser, 1);
    vs_ui_press("<Alt>5");
    VS_WAIT_UNTIL(vs_ui_has_text(vs_ui_named(vs_ui_window(), "run_row"), "second"));

    vs_ui_press("<Control>t");
    VS_WAIT_FOR_TEXT("All Settings");
    vs_ui_press("<Control>q");
    VS_WAIT_UNTIL(!vs_ui_window());
}

static void test_damaged_run(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 2);
    vs_fixture_write(vs_fixture_path(project, "runs/first/config.json"), "{\"settings\": ");
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "failure"), "config.json"));
    g_assert_null(vs_ui_button("Resume"));

    g_assert_true(vs_file_remove(vs_fixture_path(project, "runs/first"), NULL));
    VS_WAIT_FOR_TEXT("No Runs Yet");
    vs_ui_close();
}

static void test_add_translations(void)
{
    const char *folder = vs_test_folder();
    const char *project = vs_fixture_project(folder);
    const char *pictures = vs_fixture_path(vs_fixture_frames(folder, "tool", VS_REAL), "images");
    const char *first = vs_fixture_picture(pictures, 0);
    const char *stray = vs_fixture_path(pictures, "stray.png");
    g_assert_true(vs_file_rename(first, stray, NULL));
    vs_fixture_run(project, "own", 1);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("step 1 of 1");

    vs_ui_press("<Control><Shift>a");
    vs_ui_drop_folder(vs_ui_named(vs_ui_window(), "folder_row"), pictures);
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), "own");
    VS_WAIT_FOR_TEXT("A trained run has this name");
    g_assert_null(vs_ui_button("Add"));
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), "diffusion");
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("5 frames have a translation. 1 has none.");
    g_assert_true(vs_ui_shows("stray.png: No synthetic frame has this name"));
    vs_ui_click("Done");
    VS_WAIT_FOR_TEXT("5 pictures in");
    g_assert_null(vs_ui_button("Train Longer…"));

    g_assert_true(vs_file_rename(stray, first, NULL));
    vs_ui_press("<Control><Shift>r");
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("6 pictures in");
    vs_ui_click("Done");
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/train/pause-stop-resume", test_steer);
    g_test_add_func("/train/changes-are-checked-and-recorded", test_tune);
    g_test_add_func("/train/method-with-term", test_method_with_term);
    g_test_add_data_func("/train/saved-on/close", (gconstpointer)vs_ui_close, test_leave);
    g_test_add_data_func("/train/saved-on/closing-the-project", (gconstpointer)close_project,
                         test_leave);
    g_test_add_data_func("/train/saved-on/sigterm-under-a-dialog", (gconstpointer)terminate,
                         test_leave);
    g_test_add_func("/train/window-stays-if-saving-fails", test_full_disk);
    g_test_add_func("/train/new-run-refusals", test_new_run_refusals);
    g_test_add_func("/train/extend", test_extend);
    g_test_add_func("/train/switch-runs", test_switch_runs);
    g_test_add_func("/train/damaged-run", test_damaged_run);
    g_test_add_func("/train/add-translations", test_add_translations);
    return vs_harness_run(g_test_run);
}
