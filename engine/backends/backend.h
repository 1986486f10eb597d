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

typedef enum { VS_COMMAND_KERNEL, VS_COMMAND_PLAN, VS_COMMAND_PACK } VsCommandKind;

typedef struct {
    VsCommandKind kind;
    VsKernel kernel;
    gboolean bf16;
    VsGrid grid;
    VsPlan *plan;
    void *workspace;
    VsKernelArgs args;
} VsCommand;

struct VsBackend {
    VsBackendInfo info;
    VsType activations;

    /* Zeroed memory, aligned for any use. Fails with VS_ERROR_NO_MEMORY. */
    void *(*allocate)(VsBackend *self, gsize bytes, GError **error);
    void (*release)(VsBackend *self, void *memory, gsize bytes);
    void (*upload)(VsBackend *self, void *device, const void *host, gsize bytes);
    void (*download)(VsBackend *self, void *host, const void *device, gsize bytes);

    /* With `plain`, only the direct algorithm is used. */
    VsPlan *(*plan_convolution)(VsBackend *self, const VsConvolution *convolution,
                                VsDirection direction, gboolean plain, GError **error);
    VsPlan *(*plan_product)(VsBackend *self, const VsProduct *product, GError **error);

    gboolean (*run)(VsBackend *self, const VsCommand *commands, guint count, GError **error);
    void (*free)(VsBackend *self);
};
