#include "engine/nets/parameters.h"

#include <math.h>

#define SPECTRAL_EPSILON 1e-12F

static VsValue *layer_state(VsGraph *graph, const char *layer, const char *name, VsStateSpec spec)
{
    g_autofree char *full_name = g_strjoin(".", layer, name, NULL);

    return vs_graph_state(graph, full_name, spec);
}

VsValue *vs_xavier_weight(VsGraph *graph, const char *layer, VsShape shape, VsLayout layout,
                          float gain)
{
    const float fans = (float)(shape.h * shape.w * (shape.n + shape.c));

    return layer_state(graph, layer, "weight",
                       (VsStateSpec){shape, layout, VS_FILL_NORMAL, gain * sqrtf(2.0F / fans)});
}

VsValue *vs_layer_vector(VsGraph *graph, const char *layer, const char *name, int length)
{
    return layer_state(graph, layer, name, (VsStateSpec){.shape = {1, 1, 1, length}});
}

/* The singular vectors get a block of their own, which no optimiser passes over. */
static VsValue *singular_vector(VsGraph *graph, const char *layer, int length)
{
    const int block_length = (int)strcspn(layer, ".");
    g_autofree char *name =
        g_strdup_printf("%.*s_spectral%s", block_length, layer, layer + block_length);

    return layer_state(
        graph, name, "weight_u",
        (VsStateSpec){.shape = {1, 1, 1, length}, .fill = VS_FILL_NORMAL, .spread = 1.0F});
}

VsValue *vs_spectral_weight(VsGraph *graph, const char *layer, VsShape shape)
{
    const int fan_in = shape.h * shape.w * shape.c;
    VsValue *weight = layer_state(
        graph, layer, "weight_orig",
        (VsStateSpec){shape, VS_LAYOUT_FILTER, VS_FILL_UNIFORM, 1.0F / sqrtf((float)fan_in)});
    VsValue *matrix = vs_reshape(weight, (VsShape){1, 1, shape.n, fan_in});
    VsValue *stored = singular_vector(graph, layer, shape.n);
    VsValue *v = vs_unit(vs_product(stored, FALSE, matrix, FALSE), SPECTRAL_EPSILON);
    VsValue *image = vs_product(vs_stop_gradient(v), FALSE, matrix, TRUE);
    VsValue *u = vs_stop_gradient(vs_unit(image, SPECTRAL_EPSILON));

    vs_blend_into(stored, u, NULL);
    return vs_divide(weight, vs_dot(u, image));
}
