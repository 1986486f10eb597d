/* A sensor's noise, in good light and in poor. Each sample looks its noise up in a table of
 * quantiles, which is several times cheaper than drawing it. */
#include "engine/corrupt/effects.h"
#include "engine/corrupt/rows.h"

#include <math.h>

static const double sigmas[VS_SEVERITY_MAX] = {0.08, 0.12, 0.18, 0.26, 0.38};
static const struct {
    double white;   /* what the brightest sample becomes */
    double photons; /* at full scale */
} darknesses[VS_SEVERITY_MAX] = {{0.6, 600}, {0.5, 250}, {0.4, 120}, {0.3, 50}, {0.2, 30}};

enum {
    SHOT_QUANTILES = 2048, /* for each level, so that all fit in the cache */
    FINE = 32,             /* in the dark, noises are added in these parts of a level */
};

typedef struct {
    gint16 *values;
    int count, filled;
} Quantiles;

/* `share` is the probability of `value` or less. */
static void fill_up_to(Quantiles *quantiles, double share, int value)
{
    const int start = quantiles->filled, end = (int)lround(share * quantiles->count);

    for (int i = start; i < end; i++)
        quantiles->values[i] = (gint16)value;
    quantiles->filled = end;
}

/* VS_DRAW_VALUES quantiles, rounded down as the sum with them would be. */
static gint16 *tabulate_normal(double sigma)
{
    Quantiles quantiles = {g_new0(gint16, VS_DRAW_VALUES), VS_DRAW_VALUES, 0};

    for (int value = (int)(-5 * sigma); quantiles.filled < quantiles.count; value++)
        fill_up_to(&quantiles, erfc(-(value + 1) / (sigma * G_SQRT2)) / 2, value);
    return quantiles.values;
}

/* Poisson's distribution around `light`, from 0 to 1. */
static void tabulate_shots(double light, double photons, Quantiles quantiles)
{
    const double mean = light * photons;
    double chance = exp(-mean), share = 0;

    for (int caught = 0; quantiles.filled < quantiles.count; caught++) {
        share += chance;
        fill_up_to(&quantiles, share, (int)lround(MIN(caught / photons, 1) * 255 * FINE));
        chance *= mean / (caught + 1);
    }
}

void vs_add_noise(const VsImage *image, int severity, VsRandom *random, VsImage *result)
{
    const int length = vs_row_length(image);
    g_autofree gint16 *normal = tabulate_normal(sigmas[severity - 1] * 255);
    g_autofree guint16 *draws = g_malloc_n(length, sizeof *draws);

    for (int y = 0; y < image->height; y++) {
        const guint8 *from = vs_row(image, y);
        guint8 *restrict to = vs_row(result, y);

        vs_row_draw(random, draws, length);
        for (int i = 0; i < length; i++) {
            const int level = from[i] + normal[draws[i]];

            to[i] = (guint8)MIN(MAX(level, 0), 255);
        }
    }
}

/* SHOT_QUANTILES for each level that the picture can hold. */
static gint16 *tabulate_darkness(const VsImage *image, int severity)
{
    const VsLevelRange used = vs_level_range(image);
    /* A flat picture has no range to stretch. */
    const VsLevelRange range = used.darkest < used.brightest ? used : (VsLevelRange){0, 255};
    gint16 *shots = g_new(gint16, (gsize)256 * SHOT_QUANTILES);

    for (int level = used.darkest; level <= used.brightest; level++) {
        const double stretched =
            (double)(level - range.darkest) / (range.brightest - range.darkest);

        tabulate_shots(darknesses[severity - 1].white * stretched * stretched,
                       darknesses[severity - 1].photons,
                       (Quantiles){shots + (gsize)level * SHOT_QUANTILES, SHOT_QUANTILES, 0});
    }
    return shots;
}

void vs_darken(const VsImage *image, int severity, VsRandom *random, VsImage *result)
{
    const int length = vs_row_length(image);
    g_autofree gint16 *shots = tabulate_darkness(image, severity);
    g_autofree gint16 *normal = tabulate_normal(sigmas[severity - 1] / 10 * 255 * FINE);
    g_autofree guint16 *draws = g_malloc_n((gsize)length * 2, sizeof *draws);

    for (int y = 0; y < image->height; y++) {
        const guint8 *from = vs_row(image, y);
        guint8 *restrict to = vs_row(result, y);

        vs_row_draw(random, draws, length * 2);
        for (int i = 0; i < length; i++) {
            const int fine = shots[from[i] * SHOT_QUANTILES + draws[i] % SHOT_QUANTILES] +
                             normal[draws[length + i]];

            to[i] = (guint8)MIN(MAX(fine, 0) / FINE, 255);
        }
    }
}
