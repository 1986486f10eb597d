/* Moving `size` columns of a filter into channels, so that a layer with three channels on one side
 * still fills the vector registers. */
#include "engine/ops/op.h"

static void unfold_shape(VsValue *value)
{
    value->shape.w += (2 * value->attributes.pad_x) - value->attributes.size + 1;
    value->shape.c *= value->attributes.size;
}

static VsValue *unfold_gradient(VsValue *value, VsValue *gradient, G_GNUC_UNUSED int input)
{
    return VS_APPLY(fold_columns, value->attributes, gradient);
}

static void fold_shape(VsValue *value)
{
    value->shape.w -= (2 * value->attributes.pad_x) - value->attributes.size + 1;
    value->shape.c /= value->attributes.size;
}

static VsValue *fold_gradient(VsValue *value, VsValue *gradient, int input)
{
    return input == 0 ? VS_APPLY(unfold_columns, value->attributes, gradient)
                      : vs_bias_gradient(gradient);
}

VS_KERNEL_OP(unfold_columns, .shape = unfold_shape, .gradient = unfold_gradient,
             .grid = vs_grid_pixels);
VS_KERNEL_OP(fold_columns, .shape = fold_shape, .gradient = fold_gradient, .grid = vs_grid_pixels);

VsValue *vs_unfold_columns(VsValue *x, int count, int pad)
{
    return VS_APPLY(unfold_columns, VS_WITH(.size = count, .pad_x = pad), x);
}

VsValue *vs_fold_columns(VsValue *x, int count, int pad, VsValue *bias)
{
    return VS_APPLY(fold_columns, VS_WITH(.size = count, .pad_x = pad), x, bias);
}

static VsValue *stack_gradient(VsValue *value, VsValue *gradient, int input)
{
    return VS_APPLY(stack_filter_columns,
                    VS_WITH(.kind = !value->attributes.kind, .shape = value->inputs[input]->shape),
                    gradient);
}

static VsGrid stack_grid(const VsValue *value)
{
    return vs_pixels_of(value->attributes.kind ? value->shape : value->inputs[0]->shape);
}

VS_KERNEL_OP(stack_filter_columns, .shape = vs_shape_as_told, .gradient = stack_gradient,
             .grid = stack_grid);

VsValue *vs_stack_filter_columns(VsValue *filter)
{
    const VsShape shape = filter->shape;

    return VS_APPLY(stack_filter_columns,
                    VS_WITH(.shape = {shape.w * shape.n, shape.h, 1, shape.c}), filter);
}
