#include "app/corrupt/record.h"

#include "app/datasets/paths.h"
#include "app/project/document.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define FORMAT "verisim-corruptions"

struct VsCorruptionRecord {
    char *folder;        /* its real path */
    GHashTable *entries; /* VsCorrupted by name */
};

static void free_entry(gpointer data)
{
    VsCorrupted *entry = data;

    g_free(entry->name);
    g_free(entry->source);
    g_free(entry->original);
    g_free(entry);
}

VsCorruptionRecord *vs_corruption_record_new(const char *folder)
{
    VsCorruptionRecord *record = g_new(VsCorruptionRecord, 1);

    record->folder = vs_path_real(folder);
    record->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
    return record;
}

void vs_corruption_record_free(VsCorruptionRecord *record)
{
    g_hash_table_unref(record->entries);
    g_free(record->folder);
    g_free(record);
}

guint vs_corruption_record_count(const VsCorruptionRecord *record)
{
    return g_hash_table_size(record->entries);
}

const VsCorrupted *vs_corruption_record_find(const VsCorruptionRecord *record,
                                             const char *image_path)
{
    g_autofree char *absolute = g_canonicalize_filename(image_path, "/");
    g_autofree char *name = vs_path_stem(absolute);

    return g_hash_table_lookup(record->entries, name);
}

void vs_corruption_record_put(VsCorruptionRecord *record, const VsCorrupted *entry)
{
    VsCorrupted *copy = g_memdup2(entry, sizeof *entry);

    copy->name = g_strdup(entry->name);
    copy->source = g_strdup(entry->source);
    copy->original = g_strdup(entry->original);
    g_hash_table_replace(record->entries, copy->name, copy);
}

static gboolean read_steps(JsonObject *object, VsCorruptions *list)
{
    g_autoptr(GPtrArray) steps = vs_json_objects(object, "corruptions");

    for (guint i = 0; steps && i < steps->len; i++) {
        const char *name = vs_json_text(steps->pdata[i], "type");
        const gint64 severity = vs_json_count(steps->pdata[i], "severity");
        VsCorruption step = {.severity = (int)severity};

        if (!name || !vs_corruption_parse(name, &step.type, NULL) || severity < 1 ||
            severity > VS_SEVERITY_MAX || !vs_corruptions_add(list, step))
            return FALSE;
    }
    return list->count > 0;
}

static gboolean read_entries(JsonObject *document, VsCorruptionRecord *record)
{
    g_autoptr(GPtrArray) images = vs_json_objects(document, "images");

    for (guint i = 0; images && i < images->len; i++) {
        JsonObject *object = images->pdata[i];
        g_autofree char *name = g_strdup(vs_json_text(object, "name"));
        g_autofree char *source = vs_json_path(object, "source");
        g_autofree char *way = vs_json_path(object, "original");
        g_autofree char *original = way ? g_canonicalize_filename(way, record->folder) : NULL;
        const gint64 seed = vs_json_count(object, "seed");
        VsCorrupted entry = {.name = name, .source = source, .original = original, .seed = seed};

        if (!name || !source || seed < 0 || !read_steps(object, &entry.corruptions))
            return FALSE;
        vs_corruption_record_put(record, &entry);
    }
    return g_strcmp0(vs_json_text(document, "format"), FORMAT) == 0 &&
           vs_corruption_record_count(record) > 0;
}

VsCorruptionRecord *vs_corruption_record_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, VS_CORRUPTION_RECORD, NULL);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return vs_corruption_record_new(folder);

    g_autoptr(JsonObject) document = vs_document_read(folder, VS_CORRUPTION_RECORD, error);

    if (!document)
        return NULL;

    VsCorruptionRecord *record = vs_corruption_record_new(folder);

    if (read_entries(document, record))
        return record;
    vs_corruption_record_free(record);
    vs_document_damaged(folder, VS_CORRUPTION_RECORD, error);
    return NULL;
}

static void describe_entry(const VsCorrupted *entry, const char *folder, JsonObject *object)
{
    g_autofree char *way = entry->original ? vs_path_relative(entry->original, folder) : NULL;

    json_object_set_string_member(object, "name", entry->name);
    vs_json_put_path(object, "source", entry->source);
    if (way)
        vs_json_put_path(object, "original", way);
    json_object_set_int_member(object, "seed", (gint64)entry->seed);

    JsonArray *steps = vs_json_add_array(object, "corruptions");

    for (guint i = 0; i < entry->corruptions.count; i++) {
        const VsCorruption *corruption = &entry->corruptions.steps[i];
        JsonObject *step = vs_json_add_element(steps);

        json_object_set_string_member(step, "type", vs_corruption_name(corruption->type));
        json_object_set_int_member(step, "severity", corruption->severity);
        if (corruption->type == VS_CORRUPTION_MOTION)
            json_object_set_double_member(step, "angle", vs_motion_angle(vs_corrupted_key(entry)));
    }
}

static int compare_entries(gconstpointer first, gconstpointer second)
{
    return strverscmp(((const VsCorrupted *)first)->name, ((const VsCorrupted *)second)->name);
}

gboolean vs_corruption_record_write(const VsCorruptionRecord *record, const char *staging,
                                    GError **error)
{
    g_autoptr(JsonObject) document = vs_document_new(FORMAT);
    g_autoptr(GPtrArray) entries = g_hash_table_get_values_as_ptr_array(record->entries);
    JsonArray *images = vs_json_add_array(document, "images");

    g_ptr_array_sort_values(entries, compare_entries);
    for (guint i = 0; i < entries->len; i++)
        describe_entry(entries->pdata[i], record->folder, vs_json_add_element(images));
    return vs_document_write(document, staging, VS_CORRUPTION_RECORD, error);
}

static void put_into(G_GNUC_UNUSED gpointer name, gpointer entry, gpointer record)
{
    vs_corruption_record_put(record, entry);
}

gboolean vs_corruption_record_merge(const VsCorruptionRecord *record, GError **error)
{
    const char *folder = record->folder;
    g_autofd int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    /* A file system without locks still serves one process at a time. */
    if (lock >= 0)
        flock(lock, LOCK_EX);

    g_autoptr(VsCorruptionRecord) merged = vs_corruption_record_read(folder, error);

    if (!merged)
        return FALSE;
    g_hash_table_foreach(record->entries, put_into, merged);
    return vs_corruption_record_write(merged, folder, error);
}
