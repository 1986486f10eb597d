#include "engine/simulate/instrument.h"

#include "engine/simulate/tube.h"

static const float SHAFT_LENGTH = 330, SPACING = 4;

/* Axes in which a part is described. */
typedef struct {
    VsVec origin, along, side, up;
} Axes;

/* A place in those axes, and the radius there. */
typedef struct {
    float along, side, up, radius;
} Station;

static VsTube tube_through(const Axes *axes, const Station *stations, int count)
{
    VsTube tube = {.count = count, .across = axes->up};

    for (int i = 0; i < count; i++)
        tube.knots[i] = (VsKnot){axes->origin + axes->along * stations[i].along +
                                     axes->side * stations[i].side + axes->up * stations[i].up,
                                 stations[i].radius};
    return tube;
}

/* A closed piece of the shaft, between two distances from the tip. */
static void draw_rod(VsRaster *raster, VsMaterial material, const Axes *axes, float from, float to,
                     float from_radius, float to_radius)
{
    const Station stations[] = {
        {from, 0, 0, 0}, {from + 0.5f, 0, 0, from_radius}, {to, 0, 0, to_radius}};
    VsTube tube = tube_through(axes, stations, G_N_ELEMENTS(stations));

    tube.straight = TRUE;
    vs_tube_draw(raster, material, &tube, SPACING);
}

/* Two mirrored jaws, described from their hinge forwards. */
static void draw_jaws(VsRaster *raster, const Axes *axes, float hinge, float opening,
                      const Station *stations, int count)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        VsVec up = axes->up * (float)sign;
        Axes jaw = {axes->origin + axes->along * hinge,
                    up * sinf(opening) - axes->along * cosf(opening), axes->side,
                    up * cosf(opening) + axes->along * sinf(opening)};
        VsTube tube = tube_through(&jaw, stations, count);

        vs_tube_draw(raster, VS_MATERIAL_STEEL, &tube, SPACING);
    }
}

/* The steel collar that holds the hinge, and the insulated shaft behind it. */
static void draw_hinged_shaft(VsRaster *raster, const Axes *axes, float hinge)
{
    draw_rod(raster, VS_MATERIAL_STEEL, axes, hinge - 2, hinge + 4, 2.1f, 2.45f);
    draw_rod(raster, VS_MATERIAL_STEEL, axes, hinge + 4, hinge + 10, 2.5f, 2.5f);
    draw_rod(raster, VS_MATERIAL_SHEATH, axes, hinge + 9, SHAFT_LENGTH, 2.75f, 2.75f);
}

static void draw_grasper(VsRaster *raster, const Axes *axes, float opening)
{
    static const Station window[] = {
        {-1, 0.7f, 0.9f, 1.3f},      {5, 1.3f, 0.9f, 1.2f},      {10, 1.8f, 0.9f, 0.8f},
        {15.5f, 1.8f, 0.9f, 0.8f},   {18.5f, 1.2f, 0.9f, 0.85f}, {19.2f, 0, 0.9f, 0.9f},
        {18.5f, -1.2f, 0.9f, 0.85f}, {15.5f, -1.8f, 0.9f, 0.8f}, {10, -1.8f, 0.9f, 0.8f},
        {5, -1.3f, 0.9f, 1.2f},      {-1, -0.7f, 0.9f, 1.3f},
    };

    draw_jaws(raster, axes, 19, opening, window, G_N_ELEMENTS(window));
    draw_hinged_shaft(raster, axes, 19);
}

static void draw_dissector(VsRaster *raster, const Axes *axes, float opening)
{
    static const Station beak[] = {
        {-1, 0, 0.7f, 1.7f},    {6, 0, 0.8f, 1.55f}, {12, 0.9f, 0.7f, 1.15f},
        {16, 2.6f, 0.5f, 0.8f}, {18, 4, 0.4f, 0},
    };

    draw_jaws(raster, axes, 18, opening, beak, G_N_ELEMENTS(beak));
    draw_hinged_shaft(raster, axes, 18);
}

static void draw_clip_applier(VsRaster *raster, const Axes *axes, float opening)
{
    static const Station prong[] = {
        {-2, 0, 2.2f, 1.9f},    {5, 0, 2.4f, 1.6f},  {10, 0.5f, 2.2f, 1.3f},
        {14, 1.6f, 1.9f, 1.1f}, {16, 2.3f, 1.8f, 0},
    };

    draw_jaws(raster, axes, 16, opening / 4, prong, G_N_ELEMENTS(prong));
    draw_rod(raster, VS_MATERIAL_STEEL, axes, 14, 26, 3.9f, 4.8f);
    draw_rod(raster, VS_MATERIAL_STEEL, axes, 25.5f, 38, 5, 5);
    draw_rod(raster, VS_MATERIAL_SHEATH, axes, 37, SHAFT_LENGTH, 5.1f, 5.1f);
}

static void draw_hook(VsRaster *raster, const Axes *axes)
{
    static const Station wire[] = {
        {10, -1, 0, 0.7f},  {5, -1.3f, 0, 0.65f},   {1.6f, -1.4f, 0, 0.6f}, {0.3f, -0.6f, 0, 0.6f},
        {0, 1.2f, 0, 0.6f}, {0.2f, 3.2f, 0, 0.55f}, {0.3f, 4, 0, 0},
    };
    VsTube tube = tube_through(axes, wire, G_N_ELEMENTS(wire));

    vs_tube_draw(raster, VS_MATERIAL_STEEL, &tube, SPACING);
    draw_rod(raster, VS_MATERIAL_CERAMIC, axes, 8, 18, 1.8f, 2.5f);
    draw_rod(raster, VS_MATERIAL_SHEATH, axes, 17, SHAFT_LENGTH, 2.75f, 2.75f);
}

void vs_instrument_draw(const VsInstrument *instrument, VsRaster *raster)
{
    VsVec along = instrument->to_port;
    VsVec level = vs_unit(vs_cross(along, vs_vec(0, 0, 1)));
    VsVec side = level * cosf(instrument->roll) + vs_cross(along, level) * sinf(instrument->roll);
    Axes axes = {instrument->tip, along, side, vs_cross(along, side)};

    switch (instrument->kind) {
    case VS_INSTRUMENT_GRASPER:
        draw_grasper(raster, &axes, instrument->opening);
        break;
    case VS_INSTRUMENT_HOOK:
        draw_hook(raster, &axes);
        break;
    case VS_INSTRUMENT_DISSECTOR:
        draw_dissector(raster, &axes, instrument->opening);
        break;
    case VS_INSTRUMENT_CLIP_APPLIER:
        draw_clip_applier(raster, &axes, instrument->opening);
        break;
    case VS_INSTRUMENT_IRRIGATOR:
        draw_rod(raster, VS_MATERIAL_STEEL, &axes, 0, SHAFT_LENGTH, 2.6f, 2.6f);
        break;
    }
}
