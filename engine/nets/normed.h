/* The convolutions and batch norms of networks that were first trained on ImageNet. Names are
 * PyTorch's, without the block. */
#pragma once

#include "engine/ops/ops.h"

typedef struct {
    const char *block; /* of the store; running statistics go to "BLOCK_running" */
    gboolean learning; /* normalise by the batch, and keep the running statistics up */
    float epsilon;
} VsNormedNet;

/* "LAYER.weight", from He's normal distribution. */
VsValue *vs_normed_filter(const VsNormedNet *net, VsGraph *graph, const char *layer, VsShape shape);
/* `residual` may be NULL. */
VsValue *vs_normed_norm(const VsNormedNet *net, const char *layer, VsValue *x, VsValue *residual,
                        gboolean relu);

/* From a picture in [-1, 1] to the values that ImageNet's networks expect. */
VsValue *vs_imagenet_colors(VsValue *x);
/* The numbers by which it does so. */
void vs_imagenet_scales(float gains[3], float biases[3]);

/* As vs_store_load() and vs_store_save(), for the weights and their running statistics if any. */
gboolean vs_normed_load(VsStore *store, const char *block, const char *prefix,
                        const VsTensorSet *set, GError **error);
gboolean vs_normed_save(VsStore *store, const char *block, const char *prefix, VsTensorSet *set,
                        GError **error);
