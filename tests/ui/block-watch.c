#include "tests/ui/block-watch.h"

#include "tests/ui/driver.h"

static struct {
    gint64 woken, worked_before;
    gint64 longest, longest_work;
    const char *move, *longest_move;
    guint frames;
} watch;

static gint64 time_on_a_core(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static void note_waking(void)
{
    watch.woken = g_get_monotonic_time();
    watch.worked_before = time_on_a_core();
}

/* The loop is blocked for all the time that it spends outside poll(), on a core or not. */
static gint timed_poll(GPollFD *descriptors, guint count, gint timeout)
{
    gint64 blocked = g_get_monotonic_time() - watch.woken;
    if (blocked > watch.longest) {
        watch.longest = blocked;
        watch.longest_move = watch.move;
    }
    gint64 work = time_on_a_core() - watch.worked_before;
    watch.longest_work = MAX(watch.longest_work, work);
    gint ready = g_poll(descriptors, count, timeout);
    note_waking();
    return ready;
}

static void count_frame(void)
{
    watch.frames++;
}

void vs_ui_scroll_thumbnails(void)
{
    g_autoptr(GPtrArray) grids = vs_ui_all(vs_ui_window(), GTK_TYPE_GRID_VIEW);
    for (guint i = 0; i < grids->len; i++) {
        GtkAdjustment *position = gtk_scrollable_get_vadjustment(grids->pdata[i]);
        gtk_adjustment_set_value(position, gtk_adjustment_get_value(position) +
                                               gtk_adjustment_get_page_increment(position));
    }
}

void vs_block_watch_start(void)
{
    g_signal_connect(gtk_widget_get_frame_clock(vs_ui_window()), "paint", count_frame, NULL);
    note_waking();
    g_main_context_set_poll_func(NULL, timed_poll);
}

void vs_block_watch_stop(void)
{
    g_main_context_set_poll_func(NULL, NULL);
}

void vs_block_watch_doing(const char *move)
{
    watch.move = move;
}

void vs_block_watch_print(JsonObject *report)
{
    json_object_set_double_member(report, "longest_block_ms", (double)watch.longest / 1000);
    json_object_set_string_member(report, "longest_block_while", watch.longest_move);
    json_object_set_double_member(report, "longest_work_ms", (double)watch.longest_work / 1000);
    json_object_set_int_member(report, "frames_drawn", watch.frames);
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), report);
    g_autofree char *text = json_to_string(root, FALSE);
    g_print("%s\n", text);
}
