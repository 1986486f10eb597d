#include "app/jobs/import.h"

#include "app/jobs/job-private.h"
#include "app/jobs/simulate.h"

#include <glib/gi18n-lib.h>

enum { SAMPLE_FRAMES = 64, FIRST_FRAMES = 8 };

typedef struct Import Import;
typedef VsProject *(*Fill)(Import *import, const VsProjectChange *change, GError **error);

struct Import {
    Fill fill;
    VsJob *job;
    GStringChunk *texts;
    const char *folder;
    VsDatasetSource *sources;
    GStrv *choices; /* for each source */
    guint count;
    GPtrArray *edits;
    GMutex mutex; /* guards `first_frames` */
    GStrv first_frames;
    VsImportResult result;
};

static VsProject *create(Import *import, const VsProjectChange *change, GError **error)
{
    return vs_project_create(import->folder, change, error);
}

static VsProject *add(Import *import, const VsProjectChange *change, GError **error)
{
    g_autoptr(VsProject) project = vs_project_open(import->folder, error);
    gboolean only_opens = change->count == 0 && change->edits->len == 0;

    return project && (only_opens || vs_project_change(project, change, error))
               ? g_steal_pointer(&project)
               : NULL;
}

static VsProject *make_sample(Import *import, const VsProjectChange *change, GError **error)
{
    VsJob *job = import->job;
    g_autofree char *store = g_build_filename(import->folder, "project.db", NULL);
    g_autofree char *plain_folder = g_build_filename(import->folder, "plain", NULL);
    g_autofree char *camera_folder = g_build_filename(import->folder, "camera", NULL);
    VsDatasetSource sources[] = {{.domain = VS_SYNTHETIC, .folder = plain_folder},
                                 {.domain = VS_REAL, .folder = camera_folder}};
    VsProjectChange sample = {
        .sources = sources, .count = G_N_ELEMENTS(sources), .monitor = change->monitor};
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
    return create(import, &sample, error);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Import *import = state;
    VsScanMonitor monitor = vs_job_scan_monitor(job);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    VsProjectChange change = {import->sources, import->count, import->edits, &monitor, notes};

    import->result.project = import->fill(import, &change, error);
    for (guint i = 0; import->result.project && i < notes->len; i++)
        vs_job_note(job, "%s", (const char *)notes->pdata[i]);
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
    for (guint i = 0; i < import->count; i++)
        g_strfreev(import->choices[i]);
    g_free(import->choices);
    g_free(import->sources);
    g_ptr_array_unref(import->edits);
    g_strfreev(import->first_frames);
    g_mutex_clear(&import->mutex);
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
    import->choices = g_new0(GStrv, count);
    import->count = count;
    import->edits = vs_edits_new(NULL);
    g_mutex_init(&import->mutex);
    for (guint i = 0; i < count; i++) {
        VsDatasetSource *source = &import->sources[i];
        source->choices = &import->choices[i];
        source->folder = g_string_chunk_insert(import->texts, source->folder);
        if (source->mask_folder)
            source->mask_folder = g_string_chunk_insert(import->texts, source->mask_folder);
    }
    import->job = vs_job_new(&kind, import);
    return import->job;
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

void vs_import_job_add_edits(VsJob *job, GPtrArray *edits)
{
    g_ptr_array_extend_and_steal(((Import *)vs_job_state(job, &kind))->edits, edits);
}

GStrv vs_import_job_first_frames(VsJob *job)
{
    Import *import = vs_job_state(job, &kind);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&import->mutex);

    return g_strdupv(import->first_frames);
}

const char *const *vs_import_job_choices(VsJob *job, guint *place)
{
    const Import *import = vs_job_state(job, &kind);

    for (*place = 0; *place < import->count; ++*place)
        if (import->choices[*place])
            return (const char *const *)import->choices[*place];
    return NULL;
}
