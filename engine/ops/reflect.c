/* Reflection padding, `size` pixels deep. */
#include "engine/ops/op.h"

static void reflect_shape(VsValue *value)
{
    const int pad = value->attributes.size;

    g_assert(pad < value->shape.h && pad < value->shape.w);
    value->shape.h += 2 * pad;
    value->shape.w += 2 * pad;
}

static VsValue *reflect_gradient(VsValue *value, VsValue *gradient, int input)
{
    return VS_APPLY(reflect_gradient,
                    VS_WITH(.size = value->attributes.size, .shape = value->inputs[input]->shape),
                    gradient);
}

VS_KERNEL_OP(reflect, .flags = VS_OP_ADDS_HALO, .shape = reflect_shape,
             .gradient = reflect_gradient, .grid = vs_grid_pixels);
VS_KERNEL_OP(reflect_gradient, .flags = VS_OP_REMOVES_HALO, .shape = vs_shape_as_told,
             .grid = vs_grid_pixels);

VsValue *vs_reflect(VsValue *x, int pad)
{
    return VS_APPLY(reflect, VS_WITH(.size = pad), x);
}
