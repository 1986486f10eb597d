/* A picture as its file stores it: what pictures and masks share on their way in and out. */
#pragma once

#include "engine/base/image.h"

typedef struct {
    VsSize size;
    int channels;    /* grey or index, grey and alpha, RGB, RGBA */
    int sample_size; /* 1, or 2 with the high byte first */
    guint8 *samples;
    int orientation; /* EXIF's; 0 or 1 for none */
    gboolean lossy;
    int palette_size;
    guint32 palette[256];
    const char *const *text; /* to write as metadata: key, value, ..., NULL */
} VsRaster;

void vs_raster_clear(VsRaster *raster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsRaster, vs_raster_clear)

typedef struct {
    gboolean exact; /* the stored values, rather than 8-bit RGB or RGBA */
    int side;       /* if not 0, a longer side of this much is enough */
} VsRasterRequest;

/* Fills a zeroed `raster`, not yet turned. */
gboolean vs_raster_read(const char *path, VsRasterRequest request, VsRaster *raster,
                        GError **error);
/* Applies its orientation to its samples and size. */
gboolean vs_raster_turn(VsRaster *raster, GError **error);
/* It borrows the pixels, so it must not be cleared. */
VsRaster vs_image_as_raster(const VsImage *image);
/* Turns a raster of 8-bit RGB or RGBA, and lays it over black. */
VsImage *vs_raster_to_image(VsRaster *raster, GError **error);
gboolean vs_raster_write(const VsRaster *raster, const char *path, GError **error);
/* As vs_image_write_synthetic(). */
gboolean vs_raster_write_synthetic(const VsRaster *raster, const char *const *text,
                                   const char *path, GError **error);
/* The bytes that it writes. */
GBytes *vs_png_encode_synthetic(const VsRaster *raster, const char *const *text, GError **error);

static inline gsize vs_raster_pixel_size(const VsRaster *raster)
{
    return (gsize)raster->channels * raster->sample_size;
}

static inline gsize vs_raster_area(const VsRaster *raster)
{
    return (gsize)raster->size.width * raster->size.height;
}

/* `index` counts samples. */
static inline guint32 vs_raster_get(const VsRaster *raster, gsize index)
{
    const guint8 *sample = raster->samples + index * raster->sample_size;

    return raster->sample_size == 1 ? sample[0] : (guint32)sample[0] << 8 | sample[1];
}

static inline void vs_raster_put(VsRaster *raster, gsize index, guint32 value)
{
    guint8 *sample = raster->samples + index * raster->sample_size;

    sample[0] = value >> 8 & 255;
    sample[raster->sample_size - 1] = value & 255;
}

/* Makes room for the samples. */
gboolean vs_raster_allocate(VsRaster *raster, GError **error);
gboolean vs_raster_check_size(guint32 width, guint32 height, GError **error);
/* The orientation in a block that starts with "Exif\0\0", or 0. */
int vs_exif_orientation(const guint8 *block, gsize size);

/* The codecs. Their errors name no file. */
gboolean vs_png_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error);
gboolean vs_jpeg_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error);
gboolean vs_tiff_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error);
GBytes *vs_png_encode(const VsRaster *raster, GError **error);
