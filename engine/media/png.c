#include "engine/base/error.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <png.h>
#include <zlib.h>

static void on_read_error(png_structp png, png_const_charp message)
{
    vs_fail(png_get_error_ptr(png), VS_ERROR_BAD_INPUT, _("The PNG file is damaged (%s)"), message);
    png_longjmp(png, 1);
}

static void on_write_error(png_structp png, png_const_charp message)
{
    vs_fail(png_get_error_ptr(png), VS_ERROR_FAILED, _("Cannot make a PNG file (%s)"), message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and comments, never about pixels. */
static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp message)
{
}

typedef struct {
    const guint8 *next;
    gsize left;
} Source;

static void take_bytes(png_structp png, png_bytep data, size_t size)
{
    Source *source = png_get_io_ptr(png);

    if (size > source->left)
        png_error(png, _("it is cut short"));
    memcpy(data, source->next, size);
    source->next += size;
    source->left -= size;
}

static void read_palette(png_structp png, png_infop info, VsRaster *raster)
{
    png_colorp colors = NULL;

    png_get_PLTE(png, info, &colors, &raster->palette_size);
    for (int i = 0; i < raster->palette_size; i++)
        raster->palette[i] = (guint32)colors[i].red << 16 | colors[i].green << 8 | colors[i].blue;
}

static int read_orientation(png_structp png, png_infop info)
{
    static const guint8 prefix[] = {'E', 'x', 'i', 'f', 0, 0};
    png_uint_32 size;
    png_bytep exif;

    if (!png_get_eXIf_1(png, info, &size, &exif))
        return 0;

    g_autoptr(GByteArray) block = g_byte_array_new();

    g_byte_array_append(block, prefix, sizeof prefix);
    g_byte_array_append(block, exif, size);
    return vs_exif_orientation(block->data, block->len);
}

/* Gamma and colour profiles are left alone: they would change class values and depths. */
static gboolean read_png(png_structp png, png_infop info, gboolean exact, VsRaster *raster,
                         GError **error)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);

    png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);

    if (!vs_raster_check_size(width, height, error))
        return FALSE;
    if (exact) {
        png_set_packing(png);
        if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
            read_palette(png, info, raster);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
    }

    int passes = png_set_interlace_handling(png);

    png_read_update_info(png, info);
    raster->size = (VsSize){(int)width, (int)height};
    raster->channels = png_get_channels(png, info);
    raster->sample_size = png_get_bit_depth(png, info) / 8;
    if (!vs_raster_allocate(raster, error))
        return FALSE;
    for (int pass = 0; pass < passes; pass++)
        for (gsize y = 0; y < height; y++)
            png_read_row(png, raster->samples + y * width * vs_raster_pixel_size(raster), NULL);
    png_read_end(png, info);
    raster->orientation = read_orientation(png, info);
    return TRUE;
}

static gboolean try_reading(png_structp png, png_infop info, gboolean exact, VsRaster *raster,
                            GError **error)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    return read_png(png, info, exact, raster, error);
}

gboolean vs_png_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error)
{
    Source source = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_read_error, on_warning);
    png_infop info = png_create_info_struct(png);

    png_set_read_fn(png, &source, take_bytes);

    gboolean done = info ? try_reading(png, info, request.exact, raster, error)
                         : vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));

    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

static void put_bytes(png_structp png, png_bytep data, size_t size)
{
    g_byte_array_append(png_get_io_ptr(png), data, (guint)size);
}

static void flush_nothing(G_GNUC_UNUSED png_structp png)
{
}

/* Plain tEXt is Latin-1, and XMP is only looked for in iTXt. */
static void add_text(png_structp png, png_infop info, const char *key, const char *value)
{
    gboolean plain = g_str_is_ascii(value) && !g_str_has_prefix(key, "XML:");
    png_text text = {.compression = plain ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE,
                     .key = (char *)key,
                     .text = (char *)value};

    png_set_text(png, info, &text, 1);
}

static void write_png(png_structp png, png_infop info, const VsRaster *raster)
{
    int type = raster->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY;
    gsize row = raster->size.width * vs_raster_pixel_size(raster);
    /* For those, the simpler filter packs as well and is much faster to undo. */
    gboolean is_labels = vs_raster_pixel_size(raster) == 1;
    png_color colors[256];

    png_set_IHDR(png, info, raster->size.width, raster->size.height, 8 * raster->sample_size,
                 raster->palette_size ? PNG_COLOR_TYPE_PALETTE : type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    for (int i = 0; i < raster->palette_size; i++) {
        guint32 color = raster->palette[i];

        colors[i] = (png_color){color >> 16 & 255, color >> 8 & 255, color & 255};
    }
    if (raster->palette_size)
        png_set_PLTE(png, info, colors, raster->palette_size);
    for (const char *const *text = raster->text; text && *text; text += 2)
        add_text(png, info, text[0], text[1]);
    /* Searching for matches takes most of zlib's time, and finds few in filtered photographs. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, is_labels ? PNG_FILTER_UP : PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (int y = 0; y < raster->size.height; y++)
        png_write_row(png, raster->samples + y * row);
    png_write_end(png, NULL);
}

static gboolean try_writing(png_structp png, png_infop info, const VsRaster *raster)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    write_png(png, info, raster);
    return TRUE;
}

GBytes *vs_png_encode(const VsRaster *raster, GError **error)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_write_error, on_warning);
    png_infop info = png_create_info_struct(png);

    png_set_write_fn(png, file, put_bytes, flush_nothing);

    gboolean done = info ? try_writing(png, info, raster)
                         : vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));

    png_destroy_write_struct(&png, &info);
    return done ? g_byte_array_free_to_bytes(g_steal_pointer(&file)) : NULL;
}
