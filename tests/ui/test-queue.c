/* The Train page's Queue view: editing, working off, closing meanwhile, and a sweep. */
#include "app/queue/queue-job.h"
#include "engine/base/file.h"
#include "tests/support/stand-ins.h"
#include "tests/ui/fixtures.h"
#include "ui/queue/queue-model.h"
#include "ui/queue/sweep-plot.h"
#include "ui/queue/sweep-view.h"
#include "ui/queue/values-row.h"

static void open_view(const char *project)
{
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    vs_ui_press("<Control>3");
}

/* As the command line does it. */
static void enqueue(const char *project, const char *run, const char *method, const char *steps)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)vs_tiny_settings);
    g_strv_builder_add(builder, steps);
    g_auto(GStrv) settings = g_strv_builder_end(builder);
    g_autoptr(VsEngine) engine = vs_engine_new(NULL, NULL);
    g_autoptr(VsJob) job =
        vs_enqueue_job_new(engine, &(VsTrainRequest){.project = project,
                                                     .run = run,
                                                     .method = method,
                                                     .preset = "quick",
                                                     .settings = (const char **)settings});
    g_assert_true(vs_job_run(job, NULL));
}

static gboolean is_listed(const char *expected)
{
    const VsQueue *queue = vs_queue_model_queue(vs_queue_model_of(vs_ui_study()));
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; queue && i < queue->entries->len; i++)
        g_string_append_printf(names, "%s ", ((const VsEntry *)queue->entries->pdata[i])->run);
    return g_str_equal(g_strchomp(names->str), expected);
}

static void test_working_off(void)
{
    vs_test_hide_weights();
    const char *project = vs_fixture_project(vs_test_folder());
    open_view(project);
    VS_WAIT_FOR_TEXT("The Queue Is Empty");
    g_assert_null(vs_ui_button("Start Queue"));
    vs_ui_press("<Control>t");
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), "<spare>");
    vs_ui_click("Add to Queue");
    VS_WAIT_UNTIL(is_listed("<spare>"));
    enqueue(project, "offline", "cut+vgg", "steps=2");
    enqueue(project, "sound", "cut", "steps=2");
    VS_WAIT_FOR_TEXT("Waiting: 3");

    vs_ui_press("<Alt>Down");
    VS_WAIT_UNTIL(is_listed("offline <spare> sound"));
    vs_ui_press("Delete");
    VS_WAIT_UNTIL(is_listed("offline sound"));
    vs_ui_click("Move Earlier");
    VS_WAIT_UNTIL(is_listed("sound offline"));
    vs_ui_click("Move Later");
    VS_WAIT_UNTIL(is_listed("offline sound"));

    vs_ui_click("Start Queue");
    VS_WAIT_FOR_TEXT("Failed: 1 · Finished: 1");
    g_assert_true(vs_ui_shows("resnet18"));
    vs_ui_click("Clear Finished");
    VS_WAIT_UNTIL(is_listed("offline"));
    VS_WAIT_FOR_TEXT("The queue is done");
    vs_ui_click("Retry");
    VS_WAIT_FOR_TEXT("Waiting: 1");
    vs_ui_close();
}

static void test_closing_saves(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    const char *status = vs_fixture_path(project, "runs/endless/status.json");
    enqueue(project, "endless", "cut", "steps=1000000");
    open_view(project);
    vs_ui_press("<Control>Return");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > 0);
    vs_ui_close();
    g_assert_cmpstr(vs_fixture_json(status, "state"), ==, "\"stopped\"");
    g_autofree char *saved =
        g_strdup_printf("Interrupted · step %s of", vs_fixture_json(status, "checkpoint"));

    open_view(project);
    VS_WAIT_FOR_TEXT(saved);
    vs_ui_click("Start Queue");
    VS_WAIT_FOR_TEXT("Running: 1");
    vs_ui_click("Stop Queue");
    VS_WAIT_FOR_TEXT("Interrupted: 1");
    vs_ui_close();
}

static void test_sweep(void)
{
    vs_test_stand_in("resnet18");
    const char *folder = vs_test_folder();
    /* Without real masks, no segmenter has to be trained. */
    const char *real = vs_fixture_frames(folder, "surgery", VS_REAL);
    g_assert_true(vs_file_remove(vs_fixture_path(real, "masks"), NULL));
    const char *project = vs_fixture_project(folder);
    open_view(project);
    VS_WAIT_FOR_TEXT("No Sweeps Yet");

    vs_ui_press("<Control>g");
    VS_WAIT_FOR_TEXT("15 runs.");
    GtkWidget *dialog = vs_ui_front(), *row = vs_ui_first(dialog, VS_TYPE_VALUES_ROW);
    vs_ui_type(row, "1, x");
    VS_WAIT_FOR_TEXT("lambda_ss cannot be “x”");
    g_assert_null(vs_ui_button("Start Sweep"));
    vs_ui_type(row, "1, 10");
    vs_ui_type(vs_ui_named(dialog, "methods_row"), "constructs");
    vs_ui_type(vs_ui_named(dialog, "seeds_row"), "4");
    vs_ui_type(vs_ui_named(dialog, "steps_row"), "1");
    VS_WAIT_FOR_TEXT("2 runs.");
    vs_ui_click("Start Sweep");
    VS_WAIT_FOR_TEXT("lambda_ss=10 (1 seed)");
    VS_WAIT_FOR_TEXT("Finished: 2");
    g_assert_true(vs_ui_shows("Edge correlation") && vs_ui_shows("train split"));
    vs_ui_first(vs_ui_window(), VS_TYPE_SWEEP_PLOT);

    vs_sweep_view_save(vs_ui_first(vs_ui_window(), VS_TYPE_SWEEP_VIEW),
                       vs_fixture_path(folder, "out"));
    VS_WAIT_UNTIL(g_file_test(vs_fixture_path(folder, "out/plot.svg"), G_FILE_TEST_EXISTS));
    vs_ui_close();

    g_assert_true(
        vs_file_remove(vs_fixture_path(project, "runs/sweep-1-lambda_ss=10-seed=4"), NULL));
    open_view(project);
    VS_WAIT_FOR_TEXT("Measure the Sweep Again");
    vs_ui_click("Measure");
    VS_WAIT_FOR_TEXT("lambda_ss=10 (0 of 1 seed)");

    /* Also while the figures are in view. */
    g_assert_true(
        vs_file_remove(vs_fixture_path(project, "runs/sweep-1-lambda_ss=1-seed=4"), NULL));
    VS_WAIT_FOR_TEXT("Measure the Sweep Again");
    vs_ui_click("Measure");
    VS_WAIT_FOR_TEXT("Nothing Measured Yet");

    vs_ui_press("<Control>g");
    vs_ui_type(vs_ui_named(vs_ui_front(), "name_row"), "sweep-1");
    VS_WAIT_FOR_TEXT("This extends the sweep");
    g_assert_false(vs_ui_shows("15 runs."));
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/queue/working-off", test_working_off);
    g_test_add_func("/queue/closing-saves", test_closing_saves);
    g_test_add_func("/queue/sweep", test_sweep);
    return vs_harness_run(g_test_run);
}
