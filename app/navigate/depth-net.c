#include "app/navigate/depth-net.h"

#include "app/datasets/depth.h"
#include "app/evaluate/sample.h"
#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "app/navigate/view.h"
#include "app/pretrained/pretrained.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/staging.h"
#include "app/segment/learn.h"
#include "app/segment/shelf.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/resize.h"
#include "engine/segment/depth.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static const VsShelf shelf = {"depth", "depth.json"};

gboolean vs_frame_has_depth_in_mm(const VsFrame *frame)
{
    return frame->depth_path && frame->dataset->depth_unit_mm > 0;
}

GPtrArray *vs_depth_frames(const VsProjectSnapshot *snapshot, VsSplit split)
{
    g_autoptr(GPtrArray) all = vs_frames_in_split(&snapshot->domains[VS_SYNTHETIC], split);
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++)
        if (vs_frame_has_depth_in_mm(all->pdata[i]))
            g_ptr_array_add(frames, all->pdata[i]);
    return frames;
}

static const char *why_impossible(const VsProjectSnapshot *snapshot)
{
    g_autoptr(GPtrArray) all = vs_frames_in_split(&snapshot->domains[VS_SYNTHETIC], VS_SPLIT_TRAIN);

    for (guint i = 0; i < all->len; i++)
        if (((const VsFrame *)all->pdata[i])->depth_path)
            return _("The unit of the virtual frames’ depth maps is unknown. Give it as "
                     "“depth_unit_mm” in a camera.json beside them, and add their folder again");
    return _("A depth network learns from virtual frames with depth maps, and the train split has "
             "none");
}

static char *fingerprint_of(const GPtrArray *frames)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < frames->len; i++)
        vs_checksum_add_frame(checksum, frames->pdata[i], VS_FRAME_PICTURE | VS_FRAME_DEPTH);
    return g_strdup(g_checksum_get_string(checksum));
}

static gboolean read_stored(VsDepthNet *net, const char *project_folder, GError **error)
{
    g_autoptr(JsonObject) record = vs_shelf_record(&shelf, project_folder, error);

    if (!record)
        return FALSE;
    if (g_strcmp0(vs_json_text(record, "fingerprint"), net->fingerprint) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The virtual frames, their depth or their splits have changed since the "
                         "depth network was trained"));

    char *path = vs_shelf_find_model(&shelf, project_folder, record, error);

    if (!path)
        return FALSE;
    g_free(net->model_path);
    g_clear_pointer(&net->reason, g_free);
    g_clear_pointer(&net->record, json_object_unref);
    net->state = VS_SEGMENTER_READY;
    net->model_path = path;
    net->identity = vs_json_text(record, "model_sha256");
    net->record = g_steal_pointer(&record);
    return TRUE;
}

VsDepthNet *vs_depth_net_open(const char *project_folder, const VsProjectSnapshot *snapshot)
{
    g_autoptr(GError) cause = NULL;
    VsDepthNet *net = g_new0(VsDepthNet, 1);

    net->learned = vs_depth_frames(snapshot, VS_SPLIT_TRAIN);
    net->fingerprint = fingerprint_of(net->learned);
    if (net->learned->len == 0) {
        net->state = VS_SEGMENTER_IMPOSSIBLE;
        net->reason = g_strdup(why_impossible(snapshot));
    } else if (vs_shelf_is_empty(&shelf, project_folder)) {
        net->state = VS_SEGMENTER_ABSENT;
        net->reason = g_strdup(_("This project has no depth network yet"));
    } else if (!read_stored(net, project_folder, &cause)) {
        net->state = VS_SEGMENTER_STALE;
        net->reason = g_strdup(cause->message);
    }
    return net;
}

char *vs_depth_net_stamp(const char *project_folder)
{
    g_autofree char *record = g_build_filename(project_folder, shelf.folder, shelf.record, NULL);

    return vs_path_stamp(record);
}

void vs_depth_net_free(VsDepthNet *net)
{
    g_ptr_array_unref(net->learned);
    g_clear_pointer(&net->record, json_object_unref);
    g_free(net->reason);
    g_free(net->fingerprint);
    g_free(net->model_path);
    g_free(net);
}

static gboolean load_frame(gpointer frames, guint index, VsTrainingFrame *loaded, GError **error)
{
    const VsFrame *frame = ((GPtrArray *)frames)->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);
    g_autoptr(VsPlanes) depth = image ? vs_frame_read_depth(frame, error) : NULL;
    VsMask *levels = depth ? vs_depth_levels(depth, frame->size, error) : NULL;

    if (levels)
        *loaded = (VsTrainingFrame){g_steal_pointer(&image), levels, frame->view};
    return levels != NULL;
}

static int lock_shelf(const char *project_folder, GError **error)
{
    if (!vs_shelf_is_locked(&shelf, project_folder))
        return vs_shelf_lock(&shelf, project_folder, error);
    vs_fail(error, VS_ERROR_FAILED, _("Another job is training the depth network of %s now"),
            vs_file_label(project_folder));
    return -1;
}

gboolean vs_depth_net_train(VsDepthNet *net, VsJob *job, VsEngine *engine,
                            const char *project_folder, const VsSegmentOptions *options,
                            GError **error)
{
    if (net->state == VS_SEGMENTER_IMPOSSIBLE)
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", net->reason);

    const char *encoder = vs_segment_encoder(options);
    const VsSegmenterPlan plan =
        vs_plan_with_options(vs_depth_plan(vs_mean_frame_size(net->learned)), options);
    const VsDomain frames = {net->learned->len, load_frame, net->learned};
    g_autofd int lock = lock_shelf(project_folder, error);
    g_autoptr(VsTensorSet) start = lock >= 0 ? vs_pretrained_load(job, encoder, error) : NULL;
    g_autoptr(VsTensorSet) model =
        start ? vs_segmenter_learn(job, engine, _("Training the depth network"), &plan, start,
                                   &frames, error)
              : NULL;

    if (!model)
        return FALSE;

    g_autoptr(JsonObject) record = vs_document_new("verisim-depth");

    vs_describe_plan(record, &plan, encoder);
    json_object_set_int_member(record, "learned", frames.count);
    json_object_set_string_member(record, "fingerprint", net->fingerprint);
    return vs_shelf_store(&shelf, project_folder, model, record, error) &&
           read_stored(net, project_folder, error);
}

VsObserving *vs_depth_net_load(VsDepthNet *net, VsJob *job, VsEngine *engine,
                               const char *project_folder, const VsSegmentOptions *options,
                               GError **error)
{
    if (net->state == VS_SEGMENTER_ABSENT || net->state == VS_SEGMENTER_STALE)
        vs_job_note(job, _("%s, so one is trained now, and kept."), net->reason);
    if (net->state != VS_SEGMENTER_READY &&
        !vs_depth_net_train(net, job, engine, project_folder, options, error))
        return NULL;

    g_autoptr(VsTensorSet) model = vs_shelf_read_model(net->record, net->model_path, error);
    VsSize size;

    /* bf16 holds a logarithm too coarsely for millimetres. */
    return model && vs_depth_net_size(model, &size, error)
               ? vs_observing_new_at(engine, "f32", vs_observe_log_depth, model, size, error)
               : NULL;
}

VsPlanes *vs_depth_estimate(VsObserving *net, const VsImage *image, VsBox view, VsSize size,
                            GError **error)
{
    g_autoptr(VsPlanes) log_depth = vs_observing_run_box(net, image, view, error);

    return log_depth ? vs_depth_from_log(log_depth, size) : NULL;
}

VsPlanes *vs_depth_read_view(const VsFrame *frame, VsBox view, VsSize size, GError **error)
{
    g_autoptr(VsPlanes) whole = vs_frame_read_depth(frame, error);

    if (!whole)
        return NULL;

    const VsBox box = vs_box_rescaled(view, size, vs_planes_size(whole));
    VsPlanes *part = vs_planes_new(vs_box_size(box), 1);

    for (gsize y = 0; y < (gsize)box.height; y++)
        memcpy(part->values + (y * box.width), whole->values + ((box.y + y) * whole->width) + box.x,
               box.width * sizeof(float));
    return part;
}

gboolean vs_depth_measure(VsObserving *net, const VsImage *image, VsBox view, const VsFrame *truth,
                          VsDepthError *miss, GError **error)
{
    g_autoptr(VsPlanes) part =
        vs_depth_read_view(truth, view, (VsSize){image->width, image->height}, error);
    g_autoptr(VsPlanes) estimate =
        part ? vs_depth_estimate(net, image, view, vs_planes_size(part), error) : NULL;

    if (estimate)
        *miss = vs_depth_error(estimate, part);
    return estimate != NULL;
}
