#include "engine/losses/losses.h"

#include "engine/nets/parameters.h"

#define LENGTH_EPSILON 1e-7F

static VsValue *linear(const VsPatchNce *nce, int head, int index, VsValue *x)
{
    g_autofree char *name = g_strdup_printf("%s.mlp_%d.%d", nce->block, head, index);
    VsValue *weight = vs_xavier_weight(x->graph, name, (VsShape){nce->width, 1, 1, x->shape.c},
                                       VS_LAYOUT_MATRIX, nce->gain);

    return vs_convolve(x, weight, vs_layer_vector(x->graph, name, "bias", nce->width), 1, 0);
}

/* The heads stay in f32, since their first results are near 1e-5. */
static VsValue *project(const VsPatchNce *nce, int head, VsValue *features, VsValue *positions)
{
    VsValue *hidden = vs_leaky_relu(linear(nce, head, 0, vs_gather(features, positions)), 0.0F);

    return vs_unit(linear(nce, head, 2, hidden), LENGTH_EPSILON);
}

VsValue *vs_patch_nce(const VsPatchNce *nce, int head, VsValue *keys, VsValue *queries,
                      VsValue *positions)
{
    VsValue *k = vs_stop_gradient(project(nce, head, keys, positions));
    VsValue *q = project(nce, head, queries, positions);

    return vs_mean(vs_match_entropy(vs_product(q, FALSE, k, TRUE), nce->temperature));
}
