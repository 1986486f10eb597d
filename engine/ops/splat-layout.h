/* How the rasteriser's tensors are laid out. Both gcc and nvcc read this file. */
#pragma once

#include <stdint.h>

/* A camera has x right, y down and z forward, and pixel centres are at whole numbers. */
typedef struct {
    float to_camera[3][3]; /* turns the world's directions into the camera's */
    float eye[3];
    float focal[2], centre[2];
    int32_t degree; /* of the harmonics that count */
    int32_t count;  /* of the Gaussians that are live */
} VsSplatView;

enum { VS_SPLAT_VIEW_WORDS = sizeof(VsSplatView) / sizeof(float) };

/* The harmonics above the constant one, for each of red, green and blue in turn. */
enum { VS_SPLAT_DEGREE = 3, VS_SPLAT_HARMONICS = 15 };
#define VS_SPLAT_CONSTANT_HARMONIC 0.28209479F

/* The planes of a projected Gaussian: its centre, its covariance, and a depth of 0 if it is culled.
 */
enum {
    VS_FOOTPRINT_U,
    VS_FOOTPRINT_V,
    VS_FOOTPRINT_XX,
    VS_FOOTPRINT_XY,
    VS_FOOTPRINT_YY,
    VS_FOOTPRINT_DEPTH,
    VS_FOOTPRINT_PLANES,
};

/* A gradient kernel answers for all its inputs at once, in their order. These are their planes. */
enum {
    VS_PROJECT_GRADIENT_PLANES = 3 + 3 + 4,
    VS_SHADE_GRADIENT_PLANES = 3 + 3 + (3 * VS_SPLAT_HARMONICS),
    VS_COLLECT_PLANES = VS_FOOTPRINT_PLANES + 1 + 3,
};

/* Columns [left, right) of rows [top, bottom). */
typedef struct {
    int32_t left, right, top, bottom;
} VsBuckets;

/* All that blending reads of one Gaussian, in one cache line. */
typedef struct {
    float u, v;
    float a, b, c; /* its inverse covariance: xx, xy and yy */
    float opacity;
    float color[3];
    int32_t index;
    VsBuckets tiles;
    int32_t unused[2];
} VsSplat;

/* The sorts deal items into buckets a chunk at a time: by a digit of their depth, or by tile. */
typedef enum { VS_DEAL_BY_DIGIT, VS_DEAL_BY_TILE } VsDeal;
enum { VS_DEAL_CHUNK = 256, VS_DIGIT_BITS = 8, VS_DIGITS = 1 << VS_DIGIT_BITS };
/* Running totals stop here, rather than overflow. */
enum { VS_LARGEST_TOTAL = 1 << 30 };

enum { VS_TILE_SIDE = 8, VS_TILE_PIXELS = VS_TILE_SIDE * VS_TILE_SIDE };

/* Blending keeps its state after each segment of a tile's list, so that the segments' gradients do
 * not wait for each other. */
enum { VS_SEGMENT_LENGTH = 32 };

typedef struct {
    float color[3][VS_TILE_PIXELS];
    float clear[VS_TILE_PIXELS]; /* the transmittance, or 0 once a pixel is finished */
} VsBlendState;

/* What a tile tells a Gaussian: the gradient of its colour, and moments about its centre of the
 * gradient of its log alpha. */
enum {
    VS_PULL_RED,
    VS_PULL_GREEN,
    VS_PULL_BLUE,
    VS_PULL,
    VS_PULL_X,
    VS_PULL_Y,
    VS_PULL_XX,
    VS_PULL_XY,
    VS_PULL_YY,
    VS_PULLS,
};
