#include "ui/model/job-slot.h"

typedef struct {
    VsJob **slot; /* NULL once the job is abandoned */
    VsJobFinished finished;
    gpointer owner;
} Follower;

static const char FOLLOWER_KEY[] = "vs-job-follower";

static void on_finished(VsJob *job, GApplication *application)
{
    Follower *follower = g_object_get_data(G_OBJECT(job), FOLLOWER_KEY);
    if (follower->slot) {
        g_autoptr(VsJob) ended = g_steal_pointer(follower->slot);
        follower->finished(follower->owner, ended);
    }
    g_application_release(application);
}

void vs_job_slot_start(VsJob **slot, VsJob *job, VsJobFinished finished, gpointer owner)
{
    vs_job_slot_abandon(slot);
    *slot = job;
    Follower *follower = g_new(Follower, 1);
    *follower = (Follower){slot, finished, owner};
    g_object_set_data_full(G_OBJECT(job), FOLLOWER_KEY, follower, g_free);

    GApplication *application = g_application_get_default();
    g_application_hold(application);
    g_signal_connect(job, "finished", G_CALLBACK(on_finished), application);
    vs_job_start(job);
}

void vs_job_slot_abandon(VsJob **slot)
{
    g_autoptr(VsJob) job = g_steal_pointer(slot);
    if (!job)
        return;
    Follower *follower = g_object_get_data(G_OBJECT(job), FOLLOWER_KEY);
    follower->slot = NULL;
    vs_job_cancel(job);
}

gboolean vs_job_was_cancelled(VsJob *job)
{
    return g_error_matches(vs_job_error(job), G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
