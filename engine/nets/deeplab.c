#include "engine/nets/deeplab.h"

#include "engine/nets/parameters.h"

enum { WIDTH = 256, DETAIL_WIDTH = 48 };

/* Layer `index` of the sequence `name`. */
static char *member(const char *name, int index)
{
    return g_strdup_printf("%s.%d", name, index);
}

static VsValue *mix(const VsNormedNet *net, const char *name, int index, VsValue *x, int channels)
{
    g_autofree char *layer = member(name, index);

    return vs_convolve_same(
        x, vs_normed_filter(net, x->graph, layer, (VsShape){channels, 1, 1, x->shape.c}), NULL, 1);
}

static VsValue *norm(const VsNormedNet *net, const char *name, int index, VsValue *x)
{
    g_autofree char *layer = member(name, index);

    return vs_normed_norm(net, layer, x, NULL, TRUE);
}

static VsValue *pointwise(const VsNormedNet *net, const char *name, int index, VsValue *x,
                          int channels)
{
    return norm(net, name, index + 1, mix(net, name, index, x, channels));
}

static VsValue *separable(const VsNormedNet *net, const char *name, int index, VsValue *x,
                          int dilation)
{
    g_autofree char *pair = member(name, index);
    g_autofree char *layer = member(pair, 0);

    x = vs_depthwise(x, vs_normed_filter(net, x->graph, layer, (VsShape){x->shape.c, 3, 3, 1}),
                     dilation);
    return norm(net, name, index + 1, mix(net, pair, 1, x, WIDTH));
}

static VsValue *pyramid(const VsNormedNet *net, VsValue *x)
{
    const VsShape shape = x->shape;
    VsValue *all = pointwise(net, "decoder.aspp.0.convs.0", 0, x, WIDTH);

    for (int branch = 1; branch <= VS_DEEPLAB_DILATED_BRANCHES; branch++) {
        g_autofree char *name = member("decoder.aspp.0.convs", branch);

        all = vs_join(all, separable(net, name, 0, x, branch * VS_DEEPLAB_DILATION_STEP));
    }
    x = vs_cast(vs_sum_pixels(x, 1.0F / (float)(shape.h * shape.w)), x->type);
    x = vs_interpolate(pointwise(net, "decoder.aspp.0.convs.4", 1, x, WIDTH), shape.w, shape.h,
                       VS_LINEAR);
    x = pointwise(net, "decoder.aspp.0.project", 0, vs_join(all, x), WIDTH);
    if (net->learning) {
        x = vs_multiply(
            x, vs_cast(vs_graph_input(x->graph, VS_DEEPLAB_DROPOUT, x->shape, VS_F32), x->type));
    }
    return separable(net, "decoder.aspp", 1, x, 1);
}

VsValue *vs_deeplab(const VsDeepLab *deeplab, VsValue *x)
{
    static const char head[] = VS_DEEPLAB_DECODER ".segmentation_head.0";
    const VsResNet encoder = {
        {VS_DEEPLAB_ENCODER, deeplab->learning, VS_NORM_EPSILON}, deeplab->depth, TRUE};
    const VsNormedNet net = {VS_DEEPLAB_DECODER, deeplab->learning, VS_NORM_EPSILON};
    VsValue *stages[VS_RESNET_STAGES];

    vs_resnet(&encoder, x, stages);
    x = vs_interpolate(pyramid(&net, stages[VS_RESNET_STAGES - 1]), stages[0]->shape.w,
                       stages[0]->shape.h, VS_LINEAR_CORNERS);
    x = vs_join(x, pointwise(&net, "decoder.block1", 0, stages[0], DETAIL_WIDTH));
    x = separable(&net, "decoder.block2", 0, x, 1);

    VsValue *filter = vs_xavier_weight(x->graph, head, (VsShape){deeplab->classes, 1, 1, WIDTH},
                                       VS_LAYOUT_FILTER, 1.0F);

    return vs_cast(
        vs_convolve_same(x, filter, vs_layer_vector(x->graph, head, "bias", deeplab->classes), 1),
        VS_F32);
}
