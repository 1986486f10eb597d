/* Times the window on a large project: opening it, its first thumbnails, and scrolling. With two
 * folders, it makes the project of them first, in the window. Times are in seconds, from the moment
 * that the user asks.
 *
 *   browsing PROJECT [SYNTHETIC REAL] */
#include "tests/ui/block-watch.h"
#include "tests/ui/driver.h"
#include "tests/ui/harness.h"
#include "ui/pictures/frame-tile.h"

enum { PAGES = 40, JUMPS = 20, MILLISECONDS_PER_MOVE = 100 };

static char **arguments;
static gint64 asked;

static void note_time(JsonObject *report, const char *key)
{
    json_object_set_double_member(report, key,
                                  (double)(g_get_monotonic_time() - asked) / G_USEC_PER_SEC);
}

static gboolean shows_thumbnail(void)
{
    g_autoptr(GPtrArray) tiles = vs_ui_all(vs_ui_window(), VS_TYPE_FRAME_TILE);
    for (guint i = 0; i < tiles->len; i++)
        if (vs_frame_tile_is_loaded(tiles->pdata[i]))
            return TRUE;
    return FALSE;
}

static void create(JsonObject *report)
{
    g_autofree char *location = g_path_get_dirname(arguments[1]);
    g_autofree char *name = g_path_get_basename(arguments[1]);
    vs_ui_open(NULL);
    vs_ui_click("New Project…");
    vs_ui_drop_folder(vs_ui_named(vs_ui_window(), "synthetic_row"), arguments[2]);
    vs_ui_drop_folder(vs_ui_named(vs_ui_window(), "real_row"), arguments[3]);
    vs_ui_drop_folder(vs_ui_named(vs_ui_window(), "location_row"), location);
    vs_ui_type(vs_ui_named(vs_ui_window(), "name_row"), name);
    asked = g_get_monotonic_time();
    vs_ui_click("Create Project");
    vs_ui_first(vs_ui_front(), GTK_TYPE_PICTURE);
    note_time(report, "first_glimpse_s");

    GtkWidget *view = g_object_ref(vs_ui_named(vs_ui_front(), "import_view"));
    while (gtk_widget_get_visible(view))
        vs_ui_rest(MILLISECONDS_PER_MOVE);
    g_object_unref(view);
}

static void jump(double fraction)
{
    g_autoptr(GPtrArray) grids = vs_ui_all(vs_ui_window(), GTK_TYPE_GRID_VIEW);
    for (guint i = 0; i < grids->len; i++) {
        GtkAdjustment *position = gtk_scrollable_get_vadjustment(grids->pdata[i]);
        gtk_adjustment_set_value(position, fraction * gtk_adjustment_get_upper(position));
    }
}

static void scroll(void)
{
    vs_block_watch_start();
    for (int move = 0; move < PAGES + JUMPS; move++) {
        vs_block_watch_doing(move < PAGES ? "scrolling" : "dragging the scroll bar");
        if (move == PAGES / 2)
            vs_ui_try_keys("m");
        if (move < PAGES)
            vs_ui_scroll_thumbnails();
        else
            jump((double)(move - PAGES + 1) / JUMPS);
        vs_ui_rest(MILLISECONDS_PER_MOVE);
    }
    vs_block_watch_stop();
}

static int measure(void)
{
    g_autoptr(JsonObject) report = json_object_new();
    asked = g_get_monotonic_time();
    if (arguments[2])
        create(report);
    else
        vs_ui_open(arguments[1]);
    VS_WAIT_UNTIL(vs_ui_study());
    note_time(report, "open_s");
    VS_WAIT_UNTIL(shows_thumbnail());
    note_time(report, "first_thumbnail_s");
    scroll();
    vs_block_watch_print(report);
    vs_ui_close();
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 4) {
        g_printerr("Usage: browsing PROJECT [SYNTHETIC REAL]\n");
        return 2;
    }
    arguments = argv;
    return vs_harness_run(measure);
}
