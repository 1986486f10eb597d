/* `segment` and `depth`, which train the same network. */
#include "app/segment/segment.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/evaluate/report-json.h"
#include "app/navigate/depth-job.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *steps, *seed, *size, *encoder;

static const GOptionEntry options[] = {
    VS_OPTION("steps", &steps, "N", N_("How many steps it learns for")),
    VS_OPTION("seed", &seed, "N", N_("The seed of all random choices")),
    VS_OPTION("size", &size, "WIDTHxHEIGHT", N_("The size that it sees frames at")),
    VS_OPTION("encoder", &encoder, "NAME", N_("resnet18 (the default), resnet34 or resnet50")),
    G_OPTION_ENTRY_NULL,
};

static void say_score(VsCall *call, JsonObject *object, const char *key, const char *title)
{
    if (json_object_get_null_member(object, key))
        vs_say(call, _("       –  %s (not in those frames)"), title);
    else
        vs_say(call, "  %6.3f  %s", json_object_get_double_member(object, key), title);
}

static void describe(VsCall *call, const VsSegmenter *segmenter)
{
    g_autoptr(GPtrArray) classes = vs_json_objects(segmenter->record, "classes");

    vs_copy_members(call->json, segmenter->record,
                    (const char *const[]){"miou", "pixel_accuracy", "class_accuracy", "classes",
                                          "encoder", "size", "steps", "seed", "videos_known",
                                          "learned", "held_out", NULL});
    vs_put_path(call->json, "model", segmenter->model_path);
    vs_say(call, _("Frames learned from: %u. Frames held out to check it: %u"),
           segmenter->lessons->learned->len, segmenter->lessons->held_out->len);
    vs_say(call, _("     IoU  class"));
    for (guint i = 0; i < classes->len; i++)
        say_score(call, classes->pdata[i], "iou", vs_json_text(classes->pdata[i], "name"));
    say_score(call, segmenter->record, "miou", _("mean (mIoU)"));
    vs_say(call, _("Model: %s"), vs_file_label(segmenter->model_path));
}

static gboolean read_options(VsSegmentOptions *chosen, GError **error)
{
    guint64 step_count = 0;

    if (!vs_read_number("--steps", steps, 1, &step_count, error))
        return FALSE;
    *chosen = (VsSegmentOptions){.steps = (int)step_count, .encoder = encoder};
    return vs_read_number("--seed", seed, 0, &chosen->seed, error) &&
           (!size || vs_size_parse(size, &chosen->size, error));
}

static gboolean run(VsCall *call, GError **error)
{
    VsSegmentOptions chosen;

    if (!read_options(&chosen, error))
        return FALSE;

    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);
    g_autoptr(VsJob) job = project ? vs_segment_job_new(call->engine, project, &chosen) : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_segment_job_result(job));
    return TRUE;
}

const VsCommand vs_segment_command = {
    .name = "segment",
    .operands = "PROJECT",
    .summary = N_("Trains the project’s segmenter on its real masks"),
    .options = options,
    .computes = TRUE,
    .run = run,
};

static void describe_depth(VsCall *call, const VsDepthResult *result)
{
    const VsDepthError miss = result->error;

    json_object_set_member(call->json, "abs_rel", vs_json_number_new(miss.abs_rel));
    json_object_set_member(call->json, "sq_rel", vs_json_number_new(miss.sq_rel));
    json_object_set_member(call->json, "rmse", vs_json_number_new(miss.rmse));
    json_object_set_int_member(call->json, "held_out", result->held_out);
    vs_copy_members(call->json, result->net->record,
                    (const char *const[]){"learned", "encoder", "size", "steps", "seed", NULL});
    vs_put_path(call->json, "model", result->net->model_path);
    vs_say(call, _("Virtual frames learned from: %u"), result->net->learned->len);
    if (result->held_out > 0)
        vs_say(call, _("On %u of the %s split: AbsRel %.3f, SqRel %.3f mm, RMSE %.2f mm"),
               result->held_out, vs_split_name(result->split), miss.abs_rel, miss.sq_rel,
               miss.rmse);
    else
        vs_say(call, _("To check it, add virtual frames with depth to the validation split."));
    vs_say(call, _("Model: %s"), vs_file_label(result->net->model_path));
}

static gboolean run_depth(VsCall *call, GError **error)
{
    VsSegmentOptions chosen;
    g_autoptr(VsJob) job = read_options(&chosen, error)
                               ? vs_depth_job_new(call->engine, call->operands[0], &chosen)
                               : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;
    describe_depth(call, vs_depth_job_result(job));
    return TRUE;
}

const VsCommand vs_depth_command = {
    .name = "depth",
    .operands = "PROJECT",
    .summary = N_("Trains the project’s depth network on its virtual frames"),
    .options = options,
    .computes = TRUE,
    .run = run_depth,
};
