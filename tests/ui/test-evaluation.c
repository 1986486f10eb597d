/* The Inspect page's Evaluation view, through all of its states. */
#include "engine/base/file.h"
#include "tests/support/stand-ins.h"
#include "tests/ui/fixtures.h"
#include "ui/evaluate/evaluation-view.h"

static void open_view(const char *project)
{
    vs_ui_open(project);
    vs_ui_press("<Alt>3");
    vs_ui_press("e");
}

static void evaluate(void)
{
    vs_ui_press("<Control>u");
    vs_ui_click("Start Evaluating");
}

/* Without real masks, no segmenter has to be trained. */
static const char *make_project(void)
{
    const char *folder = vs_test_folder();
    const char *real = vs_fixture_frames(folder, "surgery", VS_REAL);
    g_assert_true(vs_file_remove(vs_fixture_path(real, "masks"), NULL));
    const char *project = vs_fixture_project(folder);
    vs_fixture_run(project, "first", 1);
    return project;
}

static void test_evaluating(void)
{
    vs_test_stand_in("resnet18");
    const char *project = make_project();
    const char *out = vs_fixture_path(project, "../report");
    open_view(project);
    VS_WAIT_FOR_TEXT("Not Evaluated Yet");
    g_assert_null(vs_ui_button("Save Report…"));

    evaluate();
    VS_WAIT_FOR_TEXT("Fréchet distance, 64 features");
    g_assert_true(vs_ui_shows("Untranslated") && vs_ui_shows("needs real frames with masks"));
    vs_evaluation_view_save(vs_ui_first(vs_ui_window(), VS_TYPE_EVALUATION_VIEW), out);
    VS_WAIT_FOR_TEXT("Saved report.html");
    g_assert_true(g_file_test(vs_fixture_path(out, "scores.csv"), G_FILE_TEST_EXISTS));
    vs_ui_close();

    open_view(project);
    VS_WAIT_FOR_TEXT("Fréchet distance, 64 features");
    vs_study_train(vs_ui_study(), (VsTrainRequest){.run = "first",
                                                   .resume = TRUE,
                                                   .settings = (const char *[]){"steps=2", NULL}});
    VS_WAIT_FOR_TEXT("translations of first");
    g_assert_false(vs_ui_shows("Fréchet distance"));
    g_assert_null(vs_ui_button("Save Report…"));
    vs_ui_close();
}

static void test_failing(void)
{
    vs_test_hide_weights();
    open_view(make_project());
    evaluate();
    VS_WAIT_FOR_TEXT("Could Not Evaluate");
    g_assert_true(vs_ui_shows("weights of a pretrained network"));
    g_assert_nonnull(vs_ui_button("Evaluate…"));
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/evaluation/evaluating", test_evaluating);
    g_test_add_func("/evaluation/failing", test_failing);
    return vs_harness_run(g_test_run);
}
