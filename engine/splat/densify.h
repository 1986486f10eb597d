/* More Gaussians where the picture asks for them, and none that no longer count. */
#pragma once

#include "engine/base/random.h"
#include "engine/splat/gaussians.h"

/* How hard the frames that saw a Gaussian have pulled at its place in the picture, whose sides
 * count as 2 long. */
typedef struct {
    float sum;
    guint sightings;
} VsStrain;

typedef struct {
    float extent;         /* of the scene, which sizes are judged against */
    guint most;           /* if there is no room for all, the most strained multiply */
    gboolean prunes_huge; /* besides the faint */
} VsDensifyRules;

/* Clones the small ones among the strained, and splits the large ones in two. `origins` gets a gint
 * for each of the result: its index in `gaussians`, or -1 if it is new. */
GArray *vs_densify(const GArray *gaussians, const VsStrain *strains, VsDensifyRules rules,
                   VsRandom *random, GArray *origins);
