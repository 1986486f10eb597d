#include "engine/nets/normed.h"

#include <math.h>

#define RUNNING "_running"
#define KEPT_OF_RUNNING 0.9F

static VsValue *state(VsGraph *graph, const char *block, const char *suffix, const char *layer,
                      const char *key, VsStateSpec spec)
{
    g_autofree char *name = g_strconcat(block, suffix, ".", layer, ".", key, NULL);

    return vs_graph_state(graph, name, spec);
}

VsValue *vs_normed_filter(const VsNormedNet *net, VsGraph *graph, const char *layer, VsShape shape)
{
    const float spread = sqrtf(2.0F / (float)(shape.h * shape.w * shape.c));

    return state(graph, net->block, "", layer, "weight",
                 (VsStateSpec){shape, VS_LAYOUT_FILTER, VS_FILL_NORMAL, spread});
}

VsValue *vs_normed_norm(const VsNormedNet *net, const char *layer, VsValue *x, VsValue *residual,
                        gboolean relu)
{
    VsGraph *graph = x->graph;
    const VsStateSpec zeros = {.shape = {1, 1, 1, x->shape.c}};
    const VsStateSpec ones = {.shape = zeros.shape, .fill = VS_FILL_ONE};
    VsValue *gain = state(graph, net->block, "", layer, "weight", ones);
    const VsRescale how = {gain, state(graph, net->block, "", layer, "bias", zeros), residual,
                           relu};
    VsValue *running_mean = state(graph, net->block, RUNNING, layer, "running_mean", zeros);
    VsValue *running_variance = state(graph, net->block, RUNNING, layer, "running_var", ones);
    VsValue *mean;
    VsValue *variance;

    if (!net->learning)
        return vs_frozen_norm(x, running_mean, running_variance, net->epsilon, how);
    g_assert(net->epsilon == VS_NORM_EPSILON);
    x = vs_batch_norm(x, &mean, &variance, how);
    vs_blend_into(running_mean, mean, vs_constant(graph, KEPT_OF_RUNNING));
    vs_blend_into(running_variance, variance, vs_constant(graph, KEPT_OF_RUNNING));
    return x;
}

static VsValue *color(VsGraph *graph, const float values[3])
{
    return vs_join(vs_join(vs_constant(graph, values[0]), vs_constant(graph, values[1])),
                   vs_constant(graph, values[2]));
}

void vs_imagenet_scales(float gains[3], float biases[3])
{
    static const float means[] = {0.485F, 0.456F, 0.406F};
    static const float deviations[] = {0.229F, 0.224F, 0.225F};

    for (int c = 0; c < 3; c++) {
        gains[c] = 0.5F / deviations[c];
        biases[c] = (0.5F - means[c]) / deviations[c];
    }
}

VsValue *vs_imagenet_colors(VsValue *x)
{
    float gains[3];
    float biases[3];

    vs_imagenet_scales(gains, biases);

    VsValue *gain = color(x->graph, gains);

    return vs_rescale(x, (VsRescale){.gain = gain, .bias = color(x->graph, biases)});
}

static VsBlock *running_block(const VsStore *store, const char *block)
{
    g_autofree char *name = g_strconcat(block, RUNNING, NULL);

    return vs_store_block(store, name);
}

gboolean vs_normed_load(VsStore *store, const char *block, const char *prefix,
                        const VsTensorSet *set, GError **error)
{
    VsBlock *running = running_block(store, block);

    return vs_store_load(store, vs_store_block(store, block), prefix, set, error) &&
           (!running || vs_store_load(store, running, prefix, set, error));
}

gboolean vs_normed_save(VsStore *store, const char *block, const char *prefix, VsTensorSet *set,
                        GError **error)
{
    const VsBlock *running = running_block(store, block);

    return vs_store_save(store, vs_store_block(store, block), prefix, set, error) &&
           (!running || vs_store_save(store, running, prefix, set, error));
}
