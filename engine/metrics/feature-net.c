#include "engine/metrics/feature-net.h"

#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/nets/inception.h"
#include "engine/nets/resnet.h"

#include <glib/gi18n-lib.h>

#define BLOCK "features"

enum {
    RESNET_SIDE = 224,
    RESNET_FIRST_WIDTH = 64,
    BOTTLENECK_FIRST_WIDTH = 256,
    FID_CLASSES = 1008
};

static VsValue *load_and_average(VsValue *const maps[VS_FEATURE_DEPTHS], const VsTensorSet *weights,
                                 GError **error)
{
    VsValue *joined = NULL;

    for (int i = 0; i < VS_FEATURE_DEPTHS; i++) {
        VsValue *mean = vs_sum_pixels(maps[i], 1.0F / (float)(maps[i]->shape.h * maps[i]->shape.w));

        joined = joined ? vs_join(joined, mean) : mean;
    }
    return vs_normed_load(joined->graph->store, BLOCK, "", weights, error) ? joined : NULL;
}

static VsValue *observe_inception(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    VsValue *maps[VS_INCEPTION_DEPTHS];

    vs_inception(BLOCK, picture, maps);
    return load_and_average(maps, weights, error);
}

static VsValue *observe_resnet(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    const VsResNet resnet = {.net = {.block = BLOCK, .epsilon = VS_NORM_EPSILON},
                             .depth = vs_resnet_depth(weights, "")};
    VsValue *stages[VS_RESNET_STAGES];

    vs_resnet(&resnet, picture, stages);
    return load_and_average(stages, weights, error);
}

/* ImageNet's other Inception-v3 checkpoints have the same layers, but 1000 or 1001 classes. */
static gboolean is_fid_inception(const VsTensorSet *weights)
{
    const VsTensor *classes = vs_tensor_set_find(weights, "fc.bias");

    return vs_tensor_set_find(weights, "Mixed_7c.branch_pool.conv.weight") && classes &&
           classes->count == FID_CLASSES;
}

gboolean vs_feature_net_of(const VsTensorSet *weights, VsFeatureNet *net, GError **error)
{
    const int layers = vs_resnet_depth(weights, "");

    if (is_fid_inception(weights)) {
        *net = (VsFeatureNet){"Inception-v3",
                              TRUE,
                              observe_inception,
                              {VS_INCEPTION_SIDE, VS_INCEPTION_SIDE},
                              {64, 192, 768, 2048}};
        return TRUE;
    }
    if (layers == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is neither FID’s Inception network, which has 1008 classes, nor a "
                         "ResNet of 18, 34 or 50 layers"));
    *net = (VsFeatureNet){.observation = observe_resnet, .size = {RESNET_SIDE, RESNET_SIDE}};
    g_snprintf(net->name, sizeof net->name, "ResNet-%d", layers);
    for (int i = 0; i < VS_FEATURE_DEPTHS; i++)
        net->widths[i] = (layers == 50 ? BOTTLENECK_FIRST_WIDTH : RESNET_FIRST_WIDTH) << i;
    return TRUE;
}

static VsPlanes *values_of(const VsImage *image, VsBox box)
{
    VsPlanes *planes = vs_planes_new((VsSize){box.width, box.height}, 3);
    float *value = planes->values;

    for (int y = box.y; y < box.y + box.height; y++) {
        const guint8 *levels = image->pixels + ((((gsize)y * image->width) + box.x) * 3);

        for (int i = 0; i < box.width * 3; i++)
            *value++ = VS_LEVEL_TO_VALUE(levels[i]);
    }
    return planes;
}

VsPlanes *vs_feature_input(const VsFeatureNet *net, const VsImage *image, VsBox box, GError **error)
{
    if (net->inception) {
        g_autoptr(VsPlanes) whole = values_of(image, box);

        return vs_planes_resize(whole, net->size);
    }

    g_autoptr(VsImage) resized = vs_image_resize(image, &box, net->size, error);

    return resized ? values_of(resized, (VsBox){0, 0, resized->width, resized->height}) : NULL;
}
