#include "app/splat/learn.h"

#include "app/jobs/job-private.h"

#include <glib/gi18n-lib.h>

/* The first step makes the worker, and the last takes its result. */
typedef struct {
    const GArray *start;
    GPtrArray *frames, *real;
    VsFitPlan fit;
    VsStylePlan style;
    int step, steps;
    gpointer worker;
    GArray *gaussians;
    GPtrArray *renders;
} Work;

static gboolean fit_step(VsBackend *backend, gpointer data, GError **error)
{
    Work *work = data;
    float loss;

    if (!work->worker)
        work->worker = vs_fitter_new(backend, work->start, work->frames, work->fit, error);
    return work->worker && vs_fitter_step(work->worker, &loss, error) &&
           (work->step + 1 < work->steps ||
            (work->gaussians = vs_fitter_gaussians(work->worker, error)));
}

static gboolean style_step(VsBackend *backend, gpointer data, GError **error)
{
    Work *work = data;
    float loss;

    if (!work->worker)
        work->worker =
            vs_restyler_new(backend, work->start, work->frames, work->real, work->style, error);
    return work->worker && vs_restyler_step(work->worker, &loss, error) &&
           (work->step + 1 < work->steps ||
            (work->gaussians = vs_restyler_gaussians(work->worker, error)));
}

static gboolean render_step(VsBackend *backend, gpointer data, GError **error)
{
    Work *work = data;
    const VsPosedFrame *frame = work->frames->pdata[work->step];
    const VsSize size = {frame->image->width, frame->image->height};

    if (!work->worker)
        work->worker = vs_stage_new_plain(backend, work->start, size, error);

    VsImage *render = work->worker ? vs_stage_render(work->worker, frame->view, error) : NULL;

    if (render)
        g_ptr_array_add(work->renders, render);
    return render != NULL;
}

static gboolean take_steps(VsJob *job, VsEngine *engine, const char *activity, VsEngineTask step,
                           GDestroyNotify free_worker, Work *work, GError **error)
{
    vs_job_report(job, activity, 0, (guint)work->steps);
    while (work->step < work->steps && vs_job_may_continue(job, error) &&
           vs_engine_run(engine, NULL, step, work, error))
        vs_job_report(job, activity, (guint)++work->step, (guint)work->steps);
    if (work->worker)
        vs_engine_release(engine, free_worker, work->worker);
    return work->step == work->steps;
}

GArray *vs_splat_fit(VsJob *job, VsEngine *engine, const GArray *start, GPtrArray *frames,
                     VsFitPlan plan, GError **error)
{
    Work work = {.start = start, .frames = frames, .fit = plan, .steps = plan.steps};

    if (plan.steps == 0)
        return g_array_copy((GArray *)start);
    take_steps(job, engine, _("Fitting Gaussians"), fit_step, (GDestroyNotify)vs_fitter_free, &work,
               error);
    return work.gaussians;
}

GArray *vs_splat_restyle(VsJob *job, VsEngine *engine, const GArray *fitted, GPtrArray *frames,
                         GPtrArray *real, VsStylePlan plan, GError **error)
{
    Work work = {
        .start = fitted, .frames = frames, .real = real, .style = plan, .steps = plan.steps};

    if (plan.steps == 0)
        return g_array_copy((GArray *)fitted);
    take_steps(job, engine, _("Restyling"), style_step, (GDestroyNotify)vs_restyler_free, &work,
               error);
    return work.gaussians;
}

GPtrArray *vs_splat_render(VsJob *job, VsEngine *engine, const GArray *gaussians, GPtrArray *frames,
                           GError **error)
{
    Work work = {.start = gaussians,
                 .frames = frames,
                 .steps = (int)frames->len,
                 .renders = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref)};

    if (!take_steps(job, engine, _("Rendering"), render_step, (GDestroyNotify)vs_stage_free, &work,
                    error))
        g_clear_pointer(&work.renders, g_ptr_array_unref);
    return work.renders;
}
