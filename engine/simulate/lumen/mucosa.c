#include "engine/simulate/lumen/mucosa.h"

#include "engine/simulate/dice.h"
#include "engine/simulate/noise.h"

/* What blood lets through. */
static const VsVec ARTERY = {0.72f, 0.2f, 0.24f}, VEIN = {0.66f, 0.55f, 0.8f};

typedef struct {
    VsVec place; /* in the patient's pattern, bent so that nothing runs straight */
    VsVec broad, medium, fine;
    float footprint;
} Grain;

VsMucosa vs_mucosa_choose(VsOrgan organ, guint64 seed)
{
    VsRandom random = vs_random_stream(seed, 0, "mucosa");
    VsVec tint = vs_around(&random, vs_all(1), vs_vec(0.02f, 0.07f, 0.12f));
    VsVec pattern = vs_around(&random, vs_all(0), vs_all(300));

    if (organ == VS_ORGAN_COLON)
        return (VsMucosa){organ,
                          tint * vs_vec(0.84f, 0.34f, 0.2f),
                          tint * vs_vec(0.76f, 0.2f, 0.115f),
                          vs_vec(0.62f, 0.36f, 0.035f),
                          pattern,
                          11};
    return (VsMucosa){organ,
                      tint * vs_vec(0.84f, 0.43f, 0.34f),
                      tint * vs_vec(0.76f, 0.215f, 0.175f),
                      vs_vec(0.82f, 0.7f, 0.55f),
                      pattern,
                      5.5f};
}

/* How much of a pixel a line covers that lies `away` from it. */
static float cover(float away, float width, float footprint)
{
    float blurred = width + 0.5f * footprint;

    return width > 0 ? vs_ramp(1.6f * blurred, 0, away) * width / blurred : 0;
}

/* The borders of a mosaic fork as vessels do. They taper to nothing where `vigour` falls to 0. */
static float network(const Grain *grain, float spacing, float vigour)
{
    if (vigour <= 0 || grain->footprint > 0.4f * spacing)
        return 0;
    return cover(vs_cell(grain->place / spacing).to_border * spacing, 0.022f * spacing * vigour,
                 grain->footprint);
}

static VsVec add_vessels(VsVec colour, const Grain *grain, float spacing, float strength)
{
    const VsVec broad = grain->broad, medium = grain->medium;
    float deep = cover(fabsf(broad[2] + 0.12f * medium[3]), 0.035f + 0.06f * broad[3], 0);
    float trunks = network(grain, spacing, 0.5f + 0.9f * broad[1] + 0.45f * medium[1]);
    float twigs = network(grain, 0.41f * spacing, 0.6f + 0.5f * broad[1] + 1.2f * medium[2]);
    float hairs = network(grain, 0.17f * spacing, 1.1f + 1.2f * grain->fine[3] + medium[1]);

    colour *= vs_mix(vs_all(1), VEIN, 0.4f * strength * deep);
    return colour * vs_mix(vs_all(1), ARTERY,
                           strength * MIN(0.8f * trunks + 0.6f * twigs + 0.4f * hairs, 1));
}

/* A bubble is clear but for its rim, and mirrors the lamps in its dome. */
static void add_bubbles(VsFinish *finish, const VsSpot *spot, const Grain *grain, float spacing,
                        float froth)
{
    if (froth <= 0)
        return;

    VsCell cell = vs_cell(spot->place / spacing);
    float height = vs_dot(cell.from_centre, spot->normal);
    VsVec aside = cell.from_centre - spot->normal * height;
    float radius = 0.34f + 0.1f * cell.shade, out = vs_length(aside) / radius;

    if (out > 1.25f || fabsf(height) > 0.33f || cell.shade < 1 - 2.4f * froth)
        return;

    float pixel = grain->footprint / (radius * spacing), inside = vs_ramp(1.05f, 0.9f, out);
    float rim = cover(fabsf(out - 0.88f), 0.1f, pixel);

    finish->colour *= 1 - 0.3f * cover(fabsf(out - 1.08f), 0.08f, pixel);
    finish->colour =
        vs_mix(finish->colour, vs_vec(0.95f, 0.85f, 0.78f), 0.5f * rim + 0.1f * inside);
    finish->ripple = vs_mix(finish->ripple, aside * (1.3f / radius), inside);
    finish->sheen += 0.12f * inside;
}

VsFinish vs_mucosa_finish(const VsMucosa *mucosa, const VsSpot *spot, float footprint)
{
    const float scale = mucosa->vessel_spacing;
    const gboolean colon = mucosa->organ == VS_ORGAN_COLON;
    VsVec place = spot->place + mucosa->pattern;
    Grain grain = {place, vs_noise(place / (1.7f * scale)), vs_noise(place / (0.42f * scale)),
                   vs_noise(place / (0.11f * scale)) * vs_ramp(0.35f * scale, 0, footprint),
                   footprint};
    VsVec pits = vs_noise(place / (0.04f * scale)) * vs_ramp(0.09f * scale, 0, footprint);
    /* Cartilage and stretched crests are pale, and what lies between them is red. */
    float ridge = vs_ramp(-0.45f, 0.45f, spot->convexity * (colon ? 2.5f : 1.6f) + 0.08f);
    float flush = 0.95f - 0.75f * ridge + 0.45f * grain.broad[0] + 0.2f * grain.medium[0];
    VsVec colour = vs_mix(mucosa->pale, mucosa->flushed, CLAMP(flush, -0.1f, 1.15f));

    grain.place += (grain.medium * 0.17f + grain.fine * 0.035f + grain.broad * 0.3f) * scale;
    colour *= 1 + vs_vec(0.03f, 0.1f, 0.1f) * (grain.fine[0] + 0.8f * pits[0]);

    VsVec pools = vs_noise(place / (1.3f * scale) + 40);
    float wetness =
        pools[0] + 0.28f * grain.medium[3] + 0.1f * grain.fine[1] - 0.3f * (ridge - 0.5f);
    float secretion = vs_ramp(0.48f, 0.85f, wetness);
    VsFinish finish = {
        .colour = vs_mix(add_vessels(colour, &grain, scale, 1 - 0.45f * ridge), mucosa->secretion,
                         0.75f * secretion),
        .bump = grain.medium * 0.07f + grain.fine * 0.04f,
        .ripple = (grain.fine * 0.2f + pits * 0.11f) * (1 - 0.5f * secretion) + grain.medium * 0.2f,
        .gloss = 3.5f,
        .sheen = 0.012f,
    };

    add_bubbles(&finish, spot, &grain, (pools[2] > 0 ? 0.27f : 0.14f) * scale,
                vs_ramp(0.42f, 0.7f, 0.7f * pools[0] + 0.45f * pools[1]));
    return finish;
}
