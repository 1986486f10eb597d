#include "engine/nets/generator.h"

#include "engine/nets/parameters.h"

/* Whatever the gain of the others, a small last layer starts the picture out grey. */
#define LAST_LAYER_MAX_GAIN 0.02F

static void add(VsGenerator *generator, VsLayerKind kind, int channels)
{
    generator->layers[generator->count++] = (VsLayer){.kind = kind, .channels = channels};
}

static void add_unit(VsGenerator *generator, VsLayer convolution)
{
    generator->layers[generator->count++] = convolution;
    add(generator, VS_LAYER_NORM, convolution.channels);
    add(generator, VS_LAYER_RELU, convolution.channels);
}

VsGenerator vs_generator(VsGeneratorLayout layout, const char *block, float gain)
{
    VsGenerator generator = {.layout = layout, .block = block, .stage = "", .gain = gain};
    int channels = layout.width;

    g_assert(layout.blocks <= VS_MAX_BLOCKS);
    add(&generator, VS_LAYER_REFLECT, 3);
    add_unit(&generator, (VsLayer){VS_LAYER_CONVOLVE, channels, 7, 1, 0});
    for (int stage = 0; stage < 2; stage++) {
        channels *= 2;
        add_unit(&generator,
                 (VsLayer){VS_LAYER_CONVOLVE, channels, 3, layout.blur_down ? 1 : 2, 1});
        if (layout.blur_down)
            add(&generator, VS_LAYER_DOWN, channels);
    }
    generator.first_block = generator.count;
    for (int i = 0; i < layout.blocks; i++)
        add(&generator, VS_LAYER_BLOCK, channels);
    for (int stage = 0; stage < 2; stage++) {
        if (layout.blur_up)
            add(&generator, VS_LAYER_UP, channels);
        channels /= 2;
        add_unit(&generator, layout.blur_up ? (VsLayer){VS_LAYER_CONVOLVE, channels, 3, 1, 1}
                                            : (VsLayer){VS_LAYER_TRANSPOSED, channels, 3, 2, 1});
    }
    add(&generator, VS_LAYER_REFLECT, channels);
    generator.layers[generator.count++] = (VsLayer){VS_LAYER_CONVOLVE, 3, 7, 1, 0};
    add(&generator, VS_LAYER_TANH, 3);
    return generator;
}

int vs_generator_stage_count(const VsGenerator *generator)
{
    return generator->layout.chained ? VS_MAX_STAGES : 1;
}

VsGenerator vs_generator_stage(const VsGenerator *generator, int index)
{
    VsGenerator stage = *generator;

    if (generator->layout.chained)
        stage.stage = index == 0 ? "0." : "1.";
    stage.layout.chained = FALSE;
    return stage;
}

char *vs_generator_key(const VsGenerator *generator, int index)
{
    g_assert(!generator->layout.chained);
    return g_strdup_printf("%smodel.%d", generator->stage, index);
}

static VsValue *convolve(const VsGenerator *generator, const char *name, const VsLayer *layer,
                         VsValue *x)
{
    const gboolean transposed = layer->kind == VS_LAYER_TRANSPOSED;
    const gboolean last = layer == &generator->layers[generator->count - 2];
    const VsShape shape = {transposed ? x->shape.c : layer->channels, layer->size, layer->size,
                           transposed ? layer->channels : x->shape.c};
    const float gain = last ? MIN(generator->gain, LAST_LAYER_MAX_GAIN) : generator->gain;
    VsValue *filter = vs_xavier_weight(x->graph, name, shape, VS_LAYOUT_FILTER, gain);
    VsValue *bias = last || generator->layout.norm == VS_NORM_INSTANCE
                        ? vs_layer_vector(x->graph, name, "bias", layer->channels)
                        : NULL;

    /* An instance norm removes a bias again, so layers that are not tapped leave theirs out. */
    return transposed ? vs_convolve_transposed(x, filter, layer->stride, layer->pad)
                      : vs_convolve(x, filter, layer->kind == VS_LAYER_BLOCK ? NULL : bias,
                                    layer->stride, layer->pad);
}

static VsValue *normalize(const VsGenerator *generator, const char *name, VsValue *x)
{
    switch (generator->layout.norm) {
    case VS_NORM_INSTANCE:
        return vs_instance_norm(x);
    case VS_NORM_STORED:
        return vs_normalize(x, vs_layer_vector(x->graph, name, "moments", 2 * x->shape.c));
    default:
        return x;
    }
}

/* Each half has padding, convolution, norm and one more place in PyTorch's `conv_block`. */
static char *block_member(const VsGenerator *generator, int index, int half, int member)
{
    g_autofree char *key = vs_generator_key(generator, index);

    return g_strdup_printf("%s.%s.conv_block.%d", generator->block, key, (4 * half) + member);
}

VsValue *vs_generator_block_convolve(const VsGenerator *generator, int index, int half, VsValue *x)
{
    const VsLayer layer = {VS_LAYER_BLOCK, x->shape.c, 3, 1, 0};
    g_autofree char *name = block_member(generator, index, half, 1);

    return convolve(generator, name, &layer, vs_reflect(half == 1 ? vs_leaky_relu(x, 0.0F) : x, 1));
}

VsValue *vs_generator_block_normalize(const VsGenerator *generator, int index, int half, VsValue *x)
{
    g_autofree char *name = block_member(generator, index, half, 2);

    return normalize(generator, name, x);
}

static VsValue *residual(const VsGenerator *generator, int index, VsValue *x)
{
    for (int half = 0; half < 2; half++) {
        x = vs_generator_block_normalize(generator, index, half,
                                         vs_generator_block_convolve(generator, index, half, x));
    }
    return x;
}

VsValue *vs_generator_layer(const VsGenerator *generator, int index, VsValue *x)
{
    const VsLayer *layer = &generator->layers[index];
    g_autofree char *key = vs_generator_key(generator, index);
    g_autofree char *name = g_strjoin(".", generator->block, key, NULL);

    switch (layer->kind) {
    case VS_LAYER_REFLECT:
        return vs_reflect(x, 3);
    case VS_LAYER_CONVOLVE:
    case VS_LAYER_TRANSPOSED:
        return convolve(generator, name, layer, x);
    case VS_LAYER_NORM:
        return normalize(generator, name, x);
    case VS_LAYER_RELU:
        return vs_leaky_relu(x, 0.0F);
    case VS_LAYER_DOWN:
        return vs_blur_down(x);
    case VS_LAYER_UP:
        return vs_bilinear_up(x);
    case VS_LAYER_BLOCK:
        return vs_add(x, residual(generator, index, x));
    default:
        return vs_tanh(x);
    }
}

VsValue *vs_generator_layers(const VsGenerator *generator, int first, int end, VsValue *x)
{
    for (int index = first; index < end; index++)
        x = vs_generator_layer(generator, index, x);
    return x;
}

VsValue *vs_generate(const VsGenerator *generator, VsValue *x)
{
    for (int i = 0; i < vs_generator_stage_count(generator); i++) {
        const VsGenerator stage = vs_generator_stage(generator, i);

        x = vs_generator_layers(&stage, 0, stage.count, x);
    }
    return x;
}

int vs_generator_tap_end(const VsGenerator *generator, const GArray *taps, int i)
{
    const int tap = g_array_index(taps, int, i);
    /* PyTorch's ReLU works in place, so it changes a norm's features unless the pass ends. */
    const gboolean rectified =
        generator->layers[tap].kind == VS_LAYER_NORM && i + 1 < (int)taps->len;

    return tap + (rectified ? 2 : 1);
}

/* Returns the index of the first layer not yet run. */
static int run_through_taps(const VsGenerator *generator, VsValue **x, const GArray *taps,
                            VsValue **features)
{
    int done = 0;

    for (guint i = 0; i < taps->len; i++) {
        const int end = vs_generator_tap_end(generator, taps, (int)i);

        features[i] = *x = vs_generator_layers(generator, done, end, *x);
        done = end;
    }
    return done;
}

VsValue *vs_generator_translate(const VsGenerator *generator, VsValue *x, const GArray *taps,
                                VsValue **features)
{
    const int done = run_through_taps(generator, &x, taps, features);

    return vs_generator_layers(generator, done, generator->count, x);
}

void vs_generator_encode(const VsGenerator *generator, VsValue *x, const GArray *taps,
                         VsValue **features)
{
    run_through_taps(generator, &x, taps, features);
}
