#include "app/jobs/translate.h"

#include "app/jobs/job-private.h"
#include "app/jobs/model.h"
#include "app/jobs/teamwork.h"
#include "app/jobs/translate-video.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *model_path, *input, *out;
    gboolean native;
    VsSelection *selection; /* or NULL */
    VsTranslateResult result;
} Translate;

typedef struct {
    const char *out;
    const GPtrArray *frames;
    VsModel *model;
    GError **unread; /* one for each frame */
} Batch;

static gboolean translate_frame(guint index, gpointer data, GError **error)
{
    const Batch *batch = data;
    const VsFrame *frame = batch->frames->pdata[index];
    g_autoptr(VsImage) source = vs_image_read(frame->image_path, &batch->unread[index]);

    if (!source)
        return TRUE;

    g_autofree char *path = vs_batch_output_path(batch->out, frame);
    g_autoptr(VsImage) result = vs_model_translate(batch->model, source, error);
    if (!result)
        vs_file_blame(frame->image_path, error);
    return result && vs_file_make_folder(batch->out, error) &&
           vs_image_write_synthetic(
               result, vs_translation_text(vs_model_reads_patients(batch->model)), path, error);
}

/* A doubt about a video skips nothing. */
static void skip_problems(VsJob *job, VsTranslateResult *result, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        const VsProblem *problem = problems->pdata[i];
        if (problem->kind == VS_PROBLEM_OUT_OF_BODY)
            vs_job_note(job, "%s: %s", vs_file_label(problem->path), problem->cause);
    }
    vs_skipped_add_problems(result->skipped, problems);
}

static double seconds_each(gint64 start, guint count)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC / count;
}

/* Hashing a model takes as long as a GPU needs for many pictures, so one process goes without. */
static VsModel *open_model(const Translate *translate, GError **error)
{
    g_autofree char *sha256 = NULL;

    if (vs_engine_team(translate->engine)->size == 1)
        return vs_model_open(translate->engine, translate->model_path, translate->native, error);
    return vs_model_open_checked(translate->engine, translate->model_path, translate->native,
                                 &sha256, error);
}

static gboolean translate_videos(VsJob *job, Translate *translate, VsModel *model, GError **error)
{
    VsTranslateResult *result = &translate->result;
    g_autoptr(VsSelection) all = vs_selection_new_for_translation();
    g_autoptr(VsFramePlan) plan = vs_plan_frames(
        job, translate->input, translate->selection ? translate->selection : all, error);
    gint64 start = g_get_monotonic_time();

    if (!plan || !vs_translate_frames(job, model, plan, translate->out, result->fates, error))
        return FALSE;
    result->images = result->fates[VS_FATE_KEPT] + result->fates[VS_FATE_OUT_OF_BODY];
    result->seconds_per_image = seconds_each(start, result->images);
    skip_problems(job, result, plan->problems);
    return TRUE;
}

static gboolean translate_pictures(VsJob *job, Translate *translate, VsModel *model, GError **error)
{
    VsTranslateResult *result = &translate->result;
    const VsTeam *team = vs_engine_team(translate->engine);
    g_autoptr(VsDataset) dataset = vs_dataset_list(translate->input, error);

    if (dataset && (translate->selection || vs_out_is_video(translate->out)))
        return vs_fail(
            error, VS_ERROR_INVALID_SETTING,
            _("%s holds pictures. Only from a video can frames be chosen, or a video be made"),
            vs_file_label(translate->input));

    /* The last check also keeps every rank from writing until all have looked. */
    if (!dataset || !vs_batch_check_out(translate->input, translate->out, dataset->frames, error) ||
        !vs_team_check_same_frames(team, dataset->frames, error))
        return FALSE;

    g_autofree GError **unread = g_new0(GError *, dataset->frames->len);
    Batch batch = {translate->out, dataset->frames, model, unread};
    gint64 start = g_get_monotonic_time();
    VsJobItems items = {_("Translating"), dataset->frames->len, vs_model_threads(model),
                        translate_frame, &batch};
    gboolean done = vs_job_spread(job, team, &items, error) &&
                    vs_team_pool_causes(team, unread, items.count, error);

    result->images = vs_skipped_add_unread(result->skipped, dataset, unread);
    if (!done)
        return FALSE;
    if (result->images == 0) {
        const VsSkippedFile *first = result->skipped->pdata[0];
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Nothing was translated. %s: %s"),
                       vs_file_label(first->path), first->cause);
    }
    result->seconds_per_image = seconds_each(start, result->images);
    return TRUE;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Translate *translate = state;
    g_autoptr(VsModel) model = open_model(translate, error);

    if (!model)
        return FALSE;
    if (!vs_path_is_footage(translate->input))
        return translate_pictures(job, translate, model, error);
    /* Each frame is decoded from those before it, so one rank takes them all. */
    return vs_engine_team(translate->engine)->rank > 0 ||
           translate_videos(job, translate, model, error);
}

static void free_translate(gpointer state)
{
    Translate *translate = state;

    g_object_unref(translate->engine);
    g_free(translate->model_path);
    g_free(translate->input);
    g_free(translate->out);
    g_clear_pointer(&translate->selection, vs_selection_free);
    g_ptr_array_unref(translate->result.skipped);
    g_free(translate);
}

static const VsJobKind kind = {run, free_translate};

VsJob *vs_translate_job_new(VsEngine *engine, const char *model, const char *input, const char *out,
                            gboolean native)
{
    Translate *translate = g_new(Translate, 1);

    *translate = (Translate){.engine = g_object_ref(engine),
                             .model_path = g_strdup(model),
                             .input = g_strdup(input),
                             .out = g_strdup(out),
                             .native = native,
                             .result.skipped = vs_skipped_new()};
    return vs_job_new(&kind, translate);
}

void vs_translate_job_select(VsJob *job, const VsSelection *selection)
{
    Translate *translate = vs_job_state(job, &kind);

    g_return_if_fail(!translate->selection);
    translate->selection = vs_selection_copy(selection);
}

const VsTranslateResult *vs_translate_job_result(VsJob *job)
{
    return &((Translate *)vs_job_state(job, &kind))->result;
}
