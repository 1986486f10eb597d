/* A picture's round trip through two generators, which the cycle-consistent methods share. */
#pragma once

#include "engine/methods/adversary.h"

/* The one that judges the way back. */
extern const VsAdversary vs_back_adversary;

typedef struct {
    const VsGenerator *there, *back;
    const VsAdversary *adversary; /* of what `there` makes */
    const char *cycle;            /* its curve */
} VsWay;

typedef struct {
    VsShown translation;
    /* At the taps: of the picture on its way there, and of its translation on the way back. */
    VsValue *features_there[VS_MAX_LAYERS], *features_back[VS_MAX_LAYERS];
} VsTrip;

/* Adds the adversary's verdict on the translation, and how far the way back ends from `from`.
 * `taps` may be NULL. */
VsTrip vs_round_trip(VsObjective *objective, const VsWay *way, VsShown from, const GArray *taps);
