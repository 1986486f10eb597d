#include "engine/media/float-map.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <tiffio.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define EXR_MAGIC "\x76\x2f\x31\x01"

/* The flags for deep and for multi-part files are in the second byte of the version. */
enum { EXR_START = 8, EXR_FLAGS = 5, EXR_DEEP_OR_PARTS = 0x18 };

typedef struct {
    const char *data;
    gsize size, at;
} Cursor;

static const char *take_text(Cursor *cursor)
{
    const char *text = cursor->data + cursor->at;
    const char *end = memchr(text, '\0', cursor->size - cursor->at);

    if (end)
        cursor->at += end + 1 - text;
    return end ? text : NULL;
}

static gboolean take_bytes(Cursor *cursor, void *into, gsize count)
{
    if (count > cursor->size - cursor->at)
        return FALSE;
    if (into)
        memcpy(into, cursor->data + cursor->at, count);
    cursor->at += count;
    return TRUE;
}

/* Renderers note their scene's path, the user and the date among the attributes. */
static gboolean copy_exr_header(Cursor *cursor, GString *bare)
{
    static const char *const needed[] = {
        "channels",         "compression",        "dataWindow",        "displayWindow", "lineOrder",
        "pixelAspectRatio", "screenWindowCenter", "screenWindowWidth", "tiles",         NULL};

    for (;;) {
        const gsize start = cursor->at;
        const char *name = take_text(cursor);
        guint32 size = 0;

        if (name && !*name) {
            g_string_append_c(bare, '\0');
            return TRUE;
        }
        if (!name || !take_text(cursor) || !take_bytes(cursor, &size, sizeof size) ||
            !take_bytes(cursor, NULL, size))
            return FALSE;
        if (g_strv_contains(needed, name))
            g_string_append_len(bare, name, (gssize)(cursor->at - start));
    }
}

/* The table of the chunks' offsets ends where the first chunk begins. */
static gboolean copy_exr_chunks(Cursor *cursor, GString *bare)
{
    const gsize saved = cursor->at - bare->len;
    guint64 first = cursor->size, offset = 0;

    do {
        if (!take_bytes(cursor, &offset, sizeof offset) || offset < cursor->at ||
            offset >= cursor->size)
            return FALSE;
        first = MIN(first, offset);
        offset -= saved;
        g_string_append_len(bare, (const char *)&offset, sizeof offset);
    } while (cursor->at < first);
    g_string_append_len(bare, cursor->data + cursor->at, (gssize)(cursor->size - cursor->at));
    return TRUE;
}

static GBytes *strip_exr(GBytes *file, GError **error)
{
    Cursor cursor = {g_bytes_get_data(file, NULL), g_bytes_get_size(file), EXR_START};
    g_autoptr(GString) bare = g_string_new_len(cursor.data, EXR_START);

    if (!(cursor.data[EXR_FLAGS] & EXR_DEEP_OR_PARTS) && copy_exr_header(&cursor, bare) &&
        copy_exr_chunks(&cursor, bare))
        return g_string_free_to_bytes(g_steal_pointer(&bare));
    vs_fail(error, VS_ERROR_BAD_INPUT, _("The OpenEXR file is damaged, deep or of several parts"));
    return NULL;
}

static int keep_quiet(G_GNUC_UNUSED TIFF *tiff, G_GNUC_UNUSED void *data,
                      G_GNUC_UNUSED const char *module, G_GNUC_UNUSED const char *format,
                      G_GNUC_UNUSED va_list arguments)
{
    return TRUE;
}

/* NULL unless the file is a TIFF of one float to the pixel. */
static TIFF *open_float_tiff(const char *path)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    guint16 format = 0, channels = 1;

    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_quiet, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_quiet, NULL);

    TIFF *tiff = TIFFOpenExt(path, "r", options);

    TIFFOpenOptionsFree(options);
    if (!tiff)
        return NULL;
    TIFFGetField(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    TIFFGetField(tiff, TIFFTAG_SAMPLESPERPIXEL, &channels);
    if (format != SAMPLEFORMAT_IEEEFP || channels != 1)
        g_clear_pointer(&tiff, TIFFClose);
    return tiff;
}

/* One uncompressed strip, which follows this header. */
static GString *tiff_header_new(guint32 width, guint32 height, guint16 bits)
{
    enum { TAGS = 10, HEADER_SIZE = 10 + 12 * TAGS + 4 };
    const struct {
        guint16 tag, type;
        guint32 count, value;
    } tags[TAGS] = {
        {TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, width},
        {TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, height},
        {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 1, bits},
        {TIFFTAG_COMPRESSION, TIFF_SHORT, 1, COMPRESSION_NONE},
        {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1, PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, HEADER_SIZE},
        {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1, 1},
        {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, height},
        {TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, 1, width * height * (bits / 8)},
        {TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, 1, SAMPLEFORMAT_IEEEFP},
    };
    GString *header = g_string_new_len((const char[]){'I', 'I', 42, 0, 8, 0, 0, 0, TAGS, 0}, 10);

    g_string_append_len(header, (const char *)tags, sizeof tags);
    return g_string_append_len(header, (const char[4]){0}, 4);
}

static GBytes *strip_tiff(TIFF *tiff, GError **error)
{
    guint32 width = 0, height = 0;
    guint16 bits = 0;

    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    if (!vs_raster_check_size(width, height, error))
        return NULL;

    const gsize row = TIFFScanlineSize64(tiff);
    g_autoptr(GString) bare = tiff_header_new(width, height, bits);

    for (guint32 y = 0; y < height; y++) {
        g_string_set_size(bare, bare->len + row);
        if (bits > 64 || TIFFReadScanline(tiff, bare->str + bare->len - row, y, 0) < 0) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("The TIFF file is damaged, or its floats are tiled"));
            return NULL;
        }
    }
    return g_string_free_to_bytes(g_steal_pointer(&bare));
}

gboolean vs_float_map_read_bare(const char *path, GBytes **bare, const char **extension,
                                GError **error)
{
    g_autoptr(GBytes) file = vs_file_read(path, VS_IMAGE_MAX_FILE_SIZE, error);

    if (!file)
        return FALSE;

    const char *start = g_bytes_get_region(file, 1, 0, EXR_START);
    const gboolean is_exr = start && memcmp(start, EXR_MAGIC, strlen(EXR_MAGIC)) == 0;
    TIFF *tiff = is_exr ? NULL : open_float_tiff(path);

    if (!is_exr && !tiff)
        return TRUE;
    *extension = is_exr ? "exr" : "tiff";
    *bare = is_exr ? strip_exr(file, error) : strip_tiff(tiff, error);
    g_clear_pointer(&tiff, TIFFClose);
    return *bare != NULL;
}
