/* The code that is compiled once for each instruction set, and chosen at run time. */
#pragma once

#include "engine/ops/kernel.h"

/* Runs a body over `span` in the rows from span.row up to `row_end`. */
typedef void (*VsDriver)(const VsKernelArgs *args, VsSpan span, int row_end);

/* Winograd's F(4x4, 3x3): a 6x6 patch of input becomes 36 points, and those a 4x4 tile of output.
 */
enum { VS_TILE = 4, VS_PATCH = 6, VS_POINTS = 36, VS_WINOGRAD_CHANNELS = 16 };

/* One row of tiles of one picture, and its points, which lie as [point][tile][channel]. */
typedef struct {
    float *picture;
    int height, width, channels;
    int top, left; /* of the first tile or patch; negative inside zero padding */
    int tiles;
    float *points;
    int64_t point_pitch;
    const float *bias;
} VsTileRow;

typedef struct {
    void (*patches_to_points)(const VsTileRow *row);
    void (*points_to_tiles)(const VsTileRow *row);
    /* The transposes of those two. Patches overlap, so they are added to the picture. */
    void (*add_points_to_patches)(const VsTileRow *row);
    void (*tiles_to_points)(const VsTileRow *row);
    /* Between one output's filter [3][3][channel] and its points. */
    void (*filter_to_points)(const float *filter, float *points, int64_t point_pitch, int channels);
    /* Sixteen outputs' filters to points that lie as [point][channel][output]. */
    void (*filters_to_turned_points)(const float *filters, float *points, int64_t point_pitch,
                                     int channels, int outputs);
    void (*points_to_filter)(const float *points, float *filter, int64_t point_pitch, int channels);
} VsWinogradCode;

typedef struct {
    const char *name;
    const VsDriver *f32, *bf16;
    const VsWinogradCode *winograd;
} VsVectorCode;

#define VS_DECLARE_VECTOR_CODE(set)                                                                \
    extern const VsDriver vs_drivers_f32_##set[VS_KERNEL_COUNT];                                   \
    extern const VsDriver vs_drivers_bf16_##set[VS_KERNEL_COUNT];                                  \
    extern const VsWinogradCode vs_winograd_##set

VS_DECLARE_VECTOR_CODE(baseline);
VS_DECLARE_VECTOR_CODE(avx2);
VS_DECLARE_VECTOR_CODE(avx512);
