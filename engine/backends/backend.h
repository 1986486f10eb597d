/* What the engine asks of a device. */
#pragma once

#include "engine/backends/device.h"
#include "engine/ops/kernel.h"

/* The forward convolution. Its transposes are described by the same numbers. */
typedef struct {
    VsShape input, filter, output;
    int stride, pad_y, pad_x;
    VsType type; /* of input and output; filter, bias and their gradients are f32 */
    gboolean bias;
} VsConvolution;

typedef enum {
    VS_CONVOLVE_FORWARD, /* in: input, packed filter, bias */
    VS_CONVOLVE_INPUT,   /* in: the output's gradient, packed filter */
    VS_CONVOLVE_FILTER,  /* in: the output's gradient, input */
} VsDirection;

/* A batch of f32 matrix products, [rows, depth] times [depth, columns]. */
typedef struct {
    int batch, rows, depth, columns;
    gboolean transposed_left, transposed_right; /* that operand is stored the other way round */
} VsProduct;

/* A library call that is ready to run. A back end extends it with what it needs. */
typedef struct VsPlan VsPlan;
struct VsPlan {
    gsize workspace_bytes;
    /* The filter in the plan's own form, if it reads one. Plans whose `packing` is equal can share
     * a packed filter. */
    gsize packed_bytes;
    GBytes *packing;
    void (*free)(VsPlan *plan);
};

typedef enum {
    VS_COMMAND_KERNEL,
    VS_COMMAND_PLAN,
    VS_COMMAND_PACK,
    VS_COMMAND_AVERAGE, /* the f32 output over the team, in place */
} VsCommandKind;

typedef struct {
    const char *name; /* of its op */
    VsCommandKind kind;
    VsKernel kernel;
    gboolean bf16;
    VsGrid grid;
    VsPlan *plan;
    void *workspace;
    VsKernelArgs args;
} VsCommand;

/* The commands never change once they have run, so a back end may record them and replay that. */
typedef struct {
    GArray *commands;
    gpointer recording;
} VsCommandList;

/* Work happens in the order of the calls. Only `download` waits for it, and so a fault may be
 * reported by a later call than its own. */
struct VsBackend {
    VsBackendInfo info;
    VsType activations;
    const VsTeam *team;
    gsize frame_cache_bytes; /* of host memory, for decoded frames */

    guint64 (*available)(VsBackend *self);
    /* Memory of unknown content, aligned for any use. Fails with VS_ERROR_NO_MEMORY. */
    void *(*allocate)(VsBackend *self, gsize bytes, GError **error);
    void (*release)(VsBackend *self, void *memory, gsize bytes);
    /* `host` may change as soon as this returns. */
    gboolean (*upload)(VsBackend *self, void *device, const void *host, gsize bytes,
                       GError **error);
    gboolean (*download)(VsBackend *self, void *host, const void *device, gsize bytes,
                         GError **error);

    /* With `plain`, only the direct algorithm is used. */
    VsPlan *(*plan_convolution)(VsBackend *self, const VsConvolution *convolution,
                                VsDirection direction, gboolean plain, GError **error);
    VsPlan *(*plan_product)(VsBackend *self, const VsProduct *product, GError **error);

    gboolean (*run)(VsBackend *self, VsCommandList *list, GError **error);
    void (*free_recording)(VsBackend *self, gpointer recording);
    void (*free)(VsBackend *self);
};

static inline gsize vs_shape_count(VsShape shape)
{
    return (gsize)shape.n * (gsize)shape.h * (gsize)shape.w * (gsize)shape.c;
}

static inline gboolean vs_shape_equal(VsShape a, VsShape b)
{
    return a.n == b.n && a.h == b.h && a.w == b.w && a.c == b.c;
}

static inline gsize vs_round_up(gsize value, gsize multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* A column for each pixel, and a lane for each channel. */
static inline VsGrid vs_pixels_of(VsShape shape)
{
    return (VsGrid){shape.n * shape.h, shape.w, shape.c};
}

/* A lane for each element of a row. */
static inline VsGrid vs_elements_of(VsShape shape)
{
    return (VsGrid){shape.n * shape.h, 1, shape.w * shape.c};
}
