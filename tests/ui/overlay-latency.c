/* Measures the time from a key press on the Inspect page until the window has painted the stored
 * overlay that it asks for. The project's last run must have been scored.
 *
 *   overlay-latency PROJECT */
#include <json-glib/json-glib.h>

#include "tests/ui/driver.h"
#include "tests/ui/harness.h"
#include "ui/inspect/compare-view.h"

enum { PRESSES = 20, MILLISECONDS_PER_LOOK = 400 };

static const char *project;

static struct {
    VsCompareView *view;
    GdkTexture *old;
    gint64 painted;
    clock_t worked; /* by all threads, when it was painted */
} watch;

static void on_painted(void)
{
    GdkTexture *heat = vs_compare_view_get_heat(watch.view);
    if (watch.painted || !heat || heat == watch.old)
        return;
    watch.painted = g_get_monotonic_time();
    watch.worked = clock();
}

static double time_keys(const char *keys, double *work)
{
    vs_ui_rest(MILLISECONDS_PER_LOOK);
    g_set_object(&watch.old, vs_compare_view_get_heat(watch.view));
    watch.painted = 0;
    gint64 pressed = g_get_monotonic_time();
    clock_t worked = clock();
    vs_ui_press(keys);
    VS_WAIT_UNTIL(watch.painted);
    *work = 1000.0 * (double)(watch.worked - worked) / CLOCKS_PER_SEC;
    return (double)(watch.painted - pressed) / 1000;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two keys take turns, and so undo each other. */
static void time_move(JsonObject *report, const char *name, const char *there, const char *back)
{
    double times[PRESSES], work[PRESSES];
    for (int i = 0; i < PRESSES; i++)
        times[i] = time_keys(i % 2 ? back : there, &work[i]);
    qsort(times, PRESSES, sizeof *times, compare);
    qsort(work, PRESSES, sizeof *work, compare);
    JsonObject *entry = json_object_new();
    json_object_set_double_member(entry, "median_ms", times[PRESSES / 2]);
    json_object_set_double_member(entry, "longest_ms", times[PRESSES - 1]);
    json_object_set_double_member(entry, "median_work_ms", work[PRESSES / 2]);
    json_object_set_object_member(report, name, entry);
}

static int measure(void)
{
    vs_ui_open(project);
    vs_ui_press("<Alt>3");
    watch.view = vs_ui_first(vs_ui_window(), VS_TYPE_COMPARE_VIEW);
    VS_WAIT_UNTIL(vs_compare_view_get_heat(watch.view) || vs_ui_button("Score This Run") ||
                  vs_ui_shows("Out of Date"));
    if (!vs_compare_view_get_heat(watch.view)) {
        g_printerr("The run has no current scores: run `verisim distortion` first.\n");
        vs_ui_close();
        return EXIT_FAILURE;
    }
    g_signal_connect(gtk_widget_get_frame_clock(vs_ui_window()), "after-paint", on_painted, NULL);

    g_autoptr(JsonObject) report = json_object_new();
    time_move(report, "next_frame", "Right", "Left");
    time_move(report, "far_frame", "End", "Home");
    time_move(report, "signal", "4", "1");
    time_move(report, "threshold", "<Shift>t", "t");
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), report);
    g_autofree char *text = json_to_string(root, FALSE);
    g_print("%s\n", text);
    g_signal_handlers_disconnect_by_func(gtk_widget_get_frame_clock(vs_ui_window()), on_painted,
                                         NULL);
    g_clear_object(&watch.old);
    vs_ui_close();
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: overlay-latency PROJECT\n");
        return 2;
    }
    project = argv[1];
    return vs_harness_run(measure);
}
