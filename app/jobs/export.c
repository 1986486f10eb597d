#include "app/jobs/export.h"

#include "app/export/geometry.h"
#include "app/export/naming.h"
#include "app/export/reviewed.h"
#include "app/jobs/export-frames.h"
#include "app/jobs/job-private.h"
#include "app/jobs/manifest.h"
#include "app/jobs/teamwork.h"
#include "app/project/outside.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *project, *run, *out;
    VsExportOptions options;
    gboolean confirmed;
    guint unconfirmed;
    char *project_folder;
    char *secret; /* NULL if no frame is real */
    VsExportResult result;
} Export;

static gboolean check_something_left(const Export *export, GError **error)
{
    const GPtrArray *left_out = export->result.plan->left_out;

    if (export->result.plan->items->len > 0)
        return TRUE;
    if (left_out->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no frame to export"),
                       vs_file_label(export->project));

    const VsExportOmission *last = left_out->pdata[left_out->len - 1];
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("No frame of %s can be exported. %s: %s"),
                   vs_file_label(export->project), last->name, last->cause);
}

static gboolean check_sources(const Export *export, GError **error)
{
    const VsExportPlan *plan = export->result.plan;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = plan->snapshot->domains[domain].datasets;

        for (guint i = 0; i < datasets->len; i++) {
            const VsDataset *dataset = datasets->pdata[i];
            if (dataset->missing &&
                (domain == plan->source ||
                 (domain == VS_REAL && plan->options.with_real && dataset->masks > 0)))
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("%s, whose frames are to be exported, is no longer there"),
                               vs_file_label(dataset->folder));
        }
    }
    return vs_snapshot_check_outside(plan->snapshot, export->out, error);
}

static gboolean check_shared(const char *folder, GError **error)
{
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s cannot be seen here. The ranks must share one file system"),
                   vs_file_label(folder));
}

static gboolean check_confirmed(Export *export, GError **error)
{
    export->unconfirmed = export->confirmed ? 0 : vs_export_plan_count(export->result.plan).real;
    return export->unconfirmed == 0 ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("Real frames leave a project only once you confirm it, so nothing was "
                     "exported"));
}

/* Rank 0 alone writes into the project. */
static gboolean name_items(Export *export, GError **error)
{
    const VsTeam *team = vs_engine_team(export->engine);
    const gboolean has_real = vs_export_plan_count(export->result.plan).real > 0;
    g_autofree char *own = has_real && team->rank == 0
                               ? vs_export_secret(export->project_folder, error)
                               : g_strdup("");

    export->secret = own ? vs_team_first_text(team, own, error) : NULL;
    if (export->secret)
        vs_export_name_items(export->result.plan, export->secret);
    return export->secret != NULL;
}

static gboolean describe_dataset(VsJob *job, Export *export, VsExportWriter *writer,
                                 VsOrigin origin, GError **error)
{
    VsExportResult *result = &export->result;

    vs_job_report(job, _("Describing the dataset"), 0, 0);
    if (!vs_notes_gather(writer->notes, vs_engine_team(export->engine)->size, error) ||
        !export->options.format->finish(writer, error) || !vs_export_write_geometry(writer, error))
        return FALSE;
    if (vs_export_plan_count(result->plan).real > 0) {
        result->key =
            vs_export_write_key(result->plan, export->secret, export->project_folder, error);
        if (!result->key)
            return FALSE;
    }
    vs_export_find_relabelled(result->plan);
    origin.key = result->key;
    result->loss = writer->loss;
    return vs_manifest_write(writer, &origin, error) && vs_notes_remove(writer->notes, error) &&
           vs_file_settle(writer->folder, error) && vs_job_may_continue(job, error);
}

/* Rank 0 owns the folder and describes it. The others only add their frames. */
static gboolean write_dataset(VsJob *job, Export *export, VsTranslations *translations,
                              const VsLegend *legend, VsOrigin origin, GError **error)
{
    const VsTeam *team = vs_engine_team(export->engine);
    VsExportPlan *plan = export->result.plan;
    g_autoptr(VsStaging) staging = team->rank == 0 ? vs_staging_new(export->out, error) : NULL;

    if (team->rank == 0 && !staging)
        return FALSE;
    if (origin.record->state != VS_RUN_FINISHED)
        vs_job_note(job, _("The run is not finished. Its newest model is used."));

    g_autofree char *folder =
        vs_team_first_text(team, staging ? vs_staging_folder(staging) : NULL, error);
    if (!folder || !check_shared(folder, error) || !name_items(export, error))
        return FALSE;

    g_autoptr(VsNotes) notes = vs_notes_new(folder, team->rank);
    VsExportWriter writer = {.folder = folder, .plan = plan, .legend = legend, .notes = notes};
    const gint64 start = g_get_monotonic_time();

    if (!vs_export_frames(job, team, translations, plan, &writer, error) ||
        !check_something_left(export, error) ||
        (staging && (!describe_dataset(job, export, &writer, origin, error) ||
                     !vs_staging_publish(staging, VS_MANIFEST, error))))
        return FALSE;
    export->result.seconds_per_image =
        (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC / plan->items->len;
    return TRUE;
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Export *export = state;
    const VsExportFormat *format = export->options.format;
    g_autoptr(VsProject) project = vs_project_open(export->project, error);
    g_autofree char *folder =
        project ? vs_run_find(vs_project_folder(project), export->run, error) : NULL;
    g_autoptr(VsRunRecord) record = folder ? vs_run_record_read(folder, error) : NULL;
    g_autoptr(VsProjectSnapshot) snapshot = record ? vs_project_snapshot(project, error) : NULL;
    g_autoptr(VsPicks) picks =
        snapshot ? vs_picks_read(vs_project_folder(project), snapshot, export->run, NULL, error)
                 : NULL;
    g_autoptr(VsScores) scores = NULL;

    if (!picks || !vs_filter_find_scores(export->options.filter, project, snapshot, export->run,
                                         &scores, error))
        return FALSE;
    export->project_folder = g_strdup(vs_project_folder(project));
    export->result.plan =
        vs_export_plan_new(snapshot, export->run, vs_kept_source(vs_picks_kept(picks)),
                           export->options, picks, scores);

    g_autoptr(VsLegend) legend =
        vs_legend_new(export->result.plan->numbering->classes, format->forbidden);
    if (!check_sources(export, error) || !check_something_left(export, error) ||
        (format->number && !format->number(legend, error)) || !check_confirmed(export, error))
        return FALSE;

    g_autoptr(VsTranslations) translations = vs_translations_open_from(
        export->engine, folder, VS_NEWEST_MODEL, export->result.plan->source, error);
    const VsBackendInfo *backend =
        translations ? vs_engine_info(export->engine, NULL, error) : NULL;

    if (!backend || !vs_filter_check_scores(export->options.filter, translations,
                                            &export->result.plan->scores, error))
        return FALSE;

    const VsOrigin origin = {export->run, record, vs_translations_identity(translations),
                             vs_translations_are_imported(translations) ? NULL : backend->precision,
                             NULL};

    return write_dataset(job, export, translations, legend, origin, error);
}

static void free_export(gpointer state)
{
    Export *export = state;

    g_object_unref(export->engine);
    g_free(export->project);
    g_free(export->run);
    g_free(export->out);
    g_free(export->project_folder);
    g_free(export->secret);
    g_clear_pointer(&export->result.plan, vs_export_plan_free);
    g_free(export->result.key);
    g_free(export);
}

static const VsJobKind kind = {run_job, free_export};

VsJob *vs_export_job_new(VsEngine *engine, VsExportRequest request)
{
    Export *export = g_new(Export, 1);

    *export = (Export){.engine = g_object_ref(engine),
                       .project = g_strdup(request.project),
                       .run = g_strdup(request.run),
                       .out = g_strdup(request.out),
                       .options = request.options,
                       .confirmed = request.confirmed};
    if (!export->options.format)
        export->options.format = vs_export_formats[0];
    return vs_job_new(&kind, export);
}

guint vs_export_job_unconfirmed(VsJob *job)
{
    return ((Export *)vs_job_state(job, &kind))->unconfirmed;
}

char *vs_export_consent_text(VsJob *job)
{
    const Export *export = vs_job_state(job, &kind);
    const guint pictures = export->unconfirmed;
    g_autofree char *count =
        g_strdup_printf(export->result.plan->source == VS_REAL
                            ? g_dngettext(GETTEXT_PACKAGE,
                                          "%u picture of a patient would leave the project: a real "
                                          "frame’s translation counts as a real frame.",
                                          "%u pictures of patients would leave the project: a real "
                                          "frame’s translation counts as a real frame.",
                                          pictures)
                            : g_dngettext(GETTEXT_PACKAGE, "%u real frame would leave the project.",
                                          "%u real frames would leave the project.", pictures),
                        pictures);

    return g_strjoin(" ", count,
                     _("Real frames get neutral names, lose their metadata, and have burnt-in text "
                       "masked. These checks can miss a name or a face, so look through the "
                       "dataset before you pass it on."),
                     NULL);
}

const VsExportResult *vs_export_job_result(VsJob *job)
{
    return &((Export *)vs_job_state(job, &kind))->result;
}

char *vs_export_result_remarks(const VsExportResult *result)
{
    const VsExportOptions *options = &result->plan->options;
    const VsExportCounts counts = vs_export_plan_count(result->plan);
    g_autoptr(GString) text = g_string_new(NULL);

    vs_export_tell_reviews(result->plan, text);
    if (result->plan->marked)
        g_string_append_printf(
            text, _("Distorted pixels, %.1f%% of the translations', are marked as ignored.\n"),
            100 * vs_filter_effect(options->filter, result->plan->scores).marked_share);
    if (result->loss.measured)
        g_string_append_printf(text, _("The polygons overlap the masks by %.2f%%.\n"),
                               100 * result->loss.overlap);
    if (result->loss.ignored_pixels > 0)
        g_string_append_printf(
            text, _("This format cannot ignore pixels, so %'.0f of them count as background.\n"),
            (double)result->loss.ignored_pixels);
    if (options->format->needs_validation && counts.splits[VS_SPLIT_VALIDATION] == 0)
        g_string_append_printf(text,
                               _("No frame is in the validation split, which %s needs to judge a "
                                 "model by videos that it has not seen.\n"),
                               options->format->title);
    if (options->with_real && counts.translated == counts.frames)
        g_string_append(text,
                        _("No real frame went in, since none is both labelled and usable.\n"));
    if (result->plan->source == VS_REAL)
        g_string_append(text, _("Every picture in it comes from a patient.\n"));
    if (result->key)
        g_string_append_printf(text, _("The key to the real frames’ names stays in %s.\n"),
                               vs_file_label(result->key));
    return text->len > 0 ? g_strndup(text->str, text->len - 1) : NULL;
}
