#include "app/project/project.h"

#include "app/datasets/paths.h"
#include "app/project/project-datasets.h"
#include "app/project/project-intake.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

/* Each call has a connection of its own, so threads share nothing but the folder's name. */
struct VsProject {
    char *folder;
};

static VsProject *new_project(const char *folder)
{
    VsProject *project = g_atomic_rc_box_new0(VsProject);

    project->folder = vs_path_real(folder);
    return project;
}

static void clear_project(gpointer project)
{
    g_free(((VsProject *)project)->folder);
}

VsProject *vs_project_ref(VsProject *project)
{
    return g_atomic_rc_box_acquire(project);
}

void vs_project_unref(VsProject *project)
{
    g_atomic_rc_box_release_full(project, clear_project);
}

const char *vs_project_folder(const VsProject *project)
{
    return project->folder;
}

static gboolean has_store(const VsProject *project)
{
    g_autofree char *store = g_build_filename(project->folder, VS_DATABASE_NAME, NULL);

    return g_file_test(store, G_FILE_TEST_EXISTS);
}

static gboolean check_outside(const VsProject *project, const char *folder, GError **error)
{
    g_autofree char *real = folder && *folder ? vs_path_real(folder) : NULL;

    return !real || !vs_path_is_within(project->folder, real) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("The project “%s” may not lie inside “%s”, since folders of frames and masks "
                     "are never written to"),
                   vs_file_label(project->folder), vs_file_label(real));
}

static VsDataset *scan_source(const VsProject *project, const VsDatasetSource *source,
                              const VsScanMonitor *monitor, GError **error)
{
    if (!check_outside(project, source->folder, error) ||
        !check_outside(project, source->mask_folder, error))
        return NULL;
    return vs_dataset_scan(source->folder, source->mask_folder, monitor, error);
}

static gboolean check_vacant(const VsProject *project, GError **error)
{
    return !has_store(project) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("“%s” is a project already. Add to it, or choose another folder"),
                   vs_file_label(project->folder));
}

/* The innermost folder that exists, of `folder` and those above it. */
static char *find_existing(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    return g_file_test(folder, G_FILE_TEST_EXISTS) ? g_strdup(folder) : find_existing(parent);
}

static void remove_empty_folders(const char *folder, const char *up_to)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    if (g_str_equal(folder, up_to))
        return;
    rmdir(folder);
    remove_empty_folders(parent, up_to);
}

VsProject *vs_project_create(const char *folder, const VsDatasetSource *sources, guint count,
                             const VsScanMonitor *monitor, GError **error)
{
    g_autoptr(VsProject) project = new_project(folder);
    g_autoptr(VsDatabase) database =
        check_vacant(project, error) ? vs_database_begin(project->folder, VS_DATABASE_CREATE, error)
                                     : NULL;

    if (!database)
        return NULL;
    for (guint i = 0; i < count; i++) {
        g_autoptr(VsDataset) dataset = scan_source(project, &sources[i], monitor, error);

        if (!dataset || !vs_intake(database, &sources[i], dataset, error))
            return NULL;
    }

    g_autofree char *existing = find_existing(project->folder);

    /* Asked again, since scanning takes long enough for another process to make it. */
    if (check_vacant(project, error) && vs_file_make_folder(project->folder, error) &&
        vs_database_commit(database, error))
        return g_steal_pointer(&project);
    remove_empty_folders(project->folder, existing);
    return NULL;
}

VsProject *vs_project_open(const char *folder, GError **error)
{
    g_autofree char *path = vs_path_absolute(folder);
    g_autofree char *parent = g_path_get_dirname(path);
    gboolean is_store =
        g_str_equal(vs_path_name(path), VS_DATABASE_NAME) && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(VsProject) project = new_project(is_store ? parent : path);

    if (!has_store(project)) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                g_file_test(project->folder, G_FILE_TEST_EXISTS)
                    ? _("“%s” is not a project: it has no project.db")
                    : _("There is no project “%s”"),
                vs_file_label(project->folder));
        return NULL;
    }

    g_autoptr(VsDatabase) database = vs_database_begin(project->folder, VS_DATABASE_READ, error);

    return database ? g_steal_pointer(&project) : NULL;
}

gboolean vs_project_add(VsProject *project, const VsDatasetSource *source,
                        const VsScanMonitor *monitor, GError **error)
{
    g_autoptr(VsProjectSnapshot) before = vs_project_snapshot(project, error);

    if (!before)
        return FALSE;

    const VsDataset *same =
        vs_datasets_find(before->domains[source->domain].datasets, source->folder);
    VsDatasetSource complete = *source;

    if (same && !source->mask_folder && g_str_equal(same->layout, "mask-folder"))
        complete.mask_folder = same->mask_folder;

    g_autoptr(VsDataset) dataset = scan_source(project, &complete, monitor, error);
    g_autoptr(VsDatabase) database =
        dataset ? vs_database_begin(project->folder, VS_DATABASE_WRITE, error) : NULL;

    return database && vs_intake(database, &complete, dataset, error) &&
           vs_database_commit(database, error);
}

gboolean vs_project_remove(VsProject *project, gint64 dataset, GError **error)
{
    g_autoptr(VsDatabase) database = vs_database_begin(project->folder, VS_DATABASE_WRITE, error);

    if (!database)
        return FALSE;
    vs_dataset_forget(database, dataset);
    return vs_database_commit(database, error);
}
