#include "engine/nets/vgg.h"

#include "engine/nets/normed.h"
#include "engine/nets/parameters.h"

/* The picture is halved wherever the layers widen. */
static void vgg(const char *block, VsValue *x, const int *widths, int count, VsValue **layers)
{
    int index = 0; /* in PyTorch's `features`, which also counts ReLUs and pools */

    x = vs_imagenet_colors(x);
    for (int i = 0; i < count; i++, index += 2) {
        if (i > 0 && widths[i] > widths[i - 1]) {
            x = vs_halve_by_max(x);
            index++;
        }

        g_autofree char *name = g_strdup_printf("%s.features.%d", block, index);
        VsValue *filter = vs_xavier_weight(x->graph, name, (VsShape){widths[i], 3, 3, x->shape.c},
                                           VS_LAYOUT_FILTER, (float)G_SQRT2);

        x = vs_convolve(x, filter, vs_layer_vector(x->graph, name, "bias", widths[i]), 1, 1);
        layers[i] = x = vs_leaky_relu(x, 0.0F);
    }
}

void vs_vgg16(const char *block, VsValue *x, int count, VsValue **layers)
{
    static const int widths[VS_VGG_LAYERS] = {64, 64, 128, 128, 256, 256, 256, 512, 512, 512};

    vgg(block, x, widths, MIN(count, VS_VGG_LAYERS), layers);
}

void vs_vgg19_block_starts(const char *block, VsValue *x, VsValue *starts[VS_VGG19_BLOCKS])
{
    static const int widths[] = {64, 64, 128, 128, 256, 256, 256, 256, 512};
    static const int first_layers[VS_VGG19_BLOCKS] = {0, 2, 4, 8};
    VsValue *layers[G_N_ELEMENTS(widths)];

    vgg(block, x, widths, G_N_ELEMENTS(widths), layers);
    for (int i = 0; i < VS_VGG19_BLOCKS; i++)
        starts[i] = layers[first_layers[i]];
}
