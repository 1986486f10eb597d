/* Resizing to any size. `interpolate` changes the number of rows: row i of its result lies at
 * a i + b in its input, and has `size` taps. With `kind` 1 it is the transpose of that. */
#include "engine/ops/op.h"

static VsValue *interpolate_gradient(VsValue *value, VsValue *gradient, int input)
{
    VsAttributes attributes = value->attributes;

    attributes.kind ^= 1;
    attributes.shape = value->inputs[input]->shape;
    return VS_APPLY(interpolate, attributes, gradient);
}

VS_KERNEL_OP(interpolate, .shape = vs_shape_as_told, .gradient = interpolate_gradient,
             .grid = vs_grid_elements);

static VsValue *resize_rows(VsValue *x, int rows, VsInterpolation kind)
{
    const int from = x->shape.h;
    VsAttributes attributes = {.shape = x->shape, .size = kind == VS_CUBIC ? 4 : 2};

    if (rows == from)
        return x;
    attributes.shape.h = rows;
    if (kind == VS_LINEAR_CORNERS) {
        attributes.a = (float)(from - 1) / (float)MAX(rows - 1, 1);
    } else {
        attributes.a = (float)from / (float)rows;
        attributes.b = 0.5F * (attributes.a - 1.0F);
    }
    return VS_APPLY(interpolate, attributes, x);
}

VsValue *vs_interpolate(VsValue *x, int width, int height, VsInterpolation kind)
{
    const VsShape from = x->shape;

    x = resize_rows(vs_reshape(x, (VsShape){from.n * from.h, from.w, 1, from.c}), width, kind);
    return resize_rows(vs_reshape(x, (VsShape){from.n, from.h, width, from.c}), height, kind);
}
