/* Random choices for a scene. C leaves the order of arguments and initialisers open, so each
 * statement may draw only once, or compilers would render different scenes. */
#pragma once

#include "engine/base/random.h"
#include "engine/simulate/vector.h"

static inline float vs_between(VsRandom *random, float low, float high)
{
    return low + (high - low) * vs_random_uniform(random);
}

static inline gboolean vs_chance(VsRandom *random, float probability)
{
    return vs_random_uniform(random) < probability;
}

/* Up to `reach` from `centre` along each axis. */
static inline VsVec vs_around(VsRandom *random, VsVec centre, VsVec reach)
{
    for (int axis = 0; axis < 3; axis++)
        centre[axis] += vs_between(random, -reach[axis], reach[axis]);
    return centre;
}
