/* Grey, palette and RGB samples are unpacked here, so that they stay exact. libtiff converts the
 * other colour spaces. */
#include "engine/base/error.h"
#include "engine/media/numbers.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdio.h>
#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFFOpenOptions, TIFFOpenOptionsFree)

enum { LARGEST_BLOCK = 1 << 30 };

typedef struct {
    const guint8 *data;
    guint64 size, position;
    char complaint[200]; /* libtiff's first */
} Source;

typedef struct {
    TIFF *tiff;
    Source *source;
    guint16 bits, samples, format, photometric;
    gboolean planar;
    const VsNumberType *type;
    int colors;          /* how many of the samples are not extra */
    int alpha;           /* which sample that is, or 0 */
    gboolean multiplied; /* the colours are over black already */
    float *numbers;      /* samples that no raster holds as they are; else NULL */
    guint32 white;       /* the raster's sample for full brightness */
} Page;

static tmsize_t take_bytes(thandle_t handle, void *data, tmsize_t wanted)
{
    Source *source = handle;
    guint64 start = MIN(source->position, source->size);
    guint64 size = MIN((guint64)wanted, source->size - start);

    memcpy(data, source->data + start, size);
    source->position += size;
    return (tmsize_t)size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    Source *source = handle;

    if (whence != SEEK_SET)
        offset += whence == SEEK_END ? source->size : source->position;
    return source->position = offset;
}

static int close_nothing(G_GNUC_UNUSED thandle_t handle)
{
    return 0;
}

static toff_t size_of(thandle_t handle)
{
    return ((Source *)handle)->size;
}

G_GNUC_PRINTF(4, 0)
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                    const char *format, va_list arguments)
{
    Source *source = data;

    if (!*source->complaint)
        g_vsnprintf(source->complaint, sizeof source->complaint, format, arguments);
    return 1;
}

/* These two codecs only warn of damage, and make up the rest of the picture. */
G_GNUC_PRINTF(4, 0)
static int on_warning(TIFF *tiff, void *data, const char *module, const char *format,
                      va_list arguments)
{
    if (module && (g_str_equal(module, "JPEGLib") || g_str_has_prefix(module, "Fax")))
        on_error(tiff, data, module, format, arguments);
    return 1;
}

static gboolean damaged(const Source *source, GError **error)
{
    g_autofree char *how = g_utf8_make_valid(source->complaint, -1);

    return vs_fail(error, VS_ERROR_BAD_INPUT, _("The TIFF file is damaged (%s)"),
                   *how ? how : _("it is cut short"));
}

static gboolean out_of_memory(GError **error)
{
    return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));
}

static guint16 short_field(TIFF *tiff, ttag_t tag)
{
    guint16 value = 0;

    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static gboolean is_plain(const Page *page)
{
    return (page->format == SAMPLEFORMAT_UINT || page->format == SAMPLEFORMAT_VOID) &&
           page->bits > 0 && page->bits <= 16;
}

static const VsNumberType *number_type(const Page *page)
{
    g_autofree char *name = g_strdup_printf("%c%d", "?UIF?"[MIN(page->format, 4)], page->bits);

    return vs_number_type_find(name);
}

static gboolean can_unpack(const Page *page)
{
    if (page->photometric == PHOTOMETRIC_PALETTE)
        return is_plain(page) && page->bits <= 8;
    return page->photometric <= PHOTOMETRIC_RGB && page->samples >= page->colors &&
           (is_plain(page) || page->type);
}

static inline guint32 plain_sample(const guint8 *row, gsize index, int bits)
{
    guint32 value = 0;

    if (bits == 8)
        return row[index];
    if (bits == 16)
        return ((const guint16 *)row)[index];
    for (gsize bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

/* Takes `width` pixels of one plane to the raster's pixel `first`. */
static void unpack_row(const Page *page, const guint8 *row, int plane, gsize first, gsize width,
                       VsRaster *raster)
{
    gsize step = page->planar ? 1 : page->samples, channels = raster->channels;

    if (page->bits == 8 && !page->numbers && step == channels && plane == 0) {
        memcpy(raster->samples + first * channels, row, width * channels);
        return;
    }
    for (int channel = 0; channel < raster->channels; channel++) {
        int sample = channel < page->colors ? channel : page->alpha;

        for (gsize x = 0; (!page->planar || sample == plane) && x < width; x++) {
            gsize from = x * step + (page->planar ? 0 : sample);
            gsize to = (first + x) * channels + channel;

            if (page->numbers)
                page->type->convert(row + from * page->type->size, 1, 1, page->numbers + to);
            else
                vs_raster_put(raster, to, plain_sample(row, from, page->bits));
        }
    }
}

/* A strip is a tile as wide as the picture. */
static gboolean unpack(const Page *page, VsRaster *raster, GError **error)
{
    TIFF *tiff = page->tiff;
    gboolean tiled = TIFFIsTiled(tiff);
    guint32 width = raster->size.width, height = raster->size.height, across = width, down = height;
    tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    tmsize_t row_size = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);

    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &across);
    TIFFGetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &down);
    if (size <= 0 || size > LARGEST_BLOCK || row_size <= 0 || across == 0 || down == 0)
        return damaged(page->source, error);

    guint8 *block = g_try_malloc0(size);
    int planes = page->planar ? MAX(page->colors, page->alpha + 1) : 1;

    if (!block)
        return out_of_memory(error);
    for (int plane = 0; plane < planes; plane++) {
        for (gsize top = 0; top < height; top += down) {
            for (gsize left = 0; left < width; left += across) {
                gsize rows = MIN(down, height - top);
                tmsize_t got = tiled ? TIFFReadTile(tiff, block, left, top, 0, plane)
                                     : TIFFReadEncodedStrip(
                                           tiff, TIFFComputeStrip(tiff, top, plane), block, size);

                if (got < (tmsize_t)rows * row_size || *page->source->complaint) {
                    g_free(block);
                    return damaged(page->source, error);
                }
                for (gsize y = 0; y < rows; y++)
                    unpack_row(page, block + y * row_size, plane, (top + y) * width + left,
                               MIN(across, width - left), raster);
            }
        }
    }
    g_free(block);
    return TRUE;
}

/* Floats and wide integers state no range, so a picture gets the least usual one that holds it. */
static float guess_white(const Page *page, float highest)
{
    if (page->format == SAMPLEFORMAT_IEEEFP && highest < 2)
        return 1;
    if (page->bits <= 16 && page->format == SAMPLEFORMAT_INT)
        return (float)(1 << (page->bits - 1)) - 1;
    return highest < 256 ? 255 : MAX(highest, 65535);
}

static gboolean take_numbers(Page *page, gboolean exact, VsRaster *raster, GError **error)
{
    gsize count = vs_raster_area(raster) * raster->channels;
    float highest = 0;

    for (gsize i = 0; i < count; i++) {
        float number = page->numbers[i];

        if (exact && !(number >= 0 && number <= G_MAXUINT16 && number == floorf(number)))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The values must be whole numbers from 0 to 65535, and one is %g"),
                           number);
        highest = isfinite(number) ? MAX(highest, number) : highest;
    }
    raster->sample_size = exact && highest > 255 ? 2 : 1;
    page->white = raster->sample_size == 2 ? G_MAXUINT16 : 255;

    float scale = exact ? 1 : 255 / guess_white(page, highest);

    for (gsize i = 0; i < count; i++)
        vs_raster_put(raster, i,
                      lrintf(fminf(fmaxf(page->numbers[i] * scale, 0), (float)page->white)));
    return TRUE;
}

static gboolean read_palette(const Page *page, VsRaster *raster)
{
    guint16 *red, *green, *blue;
    int count = 1 << page->bits, shift = 0;

    if (!TIFFGetField(page->tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        return FALSE;
    /* Some writers store 8 bits where there should be 16. */
    for (int i = 0; i < count; i++)
        shift = (red[i] | green[i] | blue[i]) > 255 ? 8 : shift;
    for (int i = 0; i < count; i++)
        raster->palette[i] =
            (guint32)(red[i] >> shift) << 16 | (green[i] >> shift) << 8 | blue[i] >> shift;
    raster->palette_size = count;
    return TRUE;
}

/* tifffile calls zero white in every boolean array that it saves, and does not mean it. */
static gboolean is_negative(const Page *page)
{
    const char *software = "";

    TIFFGetField(page->tiff, TIFFTAG_SOFTWARE, &software);
    return page->photometric == PHOTOMETRIC_MINISWHITE &&
           !(page->bits == 1 && g_str_has_prefix(software, "tifffile"));
}

static gboolean convert_to_rgb(const Page *page, VsRaster *raster, GError **error)
{
    if (page->white == 255 && raster->channels == 3)
        return TRUE;

    g_auto(VsRaster) stored = *raster;
    gboolean alpha = page->alpha && !page->multiplied;

    raster->channels = alpha ? 4 : 3;
    raster->sample_size = 1;
    raster->palette_size = 0;
    if (!vs_raster_allocate(raster, error))
        return FALSE;
    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        for (int c = 0; c < raster->channels; c++) {
            int channel = c == 3 ? page->colors : MIN(c, page->colors - 1);
            guint32 value = vs_raster_get(&stored, i * stored.channels + channel);

            raster->samples[i * raster->channels + c] =
                stored.palette_size && c < 3 ? stored.palette[value] >> (16 - 8 * c) & 255
                                             : (value * 255 + page->white / 2) / page->white;
        }
    }
    return TRUE;
}

static gboolean read_samples(Page *page, gboolean exact, VsRaster *raster, GError **error)
{
    gboolean indexed = page->photometric == PHOTOMETRIC_PALETTE;
    g_autofree float *numbers = NULL;

    if (indexed && !read_palette(page, raster))
        return damaged(page->source, error);
    raster->channels = page->colors + (page->alpha && !(indexed && exact));
    raster->sample_size = page->bits > 8 ? 2 : 1;
    if (!vs_raster_allocate(raster, error))
        return FALSE;

    gsize count = vs_raster_area(raster) * raster->channels;

    if (is_plain(page))
        page->white = (1U << page->bits) - 1;
    else if (!(page->numbers = numbers = g_try_new0(float, count)))
        return out_of_memory(error);
    if (!unpack(page, raster, error) || (numbers && !take_numbers(page, exact, raster, error)))
        return FALSE;
    for (gsize i = is_negative(page) ? 0 : count; i < count; i += raster->channels)
        vs_raster_put(raster, i, page->white - vs_raster_get(raster, i));
    return exact || convert_to_rgb(page, raster, error);
}

/* CMYK, YCbCr, Lab and their kin. */
static gboolean read_converted(const Page *page, VsRaster *raster, GError **error)
{
    char reason[1024];

    if (!TIFFRGBAImageOK(page->tiff, reason))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This kind of TIFF file is not read (%s)"),
                       reason);
    raster->channels = 4;
    raster->sample_size = 1;
    if (!vs_raster_allocate(raster, error))
        return FALSE;

    guint32 *pixels = (guint32 *)raster->samples;

    /* Asked for the file's own orientation, libtiff leaves the rows as they are stored. */
    if (!TIFFReadRGBAImageOriented(page->tiff, raster->size.width, raster->size.height, pixels,
                                   MAX(raster->orientation, 1), TRUE) ||
        *page->source->complaint)
        return damaged(page->source, error);
    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        guint32 pixel = pixels[i];

        for (int c = 0; c < 3; c++)
            raster->samples[i * 3 + c] = pixel >> 8 * c & 255;
    }
    raster->channels = 3;
    return TRUE;
}

static void describe(Page *page)
{
    TIFF *tiff = page->tiff;
    guint16 extra = 0, *kinds = NULL;

    page->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    page->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    page->format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    page->type = number_type(page);
    page->planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page->photometric))
        page->photometric = page->samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    page->colors = page->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra, &kinds);
    for (int i = 0; i < extra && !page->alpha; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED && page->samples - extra + i >= page->colors) {
            page->alpha = page->samples - extra + i;
            page->multiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        }
    }
}

gboolean vs_tiff_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error)
{
    Source source = {.data = g_bytes_get_data(bytes, NULL), .size = g_bytes_get_size(bytes)};
    g_autoptr(TIFFOpenOptions) options = TIFFOpenOptionsAlloc();

    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &source);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &source);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BLOCK);

    g_autoptr(TIFF) tiff = TIFFClientOpenExt("TIFF", "rm", &source, take_bytes, take_bytes, seek,
                                             close_nothing, size_of, NULL, NULL, options);
    Page page = {.tiff = tiff, .source = &source};
    guint32 width = 0, height = 0;

    if (!tiff || !TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width) ||
        !TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height) || width == 0 || height == 0)
        return damaged(&source, error);
    if (!vs_raster_check_size(width, height, error))
        return FALSE;
    /* Complaints so far were about tags that libtiff did without. */
    *source.complaint = '\0';
    describe(&page);

    guint16 compression = short_field(tiff, TIFFTAG_COMPRESSION);

    raster->size = (VsSize){(int)width, (int)height};
    raster->orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    raster->lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    return can_unpack(&page) && !raster->lossy ? read_samples(&page, request.exact, raster, error)
                                               : read_converted(&page, raster, error);
}
