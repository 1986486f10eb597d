#include "app/project/kept.h"

#include "app/project/database.h"
#include "app/project/digest.h"
#include "app/project/frame-finder.h"
#include "app/project/objects.h"
#include "app/project/run-record.h"

#define SELECT_KEPT "SELECT id, frame, frame_name, fingerprint, run, origin, object FROM kept"

enum { ID, FRAME, FRAME_NAME, FINGERPRINT, RUN, ORIGIN, OBJECT };

/* A run is told by its name and by when it was made, since a name can be used again. */
struct VsKeptSet {
    VsProjectSnapshot *snapshot;
    char *project, *run;
    gint64 run_created;
    VsDomainKind source;
    VsFrameFinder *finder;
    GHashTable *by_id;    /* owns the VsKept */
    GHashTable *by_frame; /* GPtrArray of them */
};

static void free_kept(gpointer data)
{
    VsKept *kept = data;

    g_free(kept->object);
    g_free(kept->origin);
    g_free(kept);
}

char *vs_kept_origin(const VsTranslations *translations, const VsFrame *frame, GError **error)
{
    const char *path = vs_translations_path(translations, frame);

    return path ? vs_file_digest(path, error) : g_strdup(vs_translations_identity(translations));
}

static const VsFrame *frame_of(const VsKeptSet *set, sqlite3_stmt *row)
{
    return vs_frame_finder_find(set->finder,
                                (VsFrameMark){sqlite3_column_int64(row, FRAME),
                                              vs_database_text(row, FRAME_NAME),
                                              (guint64)sqlite3_column_int64(row, FINGERPRINT)});
}

static gboolean was_renamed(const VsKeptSet *set, const char *name)
{
    g_autofree char *folder =
        vs_run_name_check(name, NULL) ? vs_run_folder(set->project, name) : NULL;

    return folder && !vs_run_exists(folder);
}

static void take_row(VsKeptSet *set, sqlite3_stmt *row, const VsTranslations *translations)
{
    const VsFrame *frame = frame_of(set, row);
    const char *run = vs_database_text(row, RUN);
    const gboolean is_own = g_str_equal(run, set->run);

    if (!frame || (!is_own && !was_renamed(set, run)))
        return;

    g_autofree char *origin = vs_kept_origin(translations, frame, NULL);
    const gboolean is_current = g_strcmp0(origin, vs_database_text(row, ORIGIN)) == 0;

    if (!is_own && !is_current)
        return;

    VsKept *kept = g_new(VsKept, 1);
    GPtrArray *pictures = g_hash_table_lookup(set->by_frame, frame);

    *kept = (VsKept){sqlite3_column_int64(row, ID), frame, g_strdup(vs_database_text(row, OBJECT)),
                     vs_database_words(row, ORIGIN), is_current};
    if (!pictures) {
        pictures = g_ptr_array_new();
        g_hash_table_insert(set->by_frame, (gpointer)frame, pictures);
    }
    g_ptr_array_add(pictures, kept);
    g_hash_table_insert(set->by_id, &kept->id, kept);
}

static gboolean load(VsKeptSet *set, const char *run_folder, const VsTranslations *translations,
                     GError **error)
{
    g_autoptr(VsTranslations) newest = NULL;
    g_autoptr(VsDatabase) database = vs_database_begin(set->project, VS_DATABASE_READ, error);

    if (!database)
        return FALSE;

    g_autoptr(sqlite3_stmt) row =
        vs_database_query(database, SELECT_KEPT " WHERE run_created = ? ORDER BY id",
                          VS_VALUES(VS_NUMBER(set->run_created)));

    while (vs_database_next(database, row)) {
        if (!translations && !newest)
            newest = vs_translations_open_any(NULL, run_folder, VS_NEWEST_MODEL, error);
        if (!translations && !newest)
            return FALSE;
        take_row(set, row, translations ? translations : newest);
    }
    return vs_database_check(database, error);
}

VsKeptSet *vs_kept_read(const char *project_folder, VsProjectSnapshot *snapshot, const char *run,
                        const VsTranslations *translations, GError **error)
{
    g_autofree char *folder = vs_run_find(project_folder, run, error);
    g_autoptr(VsRunRecord) record = folder ? vs_run_record_read(folder, error) : NULL;

    if (!record)
        return NULL;

    g_autoptr(VsKeptSet) set = g_atomic_rc_box_new0(VsKeptSet);

    set->snapshot = vs_project_snapshot_ref(snapshot);
    set->project = g_strdup(project_folder);
    set->run = g_strdup(run);
    set->run_created = record->created;
    set->source = vs_run_record_to_virtual(record) ? VS_REAL : VS_SYNTHETIC;
    set->finder = vs_frame_finder_new(snapshot->domains[set->source].frames);
    set->by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_kept);
    set->by_frame = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return load(set, folder, translations, error) ? g_steal_pointer(&set) : NULL;
}

static void clear_set(gpointer data)
{
    VsKeptSet *set = data;

    g_hash_table_unref(set->by_frame);
    g_hash_table_unref(set->by_id);
    vs_frame_finder_free(set->finder);
    g_free(set->project);
    g_free(set->run);
    vs_project_snapshot_unref(set->snapshot);
}

void vs_kept_unref(VsKeptSet *set)
{
    g_atomic_rc_box_release_full(set, clear_set);
}

VsDomainKind vs_kept_source(const VsKeptSet *set)
{
    return set->source;
}

const VsKept *vs_kept_find(const VsKeptSet *set, gint64 id)
{
    return g_hash_table_lookup(set->by_id, &id);
}

const GPtrArray *vs_kept_of_frame(const VsKeptSet *set, const VsFrame *frame)
{
    return g_hash_table_lookup(set->by_frame, frame);
}

const VsKept *vs_kept_current(const VsKeptSet *set, const VsFrame *frame)
{
    const GPtrArray *pictures = vs_kept_of_frame(set, frame);

    for (guint i = 0; pictures && i < pictures->len; i++)
        if (((const VsKept *)pictures->pdata[i])->is_current)
            return pictures->pdata[i];
    return NULL;
}

VsImage *vs_kept_read_image(const VsKeptSet *set, const VsKept *kept, GError **error)
{
    return vs_object_read_image(set->project, kept->object, error);
}

VsImage *vs_kept_recover_image(const VsKeptSet *set, const VsKept *kept,
                               VsTranslations *translations, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(VsImage) image = vs_kept_read_image(set, kept, &cause);

    if (image)
        return g_steal_pointer(&image);
    image = kept->is_current ? vs_translations_read(translations, kept->frame, NULL, NULL) : NULL;

    g_autofree char *object = image ? vs_object_name_image(image) : NULL;

    if (g_strcmp0(object, kept->object) != 0) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    g_free(vs_object_put_image(set->project, image, NULL));
    return g_steal_pointer(&image);
}

/* Asks the store, since the set may be older than another's addition. */
static gint64 find_same(const VsKeptSet *set, VsDatabase *database, const VsFrame *frame,
                        const char *origin, const char *object)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        SELECT_KEPT " WHERE fingerprint IN (0, ?1) AND run_created = ?2 AND run = ?3"
                    " AND (origin = ?4 OR object = ?5) ORDER BY origin != ?4, id",
        VS_VALUES(VS_NUMBER(frame->fingerprint), VS_NUMBER(set->run_created), VS_TEXT(set->run),
                  VS_TEXT(origin), VS_TEXT(object)));

    while (vs_database_next(database, row))
        if (frame_of(set, row) == frame)
            return sqlite3_column_int64(row, ID);
    return 0;
}

gint64 vs_kept_add(const VsKeptSet *set, const VsFrame *frame, const char *origin,
                   const VsImage *image, GError **error)
{
    g_autofree char *object = vs_object_put_image(set->project, image, error);
    g_autoptr(VsDatabase) database =
        object ? vs_database_begin(set->project, VS_DATABASE_WRITE, error) : NULL;

    if (!database)
        return 0;

    gint64 id = find_same(set, database, frame, origin, object);

    if (id)
        vs_database_run(database, "UPDATE kept SET origin = ?1 WHERE id = ?2 AND origin != ?1",
                        VS_VALUES(VS_TEXT(origin), VS_NUMBER(id)));
    else
        id = vs_database_run(database, "INSERT INTO kept VALUES (NULL,?,?,?,?,?,?,?)",
                             VS_VALUES(VS_NUMBER(frame->id), VS_TEXT(frame->name),
                                       VS_NUMBER(frame->fingerprint), VS_TEXT(set->run),
                                       VS_NUMBER(set->run_created), VS_TEXT(origin),
                                       VS_TEXT(object)));
    return vs_database_commit(database, error) ? id : 0;
}
