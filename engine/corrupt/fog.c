/* A veil whose thickness is a fractal, made by the diamond-square algorithm. */
#include "engine/base/error.h"
#include "engine/corrupt/effects.h"
#include "engine/corrupt/rows.h"

#include <glib/gi18n-lib.h>

static const struct {
    float thickness;
    float decay; /* squared, it is how much weaker each finer scale is */
} fogs[VS_SEVERITY_MAX] = {{1.5F, 2}, {2, 2}, {2.5F, 1.7F}, {2.5F, 1.5F}, {3, 1.4F}};

/* The map's edges join, so it repeats along a strip that is longer than the largest. */
enum { SMALLEST_SIDE = 4, LARGEST_SIDE = 8192 };

typedef struct {
    int side; /* a power of two */
    float *heights;
    float lowest, highest;
    VsRandom *random;
    guint16 draws[LARGEST_SIDE / 2];
} Map;

static float *map_row(const Map *map, int y)
{
    return map->heights + (gsize)(y & (map->side - 1)) * map->side;
}

typedef struct {
    int gap; /* to the neighbours, and half that between two new points */
    float roughness;
} Scale;

/* Sets the points of row `y` from `first` on, by their diagonal or their straight neighbours. */
static void fill_row(Map *map, Scale scale, int y, int first, gboolean diagonal)
{
    const int gap = scale.gap, wrap = map->side - 1, count = map->side / (2 * gap);
    const float *above = map_row(map, y - gap), *below = map_row(map, y + gap);
    const guint16 *draws = map->draws;
    float *row = map_row(map, y);
    float lowest = map->lowest, highest = map->highest;

    vs_row_draw(map->random, map->draws, count);
    for (int i = 0, x = first; i < count; i++, x += 2 * gap) {
        const int left = (x - gap) & wrap, right = (x + gap) & wrap;
        const float around = diagonal ? above[left] + above[right] + below[left] + below[right]
                                      : above[x] + below[x] + row[left] + row[right];
        const float chance = ((float)draws[i] + 0.5F) * (2.0F / VS_DRAW_VALUES) - 1;
        const float height = around / 4 + scale.roughness * chance;

        row[x] = height;
        lowest = MIN(height, lowest);
        highest = MAX(height, highest);
    }
    map->lowest = lowest;
    map->highest = highest;
}

static void fill_map(Map *map, float decay)
{
    map->heights[0] = 0;
    for (Scale scale = {map->side / 2, 1}; scale.gap > 0; scale.gap /= 2) {
        for (int y = scale.gap; y < map->side; y += 2 * scale.gap)
            fill_row(map, scale, y, scale.gap, TRUE);
        for (int y = 0; y < map->side; y += scale.gap)
            fill_row(map, scale, y, y & scale.gap ? 0 : scale.gap, FALSE);
        scale.roughness /= decay * decay;
    }
}

static void veil(const VsImage *image, const Map *map, float thickness, VsImage *result)
{
    const float brightest = (float)vs_level_range(image).brightest / 255;
    const float dimming = brightest / (brightest + thickness);
    const float gain = 255 * thickness / (map->highest - map->lowest), lowest = map->lowest;
    g_autofree float *levels = g_malloc_n(vs_row_length(image), sizeof *levels);

    for (int y = 0; y < image->height; y++) {
        const float *heights = map_row(map, y);
        const guint8 *row = vs_row(image, y);

        for (int x = 0; x < image->width; x++) {
            const float fog = gain * (heights[x & (map->side - 1)] - lowest);

            for (int channel = 0; channel < 3; channel++)
                levels[x * 3 + channel] = ((float)row[x * 3 + channel] + fog) * dimming;
        }
        vs_row_store(levels, result, y);
    }
}

gboolean vs_add_fog(const VsImage *image, int severity, VsRandom *random, VsImage *result,
                    GError **error)
{
    const int longer = MAX(image->width, image->height);
    const int side = 1 << g_bit_storage(CLAMP(longer, SMALLEST_SIDE, LARGEST_SIDE) - 1);
    g_autofree float *heights = g_try_malloc_n((gsize)side * side, sizeof *heights);
    Map map = {.side = side, .heights = heights, .random = random};

    if (!heights)
        return vs_fail(error, VS_ERROR_NO_MEMORY,
                       _("Not enough memory for the fog over a picture of %dx%d"), image->width,
                       image->height);
    fill_map(&map, fogs[severity - 1].decay);
    veil(image, &map, fogs[severity - 1].thickness, result);
    return TRUE;
}
