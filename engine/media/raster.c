#include "engine/media/raster.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <libexif/exif-data.h>

enum { SIGNATURE_SIZE = 4 };

typedef gboolean (*Decoder)(GBytes *, VsRasterRequest, VsRaster *, GError **);

static Decoder find_decoder(const guint8 *start, gssize size)
{
    if (size < SIGNATURE_SIZE)
        return NULL;
    if (memcmp(start, "\x89PNG", 4) == 0)
        return vs_png_decode;
    /* Either byte order, classic or BigTIFF. */
    if ((memcmp(start, "II", 2) == 0 && (start[2] == '*' || start[2] == '+') && !start[3]) ||
        (memcmp(start, "MM", 2) == 0 && (start[3] == '*' || start[3] == '+') && !start[2]))
        return vs_tiff_decode;
    return memcmp(start, "\xff\xd8\xff", 3) == 0 ? vs_jpeg_decode : NULL;
}

gboolean vs_image_recognize(const char *path)
{
    g_autofd int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    guint8 start[SIGNATURE_SIZE];

    return descriptor >= 0 && find_decoder(start, read(descriptor, start, sizeof start)) != NULL;
}

void vs_raster_clear(VsRaster *raster)
{
    g_clear_pointer(&raster->samples, g_free);
}

gboolean vs_raster_check_size(guint32 width, guint32 height, GError **error)
{
    if (MAX(width, height) <= VS_IMAGE_MAX_SIDE && (guint64)width * height <= VS_IMAGE_MAX_PIXELS)
        return TRUE;
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("The picture is too large: it is %ux%u, and the limits are %d a side and %d "
                     "pixels in all"),
                   width, height, VS_IMAGE_MAX_SIDE, VS_IMAGE_MAX_PIXELS);
}

gboolean vs_raster_allocate(VsRaster *raster, GError **error)
{
    raster->samples = g_try_malloc_n(vs_raster_area(raster), vs_raster_pixel_size(raster));
    if (raster->samples)
        return TRUE;
    vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for a picture of %dx%d"),
            raster->size.width, raster->size.height);
    return FALSE;
}

int vs_exif_orientation(const guint8 *block, gsize size)
{
    ExifData *exif = exif_data_new_from_data(block, (unsigned)size);

    if (!exif)
        return 0;

    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = 0;

    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}

gboolean vs_raster_read(const char *path, VsRasterRequest request, VsRaster *raster, GError **error)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, VS_IMAGE_MAX_FILE_SIZE, error);

    if (!bytes)
        return FALSE;

    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    Decoder decode = find_decoder(data, (gssize)size);

    if (!decode)
        vs_fail(error, VS_ERROR_BAD_INPUT, "%s",
                size ? _("This is not a PNG, JPEG or TIFF picture") : _("The file is empty"));
    else if (decode(bytes, request, raster, error))
        return TRUE;
    vs_file_blame(path, error);
    return FALSE;
}

gboolean vs_raster_turn(VsRaster *raster, GError **error)
{
    int orientation = raster->orientation;

    if (orientation <= 1)
        return TRUE;

    g_auto(VsRaster) stored = *raster;
    gboolean transpose = orientation >= 5;
    gboolean from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    gboolean from_bottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    gssize pixel = (gssize)vs_raster_pixel_size(raster), row = pixel * stored.size.width;
    gssize along_row = from_right ? -pixel : pixel, along_column = from_bottom ? -row : row;
    const guint8 *corner = stored.samples + (from_right ? row - pixel : 0) +
                           (from_bottom ? row * (stored.size.height - 1) : 0);
    gssize step_x = transpose ? along_column : along_row;
    gssize step_y = transpose ? along_row : along_column;

    if (transpose)
        raster->size = (VsSize){stored.size.height, stored.size.width};
    if (!vs_raster_allocate(raster, error))
        return FALSE;

    guint8 *next = raster->samples;

    for (int y = 0; y < raster->size.height; y++)
        for (int x = 0; x < raster->size.width; x++, next += pixel)
            memcpy(next, corner + (y * step_y + x * step_x), pixel);
    return TRUE;
}

/* `bytes` is NULL if encoding failed. */
static gboolean write_encoded(GBytes *bytes, const char *path, GError **error)
{
    if (!bytes) {
        vs_file_blame(path, error);
        return FALSE;
    }
    return vs_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean vs_raster_write(const VsRaster *raster, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = vs_png_encode(raster, error);

    return write_encoded(bytes, path, error);
}

gboolean vs_raster_write_synthetic(const VsRaster *raster, const char *const *text,
                                   const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = vs_png_encode_synthetic(raster, text, error);

    return write_encoded(bytes, path, error);
}

GBytes *vs_png_encode_synthetic(const VsRaster *raster, const char *const *text, GError **error)
{
    /* IPTC's term for a model's work, which picture libraries and viewers look for. */
    static const char xmp[] =
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'>"
        "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
        "<rdf:Description rdf:about='' "
        "xmlns:Iptc4xmpExt='http://iptc.org/std/Iptc4xmpExt/2008-02-29/' "
        "Iptc4xmpExt:DigitalSourceType="
        "'http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia'/>"
        "</rdf:RDF></x:xmpmeta>";
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add_many(builder, VS_SYNTHETIC_TEXT, "XML:com.adobe.xmp", xmp, NULL);
    for (; text && *text; text++)
        g_strv_builder_add(builder, *text);

    g_auto(GStrv) all = g_strv_builder_end(builder);
    VsRaster marked = *raster;

    marked.text = (const char *const *)all;
    return vs_png_encode(&marked, error);
}
