#include "engine/media/mask-file.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>

enum { JPEG_BLOCK = 8, JPEG_NOISE = 32 };

guint32 vs_mask_color(const VsMaskFormat *format, guint32 value)
{
    if (format->kind == VS_MASK_COLOR)
        return value;
    if (format->kind == VS_MASK_PALETTE)
        return format->palette[value];
    return (value > 255 ? value >> 8 : value) * 0x010101;
}

static inline guint32 sample_at(const VsRaster *raster, gsize pixel, int channel)
{
    return vs_raster_get(raster, pixel * raster->channels + channel);
}

static inline gboolean is_hidden(const VsRaster *raster, gsize pixel)
{
    return raster->channels % 2 == 0 && sample_at(raster, pixel, raster->channels - 1) == 0;
}

static gboolean has_color(const VsRaster *raster)
{
    for (gsize i = 0; raster->channels >= 3 && i < vs_raster_area(raster); i++) {
        guint32 green = sample_at(raster, i, 1);

        if ((sample_at(raster, i, 0) != green || sample_at(raster, i, 2) != green) &&
            !is_hidden(raster, i))
            return TRUE;
    }
    return FALSE;
}

static void take_levels(const VsRaster *raster, guint32 *values)
{
    gsize area = vs_raster_area(raster);

    if (vs_raster_pixel_size(raster) == 1) {
        for (gsize i = 0; i < area; i++)
            values[i] = raster->samples[i];
        return;
    }
    for (gsize i = 0; i < area; i++)
        values[i] = is_hidden(raster, i) ? 0 : sample_at(raster, i, 0);
}

static gboolean take_colors(const VsRaster *raster, guint32 *values, GError **error)
{
    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        for (int c = 0; c < 3 && !is_hidden(raster, i); c++) {
            guint32 sample = sample_at(raster, i, c);

            if (raster->sample_size == 2 && sample % 257 != 0)
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("The mask’s colours need more than 8 bits a channel"));
            values[i] = values[i] << 8 | (sample & 255);
        }
    }
    return TRUE;
}

/* Compression blurs the edge between black and white, but never over a whole block. */
static gboolean is_third_class(const VsRaster *raster, int left, int top)
{
    for (int y = top; y < top + JPEG_BLOCK; y++) {
        for (int x = left; x < left + JPEG_BLOCK; x++) {
            const guint8 *pixel = raster->samples + ((gsize)y * raster->size.width + x) * 3;
            int high = MAX(pixel[0], pixel[1]), low = MIN(pixel[0], pixel[1]);

            if (MAX(high, pixel[2]) < JPEG_NOISE || MIN(low, pixel[2]) > 255 - JPEG_NOISE)
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean take_binary(const VsRaster *raster, guint32 *values, GError **error)
{
    int lowest = 255, highest = 0;

    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        int level = raster->samples[i * 3 + 1];

        values[i] = level >= 128 ? 255 : 0;
        lowest = MIN(lowest, level);
        highest = MAX(highest, level);
    }

    /* Shapes with no white in them are small class numbers, which compression has mixed up. */
    gboolean binary = highest >= 128 || lowest == highest;

    for (int y = 0; binary && y + JPEG_BLOCK <= raster->size.height; y += JPEG_BLOCK)
        for (int x = 0; binary && x + JPEG_BLOCK <= raster->size.width; x += JPEG_BLOCK)
            binary = !is_third_class(raster, x, y);
    return binary ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("A JPEG mask must be black and white, since JPEG does not keep class "
                     "values. Save the original masks as PNG"));
}

static VsMask *convert(const VsRaster *raster, VsMaskFormat *format, GError **error)
{
    g_autoptr(VsMask) mask = vs_mask_new(raster->size.width, raster->size.height, error);
    gboolean done = TRUE;

    if (!mask)
        return NULL;
    format->kind = raster->palette_size ? VS_MASK_PALETTE : VS_MASK_GREY;
    format->palette_size = raster->palette_size;
    memcpy(format->palette, raster->palette, sizeof format->palette);
    if (raster->lossy) {
        done = take_binary(raster, mask->values, error);
    } else if (has_color(raster)) {
        format->kind = VS_MASK_COLOR;
        done = take_colors(raster, mask->values, error);
    } else {
        take_levels(raster, mask->values);
    }
    return done ? g_steal_pointer(&mask) : NULL;
}

VsMask *vs_mask_read_turned(const char *path, int orientation, VsMaskFormat *format, GError **error)
{
    g_auto(VsRaster) raster = {0};
    VsMaskFormat unwanted;

    if (!vs_raster_read(path, (VsRasterRequest){.exact = TRUE}, &raster, error))
        return NULL;
    if (raster.orientation <= 1)
        raster.orientation = orientation;

    VsMask *mask = vs_raster_turn(&raster, error)
                       ? convert(&raster, format ? format : &unwanted, error)
                       : NULL;

    if (!mask)
        vs_file_blame(path, error);
    return mask;
}

VsMask *vs_mask_read(const char *path, VsMaskFormat *format, GError **error)
{
    return vs_mask_read_turned(path, 1, format, error);
}

gboolean vs_mask_write(const VsMask *mask, const VsMaskFormat *format, const char *path,
                       GError **error)
{
    g_auto(VsRaster) raster = {
        .size = {mask->width, mask->height}, .channels = 1, .sample_size = 1};
    VsMaskKind kind = format ? format->kind : VS_MASK_GREY;
    gsize area = vs_raster_area(&raster);
    guint32 highest = 0;

    for (gsize i = 0; i < area; i++)
        highest = MAX(highest, mask->values[i]);
    if (kind == VS_MASK_COLOR) {
        raster.channels = 3;
    } else if (kind == VS_MASK_PALETTE) {
        raster.palette_size = MAX(format->palette_size, (int)highest + 1);
        memcpy(raster.palette, format->palette, format->palette_size * sizeof(guint32));
    } else if (highest > 255) {
        raster.sample_size = 2;
    }

    int bytes = (int)vs_raster_pixel_size(&raster);

    g_return_val_if_fail(highest >> 8 * bytes == 0, FALSE);

    if (!vs_raster_allocate(&raster, error))
        return FALSE;
    for (int byte = 0; byte < bytes; byte++)
        for (gsize i = 0; i < area; i++)
            raster.samples[i * bytes + byte] = mask->values[i] >> 8 * (bytes - 1 - byte) & 255;
    return vs_raster_write(&raster, path, error);
}
