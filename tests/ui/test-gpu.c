/* The window on the stand-in for a GPU. */
#include "tests/gpu/double/double.h"
#include "tests/ui/fixtures.h"

static VsDouble *load_double(void)
{
    GModule *module = g_module_open(g_getenv("VERISIM_CUDA_MODULE"), G_MODULE_BIND_LOCAL);
    VsDouble *card = NULL;
    g_assert_true(module && g_module_symbol(module, "vs_double", (gpointer *)&card));
    /* Beyond the reserve, too little for the trial of the paper preset, which is slow here. */
    card->memory_bytes = (512 + 48) << 20;
    return card;
}

static void test_lost_device(void)
{
    VsDouble *card = load_double();
    const char *project = vs_fixture_project(vs_test_folder());
    const char *status = vs_fixture_path(project, "runs/first/status.json");
    vs_ui_open(project);
    vs_ui_press("<Alt>2");
    VS_WAIT_FOR_TEXT("The GPU computes: test double");
    vs_fixture_start_run("first", "100000");
    VS_WAIT_UNTIL(vs_fixture_steps_seen() > 1);
    g_assert_cmpstr(vs_fixture_json(vs_fixture_path(project, "runs/first/config.json"), "preset"),
                    ==, "\"paper\"");
    vs_ui_click("Pause");
    VS_WAIT_FOR_TEXT("Paused at");
    const char *saved = vs_fixture_json(status, "checkpoint");

    card->failed = card->failure_lasts = TRUE;
    for (int attempt = 0; attempt < 2; attempt++) {
        vs_ui_click("Resume");
        VS_WAIT_FOR_TEXT("Training Failed");
        g_assert_true(vs_ui_has_text(vs_ui_front(), "The GPU was lost"));
        g_assert_true(vs_ui_has_text(vs_ui_front(), "start Verisim again"));
        vs_ui_click("Close");
        VS_WAIT_UNTIL(!vs_ui_shows("Training Failed"));
        g_assert_cmpstr(vs_fixture_json(status, "checkpoint"), ==, saved);
    }
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gpu/lost-device-keeps-the-window", test_lost_device);
    return vs_harness_run(g_test_run);
}
