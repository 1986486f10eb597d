/* A lumen's brightness on rings about its darkest part, which is where it leads. Tilting a scope
 * moves the rings with the picture, and rolling it only turns them. */
#pragma once

#include "engine/base/image.h"

enum { VS_RINGS = 12, VS_RING_WAVES = 12 };

/* The Fourier series of each ring. All of it has a length of 1, or 0 for a flat picture. */
typedef struct {
    float means[VS_RINGS];
    float cosines[VS_RING_WAVES][VS_RINGS], sines[VS_RING_WAVES][VS_RINGS];
} VsRings;

/* Looks only at `view`, but sizes the rings by the whole picture, so a border changes no scale. */
gboolean vs_rings_of(const VsImage *image, VsBox view, VsRings *rings, GError **error);
/* Their correlation at the best `turn`: what `a` has at an angle, `b` has that much further on, in
 * radians from x towards y. */
double vs_rings_match(const VsRings *a, const VsRings *b, double *turn);
