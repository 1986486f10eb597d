/* What a picture of a lumen is known again by: its rings, and a ResNet-18's pooled features. */
#pragma once

#include "engine/perceive/observer.h"
#include "engine/retrieve/rings.h"

enum { VS_PLACE_FEATURES = 256, VS_PLACE_SIDE = 128 };

/* Floats only, without gaps. */
typedef struct {
    VsRings rings;
    float features[VS_PLACE_FEATURES];
} VsPlace;

/* A VsObservation: the features, which are the third stage's, averaged over the picture. */
VsValue *vs_observe_place(VsValue *picture, const VsTensorSet *resnet18, GError **error);

/* All lumens share most of their features, so only a place's difference from the `mean` of those
 * that it is compared with counts. Each place is centred once, before it is matched. */
void vs_places_mean(const VsPlace *places, guint count, float mean[VS_PLACE_FEATURES]);
void vs_place_centre(VsPlace *place, const float mean[VS_PLACE_FEATURES]);
/* From -1 to 1. `turn` is as for vs_rings_match(). */
double vs_place_match(const VsPlace *a, const VsPlace *b, double *turn);
