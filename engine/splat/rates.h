/* The rates of a run that has fewer steps than the paper's. */
#pragma once

#include <glib.h>

#define VS_COLOR_RATE 2.5e-3F
#define VS_HARMONICS_RATE 1.25e-4F

/* A factor on a rate, which is 1 throughout a run of `full_steps`. In a shorter one it starts
 * higher, to go as far or `most` times its own way, and falls in a line to 1. */
static inline float vs_haste(int step, int steps, int full_steps, float most)
{
    const float mean = CLAMP((float)full_steps / (float)steps, 1.0F, most);

    return 1.0F + (2.0F * (mean - 1.0F) * (1.0F - ((float)step / (float)steps)));
}
