/* Points, directions and colours, with C's arithmetic operators working on each lane. */
#pragma once

#include <glib.h>
#include <math.h>

/* Geometry ignores the fourth lane. */
typedef float VsVec __attribute__((vector_size(16)));

static const float VS_PI = G_PI;

static inline VsVec vs_vec(float x, float y, float z)
{
    return (VsVec){x, y, z, 0};
}

static inline float vs_dot(VsVec a, VsVec b)
{
    VsVec product = a * b;

    return product[0] + product[1] + product[2];
}

static inline VsVec vs_cross(VsVec a, VsVec b)
{
    return vs_vec(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
}

static inline float vs_length(VsVec a)
{
    return sqrtf(vs_dot(a, a));
}

/* Zero stays zero. */
static inline VsVec vs_unit(VsVec a)
{
    return a * (1 / (vs_length(a) + 1e-20f));
}

static inline VsVec vs_mix(VsVec a, VsVec b, float share_of_b)
{
    return a + (b - a) * share_of_b;
}

/* Goes smoothly from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline float vs_ramp(float from, float to, float x)
{
    float t = CLAMP((x - from) / (to - from), 0.0f, 1.0f);

    return t * t * (3 - 2 * t);
}

/* A bump that is 1 at `centre`. */
static inline float vs_bell(float x, float centre, float width)
{
    float t = (x - centre) / width;

    return expf(-t * t);
}
