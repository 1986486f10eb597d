/* A generator as an ONNX model: RGB from -1 to 1 in and out, of any size. */
#pragma once

#include "engine/nets/model-file.h"

/* It scales, pads and crops as a translator with the same `native` does. */
gboolean vs_onnx_write(const VsStateDict *model, gboolean native, const char *path, GError **error);
