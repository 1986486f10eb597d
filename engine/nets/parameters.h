/* The weights of one layer, declared in the store under PyTorch's names. `layer` is such as
 * "G.model.4". */
#pragma once

#include "engine/ops/ops.h"

/* "LAYER.weight", from Xavier's normal distribution. */
VsValue *vs_xavier_weight(VsGraph *graph, const char *layer, VsShape shape, VsLayout layout,
                          float gain);
/* "LAYER.weight_orig" over its largest singular value, whose estimate each call improves. */
VsValue *vs_spectral_weight(VsGraph *graph, const char *layer, VsShape shape);
/* "LAYER.NAME", from zeros. */
VsValue *vs_layer_vector(VsGraph *graph, const char *layer, const char *name, int length);
