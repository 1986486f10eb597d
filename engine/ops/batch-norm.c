/* `rescale` normalises by given moments, applies a gain and a bias to each channel, adds a residual
 * if it has one, and ends with a ReLU whose slope below zero is `a`. With `kind` 1 the moments are
 * those of its own input, and its gradient covers the way through them. */
#include "engine/ops/op.h"

static void rescale_shape(VsValue *value)
{
    const VsShape pair = {1, 1, 1, 2 * value->shape.c};

    g_assert(value->shape.n == 1 && vs_shape_equal(value->inputs[1]->shape, pair) &&
             vs_shape_equal(value->inputs[2]->shape, pair));
}

static VsValue *rescale_gradient(VsValue *value, VsValue *gradient, int input)
{
    const VsAttributes linear = {.a = 1.0F};
    VsValue *x = value->inputs[0];
    VsValue *moments = value->inputs[1];

    if (value->attributes.a != 1.0F) {
        gradient = VS_APPLY(map_gradient, VS_WITH(.kind = VS_MAP_RELU, .a = value->attributes.a),
                            gradient, value);
    }
    if (input == 3)
        return gradient;

    VsValue *sums = vs_sum_pixels(VS_APPLY(normalize_sums, linear, gradient, x, moments), 1.0F);

    if (input == 2)
        return sums;

    VsValue *means = value->attributes.kind == 1
                         ? vs_affine(sums, 1.0F / ((float)x->shape.h * (float)x->shape.w), 0.0F)
                         : vs_zeros(x->graph, sums->shape, VS_F32);

    return VS_APPLY(normalize_gradient, linear, gradient, x, moments, means, value->inputs[2]);
}

VS_KERNEL_OP(rescale, .flags = VS_OP_OVERWRITES, .shape = rescale_shape,
             .gradient = rescale_gradient, .grid = vs_grid_pixels);

static VsValue *as_one_image(VsValue *x)
{
    return vs_reshape(x, (VsShape){1, x->shape.n * x->shape.h, x->shape.w, x->shape.c});
}

static VsValue *rescale(VsValue *x, VsValue *moments, gboolean own, VsRescale how)
{
    const VsAttributes attributes = {.kind = own ? 1 : 0, .a = how.relu ? 0.0F : 1.0F};
    VsValue *bias = how.bias ? how.bias : vs_affine(how.gain, 0.0F, 0.0F);

    return vs_reshape(VS_APPLY(rescale, attributes, as_one_image(x), moments,
                               vs_join(bias, how.gain),
                               how.residual ? as_one_image(how.residual) : NULL),
                      x->shape);
}

VsValue *vs_rescale(VsValue *x, VsRescale how)
{
    VsValue *zeros = vs_affine(vs_stop_gradient(how.gain), 0.0F, 0.0F);

    return rescale(x, vs_join(zeros, vs_affine(zeros, 0.0F, 1.0F)), FALSE, how);
}

VsValue *vs_frozen_norm(VsValue *x, VsValue *mean, VsValue *variance, float epsilon, VsRescale how)
{
    VsValue *scale = vs_power(vs_affine(variance, 1.0F, epsilon), -0.5F, epsilon);

    return rescale(x, vs_stop_gradient(vs_join(mean, scale)), FALSE, how);
}

VsValue *vs_batch_norm(VsValue *x, VsValue **mean, VsValue **variance, VsRescale how)
{
    VsValue *moments = vs_moments(vs_run_moments(as_one_image(x)), x->shape.w);
    const VsShape vector = {1, 1, 1, x->shape.c};
    const float count = (float)x->shape.n * (float)x->shape.h * (float)x->shape.w;
    const float unbiased = count / (count - 1.0F);

    *mean = vs_view(moments, 0, vector);
    *variance = vs_affine(vs_power(vs_view(moments, vector.c, vector), -2.0F, 0.0F), unbiased,
                          -unbiased * VS_NORM_EPSILON);
    return rescale(x, moments, TRUE, how);
}
