#include "app/navigate/locate.h"

#include "app/evaluate/report-json.h"
#include "app/jobs/frames.h"
#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "app/jobs/picture-batch.h"
#include "app/navigate/anatomy.h"
#include "app/navigate/depth-net.h"
#include "app/navigate/track.h"
#include "app/navigate/view.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/field-of-view.h"
#include "engine/metrics/interval.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define NO_POSES                                                                                   \
    N_("The project’s virtual frames have no poses, which a poses.csv beside them gives")

typedef struct {
    VsEngine *engine;
    char *project, *run, *input, *out, *anatomy;
    double picture_rate;
    VsSelection *selection;
    VsLocateResult result;
} Locate;

/* All that lasts while it runs. */
typedef struct {
    VsJob *job;
    Locate *locate;
    VsProject *project;
    VsProjectSnapshot *snapshot;
    VsTranslations *translations;
    VsStaging *staging;

    /* Of videos, or else of pictures. */
    VsFramePlan *plan;
    VsFrameSource *source;
    VsDataset *pictures;

    VsDepthNet *depth_net;
    VsObserving *depth; /* NULL without depth */
    GPtrArray *posed;   /* NULL without poses, as the next two */
    VsRetrieval *retrieval;
    VsAtlas *atlas;

    VsTrackPoint *points;
    guint count;
} Work;

static void clear_work(Work *work)
{
    for (guint i = 0; i < work->count; i++)
        g_free(work->points[i].name);
    g_free(work->points);
    g_clear_pointer(&work->atlas, vs_atlas_free);
    g_clear_pointer(&work->retrieval, vs_retrieval_free);
    g_clear_pointer(&work->posed, g_ptr_array_unref);
    g_clear_pointer(&work->depth, vs_observing_free);
    g_clear_pointer(&work->depth_net, vs_depth_net_free);
    g_clear_pointer(&work->pictures, vs_dataset_free);
    g_clear_pointer(&work->source, vs_frame_source_free);
    g_clear_pointer(&work->plan, vs_frame_plan_free);
    g_clear_pointer(&work->staging, vs_staging_free);
    g_clear_pointer(&work->translations, vs_translations_free);
    g_clear_pointer(&work->snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&work->project, vs_project_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, clear_work)

static gboolean open_run(Work *work, GError **error)
{
    const Locate *locate = work->locate;

    work->project = vs_project_open(locate->project, error);
    work->snapshot = work->project ? vs_project_snapshot(work->project, error) : NULL;

    g_autofree char *folder =
        work->snapshot ? vs_run_find(vs_project_folder(work->project), locate->run, error) : NULL;

    if (folder)
        work->translations =
            vs_translations_open_from(locate->engine, folder, VS_NEWEST_MODEL, VS_REAL, error);
    return work->translations &&
           (!vs_translations_are_imported(work->translations) ||
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("%s is another tool’s output, and has no model to translate a video with"),
                    vs_file_label(locate->run)));
}

static gboolean find_means(Work *work, GError **error)
{
    g_autoptr(VsAnatomies) anatomies = vs_anatomies_new(work->snapshot);
    const char *mesh = NULL;

    if (anatomies->list->len > 0) {
        work->posed = vs_anatomies_choose(anatomies, work->locate->anatomy, &mesh, error);
        if (!work->posed)
            return FALSE;
    } else if (work->locate->anatomy) {
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", _(NO_POSES));
    }
    work->locate->result.mesh = g_strdup(mesh);
    work->depth_net = vs_depth_net_open(vs_project_folder(work->project), work->snapshot);
    return work->posed || work->depth_net->state != VS_SEGMENTER_IMPOSSIBLE ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("Neither depth nor poses can be given. %s. %s"),
                   work->depth_net->reason, _(NO_POSES));
}

static gboolean picks_frames(const VsSelection *selection)
{
    return selection->rate > 0 || selection->from > 0 || isfinite(selection->to) ||
           selection->phases || selection->list || selection->cap > 0 || selection->drop_duplicates;
}

static gboolean open_input(Work *work, GError **error)
{
    const Locate *locate = work->locate;
    const VsScanMonitor monitor = vs_job_scan_monitor(work->job);
    const gboolean is_video = vs_path_is_footage(locate->input);

    if (is_video && locate->picture_rate > 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--fps is for pictures, and a video has its own times"));
    if (is_video) {
        work->plan = vs_plan_frames(work->job, locate->input, locate->selection, error);
        return work->plan && vs_announce_frames(work->job, work->plan, locate->out, error);
    }
    work->pictures = vs_dataset_scan_as(locate->input, &(VsScanOptions){.domain = VS_SCAN_REAL},
                                        &monitor, error);
    return work->pictures &&
           (!picks_frames(locate->selection) ||
            vs_fail(error, VS_ERROR_INVALID_SETTING,
                    _("%s holds pictures, and only from a video can frames be chosen"),
                    vs_file_label(locate->input)));
}

static gboolean load_networks(Work *work, GError **error)
{
    const char *project = vs_project_folder(work->project);
    VsEngine *engine = work->locate->engine;

    if (work->depth_net->state != VS_SEGMENTER_IMPOSSIBLE &&
        !(work->depth = vs_depth_net_load(work->depth_net, work->job, engine, project,
                                          &(VsSegmentOptions){0}, error)))
        return FALSE;
    if (work->posed && (work->retrieval = vs_retrieval_new(work->job, engine, error)))
        work->atlas = vs_atlas_new(work->job, work->retrieval, project, work->posed, error);
    return !work->posed || work->atlas;
}

static gboolean locate_picture(const Work *work, VsTrackPoint *point, const VsImage *picture,
                               VsBox view, GError **error)
{
    g_autoptr(VsImage) image = vs_translate_view(work->translations, picture, view, error);
    g_autoptr(VsPlanes) depth = NULL;

    return image &&
           (!work->depth ||
            (depth = vs_depth_estimate(work->depth, image, view, vs_box_size(view), error))) &&
           (!work->atlas || vs_atlas_find(work->atlas, image, view, NULL, &point->match, error)) &&
           vs_track_write_frame(vs_staging_folder(work->staging), point->name, image, depth, view,
                                error);
}

/* One for the whole video, since another crop would be another scale to the depth network. */
static VsBox view_of(const VsPick *pick)
{
    const VsBox view = pick->clip->view, cut = pick->box;
    const int left = MAX(view.x - cut.x, 0), top = MAX(view.y - cut.y, 0);
    const int right = MIN(view.x + view.width - cut.x, cut.width);
    const int bottom = MIN(view.y + view.height - cut.y, cut.height);

    return left < right && top < bottom ? (VsBox){left, top, right - left, bottom - top}
                                        : (VsBox){0, 0, cut.width, cut.height};
}

static gboolean take_video_frame(G_GNUC_UNUSED guint index, gpointer data, GError **error)
{
    const Work *work = data;
    g_auto(VsVideoFrame) frame = {0};

    if (!vs_frame_source_next(work->source, &frame, error))
        return FALSE;

    const VsClip *clip = frame.pick->clip;
    VsTrackPoint *point = work->points + frame.index;

    for (const VsPick *pick = (const VsPick *)work->plan->picks->data; pick < frame.pick; pick++)
        point += pick->numbers->len;
    *point = (VsTrackPoint){vs_clip_frame_name(clip, frame.number), clip->name,
                            clip->video->times[frame.number], .fate = frame.fate};
    if (frame.image && vs_image_is_blank(frame.image))
        point->fate = VS_FATE_BLANK;
    return point->fate != VS_FATE_KEPT ||
           locate_picture(work, point, frame.image, view_of(frame.pick), error);
}

static gboolean take_picture(guint index, gpointer data, GError **error)
{
    const Work *work = data;
    const VsFrame *frame = work->pictures->frames->pdata[index];

    if (work->points[index].fate != VS_FATE_KEPT)
        return TRUE;

    g_autoptr(VsImage) picture = vs_frame_read_image(frame, error);

    return picture && locate_picture(work, &work->points[index], picture, frame->view, error);
}

static void list_pictures(Work *work)
{
    const double rate = work->locate->picture_rate;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < work->count; i++) {
        const VsFrame *frame = work->pictures->frames->pdata[i];
        const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(counts, frame->group));

        g_hash_table_insert(counts, frame->group, GUINT_TO_POINTER(place + 1));
        work->points[i] = (VsTrackPoint){g_strdup(frame->name), frame->group,
                                         .time = rate > 0 ? place / rate : (double)NAN};
        if (frame->blank)
            work->points[i].fate = VS_FATE_BLANK;
        else if (frame->out_of_body && work->locate->selection->drop_out_of_body)
            work->points[i].fate = VS_FATE_OUT_OF_BODY;
    }
}

static void list_skipped(const Work *work)
{
    const GPtrArray *problems = work->plan ? work->plan->problems : work->pictures->problems;
    g_autoptr(GPtrArray) lost = g_ptr_array_new();

    for (guint i = 0; i < problems->len; i++) {
        VsProblem *problem = problems->pdata[i];

        if (problem->kind == VS_PROBLEM_UNREADABLE || problem->kind == VS_PROBLEM_UNSUPPORTED)
            g_ptr_array_add(lost, problem);
        else if (work->plan)
            vs_job_note(work->job, "%s: %s", vs_file_label(problem->path), problem->cause);
    }
    vs_skipped_add_problems(work->locate->result.skipped, lost);
}

static gboolean locate_all(Work *work, GError **error)
{
    guint *fates = work->locate->result.fates;

    work->count = work->plan ? work->plan->frames : work->pictures->frames->len;
    work->points = g_new0(VsTrackPoint, work->count);
    if (work->plan)
        work->source = vs_frame_source_new(work->plan);
    else
        list_pictures(work);

    const VsJobItems items = {_("Locating"), work->count,
                              vs_translations_threads(work->translations),
                              work->plan ? take_video_frame : take_picture, work};

    if (!vs_job_spread(work->job, &vs_alone, &items, error))
        return FALSE;
    for (guint i = 0; i < work->count; i++)
        fates[work->points[i].fate]++;
    list_skipped(work);

    g_autofree char *dropped = vs_fates_text(fates, FALSE);

    return fates[VS_FATE_KEPT] > 0 ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("Nothing in %s can be located. %s"),
                   vs_file_label(work->locate->input), dropped);
}

static double median_score(const Work *work)
{
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < work->count; i++)
        if (work->points[i].match.frame)
            g_array_append_val(scores, work->points[i].match.score);
    return vs_median((double *)scores->data, scores->len);
}

static JsonObject *describe(const Work *work)
{
    const Locate *locate = work->locate;
    JsonObject *record = vs_document_new("verisim-locate");
    g_autofree char *mesh = locate->result.mesh ? vs_file_digest(locate->result.mesh, NULL) : NULL;
    const char *const texts[][2] = {
        {"run", vs_file_label(locate->run)},
        {"model_sha256", vs_translations_identity(work->translations)},
        {"depth_sha256", work->depth_net->identity},
        {"no_depth", work->depth_net->reason},
        {"retrieval", work->atlas ? vs_retrieval_name(work->retrieval) : NULL},
        {"mesh_sha256", mesh},
        {"no_poses", work->atlas ? NULL : _(NO_POSES)},
    };

    json_object_set_int_member(record, "frames", locate->result.fates[VS_FATE_KEPT]);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        json_object_set_string_member(record, texts[i][0], texts[i][1]);
    json_object_set_int_member(record, "virtual_frames", work->posed ? work->posed->len : 0);
    json_object_set_member(record, "median_score", vs_json_number_new(median_score(work)));
    return record;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Locate *locate = state;
    g_auto(Work) work = {.job = job, .locate = locate};

    /* What can be refused is, before a depth network is trained. */
    if (!open_run(&work, error) || !find_means(&work, error) ||
        !(work.staging = vs_staging_new(locate->out, error)) || !open_input(&work, error) ||
        !load_networks(&work, error) || !locate_all(&work, error))
        return FALSE;
    locate->result.record = describe(&work);
    return vs_track_write_tables(vs_staging_folder(work.staging), work.points, work.count,
                                 work.depth != NULL, locate->result.record, error) &&
           vs_staging_publish(work.staging, VS_TRACK_RECORD, error);
}

static void free_locate(gpointer state)
{
    Locate *locate = state;

    g_object_unref(locate->engine);
    g_free(locate->project);
    g_free(locate->run);
    g_free(locate->input);
    g_free(locate->out);
    g_free(locate->anatomy);
    vs_selection_free(locate->selection);
    g_clear_pointer(&locate->result.record, json_object_unref);
    g_free(locate->result.mesh);
    g_ptr_array_unref(locate->result.skipped);
    g_free(locate);
}

static const VsJobKind kind = {run, free_locate};

VsJob *vs_locate_job_new(VsEngine *engine, const VsLocateRequest *request)
{
    Locate *locate = g_new(Locate, 1);

    *locate = (Locate){.engine = g_object_ref(engine),
                       .project = g_strdup(request->project),
                       .run = g_strdup(request->run),
                       .input = g_strdup(request->input),
                       .out = g_strdup(request->out),
                       .anatomy = g_strdup(request->anatomy),
                       .picture_rate = request->picture_rate,
                       .selection = vs_selection_copy(request->selection),
                       .result.skipped = vs_skipped_new()};
    return vs_job_new(&kind, locate);
}

const VsLocateResult *vs_locate_job_result(VsJob *job)
{
    return &((Locate *)vs_job_state(job, &kind))->result;
}
