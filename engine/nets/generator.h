/* The ResNet generator of CUT and CycleGAN. A layer's index is its place in PyTorch's `model`, so
 * it names both its weights and its features. */
#pragma once

#include "engine/ops/ops.h"

enum { VS_MAX_BLOCKS = 32, VS_MAX_LAYERS = VS_MAX_BLOCKS + 23, VS_MAX_STAGES = 2 };
/* The sides of a picture are multiples of this, and at least twice as long. */
enum { VS_GENERATOR_SHRINKS = 4 };

typedef enum {
    VS_NORM_INSTANCE,
    VS_NORM_STORED, /* a trained batch norm, as the pair that vs_normalize() takes */
    VS_NORM_NONE,
} VsNorm;

typedef struct {
    int width, blocks;
    gboolean blur_down, blur_up; /* antialiased, or else by strided convolutions */
    VsNorm norm;
    gboolean chained; /* two stages of this layout, as in PyTorch's Sequential(first, second) */
} VsGeneratorLayout;

typedef enum {
    VS_LAYER_REFLECT,
    VS_LAYER_CONVOLVE,
    VS_LAYER_TRANSPOSED,
    VS_LAYER_NORM,
    VS_LAYER_RELU,
    VS_LAYER_DOWN,
    VS_LAYER_UP,
    VS_LAYER_BLOCK,
    VS_LAYER_TANH,
} VsLayerKind;

typedef struct {
    VsLayerKind kind;
    int channels; /* of its result */
    int size, stride, pad;
} VsLayer;

typedef struct {
    VsGeneratorLayout layout;
    const char *block; /* of the store */
    const char *stage; /* what its keys begin with: "0." or "1." within a chain */
    float gain;        /* of the first weights */
    int count, first_block;
    VsLayer layers[VS_MAX_LAYERS];
} VsGenerator;

VsGenerator vs_generator(VsGeneratorLayout layout, const char *block, float gain);

int vs_generator_stage_count(const VsGenerator *generator);
/* One stage by itself, with the same weights. */
VsGenerator vs_generator_stage(const VsGenerator *generator, int index);
/* All layers of all stages. */
VsValue *vs_generate(const VsGenerator *generator, VsValue *x);

/* The rest takes no chain. */

/* Such as "model.4". */
char *vs_generator_key(const VsGenerator *generator, int index);
VsValue *vs_generator_layer(const VsGenerator *generator, int index, VsValue *x);
/* The layers from `first` up to `end`. */
VsValue *vs_generator_layers(const VsGenerator *generator, int first, int end, VsValue *x);
/* The steps of half 0 or 1 of a residual block. The second convolution begins with the ReLU. */
VsValue *vs_generator_block_convolve(const VsGenerator *generator, int index, int half, VsValue *x);
VsValue *vs_generator_block_normalize(const VsGenerator *generator, int index, int half,
                                      VsValue *x);

/* Translates `x`, and leaves in `features` the results of the layers `taps`: ascending ints. */
VsValue *vs_generator_translate(const VsGenerator *generator, VsValue *x, const GArray *taps,
                                VsValue **features);
/* The features alone. */
void vs_generator_encode(const VsGenerator *generator, VsValue *x, const GArray *taps,
                         VsValue **features);
/* How many layers have run when the features of tap number `i` are there. */
int vs_generator_tap_end(const VsGenerator *generator, const GArray *taps, int i);
