/* Reverse-mode differentiation, which appends the backward pass to the graph. */
#include "engine/graph/graph.h"

#include "engine/ops/op.h"

static VsValue *gradient_so_far(VsGraph *graph, VsBlock *block)
{
    VsValue *sum = g_hash_table_lookup(graph->gradients, block);

    return sum ? sum : vs_zeros(graph, vs_graph_block(graph, block)->shape, VS_F32);
}

VsValue *vs_graph_take_gradient(VsGraph *graph, VsBlock *block)
{
    VsValue *sum = gradient_so_far(graph, block);

    g_hash_table_remove(graph->gradients, block);
    return sum;
}

/* Marks the values that change with the chosen blocks. */
static gboolean *mark_varying(const VsGraph *graph, guint count, const char *const *blocks)
{
    gboolean *varies = g_new0(gboolean, count);

    for (guint i = 0; i < count; i++) {
        const VsValue *value = graph->values->pdata[i];

        varies[i] = value->block && g_strv_contains(blocks, value->block->name);
        for (int k = 0; k < VS_MAX_INPUTS && !(value->op->flags & VS_OP_STOPS_GRADIENT); k++)
            varies[i] |= value->inputs[k] && varies[value->inputs[k]->index];
    }
    return varies;
}

static void pass_back(VsGraph *graph, VsValue **gradients, const VsValue *to, VsValue *part)
{
    g_assert(vs_shape_equal(part->shape, to->shape) && part->type == to->type);

    /* A weight's gradient joins its block at once, so that its own buffer is soon free. */
    if (to->block) {
        VsValue *sum = vs_add_at(gradient_so_far(graph, to->block), part, to->attributes.offset);

        g_hash_table_insert(graph->gradients, to->block, sum);
    } else {
        gradients[to->index] = gradients[to->index] ? vs_add(gradients[to->index], part) : part;
    }
}

GPtrArray *vs_graph_gradients(VsGraph *graph, VsValue *loss, const char *const *blocks)
{
    g_assert(vs_shape_count(loss->shape) == 1 && loss->type == VS_F32);

    const guint count = loss->index + 1;
    gboolean *varies = mark_varying(graph, count, blocks);
    GPtrArray *all = g_ptr_array_new();

    g_ptr_array_set_size(all, (int)count);

    VsValue **gradients = (VsValue **)all->pdata;

    pass_back(graph, gradients, loss, vs_constant(graph, 1.0F));
    for (guint i = count; i-- > 0;) {
        VsValue *value = graph->values->pdata[i];

        if (!gradients[i] || !varies[i])
            continue;
        graph->shared_from = graph->values->len;
        /* Weights first: the first input's gradient is then the last reader of this one. */
        for (int k = VS_MAX_INPUTS; k-- > 0;) {
            if (!value->inputs[k] || !varies[value->inputs[k]->index])
                continue;
            if (!value->op->gradient)
                g_error("The op %s has no gradient", value->op->name);

            VsValue *part = value->op->gradient(value, gradients[i], k);

            if (part)
                pass_back(graph, gradients, value->inputs[k], part);
        }
    }
    graph->shared_from = G_MAXUINT;
    g_free(varies);
    return all;
}

void vs_graph_differentiate(VsGraph *graph, VsValue *loss, const char *const *blocks)
{
    g_ptr_array_unref(vs_graph_gradients(graph, loss, blocks));
}
