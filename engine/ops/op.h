/* The op table: what the graph passes know about each op. */
#pragma once

#include "engine/ops/ops.h"

typedef enum {
    VS_OP_KERNEL,     /* runs a body */
    VS_OP_LIBRARY,    /* runs a plan of the back end */
    VS_OP_COLLECTIVE, /* runs on the whole team */
    VS_OP_VIEW,       /* names part of its input's memory */
    VS_OP_LEAF,       /* comes from the host or the store */
} VsOpKind;

typedef enum {
    VS_OP_PACKED = 1 << 0,       /* a kernel that cannot work inside a halo */
    VS_OP_OVERWRITES = 1 << 1,   /* may write over its first input */
    VS_OP_ACCUMULATES = 1 << 2,  /* its output must start as its first input */
    VS_OP_ADDS_HALO = 1 << 3,    /* may find its input inside its output, attributes.size deep */
    VS_OP_REMOVES_HALO = 1 << 4, /* may leave its output inside its input, likewise */
    VS_OP_STOPS_GRADIENT = 1 << 5,
} VsOpFlag;

struct VsOp {
    const char *name;
    VsOpKind kind;
    VsKernel kernel;
    guint flags;
    int state_written; /* it changes this many of its first inputs, which are state */

    /* Checks the inputs, and sets shape and type where they are not the first input's. */
    void (*shape)(VsValue *value);
    /* The gradient of one input, given the result's. NULL stands for zero. */
    VsValue *(*gradient)(VsValue *value, VsValue *gradient, int input);
    VsGrid (*grid)(const VsValue *value);
    VsPlan *(*plan)(const VsValue *value, VsBackend *backend, GError **error);
};

#define VS_OTHER_OPS(X) X(input) X(state) X(view) X(stop_gradient) X(convolve) X(product) X(average)
#define VS_OPS(X) VS_KERNELS(X) VS_OTHER_OPS(X)

#define VS_DECLARE_OP(name) extern const VsOp vs_op_##name;
VS_OPS(VS_DECLARE_OP)
#undef VS_DECLARE_OP

#define VS_KERNEL_OP(op, ...)                                                                      \
    const VsOp vs_op_##op = {.name = #op, .kernel = VS_KERNEL_##op, __VA_ARGS__}

#define VS_WITH(...) ((VsAttributes){__VA_ARGS__})
#define VS_PLAIN VS_WITH(0)
/* Adds an op to the graph of its first input. */
#define VS_APPLY(op, attributes, ...)                                                              \
    vs_apply(&vs_op_##op, attributes, (VsValue *[VS_MAX_INPUTS]){__VA_ARGS__})

static inline VsValue *vs_apply(const VsOp *op, VsAttributes attributes,
                                VsValue *const inputs[VS_MAX_INPUTS])
{
    return vs_graph_apply(inputs[0]->graph, op, inputs, attributes);
}

static inline int vs_ceil_divide(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* Rules that several families share. */
void vs_shape_as_told(VsValue *value);   /* attributes.shape */
void vs_shape_of_equals(VsValue *value); /* the first two inputs are alike */
VsGrid vs_grid_pixels(const VsValue *value);
VsGrid vs_grid_whole_pixels(const VsValue *value); /* all channels in one cell */
VsGrid vs_grid_elements(const VsValue *value);
VsGrid vs_grid_input_elements(const VsValue *value); /* of the second input */

/* The gradient of a bias that was added to each pixel. */
VsValue *vs_bias_gradient(VsValue *gradient);
VsConvolution vs_convolution_of(const VsValue *value);

/* columns.c, for fusion. */
/* Gives each pixel the channels of `count` columns, after padding both sides with zeros. */
VsValue *vs_unfold_columns(VsValue *x, int count, int pad);
/* Its transpose, plus a bias that may be NULL. */
VsValue *vs_fold_columns(VsValue *x, int count, int pad, VsValue *bias);
/* A filter of one column whose result, folded, is that of `filter`. */
VsValue *vs_stack_filter_columns(VsValue *filter);
