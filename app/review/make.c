#include "app/review/make.h"

#include "app/distortion/filter.h"
#include "app/jobs/job-private.h"
#include "app/project/run-record.h"
#include "app/review/mixing.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { ITEMS_PER_REPEAT = 10 };

gboolean vs_review_request_check(const VsReviewRequest *request, GError **error)
{
    const guint runs = request->runs ? g_strv_length((char **)request->runs) : 0;
    const guint fewest = request->kind == VS_REVIEW_REALISM ? 2 : 1;

    if (runs < vs_review_kind_sides(request->kind))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, "%s",
                       request->kind == VS_REVIEW_COMPARE ? _("A comparison needs two runs or more")
                                                          : _("A review needs a run"));
    for (guint i = 0; i < runs; i++)
        if (g_strv_contains(request->runs + i + 1, request->runs[i]))
            return vs_fail(error, VS_ERROR_INVALID_SETTING, _("The run %s is named twice"),
                           vs_file_label(request->runs[i]));
    if (request->count < fewest)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("This review can have %u to %d items"),
                       fewest, VS_REVIEW_MOST_ITEMS);
    if (request->repeats > (int)MIN(request->count / 2, request->count - fewest))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("Of %u items, at most %u can be repeats"),
                       request->count, MIN(request->count / 2, request->count - fewest));
    return !request->worst_first || request->kind == VS_REVIEW_QUALITY ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("Only a quality review can show the worst first: a blinded study needs a "
                     "random sample"));
}

gboolean vs_review_check_direction(const VsReviewRequest *request, guint to_virtual, GError **error)
{
    if (to_virtual > 0 && to_virtual < g_strv_length((char **)request->runs))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The runs of a review must all have one direction"));
    return to_virtual == 0 || request->kind != VS_REVIEW_REALISM ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("A virtual view is not meant to pass for real. Choose a quality review or a "
                     "comparison"));
}

static void free_run(gpointer data)
{
    VsReviewRun *run = data;

    g_free(run->name);
    g_clear_pointer(&run->translations, vs_translations_free);
    g_clear_pointer(&run->numbering, vs_numbering_free);
    g_clear_pointer(&run->picks, vs_picks_unref);
    g_clear_pointer(&run->scores, vs_scores_unref);
    g_free(run);
}

static gboolean open_run(VsReviewRun *run, VsEngine *engine, VsProject *project,
                         VsProjectSnapshot *snapshot, GError **error)
{
    const VsDistortionFilter none = {0};
    g_autofree char *folder = vs_run_find(vs_project_folder(project), run->name, error);
    g_autoptr(VsRunRecord) record = folder ? vs_run_record_read(folder, error) : NULL;

    run->translations =
        record ? vs_translations_open_any(engine, folder, VS_NEWEST_MODEL, error) : NULL;
    if (!run->translations)
        return FALSE;

    const VsDomainKind source = vs_translations_source(run->translations);
    const GPtrArray *frames = snapshot->domains[source].frames;

    run->numbering = vs_numbering_of_domain(snapshot, source);
    run->step = record->checkpoint;
    if (record->settings)
        run->trained_size = vs_settings_size(record->settings, "size");
    run->picks =
        vs_picks_read(vs_project_folder(project), snapshot, run->name, run->translations, error);
    if (!run->picks)
        return FALSE;
    for (guint i = 0; i < frames->len; i++)
        vs_numbering_claim_edit(run->numbering,
                                vs_picks_current(run->picks, frames->pdata[i]).edit);
    return vs_filter_find_scores(none, project, snapshot, run->name, &run->scores, error) &&
           vs_filter_check_scores(none, run->translations, &run->scores, error);
}

static VsDomainKind source_of(const GPtrArray *runs, guint index)
{
    return vs_translations_source(((const VsReviewRun *)runs->pdata[index])->translations);
}

static GPtrArray *open_runs(VsEngine *engine, VsProject *project, VsProjectSnapshot *snapshot,
                            const VsReviewRequest *request, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run);
    guint to_virtual = 0;

    for (const char *const *name = request->runs; *name; name++) {
        VsReviewRun *run = g_new0(VsReviewRun, 1);

        run->name = g_strdup(*name);
        g_ptr_array_add(runs, run);
        if (!open_run(run, engine, project, snapshot, error))
            return NULL;
        to_virtual += vs_translations_source(run->translations) == VS_REAL;
        if (request->worst_first && !run->scores) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("The run %s has no current scores. To show its worst first, score it: with "
                      "“verisim distortion”, or on the Inspect page"),
                    vs_file_label(*name));
            return NULL;
        }
    }
    return vs_review_check_direction(request, to_virtual, error) ? g_steal_pointer(&runs) : NULL;
}

static GArray *draw(const VsReviewRequest *request, const VsProjectSnapshot *snapshot,
                    const GPtrArray *runs, GError **error)
{
    GPtrArray *all = snapshot->domains[source_of(runs, 0)].frames;
    g_autoptr(GPtrArray) frames =
        source_of(runs, 0) == VS_REAL ? vs_frames_inside_body(all) : g_ptr_array_ref(all);
    g_autoptr(GArray) draws = NULL;

    if (request->worst_first)
        draws = vs_draw_worst_first(frames, runs);
    else if (request->kind == VS_REVIEW_COMPARE)
        draws = vs_draw_pairs(frames, runs, request->seed);
    else
        draws = vs_draw_at_random(frames, runs, request->seed);
    if (draws->len > 0)
        return g_steal_pointer(&draws);
    if (request->worst_first)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("Every scored picture has a verdict already"));
    else if (request->kind == VS_REVIEW_COMPARE)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("These runs have no frame in common"));
    else
        vs_fail(error, VS_ERROR_BAD_INPUT, _("There is no frame to review"));
    return NULL;
}

static gboolean add_items(VsItemMaker *maker, const VsProjectSnapshot *snapshot,
                          const GArray *draws, guint wanted, GError **error)
{
    if (maker->review->kind == VS_REVIEW_REALISM
            ? !vs_mixing_add(maker, snapshot->domains[VS_REAL].frames, draws, wanted, error)
            : !vs_items_add(maker, draws, wanted, error))
        return FALSE;

    const GArray *items = maker->review->items;

    /* Real frames come first, so a study that ends with one has nothing else. */
    if (items->len == 0 || !vs_review_item(maker->review, items->len - 1)->sides[0].run)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("No picture can be shown. %s"),
                       maker->cause ? maker->cause->message : "");
    if (maker->skipped > 0)
        vs_job_note(maker->job,
                    g_dngettext(GETTEXT_PACKAGE, "%u frame was passed over. %s",
                                "%u frames were passed over. For one: %s", maker->skipped),
                    maker->skipped, maker->cause->message);
    return TRUE;
}

/* Of a review that has `distinct` different items. */
static guint repeats_for(const VsReviewRequest *request, guint distinct)
{
    return request->repeats < 0
               ? MIN(request->count / ITEMS_PER_REPEAT, distinct / (ITEMS_PER_REPEAT - 1))
               : MIN((guint)request->repeats, distinct);
}

/* A count past the limit is no fault if the frames run out before it. */
static gboolean check_length(const VsReviewRequest *request, const VsProjectSnapshot *snapshot,
                             const GArray *draws, GError **error)
{
    const guint real = snapshot->domains[VS_REAL].frames->len;
    const guint distinct =
        request->kind == VS_REVIEW_REALISM ? 2 * MIN(draws->len, real) + 1 : draws->len;

    return MIN(request->count, distinct + repeats_for(request, distinct)) <= VS_REVIEW_MOST_ITEMS ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("A review can have at most %d items"),
                   VS_REVIEW_MOST_ITEMS);
}

static gboolean fill(VsItemMaker *maker, const VsProjectSnapshot *snapshot, const GArray *draws,
                     const VsReviewRequest *request, GError **error)
{
    const guint repeats = repeats_for(request, request->count);
    const gboolean done = add_items(maker, snapshot, draws, request->count - repeats, error);

    g_clear_error(&maker->cause);
    if (!done)
        return FALSE;
    vs_review_arrange(maker->review, repeats_for(request, maker->review->items->len));
    if (maker->review->items->len < request->count)
        vs_job_note(maker->job, _("The frames suffice for only %u of the %u items."),
                    maker->review->items->len, request->count);
    return vs_job_may_continue(maker->job, error);
}

static void note_unnamed_classes(VsJob *job, const GPtrArray *classes)
{
    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = &((const VsDomainClass *)classes->pdata[i])->class;

        if (!class->named && !class->ignored && class->pixels > 0) {
            vs_job_note(job,
                        _("Reviewers will see “%s”. Name the classes, and make the review again."),
                        class->name);
            return;
        }
    }
}

/* NULL, unless the runs translate real frames. They then hide what it has found. */
static VsFrameText *hide_text(VsJob *job, const VsProjectSnapshot *snapshot, const GPtrArray *runs)
{
    if (source_of(runs, 0) != VS_REAL)
        return NULL;
    vs_job_report(job, _("Looking for burnt-in text"), 0, 0);

    VsFrameText *text =
        vs_frame_text_find(snapshot->domains[VS_REAL].frames, vs_job_cancellable(job));

    for (guint i = 0; i < runs->len; i++)
        vs_translations_hide_text(((const VsReviewRun *)runs->pdata[i])->translations, text);
    return text;
}

static VsReview *make(VsJob *job, VsEngine *engine, VsProject *project,
                      const VsReviewRequest *request, GError **error)
{
    g_autoptr(VsProjectSnapshot) snapshot =
        vs_review_request_check(request, error) ? vs_project_snapshot(project, error) : NULL;
    g_autoptr(GPtrArray) runs =
        snapshot ? open_runs(engine, project, snapshot, request, error) : NULL;
    g_autoptr(GArray) draws = runs ? draw(request, snapshot, runs, error) : NULL;

    if (!draws || !check_length(request, snapshot, draws, error))
        return NULL;

    g_autoptr(VsReview) review = vs_review_new(request->kind);
    g_autoptr(VsFrameText) text = hide_text(job, snapshot, runs);
    VsItemMaker maker = {
        .job = job,
        .team = vs_engine_team(engine),
        .project = vs_project_folder(project),
        .review = review,
        .text = text,
        .threads = vs_translations_threads(((const VsReviewRun *)runs->pdata[0])->translations)};

    review->worst_first = request->worst_first;
    review->seed = request->seed;
    if (!fill(&maker, snapshot, draws, request, error))
        return NULL;
    if (request->kind == VS_REVIEW_QUALITY)
        note_unnamed_classes(job, snapshot->domains[source_of(runs, 0)].classes);

    g_autoptr(VsDatabase) database = vs_database_begin(maker.project, VS_DATABASE_WRITE, error);

    if (!database)
        return NULL;
    vs_review_store(database, review);
    return vs_database_commit(database, error) ? g_steal_pointer(&review) : NULL;
}

typedef struct {
    VsEngine *engine;
    VsProject *project;
    VsReviewRequest request;
    VsReview *review;
} Making;

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Making *making = state;

    making->review = make(job, making->engine, making->project, &making->request, error);
    return making->review != NULL;
}

static void free_making(gpointer state)
{
    Making *making = state;

    g_object_unref(making->engine);
    vs_project_unref(making->project);
    g_strfreev((char **)making->request.runs);
    g_clear_pointer(&making->review, vs_review_unref);
    g_free(making);
}

static const VsJobKind kind = {run_job, free_making};

VsJob *vs_review_job_new(VsEngine *engine, VsProject *project, const VsReviewRequest *request)
{
    Making *making = g_new(Making, 1);

    *making = (Making){g_object_ref(engine), vs_project_ref(project), *request, NULL};
    making->request.runs = (const char *const *)g_strdupv((char **)request->runs);
    return vs_job_new(&kind, making);
}

VsReview *vs_review_job_result(VsJob *job)
{
    return ((Making *)vs_job_state(job, &kind))->review;
}
