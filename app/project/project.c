#include "app/project/project.h"

#include "app/datasets/paths.h"
#include "app/project/edit-private.h"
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

const char *vs_domain_name(VsDomainKind domain)
{
    return domain == VS_REAL ? "real" : "synthetic";
}

gboolean vs_domain_parse(const char *name, VsDomainKind *domain, GError **error)
{
    for (*domain = 0; *domain < VS_DOMAIN_COUNT; ++*domain)
        if (g_ascii_strcasecmp(name, vs_domain_name(*domain)) == 0)
            return TRUE;
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not a domain: choose synthetic or real"), vs_file_label(name));
}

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

gboolean vs_project_check_outside(const char *project, const char *folder, GError **error)
{
    g_autofree char *real = folder && *folder ? vs_path_real(folder) : NULL;

    return !real || !vs_path_is_within(project, real) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("The project “%s” may not lie inside “%s”, since folders of frames and masks "
                     "are never written to"),
                   vs_file_label(project), vs_file_label(real));
}

/* `before` holds the masks that were named when the folder was last read, and may be NULL. */
static VsDataset *scan_source(const VsProject *project, const VsProjectSnapshot *before,
                              VsDatasetSource *source, const VsScanMonitor *monitor, GError **error)
{
    const VsDataset *same =
        before ? vs_datasets_find(before->domains[source->domain].datasets, source->folder) : NULL;

    if (same && !source->mask_folder)
        source->mask_folder = vs_dataset_stored(same)->named_masks;
    if (!vs_project_check_outside(project->folder, source->folder, error) ||
        !vs_project_check_outside(project->folder, source->mask_folder, error))
        return NULL;

    VsScanOptions options = {source->domain == VS_REAL ? VS_SCAN_REAL : VS_SCAN_SYNTHETIC,
                             source->mask_folder, source->choices};

    return vs_dataset_scan_as(source->folder, &options, monitor, error);
}

/* All that is slow comes before the store is locked. */
static gboolean read_inputs(const VsProject *project, const VsProjectSnapshot *before,
                            const VsProjectChange *change, GArray *sources, GPtrArray *datasets,
                            GError **error)
{
    if (!vs_edits_prepare(change->edits, error))
        return FALSE;
    g_array_append_vals(sources, change->sources, change->count);
    for (guint i = 0; i < sources->len; i++) {
        VsDataset *dataset = scan_source(
            project, before, &g_array_index(sources, VsDatasetSource, i), change->monitor, error);

        if (!dataset)
            return FALSE;
        g_ptr_array_add(datasets, dataset);
    }
    return TRUE;
}

/* The store with the change made, but not yet committed. */
static VsDatabase *stage(const VsProject *project, const VsProjectSnapshot *before,
                         VsDatabaseUse use, const VsProjectChange *change, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(VsDatasetSource));
    g_autoptr(GPtrArray) datasets = g_ptr_array_new_with_free_func((GDestroyNotify)vs_dataset_free);
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GPtrArray) notes =
        change->notes ? g_ptr_array_ref(change->notes) : g_ptr_array_new_with_free_func(g_free);
    g_autoptr(VsDatabase) database = read_inputs(project, before, change, sources, datasets, error)
                                         ? vs_database_begin(project->folder, use, error)
                                         : NULL;

    for (guint i = 0; database && i < sources->len; i++) {
        gint64 id = vs_intake(database, &g_array_index(sources, VsDatasetSource, i),
                              datasets->pdata[i], notes, error);

        if (!id)
            return NULL;
        g_array_append_val(added, id);
    }
    for (guint i = 0; database && change->edits && i < change->edits->len; i++) {
        g_autoptr(VsProjectSnapshot) now = vs_snapshot_load(database, error);
        VsEditing editing = {database, now, added, notes, change->monitor};

        if (!now || !vs_edit_apply(change->edits->pdata[i], &editing, error))
            return NULL;
    }
    return g_steal_pointer(&database);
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

VsProject *vs_project_create(const char *folder, const VsProjectChange *change, GError **error)
{
    g_autoptr(VsProject) project = new_project(folder);
    g_autoptr(VsDatabase) database = check_vacant(project, error)
                                         ? stage(project, NULL, VS_DATABASE_CREATE, change, error)
                                         : NULL;

    if (!database)
        return NULL;

    g_autofree char *existing = find_existing(project->folder);

    /* Asked again, since scanning takes long enough for another process to make it. */
    if (check_vacant(project, error) && vs_file_make_folder(project->folder, error) &&
        vs_database_commit(database, error))
        return g_steal_pointer(&project);
    remove_empty_folders(project->folder, existing);
    return NULL;
}

static VsProject *project_at(const char *folder_or_store)
{
    g_autofree char *path = vs_path_absolute(folder_or_store);
    g_autofree char *parent = g_path_get_dirname(path);
    gboolean is_store =
        g_str_equal(vs_path_name(path), VS_DATABASE_NAME) && !g_file_test(path, G_FILE_TEST_IS_DIR);

    return new_project(is_store ? parent : path);
}

gboolean vs_is_project(const char *path)
{
    g_autoptr(VsProject) project = project_at(path);

    return has_store(project);
}

VsProject *vs_project_open(const char *folder, GError **error)
{
    g_autoptr(VsProject) project = project_at(folder);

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

gboolean vs_project_change(VsProject *project, const VsProjectChange *change, GError **error)
{
    g_autoptr(VsProjectSnapshot) before = NULL;

    if (change->count > 0 && !(before = vs_project_snapshot(project, error)))
        return FALSE;

    g_autoptr(VsDatabase) database = stage(project, before, VS_DATABASE_WRITE, change, error);

    return database && vs_database_commit(database, error);
}
