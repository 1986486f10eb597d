#include "engine/ops/op.h"

const VsOp vs_op_input = {.name = "input", .kind = VS_OP_LEAF};
const VsOp vs_op_state = {.name = "state", .kind = VS_OP_LEAF};

void vs_shape_as_told(VsValue *value)
{
    value->shape = value->attributes.shape;
}

void vs_shape_of_equals(VsValue *value)
{
    g_assert(vs_shape_equal(value->inputs[1]->shape, value->shape));
    g_assert(value->inputs[1]->type == value->type);
}

VsGrid vs_grid_pixels(const VsValue *value)
{
    return vs_pixels_of(value->shape);
}

VsGrid vs_grid_elements(const VsValue *value)
{
    return vs_elements_of(value->shape);
}

VsGrid vs_grid_input_elements(const VsValue *value)
{
    return vs_elements_of(value->inputs[1]->shape);
}

VsGrid vs_grid_whole_pixels(const VsValue *value)
{
    return (VsGrid){value->shape.n * value->shape.h, value->shape.w, 1};
}
