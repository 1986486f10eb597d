#include "engine/nets/resnet.h"

enum { STEM_WIDTH = 64, BOTTLENECK_GROWTH = 4 };

static gboolean has(const VsTensorSet *weights, const char *prefix, const char *key)
{
    g_autofree char *name = g_strconcat(prefix, key, NULL);

    return vs_tensor_set_find(weights, name) != NULL;
}

int vs_resnet_depth(const VsTensorSet *weights, const char *prefix)
{
    if (!has(weights, prefix, "layer4.1.conv2.weight") ||
        has(weights, prefix, "layer3.6.conv1.weight"))
        return 0;
    if (has(weights, prefix, "layer1.0.conv3.weight"))
        return 50;
    return has(weights, prefix, "layer1.2.conv1.weight") ? 34 : 18;
}

int vs_resnet_blocks(int depth, int stage)
{
    static const int deep_blocks[VS_RESNET_STAGES] = {3, 4, 6, 3};

    return depth == 18 ? 2 : deep_blocks[stage];
}

typedef struct {
    const char *convolution, *norm;
    int size, stride, channels;
} Unit;

static VsValue *unit(const VsResNet *resnet, const char *prefix, Unit of, VsValue *x,
                     VsValue *residual, gboolean relu)
{
    g_autofree char *convolution = g_strconcat(prefix, of.convolution, NULL);
    g_autofree char *norm = g_strconcat(prefix, of.norm, NULL);
    VsValue *filter = vs_normed_filter(&resnet->net, x->graph, convolution,
                                       (VsShape){of.channels, of.size, of.size, x->shape.c});

    return vs_normed_norm(&resnet->net, norm, vs_convolve_same(x, filter, NULL, of.stride),
                          residual, relu);
}

static VsValue *block(const VsResNet *resnet, const char *name, VsValue *x, int width, int stride)
{
    const gboolean bottleneck = resnet->depth == 50;
    const int channels = bottleneck ? BOTTLENECK_GROWTH * width : width;
    VsValue *skip = x;

    if (stride > 1 || channels != x->shape.c) {
        skip = unit(resnet, name, (Unit){"downsample.0", "downsample.1", 1, stride, channels}, x,
                    NULL, FALSE);
    }
    if (!bottleneck) {
        x = unit(resnet, name, (Unit){"conv1", "bn1", 3, stride, width}, x, NULL, TRUE);
        return unit(resnet, name, (Unit){"conv2", "bn2", 3, 1, channels}, x, skip, TRUE);
    }
    x = unit(resnet, name, (Unit){"conv1", "bn1", 1, 1, width}, x, NULL, TRUE);
    x = unit(resnet, name, (Unit){"conv2", "bn2", 3, stride, width}, x, NULL, TRUE);
    return unit(resnet, name, (Unit){"conv3", "bn3", 1, 1, channels}, x, skip, TRUE);
}

void vs_resnet(const VsResNet *resnet, VsValue *x, VsValue *stages[VS_RESNET_STAGES])
{
    vs_resnet_first_stages(resnet, x, VS_RESNET_STAGES, stages);
}

void vs_resnet_first_stages(const VsResNet *resnet, VsValue *x, int count, VsValue **stages)
{
    vs_resnet_after_stem(resnet, vs_resnet_stem(resnet, x), count, stages);
}

VsValue *vs_resnet_stem(const VsResNet *resnet, VsValue *x)
{
    return unit(resnet, "", (Unit){"conv1", "bn1", 7, 2, STEM_WIDTH}, vs_imagenet_colors(x), NULL,
                TRUE);
}

void vs_resnet_after_stem(const VsResNet *resnet, VsValue *stem, int count, VsValue **stages)
{
    VsValue *x = vs_window_max(stem, 2, 1);

    for (int stage = 0; stage < MIN(count, VS_RESNET_STAGES); stage++) {
        const gboolean dilated = resnet->dilated && stage == VS_RESNET_STAGES - 1;

        if (dilated)
            x = vs_split_phases(x);
        for (int i = 0; i < vs_resnet_blocks(resnet->depth, stage); i++) {
            g_autofree char *name = g_strdup_printf("layer%d.%d.", stage + 1, i);

            x = block(resnet, name, x, STEM_WIDTH << stage,
                      i == 0 && stage > 0 && !dilated ? 2 : 1);
        }
        stages[stage] = dilated ? vs_merge_phases(x) : x;
    }
}
