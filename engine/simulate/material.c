#include "engine/simulate/material.h"

#include "engine/simulate/noise.h"

static const struct {
    VsSimulatedClass label;
    VsFinish plain;
} MATERIALS[VS_MATERIAL_COUNT] = {
    [VS_MATERIAL_WALL] = {VS_CLASS_WALL, {.colour = {0.55f, 0.24f, 0.24f}}},
    [VS_MATERIAL_LIVER] = {VS_CLASS_LIVER, {.colour = {0.24f, 0.05f, 0.042f}, .sheen = 0.012f}},
    [VS_MATERIAL_FAT] = {VS_CLASS_FAT, {.colour = {0.7f, 0.41f, 0.12f}, .sheen = 0.03f}},
    [VS_MATERIAL_GALLBLADDER] = {VS_CLASS_GALLBLADDER,
                                 {.colour = {0.22f, 0.31f, 0.17f}, .sheen = 0.04f}},
    [VS_MATERIAL_ARTERY] = {VS_CLASS_GALLBLADDER,
                            {.colour = {0.22f, 0.31f, 0.17f}, .sheen = 0.04f}},
    [VS_MATERIAL_SHEATH] = {VS_CLASS_INSTRUMENT, {.colour = {0.06f, 0.06f, 0.07f}, .sheen = 0.1f}},
    [VS_MATERIAL_STEEL] = {VS_CLASS_INSTRUMENT, {.colour = {0.2f, 0.21f, 0.23f}, .sheen = 0.3f}},
    [VS_MATERIAL_CERAMIC] = {VS_CLASS_INSTRUMENT, {.colour = {0.5f, 0.5f, 0.52f}}},
};

static const VsVec VESSEL = {0.36f, 0.025f, 0.03f}, VEIN = {0.16f, 0.035f, 0.07f};
static const VsVec BLOOD = {0.3f, 0.012f, 0.012f}, CLOT = {0.07f, 0.006f, 0.008f};
static const VsVec PERITONEUM = {0.58f, 0.34f, 0.31f};

/* Noise at the scales that all tissues draw on. */
typedef struct {
    VsVec point;
    VsVec place; /* the point in this patient's pattern, bent so that nothing runs straight */
    VsVec broad, medium, fine;
} Grain;

VsSimulatedClass vs_material_class(VsMaterial material)
{
    return MATERIALS[material].label;
}

VsFinish vs_material_plain(VsMaterial material)
{
    return MATERIALS[material].plain;
}

static VsVec choose_colour(VsRandom *random, VsVec one, VsVec other)
{
    return vs_mix(one, other, vs_random_uniform(random));
}

VsTissues vs_tissues_choose(VsRandom *random, const VsAnatomy *anatomy)
{
    VsTissues tissues = {.anatomy = anatomy};

    tissues.liver =
        choose_colour(random, vs_vec(0.25f, 0.05f, 0.034f), vs_vec(0.15f, 0.04f, 0.047f));
    tissues.fat = choose_colour(random, vs_vec(0.74f, 0.43f, 0.1f), vs_vec(0.74f, 0.38f, 0.16f));
    tissues.gallbladder =
        choose_colour(random, vs_vec(0.2f, 0.25f, 0.31f), vs_vec(0.44f, 0.35f, 0.31f));
    tissues.sheath =
        choose_colour(random, vs_vec(0.015f, 0.015f, 0.018f), vs_vec(0.06f, 0.062f, 0.07f));
    tissues.bleeding = anatomy->dissection * vs_between(random, 0.4f, 1);
    return tissues;
}

/* 1 on a line where `field` passes through zero. Lines fade out where `width` drops below zero. */
static float line(float field, float width)
{
    return width > 0 ? vs_ramp(width, 0.2f * width, fabsf(field)) * vs_ramp(0, 0.03f, width) : 0;
}

/* Lays trunks `spacing` apart over a colour, with twigs that crowd around them. */
static VsVec add_vessels(VsVec colour, const Grain *grain, VsVec spacing, float strength)
{
    VsVec place = grain->place / (spacing + (VsVec){0, 0, 0, 1});
    VsVec trunks = vs_noise(place);
    VsVec twigs = vs_noise(grain->place * (2.6f / spacing[0]));
    float near_trunk = vs_ramp(0.45f, 0, fabsf(trunks[0]));

    colour = vs_mix(colour, VEIN, 0.45f * strength * line(trunks[2], 0.035f + 0.09f * trunks[3]));
    colour =
        vs_mix(colour, VESSEL,
               0.55f * strength * line(twigs[0], 0.1f * near_trunk + 0.07f * twigs[1] - 0.02f));
    return vs_mix(colour, VESSEL,
                  strength *
                      (0.1f * near_trunk + 0.75f * line(trunks[0], 0.03f + 0.055f * trunks[1])));
}

/* Oozing, mostly where the surgeon has been working. */
static VsVec add_blood(VsVec colour, const VsTissues *tissues, const Grain *grain)
{
    VsVec wound = tissues->anatomy->neck + vs_vec(7, 2, 0);
    float closeness = vs_ramp(36, 3, vs_length(grain->point - wound));
    float amount = (0.15f + 0.75f * closeness) * tissues->bleeding + 0.42f * grain->broad[3] +
                   0.36f * grain->medium[3] + 0.16f * grain->fine[3];

    colour *= vs_mix(vs_vec(1, 1, 1), vs_vec(0.9f, 0.42f, 0.42f), vs_ramp(0.15f, 0.7f, amount));
    colour = vs_mix(colour, BLOOD, 0.85f * vs_ramp(0.58f, 0.82f, amount));
    return vs_mix(colour, CLOT, 0.8f * vs_ramp(0.85f, 1.1f, amount));
}

static VsFinish wall(const VsTissues *tissues, const Grain *grain)
{
    VsVec fibres = vs_noise(grain->place * (VsVec){0.3f, 0.06f, 0.05f, 0});
    VsVec colour = vs_mix(vs_vec(0.5f, 0.17f, 0.14f), vs_vec(0.68f, 0.42f, 0.4f),
                          vs_ramp(-0.7f, 0.7f, grain->broad[0] + 0.5f * fibres[0]));

    colour = vs_mix(colour, tissues->fat, 0.5f * vs_ramp(0.2f, 0.9f, grain->broad[1]));
    return (VsFinish){add_vessels(colour, grain, vs_vec(26, 34, 34), 0.55f), fibres * 0.07f,
                      grain->fine * 0.12f, 0.8f, 0.04f};
}

static VsFinish liver(const VsTissues *tissues, const Grain *grain)
{
    VsVec lobules = vs_noise(grain->place * 1.7f);
    VsVec colour = tissues->liver * (1 + 0.26f * grain->broad[0] + 0.12f * grain->medium[0] +
                                     0.1f * grain->fine[0] + 0.2f * lobules[0]);
    float capsule = vs_ramp(0.2f, 1.1f, grain->broad[1] + 0.3f * grain->medium[1]);

    colour = vs_mix(colour, vs_vec(0.27f, 0.14f, 0.16f), 0.35f * capsule);
    colour = vs_mix(colour, CLOT,
                    0.5f * tissues->bleeding *
                        vs_ramp(0.55f, 0.95f, 0.7f * grain->broad[2] + 0.4f * grain->medium[2]));
    return (VsFinish){vs_mix(colour, add_blood(colour, tissues, grain), 0.4f),
                      grain->medium * 0.04f + grain->broad * 0.15f,
                      grain->fine * 0.06f + lobules * 0.06f, 2.4f, 0.025f};
}

static VsFinish fat(const VsTissues *tissues, const Grain *grain)
{
    VsCell lobule = vs_cell(grain->place / 3.6f);
    float lobulated = vs_ramp(-0.7f, 0.4f, grain->broad[2]);
    float crease = vs_ramp(0.13f, 0, lobule.to_border) * lobulated;
    VsVec colour = tissues->fat * (1 + 0.08f * lobule.shade * lobulated + 0.06f * grain->fine[0]);

    colour = vs_mix(colour, PERITONEUM,
                    0.6f * vs_ramp(0, 0.9f, grain->broad[0] + 0.3f * grain->medium[0]));
    colour = vs_mix(colour, colour * vs_vec(0.85f, 0.6f, 0.45f), 0.55f * crease);
    colour = add_vessels(colour, grain, vs_vec(15, 15, 15), 0.7f);
    return (VsFinish){add_blood(colour, tissues, grain),
                      lobule.from_centre * (0.45f * lobulated * (1 - crease)), grain->fine * 0.27f,
                      3, 0.04f};
}

static VsFinish gallbladder(const VsTissues *tissues, const Grain *grain)
{
    const VsAnatomy *anatomy = tissues->anatomy;
    VsVec strands = vs_noise(grain->place * (VsVec){0.45f, 0.09f, 0.45f, 0});
    /* Bile shows through the body's thin wall. Towards the neck, fat and fibres hide it. */
    float covered = vs_ramp(anatomy->body[1] + 8, anatomy->pouch[1] - 8, grain->point[1]) +
                    0.4f * grain->broad[0] + 0.25f * strands[0];
    VsVec colour = vs_mix(tissues->gallbladder, PERITONEUM, 0.85f * vs_ramp(-0.1f, 1, covered));

    colour =
        vs_mix(colour, tissues->fat,
               0.7f * anatomy->fatness * vs_ramp(0.6f, 1.3f, covered + 0.5f * grain->medium[1]));
    colour *= 1 + 0.22f * strands[1] + 0.1f * grain->fine[0];
    colour = add_vessels(colour, grain, vs_vec(8, 19, 8), 0.8f);
    return (VsFinish){add_blood(colour, tissues, grain),
                      strands * (VsVec){0.2f, 0.04f, 0.2f, 0} +
                          grain->medium * (0.16f * vs_ramp(0.3f, 1, covered)),
                      grain->fine * 0.19f, 2.4f, 0.05f};
}

static VsFinish artery(const VsTissues *tissues, const Grain *grain)
{
    VsVec colour = vs_mix(VESSEL, PERITONEUM, 0.62f + 0.3f * grain->medium[0]);

    return (VsFinish){add_blood(colour, tissues, grain), .ripple = grain->fine * 0.2f, .gloss = 2};
}

VsFinish vs_material_textured(VsMaterial material, const VsTissues *tissues, VsVec point)
{
    VsVec place = point + tissues->anatomy->pattern;
    Grain grain = {point, place, vs_noise(place / 19), vs_noise(place / 4.5f),
                   vs_noise(place / 1.3f)};
    float smear = vs_ramp(0.1f, 0.8f, grain.medium[0] + 0.4f * grain.fine[0]) * tissues->bleeding;

    grain.place += grain.medium * 1.1f + grain.fine * 0.22f;
    switch (material) {
    case VS_MATERIAL_WALL:
        return wall(tissues, &grain);
    case VS_MATERIAL_LIVER:
        return liver(tissues, &grain);
    case VS_MATERIAL_FAT:
        return fat(tissues, &grain);
    case VS_MATERIAL_GALLBLADDER:
        return gallbladder(tissues, &grain);
    case VS_MATERIAL_ARTERY:
        return artery(tissues, &grain);
    case VS_MATERIAL_SHEATH:
        return (VsFinish){tissues->sheath, .ripple = grain.fine * 0.02f, .gloss = 0.4f,
                          .sheen = 0.07f};
    case VS_MATERIAL_STEEL:
        return (VsFinish){vs_mix(vs_vec(0.085f, 0.07f, 0.065f), BLOOD, 0.15f * smear),
                          .ripple = grain.fine * 0.06f, .gloss = 3,
                          .sheen = 0.42f * (1 - 0.5f * smear)};
    default:
        return (VsFinish){vs_mix(vs_vec(0.42f, 0.41f, 0.37f), BLOOD, 0.4f * smear), .gloss = 1,
                          .sheen = 0.1f};
    }
}
