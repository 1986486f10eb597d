#include "engine/nets/dense-head.h"

#include "engine/nets/parameters.h"

enum { WIDTH = 32 };

#define GAIN 1.4F
#define SLOPE 0.2F

static VsValue *convolve(const VsDenseHead *head, const char *layer, VsValue *x, int channels,
                         int side)
{
    const VsShape shape = {channels, side, side, x->shape.c};
    g_autofree char *name = g_strdup_printf("%s.%s", head->block, layer);
    VsValue *filter = head->spectral
                          ? vs_spectral_weight(x->graph, name, shape)
                          : vs_xavier_weight(x->graph, name, shape, VS_LAYOUT_FILTER, GAIN);

    return vs_convolve_same(x, filter, vs_layer_vector(x->graph, name, "bias", channels), 1);
}

VsValue *vs_dense_head(const VsDenseHead *head, VsValue *const *maps, int count)
{
    VsValue *x = NULL;

    for (int i = count; i-- > 0;) {
        g_autofree char *layer = g_strdup_printf("read.%d", i);
        VsValue *finer = convolve(head, layer, maps[i], WIDTH, 1);

        x = x ? vs_add(finer, vs_interpolate(x, finer->shape.w, finer->shape.h, VS_LINEAR)) : finer;
    }
    x = convolve(head, "mix", vs_leaky_relu(x, SLOPE), WIDTH, 3);
    return vs_cast(convolve(head, "score", vs_leaky_relu(x, SLOPE), head->outputs, 1), VS_F32);
}
