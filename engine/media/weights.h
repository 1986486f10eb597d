/* Weight files. */
#pragma once

#include "engine/base/tensor-set.h"

/* Reads safetensors or a PyTorch `.pth`, told by content, and executes nothing in it. Numbers of
 * every type become floats, and keys are as stored. Fails with VS_ERROR_BAD_INPUT or
 * VS_ERROR_NO_MEMORY, naming the file. */
VsTensorSet *vs_weights_read(const char *path, GError **error);
/* Writes safetensors in one step. Equal sets give equal bytes. */
gboolean vs_weights_write(const VsTensorSet *set, const char *path, GError **error);
