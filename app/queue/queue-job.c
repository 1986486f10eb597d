#include "app/queue/queue-job.h"

#include "app/jobs/job-private.h"
#include "app/queue/admit.h"
#include "app/queue/locks.h"

typedef struct {
    char *project;
    VsQueueAction action;
    GStrv runs;
    guint place;

    VsEngine *engine;
    VsEntry *added; /* unchecked; if there is one, adding it is the action */

    VsQueue *queue;
} Edit;

static gboolean complete(VsJob *job, const Edit *self, VsProject *project, GError **error)
{
    VsEntry *entry = self->added;

    return !entry || entry->resume || vs_entry_origin(entry) ||
           vs_choose_defaults(job, self->engine, project, (const char *const *)entry->settings,
                              &entry->preset, &entry->method, error);
}

static gboolean apply_to(const Edit *self, const char *run, GError **error)
{
    if (self->action == VS_QUEUE_MOVE)
        return vs_queue_move(self->queue, run, G_MAXUINT, error);
    return (self->action == VS_QUEUE_REMOVE ? vs_queue_remove : vs_queue_retry)(self->queue, run,
                                                                                error);
}

static gboolean apply(const Edit *self, GError **error)
{
    if (self->added) {
        const VsTrainRequest request = vs_entry_request(self->added, self->project);

        return vs_queue_admit(self->queue, &request, error) != NULL;
    }
    if (self->action == VS_QUEUE_CLEAR)
        vs_queue_clear_finished(self->queue);
    else if (self->action == VS_QUEUE_RETRY && !self->runs)
        vs_queue_retry(self->queue, NULL, NULL);
    for (guint i = 0; self->runs && self->runs[i]; i++) {
        if (!apply_to(self, self->runs[i], error))
            return FALSE;
    }
    /* By way of the end, so that none of them shifts one that is in place already. */
    for (guint i = 0; self->action == VS_QUEUE_MOVE && self->runs && self->runs[i]; i++)
        vs_queue_move(self->queue, self->runs[i],
                      self->place + g_strv_length(self->runs) > self->queue->entries->len
                          ? G_MAXUINT
                          : self->place + i,
                      NULL);
    return TRUE;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Edit *self = state;
    g_autoptr(VsProject) project = vs_project_open(self->project, error);
    const gboolean edits = self->added || self->action != VS_QUEUE_READ;

    if (!project || !complete(job, self, project, error))
        return FALSE;
    self->queue = (edits ? vs_queue_edit : vs_queue_read)(vs_project_folder(project), error);
    if (!self->queue)
        return FALSE;

    const gboolean done = !edits || (apply(self, error) && vs_queue_save(self->queue, error));

    g_clear_fd(&self->queue->lock, NULL);
    return done;
}

static void free_edit(gpointer state)
{
    Edit *self = state;

    g_free(self->project);
    g_strfreev(self->runs);
    g_clear_object(&self->engine);
    g_clear_pointer(&self->added, vs_entry_free);
    g_clear_pointer(&self->queue, vs_queue_free);
    g_free(self);
}

static const VsJobKind kind = {run, free_edit};

VsJob *vs_queue_job_new(const char *project_folder, VsQueueAction action, const char *const *runs,
                        guint place)
{
    Edit *self = g_new(Edit, 1);

    *self = (Edit){.project = g_strdup(project_folder),
                   .action = action,
                   .runs = g_strdupv((GStrv)runs),
                   .place = place};
    return vs_job_new(&kind, self);
}

VsJob *vs_enqueue_job_new(VsEngine *engine, const VsTrainRequest *request)
{
    VsJob *job = vs_queue_job_new(request->project, VS_QUEUE_READ, NULL, 0);
    Edit *self = vs_job_state(job, &kind);

    self->engine = g_object_ref(engine);
    self->added = vs_entry_new(request);
    return job;
}

const VsQueue *vs_queue_job_result(VsJob *job)
{
    return ((const Edit *)vs_job_state(job, &kind))->queue;
}
