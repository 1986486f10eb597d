/* Turns the surfaces that a raster found into a picture, lit from the camera. */
#pragma once

#include "engine/simulate/anatomy.h"

/* The circle that a scope casts on the sensor, in pixels. */
typedef struct {
    VsVec centre;
    float radius;
} VsScope;

/* The share of light that reaches a pixel: 0 outside the circle, and soon 1 inside. */
static inline float vs_scope_light(const VsScope *scope, int x, int y)
{
    return vs_ramp(1, 0.98f, vs_length(vs_vec(x, y, 0) - scope->centre) / scope->radius);
}

VsImage *vs_shade(const VsRaster *raster, const VsScope *scope, VsLook look,
                  const VsAnatomy *anatomy, VsRandom *random, GError **error);
