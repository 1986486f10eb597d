#include "engine/nets/discriminator.h"

#include "engine/nets/parameters.h"

enum { STAGES = 4, HALVING_STAGES = 3 };

static VsValue *convolve(const VsDiscriminator *discriminator, int index, VsValue *x, int channels,
                         int stride)
{
    const VsShape shape = {channels, 4, 4, x->shape.c};
    g_autofree char *name = g_strdup_printf("%s.model.%d", discriminator->block, index);
    VsValue *filter =
        discriminator->spectral
            ? vs_spectral_weight(x->graph, name, shape)
            : vs_xavier_weight(x->graph, name, shape, VS_LAYOUT_FILTER, discriminator->gain);

    return vs_convolve(x, filter, vs_layer_vector(x->graph, name, "bias", channels), stride, 1);
}

VsValue *vs_discriminate(const VsDiscriminator *discriminator, VsValue *x)
{
    int index = 0; /* in PyTorch's `model` */

    for (int stage = 0; stage < STAGES; stage++) {
        const gboolean halves = stage < HALVING_STAGES;

        x = convolve(discriminator, index++, x, discriminator->width << stage,
                     halves && !discriminator->blur_down ? 2 : 1);
        if (stage > 0 && !discriminator->spectral) {
            x = vs_instance_norm(x);
            index++;
        }
        x = vs_leaky_relu(x, 0.2F);
        index++;
        if (halves && discriminator->blur_down) {
            x = vs_blur_down(x);
            index++;
        }
    }
    return convolve(discriminator, index, x, 1, 1);
}
