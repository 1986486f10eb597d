#include "engine/simulate/dice.h"
#include "engine/simulate/lumen/organ.h"
#include "engine/simulate/noise.h"

enum { RINGS = 720, SIDES = 112, BANDS = 3, MOST_FOLDS = 160, POLYPS = 5 };
static const float LENGTH = 500, DOME = 22;

/* A crescent that spans the wall from one band of muscle to the next, and a little beyond. */
typedef struct {
    float along, angle, span, height, width, slant;
} Fold;

typedef struct {
    float along, angle, radius;
} Polyp;

typedef struct {
    Fold folds[MOST_FOLDS];
    int fold_count;
    Polyp polyps[POLYPS];
    float radius;
    VsVec pattern;
} Colon;

static void choose_folds(Colon *colon, VsRandom *random)
{
    float along = 30;

    while (along < LENGTH - 25 && colon->fold_count + BANDS <= MOST_FOLDS) {
        float height = vs_between(random, 0.24f, 0.42f);

        for (int band = 0; band < BANDS; band++) {
            Fold *fold = &colon->folds[colon->fold_count++];

            fold->along = along + vs_between(random, -3.5f, 3.5f);
            fold->angle = 2 * VS_PI * band / BANDS + vs_between(random, -0.2f, 0.2f);
            fold->span = vs_between(random, 1.35f, 1.9f);
            fold->height = height * vs_between(random, 0.55f, 1.15f);
            fold->width = vs_between(random, 1.7f, 2.7f);
            fold->slant = vs_between(random, -2.5f, 2.5f);
        }
        along += vs_between(random, 13, 26);
    }
}

/* The share of the radius that the folds take. Each has a thin crest on a wide foot. */
static float folding(const Colon *colon, float along, float angle)
{
    float sum = 0;

    for (int i = 0; i < colon->fold_count; i++) {
        const Fold *fold = &colon->folds[i];

        if (fabsf(along - fold->along) > 20)
            continue;

        float turn = remainderf(angle - fold->angle, 2 * VS_PI) / fold->span;

        if (fabsf(turn) >= 1)
            continue;

        float aside = along - fold->slant * turn, crescent = (1 - turn * turn) * (1 - turn * turn);
        float height = fold->height * crescent *
                       (0.68f * vs_bell(aside, fold->along, fold->width) +
                        0.32f * vs_bell(aside, fold->along, 6));

        sum += height * height;
    }
    return sqrtf(sum);
}

static float radius_at(const Colon *colon, float along, float angle)
{
    VsVec around = vs_vec(cosf(angle), sinf(angle), 0), ahead = vs_vec(0, 0, along);
    VsVec broad = vs_noise(around * 0.6f + ahead / 45 + colon->pattern);
    VsVec fine = vs_noise(around * 1.3f + ahead / 3.5f + colon->pattern);
    float calibre = colon->radius * (1 + 0.2f * vs_noise(ahead / 70 + colon->pattern)[0]);
    float band = vs_ramp(0.3f, 1, -cosf(BANDS * angle));
    float radius = calibre * (1 + 0.14f * broad[0] - 0.05f * band + 0.012f * fine[0]) *
                   (1 - folding(colon, along + 2.5f * broad[1] + 0.4f * fine[1], angle));
    float into_dome = MAX(DOME - MIN(along, LENGTH - along), 0) / DOME;

    for (int i = 0; i < POLYPS; i++) {
        const Polyp *polyp = &colon->polyps[i];
        float across = remainderf(angle - polyp->angle, 2 * VS_PI) * 0.85f * calibre;
        float away = hypotf(along - polyp->along, across) / polyp->radius;

        radius -= 0.8f * polyp->radius * expf(-away * away * (0.5f + 0.7f * away * away));
    }
    return radius * sqrtf(MAX(1 - into_dome * into_dome, 0));
}

VsMesh *vs_colon_grow(guint64 seed)
{
    VsRandom random = vs_random_stream(seed, 0, "colon");
    Colon colon = {.pattern = vs_around(&random, vs_all(0), vs_all(200))};
    VsVec centre = {0}, ahead = vs_vec(0, 0, 1), up = vs_vec(0, -1, 0);
    VsMesh *mesh = vs_mesh_new();
    const float step = LENGTH / RINGS;

    colon.radius = vs_between(&random, 17, 20);
    choose_folds(&colon, &random);
    for (int i = 0; i < POLYPS; i++) {
        colon.polyps[i].along = vs_between(&random, 50, LENGTH - 40);
        colon.polyps[i].angle = vs_between(&random, -VS_PI, VS_PI);
        colon.polyps[i].radius = vs_between(&random, 2.5f, 5);
    }
    for (guint32 ring = 0; ring <= RINGS; ring++) {
        float along = LENGTH * ring / RINGS;
        VsVec wish = vs_noise(vs_vec(along / 75, 0, 0) - colon.pattern) * 3;

        /* It keeps rising, and bends less than it is wide, so it never runs into itself. */
        wish[2] = 1;
        ahead = vs_unit(ahead + vs_limit((vs_unit(wish) - ahead) / 20, 1 / 48.0f) * step);
        up = vs_across(up, ahead);
        centre += ahead * step;
        for (guint32 side = 0; side < SIDES; side++) {
            float angle = 2 * VS_PI * side / SIDES;
            guint32 here = ring * SIDES + side, next = ring * SIDES + (side + 1) % SIDES;

            vs_mesh_add_point(mesh, centre + vs_turn(up, ahead, angle + along / 160) *
                                                 radius_at(&colon, along, angle));
            if (ring > 0)
                vs_mesh_add_quad(mesh, (guint32[]){here - SIDES, next - SIDES, next, here});
        }
    }
    return mesh;
}
