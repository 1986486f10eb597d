#include "app/jobs/splat.h"

#include "app/jobs/job-private.h"
#include "app/jobs/scan-folder.h"
#include "app/jobs/train-setup.h"

typedef struct {
    VsEngine *engine;
    char *virtual_folder, *real_folder, *out, *from;
    VsSplatChanges changes;
    JsonObject *record;
} Splatting;

static gint64 changed(gint64 change, gint64 otherwise)
{
    return change >= 0 ? change : otherwise;
}

static gboolean choose_options(const Splatting *splatting, VsSplatOptions *options, GError **error)
{
    const VsSplatChanges *changes = &splatting->changes;
    const VsBackendInfo *backend = vs_engine_info(splatting->engine, NULL, error);

    if (!backend ||
        !vs_splat_options_init(
            options, changes->preset ? changes->preset : vs_default_preset(backend), error))
        return FALSE;
    if (changes->size.width > 0)
        options->size = changes->size;
    options->features = changes->features;
    options->fit_steps = (int)changed(changes->fit_steps, options->fit_steps);
    options->style_steps = (int)changed(changes->style_steps, options->style_steps);
    options->most_gaussians = (guint)changed(changes->most_gaussians, options->most_gaussians);
    options->stretches = (guint)changed(changes->stretches, options->stretches);
    options->stretch_mm = (int)changed(changes->stretch_mm, options->stretch_mm);
    options->seed = (guint64)changed(changes->seed, 0);
    return vs_splat_options_check(options, error);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Splatting *splatting = state;
    VsSplatRequest request = {.from = splatting->from};

    if (!choose_options(splatting, &request.options, error))
        return FALSE;

    g_autoptr(VsDataset) renders =
        vs_job_scan_folder(job, splatting->virtual_folder, VS_SCAN_SYNTHETIC, error);
    g_autoptr(VsDataset) real =
        renders ? vs_job_scan_folder(job, splatting->real_folder, VS_SCAN_REAL, error) : NULL;

    if (!real)
        return FALSE;
    request.virtual_frames = renders->frames;
    request.real_frames = real->frames;
    splatting->record =
        vs_pseudo_labels_make(job, splatting->engine, &request, splatting->out, error);
    return splatting->record != NULL;
}

static void free_splatting(gpointer state)
{
    Splatting *splatting = state;

    g_object_unref(splatting->engine);
    g_free(splatting->virtual_folder);
    g_free(splatting->real_folder);
    g_free(splatting->out);
    g_free(splatting->from);
    g_clear_pointer(&splatting->record, json_object_unref);
    g_free(splatting);
}

static const VsJobKind kind = {run, free_splatting};

VsJob *vs_splat_job_new(VsEngine *engine, VsSplatPaths paths, const VsSplatChanges *changes)
{
    Splatting *splatting = g_new(Splatting, 1);

    *splatting = (Splatting){
        .engine = g_object_ref(engine),
        .virtual_folder = g_strdup(paths.virtual_folder),
        .real_folder = g_strdup(paths.real_folder),
        .out = g_strdup(paths.out),
        .from = g_strdup(paths.from),
        .changes = *changes,
    };
    splatting->changes.preset = g_intern_string(changes->preset);
    splatting->changes.features = g_intern_string(changes->features);
    return vs_job_new(&kind, splatting);
}

JsonObject *vs_splat_job_result(VsJob *job)
{
    return ((Splatting *)vs_job_state(job, &kind))->record;
}
