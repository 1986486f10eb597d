/* Steering, forking, comparing and replaying on the Train page, and what it shows of a run. */
#include "app/project/run-pushes.h"
#include "app/project/staging.h"
#include "engine/base/file.h"
#include "tests/ui/fixtures.h"
#include "ui/charts/chart.h"
#include "ui/train/preview-sheet.h"
#include "ui/train/train-page.h"

static const char ENDLESS[] = "1000000";

static const char *run_path(const char *project, const char *run, const char *file)
{
    return vs_fixture_path(vs_fixture_path(vs_fixture_path(project, "runs"), run), file);
}

static GBytes *read_bytes(const char *path)
{
    char *data = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

static gboolean same_models(const char *project, const char *first, const char *second)
{
    g_autoptr(GBytes) one = read_bytes(run_path(project, first, "model.safetensors"));
    g_autoptr(GBytes) other = read_bytes(run_path(project, second, "model.safetensors"));
    return g_bytes_equal(one, other);
}

static VsRunItem *selected(void)
{
    return vs_study_selected_run(vs_ui_study());
}

static gboolean is_at(const char *run, VsRunPhase phase)
{
    VsRunItem *item = vs_study_find_run(vs_ui_study(), run);
    return item && vs_run_item_phase(item) == phase;
}

static void train_on(void)
{
    int seen = vs_fixture_steps_seen();
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > seen);
}

static void slide(const char *setting, double value, const char *recorded)
{
    vs_ui_drag_slider(vs_ui_named(vs_ui_window(), setting), value);
    VS_WAIT_UNTIL(vs_ui_has_text(vs_ui_named(vs_ui_window(), "changes"), recorded));
}

static const VsPlot *first_plot(void)
{
    return vs_chart_plot(vs_ui_first(vs_ui_window(), VS_TYPE_CHART));
}

/* The step of the mark on the curves that says so, or -1. */
static int marked_step(VsMarkKind kind, const char *text)
{
    const GArray *marks = first_plot()->marks;
    for (guint i = 0; i < marks->len; i++)
        if (g_array_index(marks, VsMark, i).kind == kind &&
            strstr(g_array_index(marks, VsMark, i).text, text))
            return g_array_index(marks, VsMark, i).step;
    return -1;
}

static int count_marks(const char *text)
{
    int count = 0;
    for (guint i = 0; i < first_plot()->marks->len; i++)
        count += strstr(g_array_index(first_plot()->marks, VsMark, i).text, text) != NULL;
    return count;
}

static void start_fork(const char *name)
{
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), name);
    vs_ui_click("Start Training");
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
}

static void replay(const char *name, VsReplayVerdict verdict)
{
    vs_ui_press("<Control><Shift>y");
    vs_ui_click("Replay");
    GtkWidget *shown = vs_ui_named(vs_ui_window(), "verdict");
    const VsRunRecord *record = selected()->snapshot->record;
    g_assert_cmpstr(selected()->name, ==, name);
    g_assert_cmpint(record->replay_verdict, ==, verdict);
    g_assert_true(vs_ui_has_text(shown, record->replay_summary));
}

static void test_slide_fork_compare_replay(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_ui_open(project);
    vs_fixture_start_run("first", ENDLESS);
    train_on();
    slide("lambda_gan", 0.4, "Realism weight 1 → 0.4");
    int changed = ((VsChange *)selected()->snapshot->changes->pdata[0])->step;
    g_assert_cmpint(marked_step(VS_MARK_CHANGE, "Realism weight 1 → 0.4"), ==, changed);

    vs_ui_click("Fork…");
    VS_WAIT_FOR_TEXT("This moment");
    vs_ui_type(vs_ui_named(vs_ui_front(), "lambda_ss"), "2e");
    g_assert_null(vs_ui_button("Start Training"));
    vs_ui_type(vs_ui_named(vs_ui_front(), "lambda_ss"), "2");
    VS_WAIT_FOR_TEXT("Structure weight 5 → 2");
    start_fork("second");
    VS_WAIT_UNTIL(is_at("second", VS_PHASE_TRAINING));
    train_on();
    g_assert_true(is_at("first", VS_PHASE_TRAINING));
    g_assert_cmpstr(selected()->parent->name, ==, "first");
    g_assert_cmpint(marked_step(VS_MARK_FORK, "Fork of “first”"), >=, changed);

    /* A slider comes to rest after its run has gone out of view, and another is selected. */
    vs_ui_drag_slider(vs_ui_named(vs_ui_window(), "lambda_nce"), 2);
    vs_ui_press("<Control>3");
    vs_ui_press("<Alt>Page_Up");
    VS_WAIT_FOR_TEXT("Content weight");
    g_assert_true(vs_ui_shows("Content weight 1 → 2"));
    vs_ui_press("<Alt>Page_Down");
    g_signal_emit_by_name(vs_ui_first(vs_ui_named(vs_ui_window(), "tree"), GTK_TYPE_LIST_VIEW),
                          "activate", 1);
    vs_ui_named(vs_ui_window(), "lambda_nce");
    train_on();
    vs_study_stop_training(vs_ui_study());
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_STOPPED) && is_at("second", VS_PHASE_STOPPED));

    vs_ui_click("Compare");
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "content"),
                                 "Content weight\nStructure weight\n\nfirst\n1\n5\n1 change\n"
                                 "second\n2\n2\nFork of “first”"));
    g_assert_cmpuint(first_plot()->series->len, ==, 2);
    g_assert_cmpint(g_array_index(first_plot()->series, VsSeries, 1).style, ==, 1);
    g_assert_cmpint(count_marks("Realism weight 1 → 0.4"), ==, 1);
    g_assert_cmpint(marked_step(VS_MARK_CHANGE, "first, second · 1. "), ==, changed);
    VS_WAIT_FOR_TEXT("second, step ");
    g_autoptr(GPtrArray) pictures = vs_ui_all(vs_ui_window(), GTK_TYPE_PICTURE);
    g_assert_cmpuint(pictures->len, ==, 3);
    vs_ui_press("x");
    VS_WAIT_FOR_TEXT("Tick Two or More Runs");

    vs_ui_click("Run");
    replay("second-replay-1", VS_REPLAY_SAME);
    g_assert_true(same_models(project, "second", "second-replay-1"));
    g_assert_false(same_models(project, "first", "second"));
    vs_ui_close();
}

static void test_replay_of_a_false_record(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 4);
    g_autoptr(VsRunRecord) record = vs_run_record_read(run_path(project, "first", "."), NULL);
    vs_run_record_change(record, 2, "lambda_gan", "3");
    g_assert_true(vs_run_write_changes(record, run_path(project, "first", "."), NULL));
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    replay("first-replay-1", VS_REPLAY_DIFFERENT);
    vs_ui_close();
}

static void test_replay_under_way(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    const char *folder = run_path(project, "first", ".");
    vs_fixture_run(project, "first", 2);
    vs_fixture_run(project, "other", 2);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);
    vs_run_record_descend(record, folder, VS_ORIGIN_REPLAY, 0);
    vs_run_record_change(record, 1, "lambda_gan", "3");
    vs_run_record_change(record, 1, "lambda_nce", "2");
    vs_run_record_change(record, 9, "lambda_gan", "4");
    g_assert_true(vs_run_record_write(record, folder, NULL));
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    vs_study_select_run(vs_ui_study(), "first");

    VS_WAIT_FOR_TEXT("2. After step 9: Realism weight 3 → 4");
    GtkEditable *entry = vs_ui_first(vs_ui_named(vs_ui_window(), "lambda_gan"), GTK_TYPE_ENTRY);
    g_assert_cmpstr(gtk_editable_get_text(entry), ==, "3");
    vs_ui_click("Compare");
    VS_WAIT_FOR_TEXT("· 2 changes");
    vs_ui_close();
}

static GSubprocess *spawn_training(const char *project, const char *steps, const char *setting)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, g_getenv("VERISIM"), "train", project, "--run", "first",
                            "--steps", steps, "--set", setting, NULL);
    for (const char *const *tiny = vs_tiny_settings; *tiny; tiny++)
        g_strv_builder_add_many(builder, "--set", *tiny, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return vs_harness_spawn((const char *const *)command);
}

static void test_steer_command_line(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    const char *status = run_path(project, "first", "status.json");
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("No Runs Yet");
    g_autoptr(GSubprocess) trainer = spawn_training(project, ENDLESS, "seed=1");
    train_on();
    g_assert_true(vs_ui_shows("another program"));

    vs_ui_click("Pause");
    VS_WAIT_FOR_TEXT("Paused at");
    g_assert_cmpstr(vs_fixture_json(status, "state"), ==, "\"paused\"");
    GtkWidget *rate = vs_ui_named(vs_ui_window(), "learning_rate");
    vs_ui_enter(rate, "1e-");
    g_assert_true(vs_ui_has_text(vs_ui_named(rate, "refusal"), "learning_rate"));
    slide("lambda_ss", 8, "Structure weight 5 → 8");
    g_autofree char *expected =
        g_strdup_printf("[{\"step\":%s,\"setting\":\"lambda_ss\",\"value\":\"8\"}]",
                        vs_fixture_json(status, "checkpoint"));
    g_assert_cmpstr(vs_fixture_json(run_path(project, "first", "changes.json"), "changes"), ==,
                    expected);

    vs_ui_click("Resume");
    train_on();
    g_assert_null(vs_study_training_run(vs_ui_study()));
    vs_ui_press("<Control>b");
    adw_switch_row_set_active(vs_ui_named(vs_ui_front(), "pause_row"), TRUE);
    start_fork("second");
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_PAUSED) && is_at("second", VS_PHASE_TRAINING));
    vs_ui_click("Stop");
    VS_WAIT_UNTIL(is_at("second", VS_PHASE_STOPPED));

    vs_ui_press("<Alt>Page_Up");
    vs_ui_click("Stop");
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_STOPPED));
    g_assert_true(g_subprocess_wait(trainer, NULL, NULL));
    g_assert_true(g_subprocess_get_if_exited(trainer));

    vs_ui_click("Resume");
    train_on();
    g_assert_nonnull(vs_study_training_run(vs_ui_study()));
    vs_ui_click("Stop");
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_STOPPED));

    /* Another program resumes it while a question of the window is open. */
    g_autoptr(GSubprocess) rival = vs_harness_spawn((const char *const[]){
        g_getenv("VERISIM"), "train", project, "--run", "first", "--resume", NULL});
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_TRAINING));
    vs_study_train(vs_ui_study(), (VsTrainRequest){.run = "first", .resume = TRUE});
    VS_WAIT_FOR_TEXT("Training Failed");
    vs_ui_click("Close");
    VS_WAIT_FOR_TEXT("another program");
    vs_ui_click("Stop");
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_STOPPED));
    g_assert_true(g_subprocess_wait(rival, NULL, NULL));
    vs_ui_close();
}

static void test_fork_from_the_past(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    g_autoptr(GSubprocess) trainer = spawn_training(project, "30", "checkpoint_every=10");
    g_assert_true(g_subprocess_wait_check(trainer, NULL, NULL));
    vs_fixture_run(project, "other", 1);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    vs_study_select_run(vs_ui_study(), "first");
    VS_WAIT_FOR_TEXT("After Step 30\n");
    g_assert_cmpint(marked_step(VS_MARK_CHECKPOINT, "step 20"), ==, 20);

    vs_ui_press("comma");
    VS_WAIT_FOR_TEXT("After Step 20\n");
    vs_ui_click("Fork from Step 20…");
    VS_WAIT_FOR_TEXT("Nothing is changed");
    vs_ui_type(vs_ui_named(vs_ui_front(), "steps"), "19");
    VS_WAIT_FOR_TEXT("20 have been taken already");
    vs_ui_type(vs_ui_named(vs_ui_front(), "steps"), "30");
    start_fork("twin");
    VS_WAIT_UNTIL(is_at("twin", VS_PHASE_FINISHED));
    g_assert_true(same_models(project, "first", "twin"));
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "tree"),
                                 "first\nFinished\n↳\ntwin\nFinished\n"
                                 "From step 20\nSame settings\nother\n"));

    vs_ui_press("<Alt>Page_Up");
    vs_ui_press("comma");
    vs_ui_press("<Control>k");
    VS_WAIT_FOR_TEXT("The checkpoint of step 20 becomes a finished run");
    vs_ui_click("Keep");
    VS_WAIT_FOR_TEXT("Finished · step 20 of 20");
    g_assert_nonnull(vs_run_item_usable(selected()));
    vs_ui_close();
}

/* The left of each frame is pushed hardest, and the right not at all. */
static void write_pushes(const char *folder, int step)
{
    g_autoptr(VsPlanes) map = vs_planes_new((VsSize){8, 8}, 1);
    g_autoptr(GArray) pushes = g_array_new(FALSE, FALSE, sizeof(VsPush));
    for (int i = 0; i < 64; i++)
        map->values[i] = i % 8 < 4 ? 1 : 0;
    for (guint frame = 0; frame < VS_PREVIEW_FRAMES; frame++)
        g_array_append_vals(pushes, &(VsPush){"gan", frame, map}, 1);
    g_assert_true(vs_pushes_write(folder, step, pushes, NULL));
}

static int blue_less_green(GtkWidget *sheet, double across)
{
    guint32 color = vs_ui_color_at(sheet, (int)(across * gtk_widget_get_width(sheet)),
                                   3 * gtk_widget_get_height(sheet) / 4);
    return (int)(color & 0xff) - (int)(color >> 8 & 0xff);
}

static void test_measurements(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    const char *folder = run_path(project, "first", ".");
    vs_fixture_run(project, "first", 4);
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(folder);
    g_assert_cmpuint(monitor->terms->len, ==, 4);
    g_array_index(monitor->shares, VsSharePoint, monitor->shares->len - 1) =
        (VsSharePoint){4, {1, 2, 3, 4}, 10};
    g_assert_true(vs_run_monitor_write(monitor, folder, NULL));
    write_pushes(folder, 4);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");

    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "lambda_gan"), "10% of gradient"));
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "lambda_nce"), "50% of gradient"));
    g_assert_false(vs_ui_has_text(vs_ui_named(vs_ui_window(), "learning_rate"), "of gradient"));
    vs_ui_click("Gradient Shares");
    g_assert_cmpuint(first_plot()->series->len, ==, 4);
    g_assert_true(vs_ui_has_text(vs_ui_named(vs_ui_window(), "legend"), "Realism (adversarial)"));
    vs_ui_press("v");
    VS_WAIT_FOR_TEXT("Structure lost ↓");
    g_assert_cmpint(marked_step(VS_MARK_BEST, "best"), ==, 4);

    /* Viridis runs from violet to yellow. */
    GtkWidget *sheet = vs_ui_first(vs_ui_window(), VS_TYPE_PREVIEW_SHEET);
    vs_ui_press("h");
    VS_WAIT_FOR_TEXT("its hardest");
    VS_WAIT_UNTIL(blue_less_green(sheet, 0.08) < -150 && blue_less_green(sheet, 0.17) > 30);

    /* Of figures by an earlier yardstick, only the best was measured again. */
    VsTrackedPoint point = g_array_index(monitor->tracked, VsTrackedPoint, 0);
    point.step = 2;
    g_array_prepend_val(monitor->tracked, point);
    monitor->yardstick_from = 5;
    g_assert_true(vs_run_monitor_write(monitor, folder, NULL));
    VS_WAIT_FOR_TEXT("Before step 5, “first” was measured with other frames");
    g_assert_cmpuint(g_array_index(first_plot()->series, VsSeries, 0).points->len, ==, 1);

    /* Another run of that name does not get this one's pictures. */
    vs_ui_press("<Alt>1");
    g_assert_true(vs_file_remove(vs_fixture_path(project, "runs/first"), NULL));
    VS_WAIT_UNTIL(!selected());
    vs_fixture_run(project, "first", 4);
    g_assert_true(vs_file_remove(run_path(project, "first", "previews"), NULL));
    VS_WAIT_UNTIL(is_at("first", VS_PHASE_FINISHED) && selected()->snapshot->previews->len == 0);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("No Preview Yet");
    g_assert_cmpuint(vs_preview_sheet_count(VS_PREVIEW_SHEET(sheet)), ==, 0);
    vs_ui_close();
}

static void warn(const char *folder, int step, const char *setting)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(folder);
    g_array_set_size(monitor->warnings, 0);
    g_array_append_vals(monitor->warnings,
                        &(VsWarning){VS_TROUBLE_NEGATIVE, step, 0, g_strdup("Light & <dark> swap."),
                                     g_strdup(setting), g_strdup("10"), TRUE},
                        1);
    g_assert_true(vs_run_monitor_write(monitor, folder, NULL));
    VS_WAIT_FOR_TEXT("Light & <dark> swap.");
}

static void test_warning(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "done", 2);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    warn(run_path(project, "done", "."), 2, "lambda_ss");
    vs_ui_click("Fork with Structure weight 10…");
    VS_WAIT_FOR_TEXT("Steps 2 → 3, Structure weight 5 → 10");
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    warn(run_path(project, "done", "."), 2, "seed");
    VS_WAIT_UNTIL(!vs_ui_shows("Fork with"));

    vs_fixture_start_run("first", ENDLESS);
    train_on();
    vs_ui_click("Pause");
    VS_WAIT_FOR_TEXT("Paused at");
    warn(run_path(project, "first", "."), 1, "lambda_ss");
    vs_ui_click("Set Structure weight to 10");
    VS_WAIT_FOR_TEXT("Structure weight is now 10");
    g_assert_true(vs_ui_shows("Structure weight 5 → 10"));
    vs_ui_close();
}

static void test_run_folder_and_curves(void)
{
    const char *folder = vs_test_folder();
    const char *cluster = vs_fixture_path(folder, "cluster");
    g_assert_true(vs_file_rename(vs_fixture_project(folder), cluster, NULL));
    vs_fixture_run(cluster, "far", 3);
    vs_ui_open(vs_fixture_project(folder));
    vs_ui_press("<Alt>2");
    VsTrainPage *page = vs_ui_first(vs_ui_window(), VS_TYPE_TRAIN_PAGE);

    vs_ui_click("Add Run Folder…");
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "folder_row"),
                      vs_fixture_path(cluster, "runs/far"));
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("Added “far”, which is at step 3 of 3.");
    vs_ui_click("Done");

    g_autoptr(GSubprocess) trainer = vs_harness_spawn((const char *const[]){
        g_getenv("VERISIM"), "train", cluster, "--run", "far", "--resume", "--steps", "5", NULL});
    g_assert_true(g_subprocess_wait_check(trainer, NULL, NULL));
    vs_ui_click("Read Afresh…");
    vs_ui_click("Add");
    VS_WAIT_FOR_TEXT("Refreshed “far”");
    vs_ui_click("Done");
    VS_WAIT_FOR_TEXT("Finished · step 5 of 5");

    vs_train_page_export(page, VS_CURVES_CSV, vs_fixture_path(folder, "curves.csv"));
    VS_WAIT_FOR_TEXT("curves.csv");
    g_autoptr(GBytes) table = read_bytes(vs_fixture_path(folder, "curves.csv"));
    g_assert_nonnull(strstr(g_bytes_get_data(table, NULL), "\nfar,5,"));
    vs_ui_click("Dismiss");
    vs_train_page_export(page, VS_CURVES_TENSORBOARD, vs_fixture_path(folder, "logs"));
    VS_WAIT_FOR_TEXT("/logs\n");
    g_auto(GStrv) events = vs_folder_names(vs_fixture_path(folder, "logs/far"));
    g_assert_true(g_str_has_prefix(events[0], "events.out.tfevents."));
    vs_train_page_export_record(GTK_WIDGET(page), folder);
    VS_WAIT_UNTIL(vs_run_exists(vs_fixture_path(folder, "far-record")));
    vs_ui_close();
}

static void test_queued_fork(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "first", 2);
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    vs_ui_click("Fork…");
    vs_ui_type(vs_ui_named(vs_ui_front(), "steps"), ENDLESS);
    vs_ui_click("Add to Queue");
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
    vs_ui_press("<Control>3");
    VS_WAIT_FOR_TEXT("\nfirst-fork-1\n");
    vs_ui_press("<Control>Return");
    VS_WAIT_UNTIL(is_at("first-fork-1", VS_PHASE_TRAINING));
    vs_study_select_run(vs_ui_study(), "first-fork-1");
    vs_ui_press("<Control>1");
    slide("lambda_gan", 2, "Realism weight 1 → 2");
    vs_ui_close();
    g_assert_cmpstr(vs_fixture_json(run_path(project, "first-fork-1", "status.json"), "state"), ==,
                    "\"stopped\"");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/workbench/slide-fork-compare-replay", test_slide_fork_compare_replay);
    g_test_add_func("/workbench/replay-of-a-false-record", test_replay_of_a_false_record);
    g_test_add_func("/workbench/replay-under-way", test_replay_under_way);
    g_test_add_func("/workbench/steer-command-line", test_steer_command_line);
    g_test_add_func("/workbench/fork-from-the-past", test_fork_from_the_past);
    g_test_add_func("/workbench/measurements", test_measurements);
    g_test_add_func("/workbench/warning", test_warning);
    g_test_add_func("/workbench/run-folder-and-curves", test_run_folder_and_curves);
    g_test_add_func("/workbench/queued-fork", test_queued_fork);
    return vs_harness_run(g_test_run);
}
