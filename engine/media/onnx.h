/* A generator as an ONNX model: RGB from -1 to 1 in and out, of any size. */
#pragma once

#include "engine/nets/model-file.h"

/* It pads and crops as the translator does. With `resample` it also works at the model's scale, if
 * that has one. */
gboolean vs_onnx_write(const VsStateDict *model, gboolean resample, const char *path,
                       GError **error);
