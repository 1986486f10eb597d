#include "app/project/run-imported.h"

#include "app/datasets/paths.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

VsImportedPicture *vs_imported_picture_new(const VsFrame *frame, const char *path, GError **error)
{
    VsImportedPicture *picture = g_new(VsImportedPicture, 1);

    *picture = (VsImportedPicture){g_strdup(frame->name), frame->fingerprint, g_strdup(path),
                                   vs_path_stamp(path), NULL};
    picture->digest = vs_file_digest(path, error);
    if (!picture->digest)
        g_clear_pointer(&picture, vs_imported_picture_free);
    return picture;
}

void vs_imported_picture_free(VsImportedPicture *picture)
{
    g_free(picture->frame);
    g_free(picture->path);
    g_free(picture->stamp);
    g_free(picture->digest);
    g_free(picture);
}

gboolean vs_imported_picture_is_of(const VsImportedPicture *picture, const VsFrame *frame)
{
    return picture->digest && g_str_equal(picture->frame, frame->name) &&
           (!picture->fingerprint || picture->fingerprint == frame->fingerprint);
}

gboolean vs_imported_picture_is_current(const VsImportedPicture *picture)
{
    g_autofree char *stamp = vs_path_stamp(picture->path);

    return g_str_equal(stamp, picture->stamp);
}

static char *project_of(const char *run_folder)
{
    return g_canonicalize_filename("../..", run_folder);
}

static JsonObject *describe(const char *run_folder, const char *source, const GPtrArray *pictures)
{
    JsonObject *list = vs_document_new("verisim-translations");
    g_autofree char *project = project_of(run_folder);
    g_autofree char *way = vs_path_relative(source, project);

    vs_json_put_path(list, "folder", source);
    vs_json_put_path(list, "from_project", way);

    JsonArray *entries = vs_json_add_array(list, "pictures");
    for (guint i = 0; i < pictures->len; i++) {
        const VsImportedPicture *picture = pictures->pdata[i];
        JsonObject *entry = vs_json_add_element(entries);
        g_autofree char *file = vs_path_relative(picture->path, source);
        g_autofree char *fingerprint =
            g_strdup_printf("%016" G_GINT64_MODIFIER "x", picture->fingerprint);

        json_object_set_string_member(entry, "frame", picture->frame);
        json_object_set_string_member(entry, "frame_fingerprint", fingerprint);
        vs_json_put_path(entry, "file", file);
        json_object_set_string_member(entry, "stamp", picture->stamp);
        json_object_set_string_member(entry, "sha256", picture->digest);
    }
    return list;
}

gboolean vs_imported_run_check_place(const char *run_folder, gboolean to_virtual, GError **error)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(run_folder, NULL);

    if (record && record->imported_from && record->imported_to_virtual != to_virtual)
        return vs_fail(error, VS_ERROR_FAILED,
                       _("The run %s has the other direction. Choose another name"),
                       vs_file_label(run_folder));
    return !vs_run_exists(run_folder) || (record && record->imported_from) ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The run %s exists, and is never overwritten. Choose another name"),
                   vs_file_label(run_folder));
}

gboolean vs_imported_run_write(const char *run_folder, const char *source,
                               const GPtrArray *pictures, gboolean to_virtual, GError **error)
{
    if (!vs_imported_run_check_place(run_folder, to_virtual, error))
        return FALSE;

    g_autoptr(JsonObject) list = describe(run_folder, source, pictures);
    g_autoptr(VsRunRecord) record = vs_run_record_read(run_folder, NULL);
    g_autoptr(VsStaging) staging = record ? NULL : vs_staging_new(run_folder, error);

    if (!record && !staging)
        return FALSE;
    if (!record) {
        record = vs_run_record_new();
        record->created = g_get_real_time() / G_USEC_PER_SEC;
    }
    g_set_str(&record->imported_from, vs_file_label(source));
    record->imported_pictures = pictures->len;
    record->imported_to_virtual = to_virtual;

    const char *folder = staging ? vs_staging_folder(staging) : run_folder;
    return vs_document_write(list, folder, VS_RUN_TRANSLATIONS, error) &&
           vs_run_write_config(record, folder, error) &&
           (!staging || vs_staging_publish(staging, VS_RUN_CONFIG, error));
}

/* NULL if the entry is damaged. */
static VsImportedPicture *read_picture(JsonObject *entry, const char *source)
{
    const char *frame = vs_json_text(entry, "frame");
    const char *fingerprint = vs_json_text(entry, "frame_fingerprint");
    g_autofree char *file = vs_json_path(entry, "file");

    if (!frame || !fingerprint || !file)
        return NULL;

    VsImportedPicture *picture = g_new0(VsImportedPicture, 1);

    picture->frame = g_strdup(frame);
    picture->fingerprint = g_ascii_strtoull(fingerprint, NULL, 16);
    picture->path = g_canonicalize_filename(file, source);
    picture->stamp = vs_path_stamp(picture->path);
    picture->digest = g_strcmp0(picture->stamp, vs_json_text(entry, "stamp")) == 0
                          ? g_strdup(vs_json_text(entry, "sha256"))
                          : vs_file_digest(picture->path, NULL);
    return picture;
}

GPtrArray *vs_imported_run_read(const char *run_folder, GError **error)
{
    g_autoptr(JsonObject) list = vs_document_read(run_folder, VS_RUN_TRANSLATIONS, error);
    g_autoptr(GPtrArray) entries = vs_json_objects(list, "pictures");
    g_autofree char *was = vs_json_path(list, "folder");
    g_autofree char *way = vs_json_path(list, "from_project");

    if (list && (!entries || !was || !way || !g_path_is_absolute(was))) {
        vs_document_damaged(run_folder, VS_RUN_TRANSLATIONS, error);
        return NULL;
    }
    if (!list)
        return NULL;

    g_autofree char *folder = g_canonicalize_filename(run_folder, NULL);
    g_autofree char *project = project_of(folder);
    g_autofree char *source = vs_path_after_move(was, way, project);
    g_autoptr(GPtrArray) pictures =
        g_ptr_array_new_with_free_func((GDestroyNotify)vs_imported_picture_free);
    gboolean has_any = FALSE;

    for (guint i = 0; i < entries->len; i++) {
        VsImportedPicture *picture = read_picture(entries->pdata[i], source);

        if (!picture) {
            vs_document_damaged(run_folder, VS_RUN_TRANSLATIONS, error);
            return NULL;
        }
        has_any |= picture->digest != NULL;
        g_ptr_array_add(pictures, picture);
    }
    if (has_any)
        return g_steal_pointer(&pictures);
    vs_fail(error, VS_ERROR_BAD_INPUT,
            _("The translations of the run %s are no longer in %s. Add them again from where they "
              "are now"),
            vs_file_label(vs_path_name(folder)), vs_file_label(source));
    return NULL;
}
