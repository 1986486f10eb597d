#include "app/jobs/import.h"

#include "app/datasets/paths.h"
#include "app/jobs/frames.h"
#include "app/jobs/job-private.h"
#include "app/jobs/simulate.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

enum { SAMPLE_FRAMES = 64, FIRST_FRAMES = 6 };

typedef struct Import Import;
typedef VsProject *(*Fill)(Import *import, const VsProjectChange *change, GError **error);

struct Import {
    Fill fill;
    VsJob *job;
    GStringChunk *texts;
    const char *folder;
    VsDatasetSource *sources;
    GStrv *choices;           /* for each source */
    VsSelection **selections; /* the same */
    guint count;
    gboolean insists;
    const VsDatasetSource *unselected;
    GPtrArray *edits;
    GMutex mutex; /* guards `first_frames` */
    GStrv first_frames;
    VsImportResult result;
};

static gboolean run(VsJob *job, gpointer state, GError **error);
static void free_import(gpointer state);

static const VsJobKind kind = {run, free_import};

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

static void show_first_frames(const VsDataset *dataset, gpointer job)
{
    Import *import = vs_job_state(job, &kind);
    guint count = MIN(dataset->frames->len, FIRST_FRAMES);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&import->mutex);

    g_strfreev(import->first_frames);
    import->first_frames = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        import->first_frames[i] =
            g_strdup(((const VsFrame *)dataset->frames->pdata[i])->image_path);
}

/* Cutting is slow, so whatever can be refused is refused first. */
static gboolean find_videos(Import *import, GArray *places, GError **error)
{
    g_autofree char *project = vs_path_real(import->folder);

    /* Otherwise the fill fails at once, and says why. */
    if (vs_is_project(import->folder) != (import->fill == add))
        return TRUE;
    for (guint i = 0; i < import->count; i++) {
        const VsDatasetSource *source = &import->sources[i];

        if (!vs_path_is_footage(source->folder))
            continue;
        if (!vs_project_check_outside(project, source->folder, error))
            return FALSE;
        if (import->insists && !import->selections[i]) {
            import->unselected = source;
            return vs_fail(error, VS_ERROR_INVALID_SETTING, _("No frames of %s have been chosen"),
                           vs_file_label(source->folder));
        }
        g_array_append_val(places, i);
    }
    return vs_edits_prepare(import->edits, error);
}

static gboolean cut_videos(Import *import, const GArray *places, const char *project,
                           GError **error)
{
    for (guint i = 0; i < places->len; i++) {
        guint place = g_array_index(places, guint, i);
        VsDatasetSource *source = &import->sources[place];
        g_autofree char *frames =
            vs_cut_into_project(import->job, source->folder, import->selections[place],
                                source->domain == VS_REAL, project, error);

        if (!frames)
            return FALSE;
        source->folder = g_string_chunk_insert(import->texts, frames);
    }
    return TRUE;
}

static VsProject *cut_and_fill(Import *import, const VsProjectChange *change, GError **error)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));

    if (!find_videos(import, places, error))
        return NULL;
    if (places->len == 0)
        return import->fill(import, change, error);

    g_autofree char *project = g_file_test(import->folder, G_FILE_TEST_IS_REGULAR)
                                   ? g_path_get_dirname(import->folder)
                                   : g_strdup(import->folder);
    g_autofree char *frames = g_build_filename(project, "frames", NULL);
    gboolean had_folder = g_file_test(project, G_FILE_TEST_EXISTS);
    gboolean had_frames = g_file_test(frames, G_FILE_TEST_EXISTS);
    VsProject *filled =
        cut_videos(import, places, project, error) ? import->fill(import, change, error) : NULL;

    if (!filled && !had_frames)
        vs_file_remove(frames, NULL);
    if (!filled && !had_folder)
        rmdir(project);
    return filled;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Import *import = state;
    VsScanMonitor monitor = vs_job_scan_monitor(job);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    VsProjectChange change = {import->sources, import->count, import->edits, &monitor, notes};

    monitor.listed = show_first_frames;
    import->result.project = cut_and_fill(import, &change, error);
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
    for (guint i = 0; i < import->count; i++) {
        g_strfreev(import->choices[i]);
        g_clear_pointer(&import->selections[i], vs_selection_free);
    }
    g_free(import->selections);
    g_free(import->choices);
    g_free(import->sources);
    g_ptr_array_unref(import->edits);
    g_strfreev(import->first_frames);
    g_mutex_clear(&import->mutex);
    g_free(import);
}

static VsJob *new_job(Fill fill, const char *folder, const VsDatasetSource *sources, guint count)
{
    Import *import = g_new0(Import, 1);

    import->fill = fill;
    import->texts = g_string_chunk_new(256);
    import->folder = g_string_chunk_insert(import->texts, folder);
    import->sources = g_memdup2(sources, count * sizeof *sources);
    import->choices = g_new0(GStrv, count);
    import->selections = g_new0(VsSelection *, count);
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

void vs_import_job_select(VsJob *job, guint place, const VsSelection *selection)
{
    Import *import = vs_job_state(job, &kind);

    g_return_if_fail(place < import->count && !import->selections[place]);
    import->selections[place] = vs_selection_copy(selection);
}

void vs_import_job_insist_on_selection(VsJob *job)
{
    ((Import *)vs_job_state(job, &kind))->insists = TRUE;
}

gboolean vs_import_job_lacks_selection(VsJob *job, guint *place)
{
    const Import *import = vs_job_state(job, &kind);

    if (import->unselected)
        *place = (guint)(import->unselected - import->sources);
    return import->unselected != NULL;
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
