#include "engine/graph/graph.h"

#include "engine/graph/fuse.h"
#include "engine/ops/op.h"

VsGraph *vs_graph_new(VsStore *store, guint optimizations)
{
    VsGraph *graph = g_new(VsGraph, 1);

    *graph = (VsGraph){
        .store = store,
        .optimizations = optimizations,
        .values = g_ptr_array_new_with_free_func(g_free),
        .constants = g_ptr_array_new(),
        .inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .gradients = g_hash_table_new(NULL, NULL),
        .shared_from = G_MAXUINT,
    };
    return graph;
}

void vs_graph_free(VsGraph *graph)
{
    g_hash_table_unref(graph->gradients);
    g_hash_table_unref(graph->outputs);
    g_hash_table_unref(graph->inputs);
    g_ptr_array_unref(graph->constants);
    g_ptr_array_unref(graph->values);
    g_free(graph);
}

gboolean vs_attributes_equal(const VsAttributes *a, const VsAttributes *b)
{
    return a->offset == b->offset && vs_shape_equal(a->shape, b->shape) && a->type == b->type &&
           a->kind == b->kind && a->size == b->size && a->stride == b->stride &&
           a->pad_y == b->pad_y && a->pad_x == b->pad_x && a->a == b->a && a->b == b->b;
}

static gboolean same_work(const VsValue *a, const VsValue *b)
{
    for (int i = 0; i < VS_MAX_INPUTS; i++) {
        if (a->inputs[i] != b->inputs[i])
            return FALSE;
    }
    return a->op == b->op && a->block == b->block &&
           vs_attributes_equal(&a->attributes, &b->attributes);
}

/* Whoever asks for a block's state after it was written gets new values, and so shares nothing
 * that was made from the old ones. */
static void forget_state(VsGraph *graph, const VsBlock *block)
{
    for (guint i = graph->constants->len; i-- > 0;) {
        if (((const VsValue *)graph->constants->pdata[i])->block == block)
            g_ptr_array_remove_index_fast(graph->constants, i);
    }
}

/* Work on the store alone, such as rearranging a filter, is done once however often it is asked
 * for, and so is what the gradients of one op's inputs have in common. Other work is never merged:
 * a graph may repeat it in order to save memory. */
static VsValue *append(VsGraph *graph, const VsValue *draft)
{
    for (guint i = 0; draft->constant && i < graph->constants->len; i++) {
        if (same_work(graph->constants->pdata[i], draft))
            return graph->constants->pdata[i];
    }
    for (guint i = graph->shared_from; draft->inputs[0] && i < graph->values->len; i++) {
        if (same_work(graph->values->pdata[i], draft))
            return graph->values->pdata[i];
    }

    VsValue *value = g_memdup2(draft, sizeof *draft);

    value->index = graph->values->len;
    g_ptr_array_add(graph->values, value);
    if (value->constant)
        g_ptr_array_add(graph->constants, value);
    for (int i = 0; i < value->op->state_written; i++)
        forget_state(graph, value->inputs[i]->block);
    return value;
}

VsValue *vs_graph_apply(VsGraph *graph, const VsOp *op, VsValue *const inputs[VS_MAX_INPUTS],
                        VsAttributes attributes)
{
    if (graph->is_rehearsal && op->state_written > 0)
        return inputs[op->state_written];
    if (graph->is_rehearsal && op->kind == VS_OP_COLLECTIVE)
        return inputs[0];

    VsValue draft = {
        .graph = graph,
        .op = op,
        .attributes = attributes,
        .shape = inputs[0] ? inputs[0]->shape : attributes.shape,
        .type = inputs[0] ? inputs[0]->type : attributes.type,
        .constant = inputs[0] && op->state_written == 0,
    };

    for (int i = 0; i < VS_MAX_INPUTS; i++) {
        draft.inputs[i] = inputs[i];
        draft.constant &= !inputs[i] || inputs[i]->constant;
    }
    if (op->shape)
        op->shape(&draft);

    VsValue *fused = graph->optimizations & VS_OPTIMIZE_FUSION ? vs_fuse(&draft) : NULL;

    return fused ? fused : append(graph, &draft);
}

VsValue *vs_graph_input(VsGraph *graph, const char *name, VsShape shape, VsType type)
{
    VsValue *value = g_hash_table_lookup(graph->inputs, name);

    if (!value) {
        value = append(
            graph, &(VsValue){.graph = graph, .op = &vs_op_input, .shape = shape, .type = type});
        g_hash_table_insert(graph->inputs, g_strdup(name), value);
    }
    return value;
}

void vs_graph_output(VsGraph *graph, const char *name, VsValue *value)
{
    /* A value of its own, which the memory plan can put beside the other outputs. */
    VsValue *copy =
        append(graph, &(VsValue){.graph = graph,
                                 .op = value->type == VS_BF16 ? &vs_op_widen : &vs_op_copy,
                                 .inputs = {value},
                                 .shape = value->shape,
                                 .type = VS_F32});

    g_hash_table_insert(graph->outputs, g_strdup(name), copy);
}

static VsValue *state_at(VsGraph *graph, VsBlock *block, gsize offset, VsShape shape)
{
    return append(graph, &(VsValue){.graph = graph,
                                    .op = &vs_op_state,
                                    .attributes = {.offset = (gint64)offset, .shape = shape},
                                    .shape = shape,
                                    .type = VS_F32,
                                    .constant = TRUE,
                                    .block = block});
}

VsValue *vs_graph_state(VsGraph *graph, const char *name, VsStateSpec spec)
{
    const VsEntry *entry = vs_store_declare(graph->store, name, spec);

    return state_at(graph, entry->block, entry->offset, spec.shape);
}

VsValue *vs_graph_block(VsGraph *graph, VsBlock *block)
{
    block->sealed = TRUE;
    return state_at(graph, block, 0,
                    (VsShape){1, 1, (int)(block->count / VS_BLOCK_ALIGNMENT), VS_BLOCK_ALIGNMENT});
}

double vs_graph_arithmetic(const VsGraph *graph)
{
    double total = 0.0;

    for (guint i = 0; i < graph->values->len; i++) {
        const VsValue *value = graph->values->pdata[i];

        if (value->op != &vs_op_convolve)
            continue;

        const VsConvolution convolution = vs_convolution_of(value);

        total += 2.0 * (double)vs_shape_count(convolution.filter) * convolution.output.n *
                 convolution.output.h * convolution.output.w;
    }
    return total;
}
