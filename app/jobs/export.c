#include "app/datasets/paths.h"
#include "app/jobs/export-plan.h"
#include "app/jobs/job-private.h"
#include "app/jobs/manifest.h"
#include "app/jobs/model.h"
#include "app/jobs/teamwork.h"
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

typedef struct {
    const char *folder;
    VsModel *model;
    const GPtrArray *frames;
    GError **image_errors, **mask_errors; /* one for each frame */
} Batch;

static char *file_path(const Batch *batch, const char *kind, const VsFrame *frame)
{
    g_autofree char *file = vs_export_file(kind, frame);

    return g_build_filename(batch->folder, file, NULL);
}

static gboolean export_frame(guint index, gpointer data, GError **error)
{
    const Batch *batch = data;
    const VsFrame *frame = batch->frames->pdata[index];
    VsMaskFormat format;
    g_autoptr(VsImage) source = vs_frame_read_image(frame, &batch->image_errors[index]);
    g_autoptr(VsMask) mask = source && frame->mask_path
                                 ? vs_frame_read_mask(frame, &format, &batch->mask_errors[index])
                                 : NULL;

    if (batch->image_errors[index] || batch->mask_errors[index])
        return TRUE;

    g_autofree char *image_path = file_path(batch, VS_EXPORT_IMAGES, frame);
    g_autofree char *mask_path = file_path(batch, VS_EXPORT_MASKS, frame);
    g_autoptr(VsImage) result = vs_model_translate(batch->model, source, error);
    if (!result)
        vs_file_blame(frame->image_path, error);
    return result && vs_image_write(result, image_path, error) &&
           (!mask || vs_mask_write(mask, &format, mask_path, error));
}

static void drop_unread(VsExportPlan *plan, const Batch *batch, guint index)
{
    VsFrame *frame = batch->frames->pdata[index];
    GError *mask_error = batch->mask_errors[index];
    g_autoptr(GError) cause = mask_error ? mask_error : batch->image_errors[index];
    const char *path = mask_error ? frame->mask_path : frame->image_path;

    if (cause)
        vs_export_plan_drop(plan, frame, path,
                            mask_error ? VS_PROBLEM_BAD_MASK : VS_PROBLEM_UNREADABLE,
                            vs_file_cause(path, cause));
}

static gboolean write_frames(VsJob *job, Export *export, VsModel *model, const char *folder,
                             GError **error)
{
    const VsTeam *team = vs_engine_team(export->engine);
    VsExportResult *result = &export->result;
    VsExportPlan *plan = result->plan;
    guint count = plan->frames->len;
    g_autofree char *images = g_build_filename(folder, VS_EXPORT_IMAGES, NULL);
    g_autofree char *masks = g_build_filename(folder, VS_EXPORT_MASKS, NULL);
    g_autoptr(GPtrArray) frames = g_ptr_array_copy(plan->frames, NULL, NULL);
    g_autofree GError **image_errors = g_new0(GError *, count);
    g_autofree GError **mask_errors = g_new0(GError *, count);
    Batch batch = {folder, model, frames, image_errors, mask_errors};
    VsJobItems items = {_("Exporting"), count, vs_model_threads(model), export_frame, &batch};
    gint64 start = g_get_monotonic_time();
    gboolean done = vs_file_make_folder(images, error) &&
                    (plan->masks == 0 || vs_file_make_folder(masks, error)) &&
                    vs_team_check_same_frames(team, frames, error) &&
                    vs_job_spread(job, team, &items, error) &&
                    vs_team_pool_causes(team, image_errors, count, error) &&
                    vs_team_pool_causes(team, mask_errors, count, error);

    for (guint i = 0; i < count; i++)
        drop_unread(plan, &batch, i);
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

static gboolean check_shared(const char *folder, GError **error)
{
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s cannot be seen here. The ranks must share one file system"),
                   vs_file_label(folder));
}

/* Rank 0 owns the folder and describes it. The others only add their frames. */
static gboolean write_dataset(VsJob *job, Export *export, VsModel *model, const VsOrigin *origin,
                              GError **error)
{
    const VsTeam *team = vs_engine_team(export->engine);
    g_autoptr(VsStaging) staging = team->rank == 0 ? vs_staging_new(export->out, error) : NULL;

    if (team->rank == 0 && !staging)
        return FALSE;
    if (origin->record->state != VS_RUN_FINISHED)
        vs_job_note(job, _("The run is not finished. Its newest model is used."));

    g_autofree char *folder =
        vs_team_first_text(team, staging ? vs_staging_folder(staging) : NULL, error);
    if (!folder || !check_shared(folder, error) ||
        !write_frames(job, export, model, folder, error) || !check_something_left(export, error))
        return FALSE;
    return !staging || (vs_manifest_write(export->result.plan, origin, folder, error) &&
                        vs_staging_publish(staging, VS_MANIFEST, error));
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
    g_autoptr(VsModel) model = vs_model_open_checked(export->engine, folder, FALSE, &sha256, error);
    return model &&
           write_dataset(job, export, model, &(VsOrigin){export->run, record, sha256}, error);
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
