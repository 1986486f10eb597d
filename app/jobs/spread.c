#include "app/jobs/job-private.h"

typedef struct {
    VsJob *job;
    const char *activity;
    VsJobItem item;
    gpointer data;
    guint count;

    GMutex mutex; /* guards these three */
    guint next, done;
    GError *error;
} Spread;

static gpointer take_items(gpointer data)
{
    Spread *spread = data;

    g_mutex_lock(&spread->mutex);
    while (!spread->error && spread->next < spread->count) {
        g_autoptr(GError) error = NULL;
        guint index = spread->next++;

        g_mutex_unlock(&spread->mutex);
        gboolean done =
            vs_job_may_continue(spread->job, &error) && spread->item(index, spread->data, &error);
        g_mutex_lock(&spread->mutex);

        if (done)
            vs_job_report(spread->job, spread->activity, ++spread->done, spread->count);
        else if (!spread->error)
            spread->error = g_steal_pointer(&error);
    }
    g_mutex_unlock(&spread->mutex);
    return NULL;
}

gboolean vs_job_spread(VsJob *self, const char *activity, guint count, guint threads,
                       VsJobItem item, gpointer data, GError **error)
{
    Spread spread = {.job = self, .activity = activity, .item = item, .data = data, .count = count};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();

    g_mutex_init(&spread.mutex);
    vs_job_report(self, activity, 0, count);
    for (guint i = 1; i < MIN(threads, count); i++)
        g_ptr_array_add(helpers, g_thread_new("verisim-job", take_items, &spread));
    take_items(&spread);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    g_mutex_clear(&spread.mutex);

    if (spread.error)
        g_propagate_error(error, spread.error);
    return !spread.error;
}
