/* Ops that change the store. */
#include "engine/ops/op.h"

static void clock_shape(VsValue *value)
{
    value->shape.c = VS_ADAM_COEFFICIENTS;
}

/* These have no result of use. */
static void effect_shape(VsValue *value)
{
    vs_shape_of_equals(value);
    value->shape = VS_SCALAR;
}

VS_KERNEL_OP(adam_clock, .state_written = 1, .flags = VS_OP_STOPS_GRADIENT, .shape = clock_shape,
             .grid = vs_grid_input_elements);
VS_KERNEL_OP(adam, .state_written = 3, .shape = effect_shape, .grid = vs_grid_input_elements);
VS_KERNEL_OP(blend_into, .state_written = 1, .shape = effect_shape, .grid = vs_grid_input_elements);

const VsOp vs_op_average = {
    .name = "average", .kind = VS_OP_COLLECTIVE, .flags = VS_OP_ACCUMULATES};

VsValue *vs_team_mean(VsValue *x)
{
    const gboolean alone = x->graph->is_solo || x->graph->store->backend->team->size == 1;

    return alone ? x : VS_APPLY(average, VS_PLAIN, x);
}

VsValue *vs_team_batch(VsValue *x)
{
    const VsTeam *team = x->graph->store->backend->team;
    VsShape all = x->shape;

    if (team->size == 1)
        return x;
    all.n *= team->size;
    return vs_team_mean(vs_add_at(vs_zeros(x->graph, all, VS_F32),
                                  vs_affine(x, (float)team->size, 0.0F),
                                  team->rank * (gint64)vs_shape_count(x->shape)));
}

VsValue *vs_adam_update(const char *const *blocks, VsValue *loss, VsValue *rate, VsAdam adam)
{
    VsGraph *graph = loss->graph;
    VsStore *store = graph->store;
    const VsAttributes betas = {.a = adam.beta1, .b = adam.beta2};
    g_autoptr(GPtrArray) gradients = g_ptr_array_new();
    /* Every rank judges the same means, so all of them apply an update or none. */
    VsValue *health = vs_team_mean(loss);

    /* If the sum of squares is finite, so is every gradient, and every square that Adam keeps. */
    for (guint i = 0; blocks[i]; i++) {
        VsValue *gradient =
            vs_team_mean(vs_graph_take_gradient(graph, vs_store_block(store, blocks[i])));

        g_ptr_array_add(gradients, gradient);
        health = vs_add(health, vs_dot(gradient, gradient));
    }

    g_autofree char *count_name = g_strconcat(blocks[0], "_adam.updates", NULL);
    VsValue *count = vs_graph_state(graph, count_name, (VsStateSpec){.shape = VS_SCALAR});
    VsValue *clock = VS_APPLY(adam_clock, betas, count, health, rate);

    for (guint i = 0; blocks[i]; i++) {
        VsBlock *block = vs_store_block(store, blocks[i]);
        VsValue *mean = vs_graph_block(graph, vs_store_mirror(store, block, "mean", FALSE));
        VsValue *variance = vs_graph_block(graph, vs_store_mirror(store, block, "variance", FALSE));

        VS_APPLY(adam, betas, vs_graph_block(graph, block), mean, variance, gradients->pdata[i],
                 clock);
    }
    return vs_view(clock, VS_ADAM_APPLIED, VS_SCALAR);
}

void vs_blend_into(VsValue *state, VsValue *value, VsValue *kept)
{
    g_return_if_fail(state->block);
    VS_APPLY(blend_into, VS_PLAIN, state, value, kept);
}

static void exchange_shape(VsValue *value)
{
    const VsValue *pictures = value->inputs[1];

    value->shape.n = pictures->shape.n;
    vs_shape_of_equals(value);
    g_assert(vs_shape_count(value->inputs[2]->shape) * sizeof(gint32) ==
             (gsize)pictures->shape.n * sizeof(VsExchange));
}

/* A cell follows its elements through the whole batch, since two pictures may name one slot. */
static VsGrid exchange_grid(const VsValue *value)
{
    return (VsGrid){value->shape.h, 1, value->shape.w * value->shape.c};
}

VS_KERNEL_OP(exchange, .state_written = 1, .flags = VS_OP_STOPS_GRADIENT, .shape = exchange_shape,
             .grid = exchange_grid);

VsValue *vs_exchange(VsValue *state, VsValue *pictures, VsValue *exchanges)
{
    g_assert(state->block);
    return VS_APPLY(exchange, VS_PLAIN, state, pictures, exchanges);
}
