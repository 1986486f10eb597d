#include "app/navigate/depth-job.h"

#include "app/evaluate/options.h"
#include "app/jobs/even-sample.h"
#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "engine/metrics/interval.h"

#include <glib/gi18n-lib.h>

enum { CHECKING_THREADS = 3 };

typedef struct {
    VsEngine *engine;
    char *project_folder;
    VsSegmentOptions options;
    VsProjectSnapshot *snapshot;
    VsDepthResult result;
} Depth;

typedef struct {
    VsObserving *net;
    const GPtrArray *frames;
    double *abs_rel, *sq_rel, *rmse;
} Check;

static gboolean check_frame(guint index, gpointer data, GError **error)
{
    const Check *check = data;
    const VsFrame *frame = check->frames->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);
    VsDepthError miss;

    if (!image || !vs_depth_measure(check->net, image, frame->view, frame, &miss, error))
        return FALSE;
    check->abs_rel[index] = miss.abs_rel;
    check->sq_rel[index] = miss.sq_rel;
    check->rmse[index] = miss.rmse;
    return TRUE;
}

static GPtrArray *held_out_frames(const VsProjectSnapshot *snapshot, VsSplit *split)
{
    g_autoptr(GPtrArray) validation = vs_depth_frames(snapshot, VS_SPLIT_VALIDATION);
    g_autoptr(GPtrArray) test = vs_depth_frames(snapshot, VS_SPLIT_TEST);

    *split = validation->len > 0 ? VS_SPLIT_VALIDATION : VS_SPLIT_TEST;
    return vs_even_sample(validation->len > 0 ? validation : test, VS_EVALUATE_FRAMES);
}

static gboolean check_net(VsJob *job, Depth *depth, GError **error)
{
    VsDepthResult *result = &depth->result;
    g_autoptr(GPtrArray) frames = held_out_frames(depth->snapshot, &result->split);
    const guint count = result->held_out = frames->len;
    g_autoptr(VsObserving) net = vs_depth_net_load(result->net, job, depth->engine,
                                                   depth->project_folder, &depth->options, error);
    Check check = {net, frames, g_new(double, count), g_new(double, count), g_new(double, count)};
    const VsJobItems items = {_("Checking the depth network"), count, CHECKING_THREADS, check_frame,
                              &check};
    const gboolean done = net && vs_job_spread(job, &vs_alone, &items, error);

    if (done)
        result->error =
            (VsDepthError){vs_average(check.abs_rel, count), vs_average(check.sq_rel, count),
                           vs_average(check.rmse, count)};
    g_free(check.abs_rel);
    g_free(check.sq_rel);
    g_free(check.rmse);
    return done;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Depth *depth = state;

    if (!vs_segment_options_check(&depth->options, error) ||
        !vs_engine_info(depth->engine, NULL, error))
        return FALSE;

    g_autoptr(VsProject) project = vs_project_open(depth->project_folder, error);

    depth->snapshot = project ? vs_project_snapshot(project, error) : NULL;
    if (!depth->snapshot)
        return FALSE;
    g_set_str(&depth->project_folder, vs_project_folder(project));
    vs_job_report(job, _("Checking the frames"), 0, 0);
    depth->result.net = vs_depth_net_open(depth->project_folder, depth->snapshot);
    return vs_depth_net_train(depth->result.net, job, depth->engine, depth->project_folder,
                              &depth->options, error) &&
           check_net(job, depth, error);
}

static void free_depth(gpointer state)
{
    Depth *depth = state;

    g_clear_pointer(&depth->result.net, vs_depth_net_free);
    g_clear_pointer(&depth->snapshot, vs_project_snapshot_unref);
    g_object_unref(depth->engine);
    g_free(depth->project_folder);
    g_free(depth);
}

static const VsJobKind kind = {run, free_depth};

VsJob *vs_depth_job_new(VsEngine *engine, const char *project_folder,
                        const VsSegmentOptions *options)
{
    Depth *depth = g_new(Depth, 1);

    *depth = (Depth){g_object_ref(engine), g_strdup(project_folder), .options = *options};
    depth->options.encoder = g_intern_string(options->encoder);
    return vs_job_new(&kind, depth);
}

const VsDepthResult *vs_depth_job_result(VsJob *job)
{
    return &((Depth *)vs_job_state(job, &kind))->result;
}
