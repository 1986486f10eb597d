/* Patterns are tried as each value is added, so they serve forward and backward passes alike. A
 * pattern only builds a new value from its inputs' inputs. What it bypassed stays in the graph, and
 * is dropped later unless something else reads it, so no pattern needs to count readers. */
#include "engine/graph/fuse.h"

#include "engine/ops/op.h"

/* Fewer channels than this leave most of a vector register empty. */
enum { NARROW_CHANNELS = 8 };

static VsValue *relu_into_norm(const VsValue *draft)
{
    const VsValue *norm = draft->inputs[0];

    if (draft->attributes.kind != VS_MAP_RELU || norm->op != &vs_op_normalize || norm->inputs[2] ||
        norm->attributes.a != 1.0F)
        return NULL;
    return VS_APPLY(normalize, VS_WITH(.a = draft->attributes.a), norm->inputs[0], norm->inputs[1]);
}

static VsValue *residual_into_norm(const VsValue *draft)
{
    const VsValue *norm = draft->inputs[1];

    if (norm->op != &vs_op_normalize || norm->inputs[2])
        return NULL;
    return VS_APPLY(normalize, norm->attributes, norm->inputs[0], norm->inputs[1],
                    draft->inputs[0]);
}

/* Adding a few sampled pixels needs no pass over a map of zeros. */
static VsValue *sum_into_scatter(const VsValue *draft)
{
    for (int side = 0; side < 2; side++) {
        const VsValue *scatter = draft->inputs[side];

        if (scatter->op == &vs_op_scatter_add && scatter->inputs[0]->op == &vs_op_zeros)
            return VS_APPLY(scatter_add, scatter->attributes, draft->inputs[1 - side],
                            scatter->inputs[1], scatter->inputs[2]);
    }
    return NULL;
}

/* A layer with few channels on one side moves its filter's columns into those channels. */
static VsValue *widen_narrow_layer(const VsValue *draft)
{
    if (draft->attributes.kind != VS_CONVOLVE_FORWARD || draft->attributes.stride != 1)
        return NULL;

    VsValue *input = draft->inputs[0];
    VsValue *filter = draft->inputs[1];
    VsValue *bias = draft->inputs[2];
    const VsShape shape = filter->shape;
    const int pad = draft->attributes.pad_x;
    const VsAttributes one_column = {.stride = 1, .pad_y = draft->attributes.pad_y};

    if (shape.w == 1 || MIN(shape.n, shape.c) >= NARROW_CHANNELS)
        return NULL;
    if (shape.c <= shape.n) {
        return VS_APPLY(convolve, one_column, vs_unfold_columns(input, shape.w, pad),
                        vs_reshape(filter, (VsShape){shape.n, shape.h, 1, shape.w * shape.c}),
                        bias);
    }
    return vs_fold_columns(VS_APPLY(convolve, one_column, input, vs_stack_filter_columns(filter)),
                           shape.w, shape.w - 1 - pad, bias);
}

static const struct {
    const VsOp *op;
    VsValue *(*rewrite)(const VsValue *draft);
} patterns[] = {
    {&vs_op_map, relu_into_norm},
    {&vs_op_add, residual_into_norm},
    {&vs_op_add, sum_into_scatter},
    {&vs_op_convolve, widen_narrow_layer},
};

VsValue *vs_fuse(const VsValue *draft)
{
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++) {
        VsValue *fused = patterns[i].op == draft->op ? patterns[i].rewrite(draft) : NULL;

        if (fused)
            return fused;
    }
    return NULL;
}
