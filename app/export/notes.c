#include "app/export/notes.h"

#include "app/export/spool.h"
#include "engine/base/file.h"

/* A rank's file holds names and notes in turn, each ending with a zero byte. */
#define FILE_NAME ".notes-%d"

struct VsNotes {
    char *folder;
    GMutex mutex; /* guards `own` */
    VsSpool *own;
    GPtrArray *files;    /* GMappedFile */
    GHashTable *by_name; /* points into them */
};

VsNotes *vs_notes_new(const char *folder, int rank)
{
    VsNotes *notes = g_new0(VsNotes, 1);
    g_autofree char *name = g_strdup_printf(FILE_NAME, rank);

    g_mutex_init(&notes->mutex);
    notes->folder = g_strdup(folder);
    notes->own = vs_spool_new(folder, name);
    notes->files = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref);
    notes->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return notes;
}

void vs_notes_free(VsNotes *notes)
{
    g_hash_table_unref(notes->by_name);
    g_ptr_array_unref(notes->files);
    vs_spool_free(notes->own);
    g_mutex_clear(&notes->mutex);
    g_free(notes->folder);
    g_free(notes);
}

gboolean vs_notes_add(VsNotes *notes, const char *name, const char *note, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&notes->mutex);

    g_string_append_printf(notes->own->text, "%s%c%s%c", name, '\0', note, '\0');
    return vs_spool_drain(notes->own, error);
}

gboolean vs_notes_flush(VsNotes *notes, GError **error)
{
    return vs_spool_flush(notes->own, error);
}

static char *path_of(const VsNotes *notes, int rank)
{
    return g_strdup_printf("%s/" FILE_NAME, notes->folder, rank);
}

gboolean vs_notes_gather(VsNotes *notes, int ranks, GError **error)
{
    for (int rank = 0; rank < ranks; rank++) {
        g_autofree char *path = path_of(notes, rank);
        GMappedFile *file = g_mapped_file_new(path, FALSE, error);

        if (!file)
            return FALSE;
        g_ptr_array_add(notes->files, file);

        char *text = g_mapped_file_get_contents(file);

        for (gsize at = 0; at < g_mapped_file_get_length(file);) {
            char *name = text + at, *note = name + strlen(name) + 1;

            g_hash_table_insert(notes->by_name, name, note);
            at = note + strlen(note) + 1 - text;
        }
    }
    return TRUE;
}

const char *vs_notes_find(const VsNotes *notes, const char *name)
{
    const char *note = g_hash_table_lookup(notes->by_name, name);

    return note ? note : "";
}

gboolean vs_notes_remove(VsNotes *notes, GError **error)
{
    const int ranks = (int)notes->files->len;

    /* A network file system keeps a file that is still mapped, under another name. */
    g_hash_table_remove_all(notes->by_name);
    g_ptr_array_set_size(notes->files, 0);
    for (int rank = 0; rank < ranks; rank++) {
        g_autofree char *path = path_of(notes, rank);

        if (!vs_file_remove(path, error))
            return FALSE;
    }
    return TRUE;
}
