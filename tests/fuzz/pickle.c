/* The pickle reader and both of PyTorch's containers. */
#include "engine/media/weight-formats.h"
#include "tests/fuzz/target.h"

#include <archive.h>
#include <archive_entry.h>

static void add_entry(struct archive *zip, const char *name, const void *data, gsize size)
{
    struct archive_entry *entry = archive_entry_new();

    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_write_header(zip, entry);
    archive_write_data(zip, data, size);
    archive_entry_free(entry);
}

/* A changed ZIP file fails its checksum, so a changed pickle gets a sound one around it. */
static GBytes *wrap(GBytes *pickle)
{
    static const guint8 storage[256];
    gsize room = g_bytes_get_size(pickle) + 4096, used = 0;
    guint8 *file = g_malloc(room);
    struct archive *zip = archive_write_new();

    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_memory(zip, file, room, &used);
    add_entry(zip, "a/data.pkl", g_bytes_get_data(pickle, NULL), g_bytes_get_size(pickle));
    for (char name[] = "a/data/0"; name[7] < '8'; name[7]++)
        add_entry(zip, name, storage, sizeof storage);
    archive_write_free(zip);
    return g_bytes_new_take(file, used);
}

static void decode(gboolean (*decoder)(GBytes *, VsTensorSet *, GError **), GBytes *file)
{
    g_autoptr(VsTensorSet) set = vs_tensor_set_new();
    g_autoptr(GError) error = NULL;

    g_assert_true(decoder(file, set, &error) == (error == NULL));
}

void vs_fuzz(GBytes *input)
{
    g_autoptr(GBytes) wrapped = wrap(input);

    decode(vs_pth_decode_legacy, input);
    decode(vs_pth_decode_zip, input);
    decode(vs_pth_decode_zip, wrapped);
}
