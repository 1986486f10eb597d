/* A 3x3 filter for each channel by itself, with its taps `size` pixels apart. A negative `size`
 * turns the filter round, which makes it the transpose. */
#include "engine/ops/op.h"

static VsValue *depthwise_gradient(VsValue *value, VsValue *gradient, int input)
{
    VsValue *taps = value->inputs[1];

    if (input == 0)
        return VS_APPLY(depthwise, VS_WITH(.size = -value->attributes.size), gradient, taps);

    VsValue *rows = VS_APPLY(depthwise_sums, value->attributes, gradient, value->inputs[0]);
    const VsShape flat = {1, 1, rows->shape.n * rows->shape.h, VS_DEPTHWISE_TAPS * rows->shape.c};

    return vs_reshape(vs_sum_pixels(vs_reshape(rows, flat), 1.0F), taps->shape);
}

static void sums_shape(VsValue *value)
{
    value->shape.w = VS_DEPTHWISE_TAPS;
    value->type = VS_F32;
}

VS_KERNEL_OP(depthwise, .gradient = depthwise_gradient, .grid = vs_grid_pixels);
VS_KERNEL_OP(depthwise_sums, .shape = sums_shape, .grid = vs_grid_pixels);

VsValue *vs_depthwise(VsValue *x, VsValue *filter, int dilation)
{
    g_assert(vs_shape_equal(filter->shape, (VsShape){x->shape.c, 3, 3, 1}));

    VsValue *taps =
        vs_transpose(vs_reshape(filter, (VsShape){1, x->shape.c, VS_DEPTHWISE_TAPS, 1}));

    return VS_APPLY(depthwise, VS_WITH(.size = dilation), x, taps);
}
