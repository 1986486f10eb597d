#include "engine/retrieve/rings.h"

#include "engine/base/planes.h"
#include "engine/base/resize.h"
#include "engine/metrics/interval.h"

#include <math.h>

/* The share of the pixels whose centre the rings lie about. */
#define DARKEST 0.1
/* The outermost ring's radius, over the picture's shorter side. */
#define REACH 0.3
/* Any tube darkens inwards, and what varies along a ring tells more. So that gets this much more
 * of the squared length, however faint it is. */
#define WAVE_BONUS 0.25

enum { SHORTER_SIDE = 64, LONGEST_SIDE = 8 * SHORTER_SIDE, POINTS = 72 };

typedef struct {
    float cosines[VS_RING_WAVES][POINTS], sines[VS_RING_WAVES][POINTS];
} Waves;

static const Waves *waves(void)
{
    static Waves table;
    static gsize made;

    if (g_once_init_enter(&made)) {
        for (int k = 0; k < VS_RING_WAVES; k++) {
            for (int i = 0; i < POINTS; i++) {
                table.cosines[k][i] = (float)cos(2 * G_PI * (k + 1) * i / POINTS);
                table.sines[k][i] = (float)sin(2 * G_PI * (k + 1) * i / POINTS);
            }
        }
        g_once_init_leave(&made, 1);
    }
    return &table;
}

static int scaled_side(int side, const VsImage *image)
{
    const int scaled = (int)lround((double)side * SHORTER_SIDE / MIN(image->width, image->height));

    return CLAMP(scaled, 1, LONGEST_SIDE);
}

static VsPlanes *brightness_of(const VsImage *image, VsBox view, GError **error)
{
    const VsSize size = {scaled_side(view.width, image), scaled_side(view.height, image)};
    g_autoptr(VsImage) small = vs_image_resize(image, &view, size, error);
    VsPlanes *grey = small ? vs_planes_new(size, 1) : NULL;

    for (gsize i = 0; grey && i < 3 * vs_planes_pixels(grey); i++)
        grey->values[i / 3] += (float)small->pixels[i];
    return grey;
}

/* Fails if the picture is flat. */
static gboolean find_centre(const VsPlanes *grey, float centre[2])
{
    const guint count = (guint)vs_planes_pixels(grey);
    double *sorted = g_new(double, count);
    double total = 0, x = 0, y = 0;

    for (guint i = 0; i < count; i++)
        sorted[i] = grey->values[i];

    /* Half a level more, so that a black hole of any size has weight. */
    const double limit = vs_quantile(sorted, count, DARKEST) + 0.5;
    const gboolean flat = sorted[0] == sorted[count - 1];

    g_free(sorted);
    for (int row = 0, i = 0; row < grey->height; row++) {
        for (int column = 0; column < grey->width; column++, i++) {
            const double weight = fmax(limit - (double)grey->values[i], 0);

            total += weight;
            x += weight * column;
            y += weight * row;
        }
    }
    centre[0] = (float)(x / total);
    centre[1] = (float)(y / total);
    return !flat;
}

/* In a basis of unit vectors, so that lengths and products are those of the samples. */
static void analyse(const VsPlanes *grey, const float centre[2], int ring, VsRings *rings)
{
    const Waves *table = waves();
    const float radius = (float)(REACH * SHORTER_SIDE * (ring + 0.5) / VS_RINGS);

    for (int i = 0; i < POINTS; i++) {
        float level;

        vs_planes_sample(grey, centre[0] + (radius * table->cosines[0][i]),
                         centre[1] + (radius * table->sines[0][i]), &level);
        rings->means[ring] += level / sqrtf(POINTS);
        for (int k = 0; k < VS_RING_WAVES; k++) {
            rings->cosines[k][ring] += level * table->cosines[k][i] * sqrtf(2.0F / POINTS);
            rings->sines[k][ring] += level * table->sines[k][i] * sqrtf(2.0F / POINTS);
        }
    }
}

static void normalize(VsRings *rings)
{
    float mean = 0, radial = 0, along = 0;

    for (int ring = 0; ring < VS_RINGS; ring++)
        mean += rings->means[ring] / VS_RINGS;
    for (int ring = 0; ring < VS_RINGS; ring++) {
        rings->means[ring] -= mean;
        radial += rings->means[ring] * rings->means[ring];
        for (int k = 0; k < VS_RING_WAVES; k++)
            along += powf(rings->cosines[k][ring], 2) + powf(rings->sines[k][ring], 2);
    }

    const double of_means = 1 / fmax(radial + along, 1);
    const double of_waves = of_means + (WAVE_BONUS / fmax(along, 1));
    const double length = fmax((of_means * (double)radial) + (of_waves * (double)along), 1);

    for (int ring = 0; ring < VS_RINGS; ring++) {
        rings->means[ring] *= (float)sqrt(of_means / length);
        for (int k = 0; k < VS_RING_WAVES; k++) {
            rings->cosines[k][ring] *= (float)sqrt(of_waves / length);
            rings->sines[k][ring] *= (float)sqrt(of_waves / length);
        }
    }
}

gboolean vs_rings_of(const VsImage *image, VsBox view, VsRings *rings, GError **error)
{
    g_autoptr(VsPlanes) grey = brightness_of(image, view, error);
    float centre[2];

    *rings = (VsRings){0};
    if (grey && find_centre(grey, centre)) {
        for (int ring = 0; ring < VS_RINGS; ring++)
            analyse(grey, centre, ring, rings);
        normalize(rings);
    }
    return grey != NULL;
}

double vs_rings_match(const VsRings *a, const VsRings *b, double *turn)
{
    const Waves *table = waves();
    float sums[POINTS] = {0}, of_means = 0;
    int best = 0;

    for (int ring = 0; ring < VS_RINGS; ring++)
        of_means += a->means[ring] * b->means[ring];
    for (int k = 0; k < VS_RING_WAVES; k++) {
        float alike = 0, across = 0;

        for (int ring = 0; ring < VS_RINGS; ring++) {
            alike += (a->cosines[k][ring] * b->cosines[k][ring]) +
                     (a->sines[k][ring] * b->sines[k][ring]);
            across += (a->cosines[k][ring] * b->sines[k][ring]) -
                      (a->sines[k][ring] * b->cosines[k][ring]);
        }
        for (int i = 0; i < POINTS; i++)
            sums[i] += (alike * table->cosines[k][i]) + (across * table->sines[k][i]);
    }
    for (int i = 1; i < POINTS; i++)
        best = sums[i] > sums[best] ? i : best;
    *turn = 2 * G_PI * best / POINTS;
    return of_means + sums[best];
}
