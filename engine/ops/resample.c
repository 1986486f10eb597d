/* Halving and doubling by the fixed filter `kind`. */
#include "engine/ops/op.h"

static VsValue *resample(VsValue *x, int filter, int height, int width)
{
    return VS_APPLY(resample,
                    VS_WITH(.kind = filter, .shape = {x->shape.n, height, width, x->shape.c}), x);
}

static VsValue *resample_gradient(VsValue *value, VsValue *gradient, int input)
{
    const VsShape shape = value->inputs[input]->shape;

    return resample(gradient, value->attributes.kind ^ 1, shape.h, shape.w);
}

VS_KERNEL_OP(resample, .shape = vs_shape_as_told, .gradient = resample_gradient,
             .grid = vs_grid_pixels);

VsValue *vs_blur_down(VsValue *x)
{
    g_assert(x->shape.h >= 2 && x->shape.w >= 2);
    return resample(x, VS_RESAMPLE_BLUR_DOWN, (x->shape.h + 1) / 2, (x->shape.w + 1) / 2);
}

VsValue *vs_bilinear_up(VsValue *x)
{
    return resample(x, VS_RESAMPLE_BILINEAR_UP, 2 * x->shape.h, 2 * x->shape.w);
}

VsValue *vs_pool(VsValue *x, gboolean pad_odd)
{
    const int pad = pad_odd ? 1 : 0;

    return resample(x, VS_RESAMPLE_POOL, (x->shape.h + pad) / 2, (x->shape.w + pad) / 2);
}
