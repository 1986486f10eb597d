#include "app/evaluate/evaluation.h"

#include "app/annotate/run-edits.h"
#include "app/evaluate/choice.h"
#include "app/evaluate/marks.h"
#include "app/jobs/job-private.h"
#include "app/project/digest.h"
#include "app/project/run.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static void free_contender(gpointer data)
{
    VsContender *contender = data;

    g_clear_pointer(&contender->translations, vs_translations_free);
    g_clear_pointer(&contender->scores, vs_scores_unref);
    g_clear_pointer(&contender->numbering, vs_numbering_free);
    g_free(contender->edits);
    g_free(contender);
}

static gboolean add_contender(VsEvaluation *evaluation, const char *run,
                              VsTranslations *translations, GError **error)
{
    VsContender *contender = g_new(VsContender, 1);

    *contender = (VsContender){.run = run,
                               .title = run ? vs_file_label(run) : _("Untranslated"),
                               .translations = translations};
    g_ptr_array_add(evaluation->contenders, contender);
    if (evaluation->report->to_virtual)
        return TRUE;
    contender->numbering = vs_numbering_new(evaluation->snapshot, TRUE);
    if (run && !vs_numbering_follow_run(contender->numbering, evaluation->project,
                                        evaluation->snapshot, run, translations, error))
        return FALSE;
    contender->edits = vs_numbering_list_edits(contender->numbering);
    if (*contender->edits)
        vs_evaluation_note(evaluation,
                           _("Masks of %s that were edited: %u. Its figures are of those "
                             "labels, and so not of the method alone."),
                           contender->title, g_hash_table_size(contender->numbering->edits));
    return TRUE;
}

static gboolean find_direction(VsEvaluation *evaluation, const char *const *runs, GError **error)
{
    const char *from[VS_DOMAIN_COUNT] = {NULL};

    for (; *runs; runs++) {
        g_autofree char *folder = vs_run_find(vs_project_folder(evaluation->project), *runs, error);

        if (!folder)
            return FALSE;
        from[vs_run_source_domain(folder)] = *runs;
    }
    evaluation->report->to_virtual = from[VS_REAL] != NULL;
    if (from[VS_REAL] && from[VS_SYNTHETIC])
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("%s runs in the direction to-real and %s to-virtual, so they cannot be "
                         "compared. Evaluate them one at a time"),
                       vs_file_label(from[VS_SYNTHETIC]), vs_file_label(from[VS_REAL]));
    return !from[VS_REAL] || !evaluation->options.downstream ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("eval-2 and the paper’s protocol are only for the direction to-real, and %s "
                     "runs to-virtual"),
                   vs_file_label(from[VS_REAL]));
}

static gboolean open_runs(VsEvaluation *evaluation, const char *const *runs, GError **error)
{
    if (!evaluation->options.no_baseline)
        add_contender(evaluation, NULL, vs_translations_untranslated(), NULL);
    for (; *runs; runs++) {
        if (g_ptr_array_find_with_equal_func(evaluation->report->runs, vs_file_label(*runs),
                                             g_str_equal, NULL))
            continue;

        g_autofree char *folder = vs_run_find(vs_project_folder(evaluation->project), *runs, error);
        VsTranslations *translations =
            folder ? vs_translations_open_from(evaluation->engine, folder, VS_NEWEST_MODEL,
                                               vs_evaluation_source(evaluation), error)
                   : NULL;

        if (!translations || !add_contender(evaluation, *runs, translations, error))
            return FALSE;
        g_ptr_array_add(evaluation->report->runs, g_strdup(vs_file_label(*runs)));
    }
    return TRUE;
}

static VsMask *read_numbered(gconstpointer numbering, const VsFrame *frame, GError **error)
{
    return vs_numbering_read_mask(numbering, frame, NULL, error);
}

/* A file that only one table needs must not cost the others. */
static gboolean digest_if_readable(VsEvaluation *evaluation, VsSample *sample,
                                   VsMaskReader read_mask, GError **error)
{
    if (!sample || vs_sample_digest(sample, evaluation->job, read_mask, evaluation->numbering,
                                    &sample->failure))
        return TRUE;
    sample->digest = g_strdup("unreadable");
    return vs_job_may_continue(evaluation->job, error);
}

static gboolean digest_samples(VsEvaluation *evaluation, GError **error)
{
    return vs_sample_digest(evaluation->renders, evaluation->job, NULL, NULL, error) &&
           vs_sample_digest(evaluation->labelled, evaluation->job, read_numbered,
                            evaluation->numbering, error) &&
           digest_if_readable(evaluation, evaluation->real, NULL, error) &&
           digest_if_readable(evaluation, evaluation->teaching, read_numbered, error) &&
           digest_if_readable(evaluation, evaluation->patients, read_numbered, error);
}

static gboolean open_project(VsEvaluation *evaluation, const char *folder, GError **error)
{
    evaluation->project = vs_project_open(folder, error);
    if (evaluation->project)
        evaluation->snapshot = vs_project_snapshot(evaluation->project, error);
    return evaluation->snapshot != NULL;
}

static gboolean choose_cases(VsEvaluation *evaluation, GError **error)
{
    if (!vs_evaluation_choose_frames(evaluation, error) ||
        !vs_sample_digest(evaluation->real, evaluation->job, NULL, NULL, error) ||
        !digest_if_readable(evaluation, evaluation->renders, NULL, error))
        return FALSE;
    evaluation->marks = vs_marks_new(evaluation);
    evaluation->depth_net =
        vs_depth_net_open(vs_project_folder(evaluation->project), evaluation->snapshot);
    return TRUE;
}

static gboolean choose_frames(VsEvaluation *evaluation, GError **error)
{
    if (evaluation->report->to_virtual)
        return choose_cases(evaluation, error);
    evaluation->numbering = vs_numbering_new(evaluation->snapshot, TRUE);
    evaluation->segmenter =
        vs_segmenter_open(vs_project_folder(evaluation->project), evaluation->snapshot);
    return vs_evaluation_choose_frames(evaluation, error) && digest_samples(evaluation, error);
}

VsEvaluation *vs_evaluation_new(VsJob *job, VsEngine *engine, const char *project_folder,
                                const char *const *runs, JsonObject *options, GError **error)
{
    VsEvaluation *evaluation = g_new(VsEvaluation, 1);

    *evaluation = (VsEvaluation){.job = job,
                                 .engine = engine,
                                 .options = vs_evaluate_options_from_json(options),
                                 .report = vs_report_new(),
                                 .contenders = g_ptr_array_new_with_free_func(free_contender)};
    evaluation->report->options = json_object_ref(options);
    vs_job_report(job, _("Opening the runs"), 0, 0);
    if (vs_evaluate_options_check(&evaluation->options, error) &&
        open_project(evaluation, project_folder, error) &&
        find_direction(evaluation, runs, error) && open_runs(evaluation, runs, error) &&
        choose_frames(evaluation, error))
        return evaluation;
    vs_evaluation_free(evaluation);
    return NULL;
}

void vs_evaluation_free(VsEvaluation *evaluation)
{
    g_clear_pointer(&evaluation->marks, vs_marks_free);
    g_clear_pointer(&evaluation->depth_net, vs_depth_net_free);
    g_clear_pointer(&evaluation->cases, vs_cases_free);
    g_clear_pointer(&evaluation->renders, vs_sample_free);
    g_clear_pointer(&evaluation->labelled, vs_sample_free);
    g_clear_pointer(&evaluation->real, vs_sample_free);
    g_clear_pointer(&evaluation->teaching, vs_sample_free);
    g_clear_pointer(&evaluation->patients, vs_sample_free);
    g_ptr_array_unref(evaluation->contenders);
    g_clear_pointer(&evaluation->segmenter, vs_segmenter_free);
    g_clear_pointer(&evaluation->numbering, vs_numbering_free);
    g_clear_pointer(&evaluation->snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&evaluation->project, vs_project_unref);
    vs_report_unref(evaluation->report);
    g_free(evaluation);
}

gboolean vs_contender_check_unchanged(const VsContender *contender, const char *identity,
                                      GError **error)
{
    return g_str_equal(identity, vs_translations_identity(contender->translations)) ||
           vs_fail(error, VS_ERROR_FAILED, _("The run %s has changed while it was measured"),
                   contender->title);
}

void vs_evaluation_read_scores(VsEvaluation *evaluation)
{
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        VsContender *contender = vs_contender(evaluation, i);

        if (contender->run && !contender->scores && !evaluation->report->to_virtual)
            contender->scores =
                vs_scores_read(evaluation->project, evaluation->snapshot, contender->run, NULL);
    }
}

char *vs_evaluation_planes(const VsEvaluation *evaluation)
{
    const VsLessons *lessons = evaluation->segmenter->lessons;
    GString *text = g_string_new(NULL);

    for (guint plane = 0; lessons && plane < lessons->classes->len; plane++)
        g_string_append_printf(text, "%u ", vs_plane_class(evaluation, plane)->value);
    return g_string_free(text, FALSE);
}

static void put_classes(const VsEvaluation *evaluation, JsonObject *sources)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *planes = vs_evaluation_planes(evaluation);

    vs_checksum_add(checksum, "%s", planes);
    for (guint i = 0; i < evaluation->numbering->classes->len; i++) {
        const VsClass *class = evaluation->numbering->classes->pdata[i];

        vs_checksum_add(checksum, "%u %d %d %s", class->value, class->ignored, class->shared >= 0,
                        class->named ? class->name : "");
    }
    json_object_set_string_member(sources, "classes", g_checksum_get_string(checksum));
}

static void put_run_source(JsonObject *sources, const char *what, const VsContender *contender,
                           const char *identity)
{
    g_autofree char *name = g_strconcat(what, " of ", contender->title, NULL);

    json_object_set_string_member(sources, name, identity);
}

static void put_cases(const VsEvaluation *evaluation, JsonObject *sources)
{
    const VsDepthNet *net = evaluation->depth_net;

    json_object_set_string_member(sources, "real frames", evaluation->real->digest);
    json_object_set_string_member(sources, "virtual frames", evaluation->renders->digest);
    json_object_set_string_member(sources, "pairs, depth, poses and corruptions",
                                  evaluation->cases->digest);
    json_object_set_string_member(sources, "depth network", net->identity ? net->identity : "none");
}

static void put_labelled_frames(const VsEvaluation *evaluation, JsonObject *sources)
{
    const VsSegmenter *segmenter = evaluation->segmenter;

    json_object_set_string_member(sources, "renders", evaluation->renders->digest);
    put_classes(evaluation, sources);
    json_object_set_string_member(sources, "synthetic masks", evaluation->labelled->digest);
    json_object_set_string_member(sources, "real frames", evaluation->real->digest);
    json_object_set_string_member(sources, "real masks",
                                  segmenter->lessons ? segmenter->lessons->fingerprint : "none");
    if (!evaluation->options.paper)
        json_object_set_string_member(sources, "segmenter",
                                      segmenter->identity ? segmenter->identity : "none");
    if (evaluation->teaching) {
        json_object_set_string_member(sources, "training renders", evaluation->teaching->digest);
        json_object_set_string_member(sources, "held-out patients", evaluation->patients->digest);
    }
}

JsonObject *vs_evaluation_sources(const VsEvaluation *evaluation)
{
    JsonObject *sources = json_object_new();

    (evaluation->report->to_virtual ? put_cases : put_labelled_frames)(evaluation, sources);
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        if (contender->run)
            put_run_source(sources, "translations", contender,
                           vs_translations_identity(contender->translations));
        if (contender->edits && *contender->edits) {
            g_autofree char *sum =
                g_compute_checksum_for_string(G_CHECKSUM_SHA256, contender->edits, -1);

            put_run_source(sources, "edited masks", contender, sum);
        }
        if (contender->scores)
            put_run_source(sources, "distortion scores", contender,
                           vs_scores_identity(contender->scores));
    }
    return sources;
}

const char *vs_evaluation_protocol(const VsEvaluation *evaluation)
{
    const VsEvaluateOptions *options = &evaluation->options;

    if (!options->paper)
        return _("Standard protocol.");
    if (options->steps || options->size.width || options->encoder || options->frames)
        return _("The paper’s protocol, changed by options.");
    return _("The paper’s protocol.");
}

void vs_evaluation_note(VsEvaluation *evaluation, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(evaluation->report->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void vs_evaluation_add_columns(const VsEvaluation *evaluation, VsScoreTable *table)
{
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        vs_score_table_add_column(table, contender->run ? "translated" : "untranslated",
                                  contender->run ? contender->title : NULL, contender->title);
    }
}

void vs_score_table_explain(const VsEvaluation *evaluation, VsScoreTable *table,
                            const VsSample *sample, guint units, char *protocol)
{
    const char *intervals = units >= 2 ? _("Intervals are 95 percent, from resampling videos.")
                                       : _("Intervals need two videos or more.");

    table->frames = sample->frames->len;
    table->videos = sample->videos->len;
    table->protocol = g_strjoin(" ", protocol, evaluation->choosing ? NULL : intervals, NULL);
    g_free(protocol);
}

gboolean vs_score_table_go_without(VsScoreTable *table, const char *missing, GError *cause,
                                   GError **error)
{
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_propagate_error(error, cause);
        return FALSE;
    }
    table->missing = g_strdup(missing);
    table->cause = cause ? g_utf8_make_valid(cause->message, -1) : NULL;
    g_clear_error(&cause);
    return TRUE;
}

gboolean vs_evaluation_has_lessons(const VsEvaluation *evaluation, guint fewest_classes,
                                   VsScoreTable *table)
{
    const VsLessons *lessons = evaluation->segmenter->lessons;
    guint matched = 0;
    const char *missing;

    for (guint plane = 0; lessons && plane < lessons->classes->len; plane++)
        matched += vs_plane_class(evaluation, plane)->shared >= 0;
    if (matched >= fewest_classes)
        return TRUE;
    if (evaluation->snapshot->domains[VS_REAL].masks == 0) {
        missing = _("This needs real frames with masks, and the project has none.");
    } else if (evaluation->snapshot->domains[VS_SYNTHETIC].masks == 0) {
        missing = _("This needs renders with masks, and the project has none.");
    } else if (!lessons) {
        missing = _("No segmenter can learn from the project’s real masks.");
        table->cause = g_utf8_make_valid(evaluation->segmenter->reason, -1);
    } else if (matched > 0) {
        missing = _("Only one class of the renders is matched with a real one, and this needs two: "
                    "else a picture that showed nothing but that class would be perfect. Match "
                    "more with the “classes” command, or on the Data page.");
    } else {
        missing = _("No class of the renders is matched with a real one. Match them with the "
                    "“classes” command, or on the Data page.");
    }
    table->missing = g_strdup(missing);
    return FALSE;
}
