#include "app/jobs/import.h"

#include "app/jobs/job-private.h"
#include "app/jobs/simulate.h"

#include <glib/gi18n-lib.h>

enum { SAMPLE_FRAMES = 64 };

typedef struct Import Import;
typedef VsProject *(*Fill)(VsJob *job, const Import *import, GError **error);

struct Import {
    Fill fill;
    GStringChunk *texts;
    const char *folder;
    VsDatasetSource *sources;
    guint count;
    VsImportResult result;
};

static VsProject *create(VsJob *job, const Import *import, GError **error)
{
    VsScanMonitor monitor = vs_job_scan_monitor(job);

    return vs_project_create(import->folder, import->sources, import->count, &monitor, error);
}

static VsProject *add(VsJob *job, const Import *import, GError **error)
{
    VsScanMonitor monitor = vs_job_scan_monitor(job);
    g_autoptr(VsProject) project = vs_project_open(import->folder, error);

    for (guint i = 0; project && i < import->count; i++)
        if (!vs_project_add(project, &import->sources[i], &monitor, error))
            return NULL;
    return g_steal_pointer(&project);
}

static VsProject *make_sample(VsJob *job, const Import *import, GError **error)
{
    g_autofree char *store = g_build_filename(import->folder, "project.db", NULL);
    g_autofree char *plain_folder = g_build_filename(import->folder, "plain", NULL);
    g_autofree char *camera_folder = g_build_filename(import->folder, "camera", NULL);
    VsDatasetSource sources[] = {{.domain = VS_SYNTHETIC, .folder = plain_folder},
                                 {.domain = VS_REAL, .folder = camera_folder}};
    Import sample = {.folder = import->folder, .sources = sources, .count = G_N_ELEMENTS(sources)};
    VsSimulation plain = VS_SIMULATION_DEFAULTS, camera = VS_SIMULATION_DEFAULTS;

    if (g_file_test(store, G_FILE_TEST_EXISTS))
        return vs_project_open(import->folder, error);

    /* Another seed, since the two domains must not show the same scenes. */
    plain.count = camera.count = SAMPLE_FRAMES;
    camera.look = VS_LOOK_CAMERA;
    camera.seed = plain.seed + 1;
    if (!vs_simulate(job, _("Rendering the simulator's look"), &plain, plain_folder, error) ||
        !vs_simulate(job, _("Rendering the camera's look"), &camera, camera_folder, error))
        return NULL;
    return create(job, &sample, error);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Import *import = state;

    import->result.project = import->fill(job, import, error);
    if (import->result.project)
        import->result.snapshot = vs_project_snapshot(import->result.project, error);
    return import->result.snapshot != NULL;
}

static void free_import(gpointer state)
{
    Import *import = state;

    g_clear_pointer(&import->result.snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&import->result.project, vs_project_unref);
    g_string_chunk_free(import->texts);
    g_free(import->sources);
    g_free(import);
}

static const VsJobKind kind = {run, free_import};

static VsJob *new_job(Fill fill, const char *folder, const VsDatasetSource *sources, guint count)
{
    Import *import = g_new0(Import, 1);

    import->fill = fill;
    import->texts = g_string_chunk_new(256);
    import->folder = g_string_chunk_insert(import->texts, folder);
    import->sources = g_memdup2(sources, count * sizeof *sources);
    import->count = count;
    for (guint i = 0; i < count; i++) {
        VsDatasetSource *source = &import->sources[i];
        source->folder = g_string_chunk_insert(import->texts, source->folder);
        if (source->mask_folder)
            source->mask_folder = g_string_chunk_insert(import->texts, source->mask_folder);
    }
    return vs_job_new(&kind, import);
}

VsJob *vs_new_project_job_new(const char *folder, const VsDatasetSource *sources, guint count)
{
    return new_job(create, folder, sources, count);
}

VsJob *vs_add_job_new(const char *folder, const VsDatasetSource *sources, guint count)
{
    return new_job(add, folder, sources, count);
}

VsJob *vs_sample_job_new(const char *folder)
{
    return new_job(make_sample, folder, NULL, 0);
}

const VsImportResult *vs_import_job_result(VsJob *job)
{
    return &((Import *)vs_job_state(job, &kind))->result;
}
