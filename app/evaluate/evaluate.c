#include "app/evaluate/evaluate.h"

#include "app/evaluate/mark-tables.h"
#include "app/evaluate/report-files.h"
#include "app/evaluate/report-json.h"
#include "app/evaluate/viewer.h"
#include "app/jobs/job-private.h"
#include "app/project/document.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define LAST_REPORT "last.json"

G_DEFINE_QUARK(vs_evaluation_error, vs_evaluation_error)

typedef struct {
    VsEngine *engine; /* NULL to bring back the last report */
    char *project, *out;
    GStrv runs;
    JsonObject *options;
    VsReport *report;
} Request;

char *vs_evaluation_folder(const char *project_folder)
{
    return g_build_filename(project_folder, "evaluation", NULL);
}

static gboolean check_some_figures(const VsReport *report, GError **error)
{
    g_autoptr(GString) reasons = g_string_new(NULL);

    for (guint i = 0; i < report->tables->len; i++) {
        const VsScoreTable *table = report->tables->pdata[i];

        if (table->protocol)
            return TRUE;
        g_string_append_printf(reasons, "\n%s %s %s", table->title, table->missing,
                               table->cause ? table->cause : "");
    }
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("Nothing can be computed.%s"), reasons->str);
}

static gboolean add_tables(VsEvaluation *evaluation, GError **error)
{
    g_autoptr(GPtrArray) viewers = vs_viewers_new();

    if (!vs_add_consistency_viewer(evaluation, viewers, error) ||
        !vs_add_realism_viewer(evaluation, viewers, error) ||
        !vs_viewers_run(evaluation, viewers, error))
        return FALSE;
    /* Their networks make room for eval-2's. */
    g_ptr_array_set_size(viewers, 0);
    if (evaluation->options.downstream && !vs_add_downstream_table(evaluation, error))
        return FALSE;
    /* Only now, since scores depend on the segmenter, and eval-2's filter adds to them. */
    vs_evaluation_read_scores(evaluation);
    vs_add_distortion_table(evaluation);
    return check_some_figures(evaluation->report, error) && vs_add_examples(evaluation, error);
}

static gboolean add_virtual_tables(VsEvaluation *evaluation, GError **error)
{
    g_autoptr(GPtrArray) viewers = vs_viewers_new();

    if (!vs_add_realism_viewer(evaluation, viewers, error))
        return FALSE;
    vs_add_paired_marker(evaluation, viewers);
    if (!vs_add_depth_marker(evaluation, viewers, error) ||
        !vs_add_recall_marker(evaluation, viewers, error) ||
        !vs_viewers_run(evaluation, viewers, error) || !vs_mark_feature_shift(evaluation, error) ||
        !check_some_figures(evaluation->report, error))
        return FALSE;
    vs_job_report(evaluation->job, _("Making the report"), 0, 0);
    vs_fill_mark_tables(evaluation);
    vs_add_significance_table(evaluation);
    vs_add_slice_tables(evaluation);
    return TRUE;
}

static VsReport *sign_report(const VsEvaluation *evaluation)
{
    VsReport *report = evaluation->report;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    report->project = g_filename_display_basename(vs_project_folder(evaluation->project));
    report->date = g_date_time_format(now, "%FT%TZ");
    report->sources = vs_evaluation_sources(evaluation);
    return report;
}

VsReport *vs_measure_candidates(VsJob *job, VsEngine *engine, const char *project_folder,
                                const char *const *runs, VsEvaluateOptions options, GError **error)
{
    options.spares_test = TRUE;

    g_autoptr(JsonObject) json = vs_evaluate_options_to_json(&options);
    g_autoptr(VsEvaluation) evaluation =
        vs_evaluation_new(job, NULL, project_folder, runs, json, error);
    g_autoptr(GPtrArray) viewers = vs_viewers_new();

    if (!evaluation)
        return NULL;
    evaluation->engine = engine;
    evaluation->choosing = TRUE;
    vs_add_edge_viewer(evaluation, viewers);
    if (!vs_engine_info(engine, NULL, error) ||
        (!evaluation->report->to_virtual &&
         !vs_add_consistency_viewer(evaluation, viewers, error)) ||
        !vs_add_realism_viewer(evaluation, viewers, error))
        return NULL;

    const VsScoreTable *realism = vs_report_table(evaluation->report, "realism");

    if (!realism || !realism->protocol)
        vs_add_look_viewer(evaluation, viewers);
    return vs_viewers_run(evaluation, viewers, error) ? vs_report_ref(sign_report(evaluation))
                                                      : NULL;
}

static VsReport *evaluate(VsJob *job, const Request *request, GError **error)
{
    g_autoptr(VsEvaluation) evaluation =
        vs_evaluation_new(job, request->engine, request->project,
                          (const char *const *)request->runs, request->options, error);
    g_autofree char *folder =
        evaluation ? vs_evaluation_folder(vs_project_folder(evaluation->project)) : NULL;
    guint32 plane;

    /* What can be refused is, before anything takes long. */
    if (!evaluation ||
        (!evaluation->report->to_virtual && !vs_downstream_class(evaluation, &plane, error)) ||
        !vs_engine_info(request->engine, NULL, error) || !vs_file_make_folder(folder, error) ||
        !(evaluation->report->to_virtual ? add_virtual_tables : add_tables)(evaluation, error))
        return NULL;

    VsReport *report = sign_report(evaluation);

    return vs_report_write(report, folder, LAST_REPORT, error) ? vs_report_ref(report) : NULL;
}

gboolean vs_report_check_current(VsJob *job, const char *project, const VsReport *report,
                                 GError **error)
{
    g_autoptr(VsEvaluation) present = vs_evaluation_new(
        job, NULL, project, (const char *const *)report->runs->pdata, report->options, error);

    if (!present)
        return FALSE;
    vs_evaluation_read_scores(present);

    g_autoptr(JsonObject) sources = vs_evaluation_sources(present);
    g_autoptr(GList) names = json_object_get_members(report->sources);
    g_autoptr(GString) changed = g_string_new(NULL);

    for (const GList *name = names; name; name = name->next) {
        if (g_strcmp0(vs_json_text(sources, name->data), vs_json_text(report->sources, name->data)))
            g_string_append_printf(changed, "%s%s", changed->len > 0 ? ", " : "",
                                   (const char *)name->data);
    }
    return changed->len == 0 || vs_fail(error, VS_ERROR_FAILED,
                                        _("Changed since the last evaluation: %s"), changed->str);
}

static VsReport *bring_back(VsJob *job, const char *project, GError **error)
{
    g_autofree char *folder = vs_evaluation_folder(project);
    g_autofree char *path = g_build_filename(folder, LAST_REPORT, NULL);
    g_autoptr(GError) cause = NULL;

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error_literal(error, VS_EVALUATION_ERROR, VS_EVALUATION_ERROR_MISSING,
                            _("No run has been evaluated yet"));
        return NULL;
    }

    g_autoptr(VsReport) report = vs_report_read(folder, LAST_REPORT, &cause);

    if (report && vs_report_check_current(job, project, report, &cause))
        return g_steal_pointer(&report);
    if (vs_job_may_continue(job, error))
        g_set_error_literal(error, VS_EVALUATION_ERROR, VS_EVALUATION_ERROR_STALE, cause->message);
    return NULL;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Request *request = state;

    if (request->out && !vs_report_check_folder(request->out, error))
        return FALSE;
    request->report =
        request->engine ? evaluate(job, request, error) : bring_back(job, request->project, error);
    return request->report &&
           (!request->out || vs_report_save(request->report, request->out, error));
}

static void free_request(gpointer state)
{
    Request *request = state;

    g_clear_object(&request->engine);
    g_free(request->project);
    g_free(request->out);
    g_strfreev(request->runs);
    g_clear_pointer(&request->options, json_object_unref);
    g_clear_pointer(&request->report, vs_report_unref);
    g_free(request);
}

static const VsJobKind kind = {run, free_request};

VsJob *vs_last_evaluation_job_new(const char *project_folder, const char *out)
{
    Request *request = g_new(Request, 1);

    *request = (Request){.project = g_strdup(project_folder), .out = g_strdup(out)};
    return vs_job_new(&kind, request);
}

VsJob *vs_evaluate_job_new(VsEngine *engine, const char *project_folder, const char *const *runs,
                           const VsEvaluateOptions *options, const char *out)
{
    g_return_val_if_fail(runs && runs[0], NULL);

    VsJob *job = vs_last_evaluation_job_new(project_folder, out);
    Request *request = vs_job_state(job, &kind);

    request->engine = g_object_ref(engine);
    request->runs = g_strdupv((GStrv)runs);
    request->options = vs_evaluate_options_to_json(options);
    return job;
}

VsReport *vs_evaluation_job_report(VsJob *job)
{
    return ((Request *)vs_job_state(job, &kind))->report;
}
