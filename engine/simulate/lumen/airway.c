#include "engine/simulate/dice.h"
#include "engine/simulate/lumen/isosurface.h"
#include "engine/simulate/lumen/organ.h"
#include "engine/simulate/noise.h"

enum { MOST_BRONCHI = 96, TRIES = 12, NO_PARENT = -1 };
static const float THINNEST_PARENT = 2.9f, SPACING = 0.5f;

typedef struct {
    VsVec start, run;
    VsVec back; /* across it, towards the wall that has no cartilage */
    float length, radius, end_radius, phase;
    int parent;
} Bronchus;

typedef struct {
    Bronchus bronchi[MOST_BRONCHI];
    int count;
    VsVec pattern;
} Airway;

static VsVec axis_at(const Bronchus *bronchus, VsVec point, float *radius)
{
    float share = vs_nearest_share(point, bronchus->start, bronchus->run);

    *radius = bronchus->radius + (bronchus->end_radius - bronchus->radius) * share;
    return bronchus->start + bronchus->run * share;
}

/* Whether it would break into a bronchus other than those that it forks from. */
static gboolean collides(const Airway *airway, const Bronchus *child)
{
    for (int i = 0; i < airway->count; i++) {
        const Bronchus *other = &airway->bronchi[i];
        gboolean kin = i == child->parent || other->parent == child->parent;

        for (int eighth = kin ? 8 : 4; eighth <= 8; eighth++) {
            VsVec point = child->start + child->run * (eighth / 8.0f);
            float radius, gap = vs_length(point - axis_at(other, point, &radius));

            if (gap < radius + child->end_radius + (kin ? 0.5f : 2))
                return TRUE;
        }
    }
    return FALSE;
}

/* One that is too thin to fork tapers away, so that the scope never faces a dead end. */
static void add_child(Airway *airway, VsRandom *random, int number, VsVec towards, float angle,
                      float radius)
{
    const Bronchus *parent = &airway->bronchi[number];
    VsVec axis = vs_unit(parent->run);
    gboolean forks = radius >= THINNEST_PARENT;

    for (int try = 0; try < TRIES && airway->count < MOST_BRONCHI; try++) {
        VsVec aside = vs_turn(towards, axis, vs_between(random, -0.12f, 0.12f) * (1 + try));
        VsVec direction = axis * cosf(angle) + aside * sinf(angle);
        float length = forks ? radius * vs_between(random, 3.8f, 5.2f) : 24;
        Bronchus child = {parent->start + parent->run,
                          direction * length,
                          vs_across(parent->back, direction),
                          length,
                          radius,
                          forks ? 0.92f * radius : 0.8f,
                          vs_between(random, 0, 50),
                          number};

        if (!collides(airway, &child)) {
            airway->bronchi[airway->count++] = child;
            return;
        }
    }
}

/* The cubes of the children's radii add up to about their parent's, and the thinner turns off more.
 * The plane of a fork is turned against that of the last. */
static void add_fork(Airway *airway, VsRandom *random, int number)
{
    const Bronchus *parent = &airway->bronchi[number];
    VsVec axis = vs_unit(parent->run), towards = vs_vec(-1, 0, 0);
    float radius = parent->end_radius, lead = vs_between(random, 0.02f, 0.09f);

    if (parent->parent != NO_PARENT) {
        VsVec before = vs_unit(airway->bronchi[parent->parent].run);

        towards = vs_turn(vs_across(before, axis), axis, vs_between(random, 0.5f, 2));
    }
    towards = vs_across(towards, axis);
    add_child(airway, random, number, towards, vs_between(random, 0.36f, 0.55f),
              radius * (0.79f + lead));
    add_child(airway, random, number, -towards, vs_between(random, 0.6f, 0.85f),
              radius * (0.79f - lead));
    if (radius < 5.5f && vs_chance(random, 0.3f))
        add_child(airway, random, number, vs_cross(axis, towards), 0.85f, radius * 0.62f);
}

/* How far the wall stands in from a round tube. */
static float relief(const Bronchus *bronchus, VsVec offset, float along, float radius, VsVec noise)
{
    VsVec out = vs_unit(offset);
    float backness = vs_dot(out, bronchus->back);
    float sideways = vs_dot(offset, vs_cross(bronchus->back, bronchus->run)) / bronchus->length;
    float membrane = vs_ramp(0.45f, 0.75f, backness), large = vs_ramp(3.5f, 7, radius);
    float period = 2 + 0.3f * bronchus->radius;
    float ring = sinf(2 * VS_PI * (along + 0.9f * noise[0]) / period + bronchus->phase);
    float groove = sinf(2 * VS_PI * (sideways + 0.7f * noise[1]) / 2.3f);

    return (1 - membrane) * (0.018f + 0.016f * large) * radius * ring * (1 + 0.5f * noise[2]) +
           0.26f * large * radius * vs_ramp(0.5f, 1.05f, backness) +
           0.09f * membrane * groove * vs_ramp(2, 4, radius) + 0.04f * radius * noise[3];
}

static float field(VsVec point, const void *shape)
{
    const Airway *airway = shape;
    const float blend = 1.3f;
    VsVec noise = vs_noise(point / 7 + airway->pattern);
    float least = 10;

    point += 2.4f * vs_noise(point / 26 - airway->pattern);
    for (int i = 0; i < airway->count; i++) {
        const Bronchus *bronchus = &airway->bronchi[i];
        VsVec from_middle = point - bronchus->start - bronchus->run / 2;
        float radius, reach = bronchus->length / 2 + bronchus->radius + 3;

        if (vs_dot(from_middle, from_middle) > reach * reach)
            continue;

        VsVec offset = point - axis_at(bronchus, point, &radius);
        float distance = vs_length(offset) - radius;

        if (distance > 3)
            continue;

        float along = vs_dot(point - bronchus->start, bronchus->run) / bronchus->length;

        distance += relief(bronchus, offset, along, radius, noise);
        /* A round end would leave a pit where the spur between the children belongs. */
        distance += 0.5f * MAX(along - bronchus->length, 0) + 0.3f * MAX(-along, 0);

        float overlap = MAX(blend - fabsf(distance - least), 0);

        least = MIN(least, distance) - overlap * overlap / (4 * blend);
    }
    return least;
}

VsMesh *vs_airway_grow(guint64 seed)
{
    VsRandom random = vs_random_stream(seed, 0, "airway");
    Airway airway = {.count = 1, .pattern = vs_around(&random, vs_all(0), vs_all(200))};
    float radius = vs_between(&random, 7.8f, 9), length = vs_between(&random, 55, 65);

    airway.bronchi[0] = (Bronchus){vs_vec(0, 0, length),
                                   vs_vec(0, 0, -length),
                                   vs_vec(0, 1, 0),
                                   length,
                                   radius,
                                   0.95f * radius,
                                   0,
                                   NO_PARENT};
    for (int i = 0; i < airway.count; i++)
        if (airway.bronchi[i].radius >= THINNEST_PARENT)
            add_fork(&airway, &random, i);
    return vs_isosurface(field, &airway, vs_vec(0, 0, length / 2), SPACING);
}
