#include "engine/retrieve/place.h"

#include "engine/nets/resnet.h"

#include <math.h>

#define BLOCK "place"
/* Rings tell places along a lumen apart, and features its branches. Features differ more from frame
 * to frame, and suffer more from a poor translation. */
#define FEATURE_SHARE 0.1

enum { STAGES = 3 };

VsValue *vs_observe_place(VsValue *picture, const VsTensorSet *resnet18, GError **error)
{
    const VsResNet resnet = {.net = {.block = BLOCK, .epsilon = VS_NORM_EPSILON}, .depth = 18};
    VsValue *stages[STAGES];

    vs_resnet_first_stages(&resnet, picture, STAGES, stages);

    VsValue *last = stages[STAGES - 1];
    VsValue *pooled = vs_unit(vs_sum_pixels(last, 1.0F), 1e-7F);

    return vs_normed_load(picture->graph->store, BLOCK, "", resnet18, error) ? pooled : NULL;
}

void vs_places_mean(const VsPlace *places, guint count, float mean[VS_PLACE_FEATURES])
{
    for (int i = 0; i < VS_PLACE_FEATURES; i++) {
        double sum = 0;

        for (guint place = 0; place < count; place++)
            sum += (double)places[place].features[i];
        mean[i] = (float)(sum / count);
    }
}

static float product(const float *a, const float *b)
{
    float sum = 0;

    for (int i = 0; i < VS_PLACE_FEATURES; i++)
        sum += a[i] * b[i];
    return sum;
}

void vs_place_centre(VsPlace *place, const float mean[VS_PLACE_FEATURES])
{
    for (int i = 0; i < VS_PLACE_FEATURES; i++)
        place->features[i] -= mean[i];

    const float length = sqrtf(product(place->features, place->features));

    for (int i = 0; length > 0 && i < VS_PLACE_FEATURES; i++)
        place->features[i] /= length;
}

double vs_place_match(const VsPlace *a, const VsPlace *b, double *turn)
{
    return ((1 - FEATURE_SHARE) * vs_rings_match(&a->rings, &b->rings, turn)) +
           (FEATURE_SHARE * (double)product(a->features, b->features));
}
