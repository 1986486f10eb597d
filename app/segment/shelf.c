#include "app/segment/shelf.h"

#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

/* A new model waits under the second name until the record names it, so that writing the record is
 * the one step that replaces a network. */
#define MODEL "model.safetensors"
#define NEXT_MODEL "next.safetensors"

static char *folder_of(const VsShelf *shelf, const char *project_folder)
{
    return g_build_filename(project_folder, shelf->folder, NULL);
}

gboolean vs_shelf_is_empty(const VsShelf *shelf, const char *project_folder)
{
    g_autofree char *record = g_build_filename(project_folder, shelf->folder, shelf->record, NULL);

    return !g_file_test(record, G_FILE_TEST_EXISTS);
}

JsonObject *vs_shelf_record(const VsShelf *shelf, const char *project_folder, GError **error)
{
    g_autofree char *folder = folder_of(shelf, project_folder);

    return vs_document_read(folder, shelf->record, error);
}

/* The path of that file, if it is the model that `record` is of. */
static char *recorded_model(JsonObject *record, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *stamp = vs_path_stamp(path);
    const char *recorded = vs_json_text(record, "model_sha256");

    if (!recorded || !*stamp)
        return NULL;
    if (g_strcmp0(stamp, vs_json_text(record, "model_stamp")) == 0)
        return g_steal_pointer(&path);

    g_autofree char *digest = vs_file_digest(path, NULL);
    return g_strcmp0(digest, recorded) == 0 ? g_steal_pointer(&path) : NULL;
}

char *vs_shelf_find_model(const VsShelf *shelf, const char *project_folder, JsonObject *record,
                          GError **error)
{
    g_autofree char *folder = folder_of(shelf, project_folder);
    char *path = recorded_model(record, folder, NEXT_MODEL);

    path = path ? path : recorded_model(record, folder, MODEL);
    if (!path)
        vs_document_damaged(folder, MODEL, error);
    return path;
}

VsTensorSet *vs_shelf_read_model(JsonObject *record, const char *path, GError **error)
{
    g_autoptr(VsTensorSet) model = vs_weights_read(path, error);
    g_autofree char *digest = model ? vs_file_digest(path, error) : NULL;

    if (!digest)
        return NULL;
    if (g_strcmp0(digest, vs_json_text(record, "model_sha256")) == 0)
        return g_steal_pointer(&model);
    vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has just been replaced, or is damaged"),
            vs_file_label(path));
    return NULL;
}

gboolean vs_shelf_is_locked(const VsShelf *shelf, const char *project_folder)
{
    g_autofree char *folder = folder_of(shelf, project_folder);

    return vs_run_is_locked(folder);
}

int vs_shelf_lock(const VsShelf *shelf, const char *project_folder, GError **error)
{
    g_autofree char *folder = folder_of(shelf, project_folder);

    return vs_file_make_folder(folder, error) ? vs_run_lock(folder, error) : -1;
}

/* Gives the recorded model its usual name, also after a job that was killed before it could. */
static gboolean settle(const VsShelf *shelf, const char *folder, GError **error)
{
    g_autoptr(JsonObject) record = vs_document_read(folder, shelf->record, NULL);
    g_autofree char *next = recorded_model(record, folder, NEXT_MODEL);
    g_autofree char *model = g_build_filename(folder, MODEL, NULL);

    return !next || vs_file_rename(next, model, error);
}

gboolean vs_shelf_store(const VsShelf *shelf, const char *project_folder, const VsTensorSet *model,
                        JsonObject *record, GError **error)
{
    g_autofree char *folder = folder_of(shelf, project_folder);
    g_autofree char *next = g_build_filename(folder, NEXT_MODEL, NULL);

    if (!settle(shelf, folder, error) || !vs_weights_write(model, next, error))
        return FALSE;

    g_autofree char *stamp = vs_path_stamp(next);
    g_autofree char *digest = vs_file_digest(next, error);

    json_object_set_string_member(record, "model_sha256", digest);
    json_object_set_string_member(record, "model_stamp", stamp);
    return digest && vs_document_write(record, folder, shelf->record, error) &&
           settle(shelf, folder, error);
}
