#include "ui/inspect/heat.h"

#include <math.h>

#include "ui/pictures/texture.h"

/* The threshold is applied at about the size at which a frame is seen, so that edges are smooth. */
enum { DRAWN_SIDE = 640 };
static const guint32 LINE = 0xffffffff;
static const guint32 RIM = 0xb0000000;

GdkRGBA vs_heat_color(float level)
{
    static const guint32 stops[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                    0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const int spans = G_N_ELEMENTS(stops) - 1;
    float place = CLAMP(level, 0, 1) * (float)spans;
    int span = MIN((int)place, spans - 1);
    float channels[3];
    for (int i = 0; i < 3; i++) {
        float from = (float)(stops[span] >> (16 - 8 * i) & 0xff);
        float to = (float)(stops[span + 1] >> (16 - 8 * i) & 0xff);
        channels[i] = (from + (to - from) * (place - (float)span)) / 255;
    }
    return (GdkRGBA){channels[0], channels[1], channels[2], 1};
}

guint32 vs_heat_pixel(float level, float opacity)
{
    GdkRGBA color = vs_heat_color(level);
    const float parts[] = {1, color.red, color.green, color.blue};
    guint32 pixel = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        pixel = pixel << 8 | (guint32)lroundf(parts[i] * opacity * 255);
    return pixel;
}

void vs_heat_draw_scale(cairo_t *cr, VsSize size, float threshold)
{
    for (int x = 0; x < size.width; x++) {
        float level = ((float)x + 0.5F) / (float)size.width;
        GdkRGBA color = vs_heat_color(level);
        color.alpha = level < threshold ? 0.25F : 1;
        gdk_cairo_set_source_rgba(cr, &color);
        cairo_rectangle(cr, x, 0, 1, size.height);
        cairo_fill(cr);
    }
}

static GdkTexture *render_colors(const guint8 *levels, VsSize size, guint8 lowest, float opacity)
{
    guint32 palette[256] = {0};
    for (int level = lowest; level < 256; level++)
        palette[level] = vs_heat_pixel((float)level / 255, opacity);
    gsize count = (gsize)size.width * size.height;
    guint32 *pixels = g_new(guint32, count);
    for (gsize i = 0; i < count; i++)
        pixels[i] = palette[levels[i]];
    return vs_texture_take_pixels(pixels, size);
}

/* Each region grows by a pixel of the map, since the smooth edge may lie that far out. */
static guint16 *grow(const guint16 *owners, VsSize size)
{
    guint16 *grown = g_memdup2(owners, sizeof *owners * size.width * size.height);
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            guint16 owner = owners[y * size.width + x];
            for (int row = MAX(y - 1, 0); owner && row <= MIN(y + 1, size.height - 1); row++)
                for (int column = MAX(x - 1, 0); column <= MIN(x + 1, size.width - 1); column++)
                    if (!grown[row * size.width + column])
                        grown[row * size.width + column] = owner;
        }
    }
    return grown;
}

static guint16 *enlarge_owners(const guint16 *owners, VsSize small, const guint8 *levels,
                               VsSize size, guint8 lowest)
{
    guint16 *grown = grow(owners, small);
    guint16 *large = g_new0(guint16, (gsize)size.width * size.height);
    for (int y = 0, i = 0; y < size.height; y++) {
        const guint16 *row = grown + (gsize)(y * small.height / size.height) * small.width;
        for (int x = 0; x < size.width; x++, i++)
            if (levels[i] >= lowest)
                large[i] = row[x * small.width / size.width];
    }
    g_free(grown);
    return large;
}

static gboolean is_at_edge(const guint16 *owner, int x, int y, VsSize size, int reach)
{
    gsize rows = (gsize)reach * size.width;
    return x < reach || y < reach || x >= size.width - reach || y >= size.height - reach ||
           owner[-reach] != *owner || owner[reach] != *owner || *(owner - rows) != *owner ||
           owner[rows] != *owner;
}

/* White with a dark rim inside it, to show on glare as on shadow. */
static GdkTexture *render_outlines(const guint16 *owners, VsSize size)
{
    const gsize count = (gsize)size.width * size.height;
    guint32 *pixels = g_new0(guint32, count);
    for (gsize i = 0; i < count; i++) {
        if (!owners[i])
            continue;
        const int x = (int)i % size.width;
        const int y = (int)i / size.width;
        if (is_at_edge(owners + i, x, y, size, 3))
            pixels[i] = is_at_edge(owners + i, x, y, size, 2) ? LINE : RIM;
    }
    return vs_texture_take_pixels(pixels, size);
}

/* At the middle of a region's top row, where it hides the least. */
static GArray *place_pins(const guint16 *owners, VsSize size, guint regions)
{
    GArray *pins = g_array_new(FALSE, TRUE, sizeof(VsPin));
    g_array_set_size(pins, MIN(regions, VS_NUMBERED_REGIONS));
    for (int y = 0; y < size.height; y++) {
        const guint16 *row = owners + (gsize)y * size.width;
        for (int x = 0, end = 0; x < size.width; x = end) {
            for (end = x + 1; end < size.width && row[end] == row[x];)
                end++;
            if (row[x] > 0 && row[x] <= pins->len && !g_array_index(pins, VsPin, row[x] - 1).number)
                g_array_index(pins, VsPin, row[x] - 1) =
                    (VsPin){(float)(x + end) / 2 / (float)size.width, (float)y / (float)size.height,
                            row[x]};
        }
    }
    return pins;
}

void vs_heat_render(VsHeat *heat, const VsDistortion *maps, VsReading reading, float opacity,
                    VsSize frame_size)
{
    int scale = MAX(1, DRAWN_SIDE / MAX(maps->size.width, maps->size.height));
    VsSize size = {scale * maps->size.width, scale * maps->size.height};
    guint8 lowest = vs_threshold_level(reading.threshold);
    g_autofree guint8 *levels = vs_map_enlarge(maps, reading.signal, size);
    g_autofree guint16 *owners = NULL;

    heat->colors = render_colors(levels, size, lowest, opacity);
    heat->regions = vs_regions_find(maps, reading, frame_size, &owners);
    if (heat->regions->len == 0)
        return;
    guint16 *large = enlarge_owners(owners, maps->size, levels, size, lowest);
    heat->outlines = render_outlines(large, size);
    heat->pins = place_pins(owners, maps->size, heat->regions->len);
    g_free(large);
}

void vs_heat_clear(VsHeat *heat)
{
    g_clear_object(&heat->colors);
    g_clear_object(&heat->outlines);
    g_clear_pointer(&heat->regions, g_array_unref);
    g_clear_pointer(&heat->pins, g_array_unref);
}

VsMask *vs_heat_region_pixels(const VsDistortion *maps, VsReading reading, VsSize frame_size,
                              guint index, GError **error)
{
    VsMask *pixels = vs_mask_new(frame_size.width, frame_size.height, error);
    g_autofree guint8 *levels = vs_map_enlarge(maps, reading.signal, frame_size);
    g_autofree guint16 *owners = NULL;
    g_array_unref(vs_regions_find(maps, reading, frame_size, &owners));
    for (int i = 0; i < maps->size.width * maps->size.height; i++)
        owners[i] = owners[i] == index + 1;

    guint16 *large = enlarge_owners(owners, maps->size, levels, frame_size,
                                    vs_threshold_level(reading.threshold));
    for (gsize i = 0; pixels && i < (gsize)frame_size.width * frame_size.height; i++)
        pixels->values[i] = large[i];
    g_free(large);
    return pixels;
}
