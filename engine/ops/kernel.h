/* What a kernel receives. Both gcc and nvcc read this file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VS_MAX_INPUTS = 5 };

typedef enum { VS_F32, VS_BF16, VS_I32 } VsType;

/* Images, rows, columns, channels. A filter is outputs, rows, columns, inputs. */
typedef struct {
    int n, h, w, c;
} VsShape;

/* A row is always packed. The pitches, in elements, exceed that inside a halo. */
typedef struct {
    void *data;
    VsShape shape;
    int64_t row_pitch, image_pitch;
} VsOperand;

/* Each op documents the fields that it reads. */
typedef struct {
    int64_t offset;
    VsShape shape;
    VsType type;
    int kind;
    int size;
    int stride;
    int pad_y, pad_x;
    float a, b;
} VsAttributes;

typedef struct {
    VsOperand out;
    VsOperand in[VS_MAX_INPUTS]; /* an absent input has no data */
    VsAttributes attributes;
    bool in_place; /* the output shares its memory with the first input */
} VsKernelArgs;

/* A kernel's work. Every cell writes its own part of the output and no other, so a driver may cut
 * the grid as it likes: into whole rows for a CPU, or a few lanes for each thread of a GPU. */
typedef struct {
    int rows, columns, lanes;
} VsGrid;

/* The cells given to one call of a body: columns [x0, x1) and lanes [c0, c1) of one row. */
typedef struct {
    int row, x0, x1, c0, c1;
} VsSpan;

/* Reductions first sum runs of this many pixels, then the runs: a fixed order on every device. */
enum { VS_RUN_LENGTH = 128 };

typedef enum {
    VS_MAP_AFFINE, /* a x + b */
    VS_MAP_RELU,   /* with slope a below zero */
    VS_MAP_TANH,
    VS_MAP_SQUARE,
    VS_MAP_GELU,
    VS_MAP_ABS,
    VS_MAP_EXP,
    VS_MAP_STEP,  /* 1 from zero up, and 0 below */
    VS_MAP_LOG,   /* of max(x, b) */
    VS_MAP_POWER, /* max(x, b) to the power a */
} VsMap;

/* Each filter is followed by its transpose. */
typedef enum {
    VS_RESAMPLE_BLUR_DOWN,
    VS_RESAMPLE_BLUR_DOWN_TRANSPOSED,
    VS_RESAMPLE_BILINEAR_UP,
    VS_RESAMPLE_BILINEAR_UP_TRANSPOSED,
    VS_RESAMPLE_POOL,
    VS_RESAMPLE_POOL_TRANSPOSED,
} VsResample;

typedef enum { VS_ALONG_ROWS, VS_ALONG_COLUMNS } VsAxis;

typedef enum { VS_FLIP_LEFT_RIGHT = 1, VS_FLIP_UP_DOWN = 2, VS_FLIP_BOTH = 3 } VsFlip;

enum { VS_SSIM_WINDOW = 11, VS_SSIM_PLANES = 5 };

enum { VS_DEPTHWISE_TAPS = 9 };

#define VS_NORM_EPSILON 1e-5F

typedef enum { VS_DECODE_COLORS, VS_DECODE_CLASSES, VS_DECODE_LABELLED } VsDecode;
typedef enum { VS_DECODE_MIRRORED = 1, VS_DECODE_UNLABELLED = 2 } VsDecodeFlags;

/* Networks see a picture's levels in [-1, 1]. */
#define VS_LEVEL_TO_VALUE(level) (((float)(level) / 127.5F) - 1.0F)

/* What adam_clock hands to adam. */
enum { VS_ADAM_APPLIED, VS_ADAM_RATE, VS_ADAM_VARIANCE_SCALE, VS_ADAM_COEFFICIENTS };

/* What becomes of one picture in vs_exchange(). */
typedef struct {
    int32_t slot;    /* where it is stored, or -1 */
    int32_t swapped; /* what lay there is handed back in its place */
} VsExchange;

/* Every op with a kernel. NAME has the body vs_body_NAME and the rules vs_op_NAME. */
#define VS_KERNELS(KERNEL)                                                                         \
    KERNEL(zeros)                                                                                  \
    KERNEL(copy)                                                                                   \
    KERNEL(widen)                                                                                  \
    KERNEL(narrow)                                                                                 \
    KERNEL(add_at)                                                                                 \
    KERNEL(join)                                                                                   \
    KERNEL(channels)                                                                               \
    KERNEL(map)                                                                                    \
    KERNEL(map_gradient)                                                                           \
    KERNEL(add)                                                                                    \
    KERNEL(multiply)                                                                               \
    KERNEL(divide)                                                                                 \
    KERNEL(sum_runs)                                                                               \
    KERNEL(spread_runs)                                                                            \
    KERNEL(run_moments)                                                                            \
    KERNEL(moments)                                                                                \
    KERNEL(normalize)                                                                              \
    KERNEL(normalize_sums)                                                                         \
    KERNEL(normalize_gradient)                                                                     \
    KERNEL(reflect)                                                                                \
    KERNEL(reflect_gradient)                                                                       \
    KERNEL(resample)                                                                               \
    KERNEL(unfold_columns)                                                                         \
    KERNEL(fold_columns)                                                                           \
    KERNEL(stack_filter_columns)                                                                   \
    KERNEL(gather)                                                                                 \
    KERNEL(scatter_add)                                                                            \
    KERNEL(unit)                                                                                   \
    KERNEL(unit_gradient)                                                                          \
    KERNEL(match_entropy)                                                                          \
    KERNEL(match_entropy_gradient)                                                                 \
    KERNEL(window)                                                                                 \
    KERNEL(ssim_planes)                                                                            \
    KERNEL(ssim_planes_gradient)                                                                   \
    KERNEL(ssim)                                                                                   \
    KERNEL(ssim_gradient)                                                                          \
    KERNEL(transpose)                                                                              \
    KERNEL(rescale)                                                                                \
    KERNEL(depthwise)                                                                              \
    KERNEL(depthwise_sums)                                                                         \
    KERNEL(pool)                                                                                   \
    KERNEL(pool_gradient)                                                                          \
    KERNEL(interpolate)                                                                            \
    KERNEL(softmax)                                                                                \
    KERNEL(softmax_gradient)                                                                       \
    KERNEL(standardize)                                                                            \
    KERNEL(standardize_gradient)                                                                   \
    KERNEL(log_sum_exp)                                                                            \
    KERNEL(nth_largest)                                                                            \
    KERNEL(flip)                                                                                   \
    KERNEL(surroundings)                                                                           \
    KERNEL(ramp)                                                                                   \
    KERNEL(noise)                                                                                  \
    KERNEL(factor)                                                                                 \
    KERNEL(solve)                                                                                  \
    KERNEL(splat_project)                                                                          \
    KERNEL(splat_project_gradient)                                                                 \
    KERNEL(splat_shade)                                                                            \
    KERNEL(splat_shade_gradient)                                                                   \
    KERNEL(splat_tally)                                                                            \
    KERNEL(splat_totals)                                                                           \
    KERNEL(splat_deal)                                                                             \
    KERNEL(splat_arrange)                                                                          \
    KERNEL(splat_blend)                                                                            \
    KERNEL(splat_picture)                                                                          \
    KERNEL(splat_pull)                                                                             \
    KERNEL(splat_collect)                                                                          \
    KERNEL(decode)                                                                                 \
    KERNEL(exchange)                                                                               \
    KERNEL(adam_clock)                                                                             \
    KERNEL(adam)                                                                                   \
    KERNEL(blend_into)

#define VS_KERNEL_ID(name) VS_KERNEL_##name,
typedef enum { VS_KERNELS(VS_KERNEL_ID) VS_KERNEL_COUNT } VsKernel;
#undef VS_KERNEL_ID
