/* A scope lights what is near, so an opening is a place that is darker than its surroundings. Both
 * pictures are reduced to that relief, and compared. */
#include "engine/distortion/openings.h"

#include "engine/base/planes.h"
#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/metrics/interval.h"

#include <math.h>

/* In pixels of the map. Bubbles, vessels and noise are finer than the first, and uneven light is
 * wider than the second. */
#define FINE_SIGMA 2.2F
#define WIDE_SIGMA 12.0F
#define RIM_SIGMA 4.0F
/* Reliefs are in shares of the wall's brightness, which is this quantile of a picture's. */
#define WALL_QUANTILE 0.75
#define DIMMEST_WALL 0.05
/* The frame's relief is scaled to the translation's, but a flat translation does not flatten it. */
#define LEAST_GAIN 0.7
/* A mix of colours must correlate this much better for each unit of grey that it takes away. */
#define GREY_HANDICAP 0.05
/* The usual mismatch is this quantile of all, with this much for a model's freedom. */
#define MISMATCH_QUANTILE 0.6
#define LEAST_MISMATCH 0.06
/* One picture may show an opening this many times as deep as the other does. */
#define DEPTH_FREEDOM 1.5F
/* Evidence, in usual mismatches, that reaches the threshold; and how fast the level rises there. */
#define ALARMING 2.4F
#define STEEPNESS 1.8F
#define SUSPICIOUS 1.0F
#define OPENING_RELIEF (-0.1F)

enum { MAP_PIXELS = 64 * 64, COLORS = 3, GLARE_LEVEL = 217, BORDER_LEVEL = 40 };
enum { RED, OTHERS, WEIGHT, SUMS };

/* The least that a plane has within one pixel of each. */
static VsPlanes *erode(const VsPlanes *plane)
{
    VsPlanes *least = vs_planes_copy(plane);

    for (int y = 0, i = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++, i++)
            for (int row = MAX(y - 1, 0); row <= MIN(y + 1, plane->height - 1); row++)
                for (int column = MAX(x - 1, 0); column <= MIN(x + 1, plane->width - 1); column++)
                    least->values[i] =
                        fminf(least->values[i], plane->values[(row * plane->width) + column]);
    return least;
}

/* 0 on and beside the scope's border, and else 1. `view` is in the pixels of `whole`. */
static VsPlanes *find_inside(const VsImage *frame, VsBox view, VsSize whole)
{
    g_autoptr(VsPlanes) inside = vs_planes_new((VsSize){frame->width, frame->height}, 1);

    for (int y = 0, i = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x++, i++) {
            const int column = (((2 * x) + 1) * whole.width / (2 * frame->width)) - view.x;
            const int row = (((2 * y) + 1) * whole.height / (2 * frame->height)) - view.y;

            inside->values[i] =
                (float)((column >= 0 && column < view.width && row >= 0 && row < view.height) ||
                        frame->pixels[(gsize)COLORS * i] > BORDER_LEVEL);
        }
    }
    return erode(inside);
}

/* The same with 0 on and beside glare too. */
static VsPlanes *find_matt(const VsImage *frame, const VsPlanes *inside)
{
    g_autoptr(VsPlanes) matt = vs_planes_copy(inside);

    for (gsize i = 0; i < vs_planes_pixels(matt); i++) {
        const guint8 *pixel = frame->pixels + (COLORS * i);

        if (pixel[0] >= GLARE_LEVEL && pixel[1] >= GLARE_LEVEL && pixel[2] >= GLARE_LEVEL)
            matt->values[i] = 0;
    }
    return erode(matt);
}

/* Of the values whose weight is not 0. */
static double quantile_of(const VsPlanes *plane, const VsPlanes *weights, double share)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));

    for (gsize i = 0; i < vs_planes_pixels(plane); i++)
        if (weights->values[i] > 0)
            g_array_append_vals(values, &(double){plane->values[i]}, 1);
    return values->len > 0 ? vs_quantile((double *)values->data, values->len, share) : 0;
}

/* RED and OTHERS, the mean of green and blue: each as its fine mean less its wide one, over the
 * pixels that have weight. A translation may have any hue, so its brightest colour stands for red.
 */
static VsPlanes *measure_relief(const VsImage *image, const VsPlanes *weights, gboolean any_hue)
{
    const float trace = 1e-3F; /* so that no mean is of nothing */
    g_autoptr(VsPlanes) red = vs_planes_new(vs_planes_size(weights), 1);
    g_autoptr(VsPlanes) wide = vs_planes_new(vs_planes_size(weights), SUMS);

    for (gsize i = 0; i < vs_planes_pixels(wide); i++) {
        const guint8 *pixel = image->pixels + (COLORS * i);
        const int brightest = MAX(pixel[1], pixel[2]);
        float *sums = wide->values + (SUMS * i);

        red->values[i] = (float)(any_hue ? MAX(pixel[0], brightest) : pixel[0]) / 255;
        sums[WEIGHT] = weights->values[i] + trace;
        sums[RED] = sums[WEIGHT] * red->values[i];
        sums[OTHERS] = sums[WEIGHT] * (float)(pixel[1] + pixel[2]) / (2 * 255);
    }

    const float wall = (float)(quantile_of(red, weights, WALL_QUANTILE) + DIMMEST_WALL);
    VsPlanes *relief = vs_planes_copy(wide);

    vs_planes_pool(relief, FINE_SIGMA);
    vs_planes_pool(wide, WIDE_SIGMA);
    for (gsize i = 0; i < vs_planes_pixels(wide); i++) {
        float *fine = relief->values + (SUMS * i);
        const float *around = wide->values + (SUMS * i);

        for (int k = RED; k <= OTHERS; k++)
            fine[k] = ((fine[k] / fine[WEIGHT]) - (around[k] / around[WEIGHT])) / wall;
    }
    return relief;
}

/* Red less `grey` times the other colours, and 0 outside. */
static VsPlanes *mix(const VsPlanes *relief, float grey, const VsPlanes *inside)
{
    VsPlanes *mixed = vs_planes_copy(inside);

    for (gsize i = 0; i < vs_planes_pixels(mixed); i++)
        mixed->values[i] *=
            relief->values[(SUMS * i) + RED] - (grey * relief->values[(SUMS * i) + OTHERS]);
    return mixed;
}

static double product(const VsPlanes *a, const VsPlanes *b)
{
    double sum = 1e-9;

    for (gsize i = 0; i < vs_planes_pixels(a); i++)
        sum += (double)a->values[i] * b->values[i];
    return sum;
}

/* Fog adds the same to all colours, so taking the others from red shows the tissue through it. The
 * mix that is most like the translation counts, scaled to that. */
static VsPlanes *match_frame(const VsPlanes *relief, const VsPlanes *made, const VsPlanes *inside)
{
    static const float greys[] = {0, 0.5F, 0.8F, 1};
    double best = -INFINITY;
    float best_grey = 0;

    for (gsize k = 0; k < G_N_ELEMENTS(greys); k++) {
        g_autoptr(VsPlanes) mixed = mix(relief, greys[k], inside);
        const double likeness =
            (product(mixed, made) / sqrt(product(mixed, mixed) * product(made, made))) -
            (GREY_HANDICAP * greys[k]);

        best_grey = likeness > best ? greys[k] : best_grey;
        best = MAX(best, likeness);
    }

    VsPlanes *seen = mix(relief, best_grey, inside);
    const float gain = (float)fmax(sqrt(product(made, made) / product(seen, seen)), LEAST_GAIN);

    for (gsize i = 0; i < vs_planes_pixels(seen); i++)
        seen->values[i] *= gain;
    return seen;
}

/* It is large for a frame that shows little, whose translation then gets the benefit of the doubt.
 */
static float usual_mismatch(const VsPlanes *seen, const VsPlanes *made, const VsPlanes *inside)
{
    g_autoptr(VsPlanes) misses = vs_planes_copy(seen);

    for (gsize i = 0; i < vs_planes_pixels(misses); i++)
        misses->values[i] = fabsf(seen->values[i] - made->values[i]);
    return (float)hypot(quantile_of(misses, inside, MISMATCH_QUANTILE), LEAST_MISMATCH);
}

/* What turns a relief into evidence. A scope's picture fades towards its border, as into an
 * opening. */
static VsPlanes *measure_trust(const VsPlanes *inside, float mismatch)
{
    VsPlanes *trust = vs_planes_copy(inside);

    vs_planes_blur(trust, RIM_SIGMA);
    for (gsize i = 0; i < vs_planes_pixels(trust); i++)
        trust->values[i] = powf(fmaxf((2 * trust->values[i]) - 1, 0), 2) / mismatch;
    return trust;
}

/* How much deeper `own` lies than both the wall and whatever `other` has close by. Returns the
 * most. */
static float measure_excess(const VsPlanes *own, const VsPlanes *other, const VsPlanes *trust,
                            VsPlanes **excess)
{
    float most = -INFINITY;

    *excess = erode(other);
    for (gsize i = 0; i < vs_planes_pixels(own); i++) {
        (*excess)->values[i] =
            ((DEPTH_FREEDOM * fminf((*excess)->values[i], 0)) - own->values[i]) * trust->values[i];
        most = fmaxf(most, (*excess)->values[i]);
    }
    return most;
}

static float level_of(float evidence)
{
    return 1 / (1 + expf(STEEPNESS * (ALARMING - evidence)));
}

static VsDistortion *compare(const VsPlanes *seen, const VsPlanes *made, const VsPlanes *trust)
{
    const gsize pixels = vs_planes_pixels(seen);
    g_autoptr(VsPlanes) appeared = NULL;
    g_autoptr(VsPlanes) vanished = NULL;
    const float most_appeared = measure_excess(made, seen, trust, &appeared);
    const float most_vanished = measure_excess(seen, made, trust, &vanished);
    const gboolean moved = fminf(most_appeared, most_vanished) >= ALARMING;
    VsDistortion *distortion = vs_distortion_new(vs_planes_size(seen));
    guint8 *map = distortion->maps[VS_SIGNAL_COMBINED] = g_malloc(pixels);

    distortion->labels = g_malloc(pixels);
    distortion->looks = g_malloc(pixels);
    for (gsize i = 0; i < pixels; i++) {
        const float evidence = fmaxf(appeared->values[i], vanished->values[i]);
        const gboolean changed = evidence >= SUSPICIOUS;
        const gboolean was_open =
            changed ? vanished->values[i] > appeared->values[i] : seen->values[i] < OPENING_RELIEF;

        map[i] = (guint8)lroundf(255 * level_of(evidence));
        distortion->labels[i] = was_open ? VS_LUMEN_OPENING : VS_LUMEN_WALL;
        distortion->looks[i] = was_open != changed ? VS_LUMEN_OPENING : VS_LUMEN_WALL;
        if (changed && moved)
            distortion->looks[i] = VS_LUMEN_MOVED;
    }
    distortion->maps[VS_SIGNAL_STRUCTURE] = g_memdup2(map, pixels);
    distortion->scores[VS_SIGNAL_COMBINED] = level_of(fmaxf(most_appeared, most_vanished));
    distortion->scores[VS_SIGNAL_STRUCTURE] = distortion->scores[VS_SIGNAL_COMBINED];
    return distortion;
}

VsDistortion *vs_compare_openings(const VsImage *source, VsBox view, const VsImage *translation,
                                  GError **error)
{
    const VsSize whole = {source->width, source->height};
    const VsSize size = vs_size_shaped_like(whole, MAP_PIXELS, 1);
    g_autoptr(VsImage) frame = vs_image_resize(source, NULL, size, error);
    g_autoptr(VsImage) result = frame ? vs_image_resize(translation, NULL, size, error) : NULL;

    if (!result)
        return NULL;

    g_autoptr(VsPlanes) inside = find_inside(frame, view, whole);
    g_autoptr(VsPlanes) matt = find_matt(frame, inside);
    g_autoptr(VsPlanes) before = measure_relief(frame, matt, FALSE);
    g_autoptr(VsPlanes) after = measure_relief(result, inside, TRUE);
    g_autoptr(VsPlanes) made = mix(after, 0, inside);
    g_autoptr(VsPlanes) seen = match_frame(before, made, inside);
    g_autoptr(VsPlanes) trust = measure_trust(inside, usual_mismatch(seen, made, inside));

    return compare(seen, made, trust);
}
