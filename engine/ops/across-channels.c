/* Functions of all of a pixel's channels, in f32. */
#include "engine/ops/op.h"

static VsValue *softmax_gradient(VsValue *value, VsValue *gradient, G_GNUC_UNUSED int input)
{
    return VS_APPLY(softmax_gradient, value->attributes, gradient, value);
}

VS_KERNEL_OP(softmax, .flags = VS_OP_OVERWRITES, .gradient = softmax_gradient,
             .grid = vs_grid_whole_pixels);
VS_KERNEL_OP(softmax_gradient, .flags = VS_OP_OVERWRITES, .grid = vs_grid_whole_pixels);

VsValue *vs_softmax(VsValue *x, float sharpness)
{
    return VS_APPLY(softmax, VS_WITH(.a = sharpness), vs_cast(x, VS_F32));
}

static VsValue *standardize_gradient(VsValue *value, VsValue *gradient, int input)
{
    return VS_APPLY(standardize_gradient, value->attributes, gradient, value->inputs[input]);
}

VS_KERNEL_OP(standardize, .gradient = standardize_gradient, .grid = vs_grid_whole_pixels);
VS_KERNEL_OP(standardize_gradient, .grid = vs_grid_whole_pixels);

VsValue *vs_standardize(VsValue *x, float epsilon)
{
    return VS_APPLY(standardize, VS_WITH(.a = epsilon), vs_cast(x, VS_F32));
}
