#include "app/jobs/job-private.h"

#include "app/jobs/teamwork.h"

#include <math.h>

/* The ranks meet after so many items each, so that none works on for long after another failed. */
enum { ROUND_ITEMS = 1024 };

typedef struct {
    VsJob *job;
    const VsTeam *team;
    const VsJobItems *items;
    guint round_end;

    GMutex mutex; /* guards these three */
    guint next, done;
    GError *error;
} Spread;

static gpointer take_items(gpointer data)
{
    Spread *spread = data;
    const VsJobItems *items = spread->items;

    g_mutex_lock(&spread->mutex);
    while (!spread->error && spread->next < spread->round_end) {
        g_autoptr(GError) error = NULL;
        guint index = spread->next;

        spread->next += spread->team->size;
        g_mutex_unlock(&spread->mutex);
        gboolean done =
            vs_job_may_continue(spread->job, &error) && items->work(index, items->data, &error);
        g_mutex_lock(&spread->mutex);

        if (done) {
            /* The other ranks are taken to keep pace. */
            spread->done = MIN(spread->done + spread->team->size, items->count);
            vs_job_report(spread->job, items->activity, spread->done, items->count);
        } else if (!spread->error) {
            spread->error = g_steal_pointer(&error);
        }
    }
    g_mutex_unlock(&spread->mutex);
    return NULL;
}

static void do_round(Spread *spread)
{
    const VsTeam *team = spread->team;
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();

    for (guint i = 1; i < MIN(spread->items->threads, spread->items->count); i++)
        g_ptr_array_add(helpers, g_thread_new("verisim-job", take_items, spread));
    take_items(spread);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);

    /* Even a failure waits here, so that nothing is cleared away while a rank still writes. */
    if (!spread->error)
        vs_team_meet(team, &spread->error);
    else if (team->size > 1)
        team->give_up(team, spread->error, INFINITY);
}

gboolean vs_job_spread(VsJob *self, const VsTeam *team, const VsJobItems *items, GError **error)
{
    Spread spread = {.job = self, .team = team, .items = items, .next = team->rank};
    guint round = team->size > 1 ? ROUND_ITEMS * (guint)team->size : items->count;

    g_mutex_init(&spread.mutex);
    vs_job_report(self, items->activity, 0, items->count);
    while (!spread.error && spread.round_end < items->count) {
        spread.round_end = MIN(spread.round_end + round, items->count);
        do_round(&spread);
    }
    g_mutex_clear(&spread.mutex);

    if (spread.error)
        g_propagate_error(error, spread.error);
    return !spread.error;
}
