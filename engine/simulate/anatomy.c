#include "engine/simulate/anatomy.h"

#include "engine/simulate/noise.h"
#include "engine/simulate/tube.h"

static const float LIVER_FOOT = -70, LIVER_HALF_WIDTH = 150;
static const VsVec TO_FEET = {0, 0, 1};

static float undulation(const VsAnatomy *anatomy, VsVec point, float size)
{
    return vs_noise((point + anatomy->pattern) / size)[0];
}

/* The liver is a wedge that sinks behind the omentum at both flanks. */
static float liver_arch(const VsAnatomy *anatomy, float x)
{
    float outward = fabsf(x) / LIVER_HALF_WIDTH;

    return anatomy->edge_height - 30 - 105 * outward * outward * outward;
}

/* How high the liver's free edge is: a tent over the fundus, notched at the round ligament. */
static float liver_edge(const VsAnatomy *anatomy, float x)
{
    float from_fundus = x - anatomy->fundus[0];

    return liver_arch(anatomy, x) + 32 * vs_bell(from_fundus, 0, 46) -
           4 * vs_bell(from_fundus, 0, 13) - 14 * vs_bell(x, anatomy->fissure_x, 8) +
           5 * undulation(anatomy, vs_vec(x, 0, 0), 28);
}

/* How far towards the feet the liver's underside is. */
static float liver_face(const VsAnatomy *anatomy, float x, float y)
{
    VsVec place = vs_vec(x, y, 0);
    VsVec wander = vs_noise((place + anatomy->pattern) / 38);
    float bed_x = anatomy->fundus[0] * vs_ramp(-20, 60, y);
    float across = x + 7 * wander[1], up = y + 9 * wander[2];

    float slope = -12 + 0.2f * y - 24 * vs_ramp(12, -50, y);
    /* The thin edge is limp, and curls forward in waves. */
    float lip = (5 + 5 * wander[3]) * vs_ramp(-20, 4, y - liver_edge(anatomy, x));
    float lobes = anatomy->right_bulge * vs_bell(across, bed_x - 62, 40) * vs_bell(up, 10, 48) +
                  anatomy->quadrate_bulge *
                      vs_bell(across, (bed_x + anatomy->fissure_x) / 2 + 5, 22) *
                      vs_bell(up, 18, 32) +
                  20 * vs_bell(across, anatomy->fissure_x + 42, 34) * vs_bell(up, 2, 40);
    float fissure = 13 * expf(-fabsf(x + 3 * wander[1] - anatomy->fissure_x) / 4.5f);
    float rouviere_sulcus = 7 * expf(-fabsf(up + 17 - 0.12f * x) / 3) * vs_bell(x, -32, 30);

    return slope + lip + lobes - 5 * vs_bell(x, bed_x, 17) - fissure - rouviere_sulcus +
           3.5f * wander[0];
}

/* Up the underside, round the edge, and back over the dome. */
static VsVec liver_surface(float u, float v, const void *shape)
{
    const VsAnatomy *anatomy = shape;
    const float rim_from = 0.74f, dome_from = 0.88f, rim_radius = 4.5f;
    float spread = 2 * u - 1;
    float x = LIVER_HALF_WIDTH * spread * (0.6f + 0.4f * spread * spread);
    float edge = liver_edge(anatomy, x);
    float y = LIVER_FOOT + (edge - LIVER_FOOT) * MIN(v / rim_from, 1);
    float turn = 1.05f * CLAMP((v - rim_from) / (dome_from - rim_from), 0.0f, 1.0f);
    float back = MAX(v - dome_from, 0) / (1 - dome_from);
    float rise = liver_arch(anatomy, 0.9f * x) + 44 - 0.18f * x -
                 8 * vs_bell(x, anatomy->fissure_x, 14) - edge;

    back *= 0.25f + 0.75f * back;
    return vs_vec(x, y, liver_face(anatomy, x, y)) +
           rim_radius * vs_vec(0, sinf(turn), cosf(turn) - 1) +
           vs_vec(0, rise * sinf(1.9f * back), -85 * back);
}

/* The inflated cavity, from inside, with the ribs showing through. */
static VsVec wall_surface(float u, float v, const void *shape)
{
    float around = 2 * VS_PI * u, along = VS_PI * v;
    VsVec outward = vs_vec(sinf(around) * sinf(along), -cosf(around) * sinf(along), -cosf(along));
    VsVec point = vs_vec(0, -15, 60) + outward * vs_vec(165, 135, 205);
    float swell = undulation(shape, point, 55);
    float ribs = sinf((point[2] + 0.55f * point[1] + 9 * swell) / 5.5f);

    return point + outward * (5 * swell + 1.1f * ribs);
}

/* The omentum, which covers the bowel. */
static VsVec omentum_surface(float u, float v, const void *shape)
{
    const VsAnatomy *anatomy = shape;
    float spread = 2 * u - 1;
    VsVec place = vs_vec(175 * spread * (0.45f + 0.55f * spread * spread), 0,
                         -55 + 240 * v * (0.6f + 0.4f * v));
    VsVec sample = place + anatomy->pattern;
    float heap =
        (11 + 8 * anatomy->fatness) * vs_bell(place[2], 28, 38) + 9 * vs_bell(place[0], 55, 45);

    place[1] =
        -69 + heap + 12 * vs_lumps(sample * vs_vec(0.03f, 0, 0.04f)) + 2.8f * vs_lumps(sample / 10);
    return place;
}

/* A point that stands off the liver's underside. */
static VsVec on_liver(const VsAnatomy *anatomy, float x, float y, float clearance)
{
    return vs_vec(x, y, liver_face(anatomy, x, y) + clearance);
}

VsAnatomy vs_anatomy_choose(VsRandom *random, float least_fatness)
{
    VsAnatomy anatomy = {.pattern = vs_around(random, vs_vec(0, 0, 0), vs_vec(900, 900, 900))};

    anatomy.fatness = vs_between(random, least_fatness, 1);
    anatomy.dissection = vs_between(random, 0, 1);
    anatomy.edge_height = vs_between(random, 46, 60);
    anatomy.right_bulge = vs_between(random, 16, 32);
    anatomy.quadrate_bulge = vs_between(random, 12, 22);
    anatomy.fissure_x = vs_between(random, 52, 68);
    anatomy.girth = vs_between(random, 12.5f, 19);

    float lean = vs_between(random, -32, 10);
    anatomy.fundus[0] = lean; /* the liver's shape follows it */
    anatomy.fundus = on_liver(&anatomy, lean, anatomy.edge_height + 8, 5);
    anatomy.body =
        on_liver(&anatomy, 0.7f * lean, 0.56f * anatomy.edge_height, 0.55f * anatomy.girth);
    anatomy.pouch = vs_around(random, vs_vec(0.4f * lean - 7, 1, 4), vs_vec(7, 3, 3));
    anatomy.junction = vs_around(random, vs_vec(0.3f * lean + 19, -27, 6), vs_vec(5, 2, 3));
    anatomy.neck = vs_mix(anatomy.pouch, anatomy.junction, 0.4f) + vs_vec(-1, -1.5f, 1);
    anatomy.pinch = anatomy.pouch + anatomy.girth * vs_vec(-0.45f, -0.12f, 0.4f);
    return anatomy;
}

static void draw_gallbladder(const VsAnatomy *anatomy, VsRaster *raster)
{
    VsVec fundus = anatomy->fundus, body = anatomy->body, pouch = anatomy->pouch;
    VsVec neck = anatomy->neck, junction = anatomy->junction;
    float girth = anatomy->girth;
    VsTube gallbladder = {
        .knots = {{junction + vs_vec(11, -8, -6), 3},
                  {junction, 2.8f},
                  {vs_mix(neck, junction, 0.5f), 2.6f},
                  {neck, 4},
                  {pouch, 0.62f * girth},
                  {vs_mix(pouch, body, 0.48f), 0.76f * girth},
                  {body, girth},
                  {vs_mix(body, fundus, 0.45f), 0.93f * girth},
                  {vs_mix(body, fundus, 0.78f), 0.56f * girth},
                  {fundus, 0.3f * girth},
                  {fundus + vs_unit(fundus - body) * 2, 0}},
        .count = 11,
        .across = TO_FEET,
        .flattening = 0.12f,
        .lumpiness = 0.17f,
        .lump_size = vs_vec(9, 30, 9), /* traction draws the folds out lengthwise */
        .pattern = anatomy->pattern,
        .pinch = anatomy->pinch,
        .pull = anatomy->pull,
    };
    VsTube artery = {
        .knots = {{junction + vs_vec(9, 3, -7), 1.5f},
                  {vs_mix(neck, junction, 0.5f) + vs_vec(9, 7, -3), 1.4f},
                  {pouch + vs_vec(0.62f * girth + 4, -1, 1), 1.3f},
                  {vs_mix(pouch, body, 0.48f) + girth * vs_vec(0.66f, 0, 0.36f), 1.1f},
                  {body + girth * vs_vec(0.6f, 0, 0.5f), 0}},
        .count = 5,
        .across = TO_FEET,
        .lumpiness = 0.4f,
        .lump_size = vs_vec(4, 4, 4),
    };

    vs_tube_draw(raster, VS_MATERIAL_GALLBLADDER, &gallbladder, 1.2f);
    vs_tube_draw(raster, VS_MATERIAL_ARTERY, &artery, 1.2f);
}

static void draw_fat(const VsAnatomy *anatomy, VsRaster *raster, VsTube tube, float lump_size)
{
    tube.across = TO_FEET;
    tube.lumpiness = 0.33f;
    tube.lump_size = lump_size * vs_vec(1, 1.4f, 1);
    tube.pattern = anatomy->pattern;
    vs_tube_draw(raster, VS_MATERIAL_FAT, &tube, lump_size / 6);
}

static void draw_ligaments(const VsAnatomy *anatomy, VsRaster *raster)
{
    VsVec junction = anatomy->junction, pouch = anatomy->pouch, body = anatomy->body;
    float bulk = 0.8f + 0.4f * anatomy->fatness, girth = anatomy->girth;
    float left = bulk * (1.15f - 0.75f * anatomy->dissection), behind = 9 * anatomy->dissection;
    float fissure = anatomy->fissure_x, notch = liver_edge(anatomy, fissure);

    VsTube hepatoduodenal = {
        .knots = {{junction + vs_vec(26, -30, 24), 20 * bulk},
                  {junction + vs_vec(14, -14, 6), 16 * bulk},
                  {junction + vs_vec(9, -2, -7), 12 * bulk},
                  {junction + vs_vec(10, 2, -22), 11 * bulk},
                  {junction + vs_vec(14, -2, -48), 11 * bulk}},
        .count = 5,
    };
    /* Fills the hepatocystic triangle, and runs out in the groove beside the gallbladder. */
    VsTube triangle = {
        .knots = {{junction + vs_vec(6, -9, -2), 11 * left},
                  {vs_mix(anatomy->neck, junction, 0.5f) + vs_vec(4, 3, -2 - behind), 10 * left},
                  {pouch + vs_vec(0.62f * girth + 1, -2, -3 - behind), 8 * left},
                  {vs_mix(pouch, body, 0.5f) + girth * vs_vec(0.7f, 0, -0.15f), 4.6f * bulk},
                  {body + girth * vs_vec(0.86f, 0, -0.1f), 2.6f * bulk},
                  {vs_mix(body, anatomy->fundus, 0.45f) + girth * vs_vec(0.7f, 0, -0.1f), 0}},
        .count = 6,
        .flattening = 0.35f,
    };
    VsTube round = {
        .knots = {{on_liver(anatomy, fissure - 2, notch - 40, -6), 6 * bulk},
                  {on_liver(anatomy, fissure, notch - 20, 3), 6.5f * bulk},
                  {on_liver(anatomy, fissure + 1, notch + 2, 10), 8 * bulk},
                  {vs_vec(fissure + 7, notch + 24, 14), 8.5f * bulk},
                  {vs_vec(fissure + 15, notch + 54, 22), 11 * bulk},
                  {vs_vec(fissure + 26, 135, 40), 18 * bulk}},
        .count = 6,
    };

    /* Where the peritoneum folds from the gallbladder's other side onto the liver. */
    VsTube reflection = {
        .knots = {{anatomy->neck + vs_vec(3, 0, -14), 0},
                  {on_liver(anatomy, pouch[0] - 0.2f * girth, pouch[1], 1), 7 * bulk},
                  {on_liver(anatomy, body[0] - 0.75f * girth, body[1] - 10, 1), 4.5f * bulk},
                  {on_liver(anatomy, body[0] - 0.85f * girth, body[1] + 8, 0), 0}},
        .count = 4,
    };

    draw_fat(anatomy, raster, reflection, 5);
    draw_fat(anatomy, raster, hepatoduodenal, 8);
    draw_fat(anatomy, raster, triangle, 5);
    draw_fat(anatomy, raster, round, 9);
}

void vs_anatomy_draw(const VsAnatomy *anatomy, VsRaster *raster)
{
    draw_gallbladder(anatomy, raster);
    draw_ligaments(anatomy, raster);
    vs_raster_draw(raster, VS_MATERIAL_FAT, (VsSize){170, 120}, omentum_surface, anatomy);
    vs_raster_draw(raster, VS_MATERIAL_LIVER, (VsSize){170, 100}, liver_surface, anatomy);
    vs_raster_draw(raster, VS_MATERIAL_WALL, (VsSize){64, 100}, wall_surface, anatomy);
}
