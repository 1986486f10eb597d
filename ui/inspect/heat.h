/* A distortion map as it is laid over a frame: its levels in colour, and its regions outlined. */
#pragma once

#include "app/distortion/regions.h"
#include "ui/inspect/compare-view.h"

/* Regions after so many are outlined, but not numbered. */
enum { VS_NUMBERED_REGIONS = 9 };

/* Viridis, which keeps its order under every kind of colour blindness and has no red to be lost on
 * tissue. `level` is from 0 to 1. */
GdkRGBA vs_heat_color(float level);
/* The same for vs_texture_take_pixels(). */
guint32 vs_heat_pixel(float level, float opacity);
/* All the colours from left to right, faint below the threshold. */
void vs_heat_draw_scale(cairo_t *cr, VsSize size, float threshold);

typedef struct {
    GdkTexture *colors, *outlines;
    GArray *regions; /* VsBadRegion */
    GArray *pins;    /* VsPin */
} VsHeat;

/* Fills a zeroed `heat`. Pixels below the threshold stay clear. */
void vs_heat_render(VsHeat *heat, const VsDistortion *maps, VsReading reading, float opacity,
                    VsSize frame_size);
void vs_heat_clear(VsHeat *heat);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsHeat, vs_heat_clear)

/* A mask of the frame's size that is 1 in the region of that index, as it is outlined. */
VsMask *vs_heat_region_pixels(const VsDistortion *maps, VsReading reading, VsSize frame_size,
                              guint index, GError **error);
