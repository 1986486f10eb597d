#include "engine/methods/features.h"

#include "engine/nets/resnet.h"
#include "engine/nets/vgg.h"

static gboolean is_vgg(const VsRecipe *recipe)
{
    return g_str_equal(vs_settings_feature_network(recipe->settings), "vgg16");
}

/* Its first two stages have the strides of VGG's third and fourth, and about their reach. */
static VsFeatures resnet_stages(const VsRecipe *recipe, VsValue *picture, int count)
{
    const char *name = vs_settings_feature_network(recipe->settings);
    const VsResNet resnet = {.net = {VS_FEATURES_BLOCK, FALSE, VS_NORM_EPSILON},
                             .depth = g_str_equal(name, "resnet50") ? 50 : 18};
    VsFeatures features = {.count = count};

    vs_resnet_first_stages(&resnet, picture, count, features.maps);
    return features;
}

VsValue *vs_content_features(const VsRecipe *recipe, VsValue *picture)
{
    VsValue *layers[VS_VGG_LAYERS];

    if (!is_vgg(recipe))
        return resnet_stages(recipe, picture, 1).maps[0];
    vs_vgg16(VS_FEATURES_BLOCK, picture, VS_VGG_RELU3_3 + 1, layers);
    return layers[VS_VGG_RELU3_3];
}

static VsFeatures structure_features(const VsRecipe *recipe, VsValue *picture)
{
    VsValue *layers[VS_VGG_LAYERS];

    if (!is_vgg(recipe))
        return resnet_stages(recipe, picture, 2);
    vs_vgg16(VS_FEATURES_BLOCK, picture, VS_VGG_LAYERS, layers);
    return (VsFeatures){3,
                        {layers[VS_VGG_RELU3_1], layers[VS_VGG_RELU4_1], layers[VS_VGG_RELU4_3]}};
}

VsFeatures vs_structure_features(const VsRecipe *recipe, VsValue *picture)
{
    const VsFeatures *known = g_hash_table_lookup(recipe->features, picture);
    const VsFeatures features = known ? *known : structure_features(recipe, picture);

    g_hash_table_insert(recipe->features, picture, g_memdup2(&features, sizeof features));
    return features;
}
