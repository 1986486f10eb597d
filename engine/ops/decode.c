/* Frames reach a device as four bytes a pixel, and become a network's input there. */
#include "engine/ops/op.h"

static void decode_shape(VsValue *value)
{
    g_assert(value->type == VS_I32 && value->shape.c == 1 && value->inputs[1]->type == VS_I32);
    value->shape.c = value->attributes.size;
    value->type = value->graph->store->backend->activations;
}

VS_KERNEL_OP(decode, .shape = decode_shape, .grid = vs_grid_pixels);

VsValue *vs_decode_colors(VsValue *pixels, VsValue *flags)
{
    return VS_APPLY(decode, VS_WITH(.kind = VS_DECODE_COLORS, .size = 3), pixels, flags);
}

VsValue *vs_decode_classes(VsValue *pixels, VsValue *flags, int count)
{
    return VS_APPLY(decode, VS_WITH(.kind = VS_DECODE_CLASSES, .size = count), pixels, flags);
}

VsValue *vs_decode_labelled(VsValue *pixels, VsValue *flags, int count)
{
    return VS_APPLY(decode, VS_WITH(.kind = VS_DECODE_LABELLED, .size = count), pixels, flags);
}
