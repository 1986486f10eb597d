/* From the linear light at each pixel to a picture. */
#pragma once

#include "engine/base/image.h"
#include "engine/simulate/dice.h"

/* Narrows a highlight. */
static inline float vs_raise_to_power_of_two(float x, int doublings)
{
    for (int i = 0; i < doublings; i++)
        x = x > 1e-6f ? x * x : 0; /* stops short of denormals, which are slow */
    return x;
}

/* The gain that brings the frame to a mean brightness, as a camera's iris does. */
float vs_exposure(const VsVec *radiance, VsSize size, float mean);
/* Spreads a share of each pixel to its neighbours. */
void vs_soften(VsVec *radiance, VsSize size, float share);
/* `noise` is in levels, and `random` may be NULL without it. */
void vs_develop(const VsVec *radiance, VsVec gain, float noise, VsRandom *random, VsImage *image);
