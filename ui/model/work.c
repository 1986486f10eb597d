#include "ui/model/work.h"

#include <sys/resource.h>

enum { QUEUE_THREADS = 2, NICENESS = 5 };

typedef struct {
    const VsWorkKind *kind;
    gpointer owner;
    GCancellable **slot;
    gpointer request;
    GCancellable *cancellable;
    GError *error;
    GApplication *application; /* held, so that the process never exits under a worker */
} Work;

static gboolean finish_work(gpointer data)
{
    g_autofree Work *work = data;
    if (!g_cancellable_is_cancelled(work->cancellable)) {
        g_clear_object(work->slot);
        work->kind->finish(work->owner, work->request, work->error);
    }
    work->kind->clear(work->request);
    g_free(work->request);
    g_clear_error(&work->error);
    g_object_unref(work->cancellable);
    g_application_release(work->application);
    return G_SOURCE_REMOVE;
}

void vs_work_give_way(void)
{
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + NICENESS);
}

static void run_work(gpointer data, G_GNUC_UNUSED gpointer pool_data)
{
    Work *work = data;
    if (work->kind->queued)
        vs_work_give_way();
    if (!g_cancellable_is_cancelled(work->cancellable))
        work->kind->run(work->request, &work->error);
    g_idle_add(finish_work, work);
}

void vs_work_start(const VsWorkKind *kind, gpointer owner, GCancellable **slot, gpointer request)
{
    static GThreadPool *queue;
    static GThreadPool *unlimited;
    if (!queue) {
        queue = g_thread_pool_new(run_work, NULL, QUEUE_THREADS, TRUE, NULL);
        unlimited = g_thread_pool_new(run_work, NULL, -1, FALSE, NULL);
    }
    vs_work_cancel(slot);
    *slot = g_cancellable_new();

    Work *work = g_new(Work, 1);
    *work = (Work){.kind = kind,
                   .owner = owner,
                   .slot = slot,
                   .request = request,
                   .cancellable = g_object_ref(*slot),
                   .application = g_application_get_default()};
    g_application_hold(work->application);
    g_thread_pool_push(kind->queued ? queue : unlimited, work, NULL);
}

void vs_work_cancel(GCancellable **slot)
{
    g_cancellable_cancel(*slot);
    g_clear_object(slot);
}
