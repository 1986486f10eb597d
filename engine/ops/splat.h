/* The rasteriser of 3D Gaussian Splatting (Kerbl et al.), with its gradient. All of it is f32. */
#pragma once

#include "engine/ops/ops.h"
#include "engine/ops/splat-layout.h"

/* Each is [planes, 1, 1, capacity]. */
typedef struct {
    VsValue *positions; /* 3 */
    VsValue *colors;    /* 3: the coefficients of the constant harmonic */
    VsValue *harmonics; /* 3 * VS_SPLAT_HARMONICS */
    VsValue *opacities; /* 1, as logits */
    VsValue *scales;    /* 3, as logarithms */
    VsValue *rotations; /* 4: quaternions w x y z of any length */
} VsSplatValues;

typedef struct {
    VsValue *picture;    /* [1, height, width, 3] over black, where white is 1 */
    VsValue *footprints; /* VS_FOOTPRINT_PLANES */
    VsValue *pairs;      /* an I32 scalar: how often a Gaussian touches a tile */
} VsSplatting;

/* `view` holds a VsSplatView. If there are more pairs than `room`, the picture is NaN, so that no
 * update follows from it. */
VsSplatting vs_splat(VsSplatValues gaussians, VsValue *view, int width, int height, int room);
