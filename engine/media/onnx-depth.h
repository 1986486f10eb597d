/* A depth network as an ONNX model: RGB from -1 to 1 in, and mm out, at any size. */
#pragma once

#include "engine/base/image.h"
#include "engine/base/tensor-set.h"

/* `model` has passed vs_depth_net_check(), which gave `size`. */
gboolean vs_onnx_write_depth(const VsTensorSet *model, VsSize size, const char *path,
                             GError **error);
