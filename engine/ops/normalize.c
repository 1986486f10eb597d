/* Instance norm. `normalize` also takes what fusion gives it: a ReLU, as its slope `a` below zero
 * (1 for none), and a residual to add, as its third input. */
#include "engine/ops/op.h"

static void pair_per_run_shape(VsValue *value)
{
    value->shape.w = vs_ceil_divide(value->shape.w, VS_RUN_LENGTH);
    value->shape.c *= 2;
    value->type = VS_F32;
}

static VsGrid grid_of_pairs(const VsValue *value)
{
    VsGrid grid = vs_pixels_of(value->shape);

    grid.lanes /= 2;
    return grid;
}

static void moments_shape(VsValue *value)
{
    value->shape.h = value->shape.w = 1;
}

/* The gradient of `normalize` already covers the way through the moments. */
VS_KERNEL_OP(run_moments, .flags = VS_OP_STOPS_GRADIENT, .shape = pair_per_run_shape,
             .grid = grid_of_pairs);
VS_KERNEL_OP(moments, .flags = VS_OP_PACKED, .shape = moments_shape, .grid = grid_of_pairs);

static void normalize_shape(VsValue *value)
{
    const VsShape shape = value->shape;

    g_assert(vs_shape_equal(value->inputs[1]->shape, (VsShape){shape.n, 1, 1, 2 * shape.c}));
}

static VsValue *normalize_gradient(VsValue *value, VsValue *gradient, int input)
{
    if (input == 2)
        return gradient;

    VsValue *x = value->inputs[0];
    VsValue *moments = value->inputs[1];
    VsValue *sums = VS_APPLY(normalize_sums, value->attributes, gradient, x, moments);
    VsValue *means = vs_sum_pixels(sums, 1.0F / ((float)x->shape.h * (float)x->shape.w));

    return VS_APPLY(normalize_gradient, value->attributes, gradient, x, moments, means);
}

VS_KERNEL_OP(normalize, .flags = VS_OP_OVERWRITES, .shape = normalize_shape,
             .gradient = normalize_gradient, .grid = vs_grid_pixels);
VS_KERNEL_OP(normalize_sums, .shape = pair_per_run_shape, .grid = grid_of_pairs);
VS_KERNEL_OP(normalize_gradient, .flags = VS_OP_OVERWRITES, .shape = vs_shape_of_equals,
             .grid = vs_grid_pixels);

VsValue *vs_run_moments(VsValue *x)
{
    return VS_APPLY(run_moments, VS_PLAIN, x);
}

VsValue *vs_moments(VsValue *run_moments, int width)
{
    return VS_APPLY(moments, VS_WITH(.size = width), run_moments);
}

VsValue *vs_normalize(VsValue *x, VsValue *moments)
{
    return VS_APPLY(normalize, VS_WITH(.a = 1.0F), x, moments);
}

VsValue *vs_instance_norm(VsValue *x)
{
    return vs_normalize(x, vs_moments(vs_run_moments(x), x->shape.w));
}
