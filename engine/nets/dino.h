/* The small vision transformer of DINOv2 (Oquab et al.), under the names of Hugging Face's copy. */
#pragma once

#include "engine/ops/ops.h"

enum { VS_DINO_PATCH = 14, VS_DINO_WIDTH = 384, VS_DINO_LAYERS = 12 };

/* `x` is one picture in [-1, 1], with sides that are multiples of a patch. Gives each layer's
 * patches after the final norm, in f32. */
void vs_dino(const char *block, VsValue *x, VsValue *layers[VS_DINO_LAYERS]);
