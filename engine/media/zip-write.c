#include "engine/media/zip-write.h"

#include "engine/base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

static la_ssize_t append(G_GNUC_UNUSED VsZip *zip, void *into, const void *data, size_t size)
{
    g_string_append_len(into, data, (gssize)size);
    return (la_ssize_t)size;
}

VsZip *vs_zip_new(GString *into)
{
    VsZip *zip = archive_write_new();

    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_set_bytes_per_block(zip, 0);
    archive_write_open(zip, into, NULL, append, NULL);
    return zip;
}

static gboolean fail(VsZip *zip, GError **error)
{
    return vs_fail(error, VS_ERROR_FAILED, _("Cannot make a ZIP archive: %s"),
                   archive_error_string(zip));
}

/* libarchive takes a name to be in the locale's encoding, and marks it so. */
static int write_header(VsZip *zip, struct archive_entry *entry)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    int status = archive_write_header(zip, entry);

    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return status;
}

gboolean vs_zip_add(VsZip *zip, const char *name, const void *data, gsize size, GError **error)
{
    struct archive_entry *entry = archive_entry_new();

    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);

    gboolean done = write_header(zip, entry) == ARCHIVE_OK &&
                    (size == 0 || archive_write_data(zip, data, size) == (la_ssize_t)size);

    archive_entry_free(entry);
    return done || fail(zip, error);
}

gboolean vs_zip_finish(VsZip *zip, GError **error)
{
    return archive_write_close(zip) == ARCHIVE_OK || fail(zip, error);
}

void vs_zip_free(VsZip *zip)
{
    archive_write_free(zip);
}
