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

/* No longer than `limit`. */
static inline VsVec vs_limit(VsVec a, float limit)
{
    float length = vs_length(a);

    return length > limit ? a * (limit / length) : a;
}

/* The unit direction nearest to `a` that is at right angles to the unit `axis`. */
static inline VsVec vs_across(VsVec a, VsVec axis)
{
    return vs_unit(a - axis * vs_dot(a, axis));
}

/* Turns the unit `a` about the unit `axis`, to which it is at right angles. */
static inline VsVec vs_turn(VsVec a, VsVec axis, float angle)
{
    return a * cosf(angle) + vs_cross(axis, a) * sinf(angle);
}

/* Where a segment comes nearest to `point`, from 0 at `start` to 1 at `start + run`. */
static inline float vs_nearest_share(VsVec point, VsVec start, VsVec run)
{
    float share = vs_dot(point - start, run) / (vs_dot(run, run) + 1e-30f);

    return CLAMP(share, 0.0f, 1.0f);
}

/* What comparing vectors gives: all bits set in the lanes where it holds. */
typedef gint32 VsLanes __attribute__((vector_size(16)));

static inline VsVec vs_select(VsLanes where, VsVec a, VsVec otherwise)
{
    return (VsVec)(((VsLanes)a & where) | ((VsLanes)otherwise & ~where));
}

static inline VsVec vs_least(VsVec a, VsVec b)
{
    return vs_select(a < b, a, b);
}

static inline VsVec vs_most(VsVec a, VsVec b)
{
    return vs_select(a > b, a, b);
}

static inline VsVec vs_all(float x)
{
    return (VsVec){x, x, x, x};
}

typedef struct {
    VsVec low, high;
} VsBounds;

#define VS_NO_BOUNDS ((VsBounds){vs_all(INFINITY), vs_all(-INFINITY)})

static inline void vs_bounds_add(VsBounds *bounds, VsVec point)
{
    *bounds = (VsBounds){vs_least(bounds->low, point), vs_most(bounds->high, point)};
}

static inline int vs_longest_axis(VsVec sides)
{
    int axis = sides[1] > sides[0];

    return sides[2] > sides[axis] ? 2 : axis;
}
