#include "app/project/digest.h"

#include "app/project/staging.h"
#include "engine/base/file.h"

typedef struct {
    char *stamp, *digest;
} Known;

static GHashTable *known_files; /* path to Known */
G_LOCK_DEFINE_STATIC(known_files);

/* NULL if the file is new to us, or has changed. */
static char *recall(const char *path, const char *stamp)
{
    G_LOCK(known_files);

    const Known *known = known_files ? g_hash_table_lookup(known_files, path) : NULL;
    char *digest = known && g_str_equal(known->stamp, stamp) ? g_strdup(known->digest) : NULL;

    G_UNLOCK(known_files);
    return digest;
}

static void remember(const char *path, const char *stamp, const char *digest)
{
    G_LOCK(known_files);
    if (!known_files)
        known_files = g_hash_table_new(g_str_hash, g_str_equal);

    Known *known = g_hash_table_lookup(known_files, path);

    if (!known) {
        known = g_new0(Known, 1);
        g_hash_table_insert(known_files, g_strdup(path), known);
    }
    g_set_str(&known->stamp, stamp);
    g_set_str(&known->digest, digest);
    G_UNLOCK(known_files);
}

char *vs_file_digest(const char *path, GError **error)
{
    g_autofree char *stamp = vs_path_stamp(path);
    char *digest = recall(path, stamp);
    g_autoptr(GBytes) bytes = digest ? NULL : vs_file_read(path, G_MAXSIZE, error);

    if (bytes) {
        digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
        remember(path, stamp, digest);
    }
    return digest;
}

void vs_checksum_add(GChecksum *checksum, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}
