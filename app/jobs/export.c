#include "app/datasets/paths.h"
#include "app/jobs/export-plan.h"
#include "app/jobs/job-private.h"
#include "app/jobs/manifest.h"
#include "app/jobs/model.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *project, *run, *out;
    VsExportResult result;
} Export;

/* What became of one frame. */
typedef struct {
    VsFrame *frame;
    GError *image_error, *mask_error;
} Outcome;

typedef struct {
    const char *folder;
    VsModel *model;
    Outcome *outcomes;
} Batch;

static char *file_path(const Batch *batch, const char *kind, const VsFrame *frame)
{
    g_autofree char *file = vs_export_file(kind, frame);

    return g_build_filename(batch->folder, file, NULL);
}

static gboolean export_frame(guint index, gpointer data, GError **error)
{
    const Batch *batch = data;
    Outcome *outcome = &batch->outcomes[index];
    const VsFrame *frame = outcome->frame;
    VsMaskFormat format;
    g_autoptr(VsImage) source = vs_frame_read_image(frame, &outcome->image_error);
    g_autoptr(VsMask) mask = source && frame->mask_path
                                 ? vs_frame_read_mask(frame, &format, &outcome->mask_error)
                                 : NULL;

    if (outcome->image_error || outcome->mask_error)
        return TRUE;

    g_autofree char *image_path = file_path(batch, VS_EXPORT_IMAGES, frame);
    g_autofree char *mask_path = file_path(batch, VS_EXPORT_MASKS, frame);
    g_autoptr(VsImage) result = vs_model_translate(batch->model, source, error);
    if (!result)
        vs_file_blame(frame->image_path, error);
    return result && vs_image_write(result, image_path, error) &&
           (!mask || vs_mask_write(mask, &format, mask_path, error));
}

static void drop_unread(VsExportPlan *plan, Outcome *outcome)
{
    g_autoptr(GError) cause = outcome->mask_error ? outcome->mask_error : outcome->image_error;
    const char *path = outcome->mask_error ? outcome->frame->mask_path : outcome->frame->image_path;

    if (cause)
        vs_export_plan_drop(plan, outcome->frame, path,
                            outcome->mask_error ? VS_PROBLEM_BAD_MASK : VS_PROBLEM_UNREADABLE,
                            vs_file_cause(path, cause));
}

static gboolean write_frames(VsJob *job, VsExportResult *result, VsModel *model, const char *folder,
                             GError **error)
{
    VsExportPlan *plan = result->plan;
    guint count = plan->frames->len;
    g_autofree char *images = g_build_filename(folder, VS_EXPORT_IMAGES, NULL);
    g_autofree char *masks = g_build_filename(folder, VS_EXPORT_MASKS, NULL);
    g_autofree Outcome *outcomes = g_new0(Outcome, count);
    gint64 start = g_get_monotonic_time();

    for (guint i = 0; i < count; i++)
        outcomes[i].frame = plan->frames->pdata[i];

    gboolean done = vs_file_make_folder(images, error) &&
                    (plan->masks == 0 || vs_file_make_folder(masks, error)) &&
                    vs_job_spread(job, _("Exporting"), count, VS_MODEL_THREADS, export_frame,
                                  &(Batch){folder, model, outcomes}, error);
    for (guint i = 0; i < count; i++)
        drop_unread(plan, &outcomes[i]);
    result->seconds_per_image =
        (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC / MAX(plan->frames->len, 1);
    return done;
}

static gboolean check_something_left(const Export *export, GError **error)
{
    const GPtrArray *left_out = export->result.plan->left_out;

    if (export->result.plan->frames->len > 0)
        return TRUE;
    if (left_out->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no frame to export"),
                       vs_file_label(export->project));

    const VsLeftOut *last = left_out->pdata[left_out->len - 1];
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("No frame of %s can be exported. %s: %s"),
                   vs_file_label(export->project), last->name, last->cause);
}

static gboolean check_outside(const char *out, const char *folder, GError **error)
{
    g_autofree char *real_out = vs_path_real(out);
    g_autofree char *real_folder = folder ? vs_path_real(folder) : NULL;

    return !folder || !vs_path_is_within(real_out, real_folder) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s lies in %s, which the project reads and never writes; name another "
                     "folder"),
                   vs_file_label(out), vs_file_label(folder));
}

static gboolean check_sources(const Export *export, GError **error)
{
    const VsExportPlan *plan = export->result.plan;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = plan->snapshot->domains[domain].datasets;

        for (guint i = 0; i < datasets->len; i++) {
            const VsDataset *dataset = datasets->pdata[i];
            if (domain == VS_SYNTHETIC && dataset->missing)
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("%s, whose frames are to be exported, is no longer there"),
                               vs_file_label(dataset->folder));
            if (!check_outside(export->out, dataset->folder, error) ||
                !check_outside(export->out, dataset->mask_folder, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* A run that is training may renew its model between the two readings. */
static VsModel *open_model(VsEngine *engine, const char *run_folder, char **sha256, GError **error)
{
    g_autofree char *path = vs_run_model_path(run_folder);

    for (;;) {
        g_autoptr(VsModel) model = vs_model_open(engine, run_folder, FALSE, error);
        g_autoptr(GBytes) bytes = model ? vs_file_read(path, G_MAXSIZE, error) : NULL;

        if (!bytes)
            return NULL;
        if (vs_model_is_current(model, run_folder)) {
            *sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
            return g_steal_pointer(&model);
        }
    }
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Export *export = state;
    g_autoptr(VsProject) project = vs_project_open(export->project, error);
    g_autofree char *folder =
        project ? vs_run_find(vs_project_folder(project), export->run, error) : NULL;
    g_autoptr(VsRunRecord) record = folder ? vs_run_record_read(folder, error) : NULL;
    g_autoptr(VsProjectSnapshot) snapshot = record ? vs_project_snapshot(project, error) : NULL;

    if (!snapshot)
        return FALSE;
    export->result.plan = vs_export_plan_new(snapshot);
    if (!check_sources(export, error))
        return FALSE;

    g_autofree char *sha256 = NULL;
    g_autoptr(VsModel) model = open_model(export->engine, folder, &sha256, error);
    g_autoptr(VsStaging) staging = model ? vs_staging_new(export->out, error) : NULL;
    if (!staging)
        return FALSE;
    if (record->state != VS_RUN_FINISHED)
        vs_job_note(job, _("The run is not finished. Its newest model is used."));
    return write_frames(job, &export->result, model, vs_staging_folder(staging), error) &&
           check_something_left(export, error) &&
           vs_manifest_write(export->result.plan, &(VsOrigin){export->run, record, sha256},
                             vs_staging_folder(staging), error) &&
           vs_staging_publish(staging, VS_MANIFEST, error);
}

static void free_export(gpointer state)
{
    Export *export = state;

    g_object_unref(export->engine);
    g_free(export->project);
    g_free(export->run);
    g_free(export->out);
    g_clear_pointer(&export->result.plan, vs_export_plan_free);
    g_free(export);
}

static const VsJobKind kind = {run_job, free_export};

VsJob *vs_export_job_new(VsEngine *engine, const char *project, const char *run, const char *out)
{
    Export *export = g_new(Export, 1);

    *export = (Export){.engine = g_object_ref(engine),
                       .project = g_strdup(project),
                       .run = g_strdup(run),
                       .out = g_strdup(out)};
    return vs_job_new(&kind, export);
}

const VsExportResult *vs_export_job_result(VsJob *job)
{
    return &((Export *)vs_job_state(job, &kind))->result;
}
