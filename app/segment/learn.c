#include "app/segment/learn.h"

#include "app/jobs/job-private.h"

typedef struct {
    const VsSegmenterPlan *plan;
    const VsTensorSet *start;
    const VsDomain *frames;
    VsSegmenterTrainer *trainer;
    VsTensorSet *model;
} Learning;

static gboolean begin(VsBackend *backend, gpointer data, GError **error)
{
    Learning *learning = data;

    learning->trainer =
        vs_segmenter_trainer_new(backend, learning->plan, learning->start, learning->frames, error);
    return learning->trainer != NULL;
}

static gboolean step(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    float loss;

    return vs_segmenter_trainer_step(((Learning *)data)->trainer, &loss, error);
}

static gboolean save(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Learning *learning = data;

    learning->model = vs_segmenter_trainer_model(learning->trainer, error);
    return learning->model != NULL;
}

static gboolean end(G_GNUC_UNUSED VsBackend *backend, gpointer data, G_GNUC_UNUSED GError **error)
{
    vs_segmenter_trainer_free(((Learning *)data)->trainer);
    return TRUE;
}

VsTensorSet *vs_segmenter_learn(VsJob *job, VsEngine *engine, const char *activity,
                                const VsSegmenterPlan *plan, const VsTensorSet *start,
                                const VsDomain *frames, GError **error)
{
    Learning learning = {plan, start, frames, NULL, NULL};
    int done = 0;

    vs_job_report(job, activity, 0, 0);
    if (!vs_engine_run(engine, NULL, begin, &learning, error))
        return NULL;
    while (done < plan->steps && vs_job_may_continue(job, error) &&
           vs_engine_run(engine, NULL, step, &learning, error))
        vs_job_report(job, activity, (guint)++done, (guint)plan->steps);
    if (done == plan->steps)
        vs_engine_run(engine, NULL, save, &learning, error);
    /* This waits, since the trainer reads ahead in the caller's frames. */
    vs_engine_run(engine, NULL, end, &learning, NULL);
    return learning.model;
}
