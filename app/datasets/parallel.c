#include "app/datasets/parallel.h"

enum { PROGRESS_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND };

typedef struct {
    void (*work)(guint index, gpointer data);
    gpointer data;
    GCancellable *cancellable;
    GAsyncQueue *finished;
} Batch;

static void run_one(gpointer number, gpointer data)
{
    const Batch *batch = data;

    if (!g_cancellable_is_cancelled(batch->cancellable))
        batch->work(GPOINTER_TO_UINT(number) - 1, batch->data);
    g_async_queue_push(batch->finished, number);
}

gboolean vs_parallel_for(guint count, void (*work)(guint index, gpointer data), gpointer data,
                         const VsScanMonitor *monitor, GError **error)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Batch batch = {work, data, monitor->cancellable, finished};
    GThreadPool *pool =
        g_thread_pool_new(run_one, &batch, (int)g_get_num_processors(), FALSE, NULL);
    gint64 reported = g_get_monotonic_time();

    for (guint number = 1; number <= count; number++)
        g_thread_pool_push(pool, GUINT_TO_POINTER(number), NULL);
    for (guint done = 1; done <= count; done++) {
        g_async_queue_pop(finished);
        if (monitor->progress &&
            (done == count || g_get_monotonic_time() - reported >= PROGRESS_INTERVAL)) {
            monitor->progress(done, count, monitor->data);
            reported = g_get_monotonic_time();
        }
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    return !g_cancellable_set_error_if_cancelled(monitor->cancellable, error);
}
