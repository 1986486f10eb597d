#include "engine/simulate/tube.h"

#include "engine/simulate/noise.h"

enum { LEAST_SIDES = 14, LEAST_RINGS_PER_KNOT = 6 };
static const float PINCH_REACH = 8;

/* The squared radius rides in the fourth lane: interpolating the square is what rounds the ends. */
static VsVec knot_at(const VsTube *tube, int index)
{
    int nearest = CLAMP(index, 0, tube->count - 1);

    g_assert(nearest >= 0 && nearest < VS_TUBE_MAX_KNOTS);

    const VsKnot *knot = &tube->knots[nearest];
    VsVec packed = knot->centre;

    packed[3] = knot->radius * knot->radius;
    return packed;
}

static VsVec tube_surface(float u, float v, const void *shape)
{
    const VsTube *tube = shape;
    float place = CLAMP(v, 0.0f, 1.0f) * (tube->count - 1);
    int index = MIN((int)place, tube->count - 2);
    float t = place - index;

    /* A cubic with Catmull and Rom's slopes. */
    VsVec from = knot_at(tube, index), to = knot_at(tube, index + 1), chord = to - from;
    VsVec leaving = tube->straight ? chord : (to - knot_at(tube, index - 1)) / 2;
    VsVec arriving = tube->straight ? chord : (knot_at(tube, index + 2) - from) / 2;
    VsVec square = 3 * chord - 2 * leaving - arriving, cube = leaving + arriving - 2 * chord;
    VsVec centre = from + t * (leaving + t * (square + t * cube));
    /* Turns more evenly than the true tangent, so that thick tubes do not kink. */
    VsVec tangent = vs_unit(vs_mix(leaving, arriving, t));

    VsVec side = vs_unit(vs_cross(tangent, tube->across));
    float angle = 2 * VS_PI * u;
    VsVec spoke =
        side * sinf(angle) + vs_cross(tangent, side) * (cosf(angle) * (1 - tube->flattening));

    spoke *= sqrtf(MAX(centre[3], 0));
    if (tube->lumpiness > 0) {
        VsVec sample = (centre + spoke + tube->pattern) / (tube->lump_size + (VsVec){0, 0, 0, 1});

        spoke *= 1 + tube->lumpiness * (vs_lumps(sample) - 0.5f);
    }
    return centre + spoke +
           tube->pull * expf(-vs_length(centre + spoke - tube->pinch) / PINCH_REACH);
}

void vs_tube_draw(VsRaster *raster, VsMaterial material, const VsTube *tube, float spacing)
{
    float thickest = 0, longest = 0;

    for (int i = 1; i < tube->count; i++) {
        thickest = MAX(thickest, tube->knots[i].radius);
        longest = MAX(longest, vs_length(tube->knots[i].centre - tube->knots[i - 1].centre));
    }

    VsSize grid = {MAX((int)(2 * VS_PI * thickest / spacing), LEAST_SIDES),
                   MAX((int)(longest / spacing), LEAST_RINGS_PER_KNOT) * (tube->count - 1)};
    vs_raster_draw(raster, material, grid, tube_surface, tube);
}
