/* Structural similarity at one scale. */
#include "engine/ops/op.h"

#include <math.h>

#define WINDOW_SIGMA 1.5F

/* `window` filters along the axis `kind` with the `size` weights a exp(b d²). It shortens that
 * axis, or with a `stride` of -1 is the transpose and lengthens it. */
static void window_shape(VsValue *value)
{
    int *length = value->attributes.kind == VS_ALONG_ROWS ? &value->shape.w : &value->shape.h;

    *length -= value->attributes.stride * (value->attributes.size - 1);
    g_assert(*length > 0);
}

static VsValue *window_gradient(VsValue *value, VsValue *gradient, G_GNUC_UNUSED int input)
{
    VsAttributes attributes = value->attributes;

    attributes.stride = -attributes.stride;
    return VS_APPLY(window, attributes, gradient);
}

VS_KERNEL_OP(window, .shape = window_shape, .gradient = window_gradient, .grid = vs_grid_elements);

static VsValue *gaussian_window(VsValue *x, int size)
{
    const float falloff = -0.5F / (WINDOW_SIGMA * WINDOW_SIGMA);
    float total = 0.0F;

    for (int d = -(size / 2); d < size - (size / 2); d++)
        total += expf(falloff * (float)(d * d));

    VsAttributes attributes = {
        .kind = VS_ALONG_COLUMNS, .size = size, .stride = 1, .a = 1.0F / total, .b = falloff};

    x = VS_APPLY(window, attributes, x);
    attributes.kind = VS_ALONG_ROWS;
    return VS_APPLY(window, attributes, x);
}

static void planes_shape(VsValue *value)
{
    vs_shape_of_equals(value);
    g_assert(value->shape.c == 1 && value->type == VS_F32);
    value->shape.n *= VS_SSIM_PLANES;
}

static VsValue *planes_gradient(VsValue *value, VsValue *gradient, int input)
{
    return VS_APPLY(ssim_planes_gradient, VS_WITH(.kind = input), value->inputs[input],
                    value->inputs[1 - input], gradient);
}

VS_KERNEL_OP(ssim_planes, .shape = planes_shape, .gradient = planes_gradient,
             .grid = vs_grid_input_elements);
VS_KERNEL_OP(ssim_planes_gradient, .grid = vs_grid_elements);

/* `ssim` has the stabilisers `a` and `b`, and includes luminance if `kind` is 1. */
static void ssim_shape(VsValue *value)
{
    value->shape.n /= VS_SSIM_PLANES;
}

static VsValue *ssim_gradient(VsValue *value, VsValue *gradient, int input)
{
    return VS_APPLY(ssim_gradient, value->attributes, value->inputs[input], gradient);
}

VS_KERNEL_OP(ssim, .shape = ssim_shape, .gradient = ssim_gradient, .grid = vs_grid_elements);
VS_KERNEL_OP(ssim_gradient, .grid = vs_grid_input_elements);

VsValue *vs_ssim_map(VsValue *a, VsValue *b, int window, float range, gboolean luminance)
{
    const float k1 = 0.01F * range;
    const float k2 = 0.03F * range;
    VsValue *means = gaussian_window(VS_APPLY(ssim_planes, VS_PLAIN, a, b), window);

    return VS_APPLY(ssim, VS_WITH(.kind = luminance ? 1 : 0, .a = k1 * k1, .b = k2 * k2), means);
}
