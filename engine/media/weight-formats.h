/* The readers behind vs_weights_read(). Each adds to `set`, and its errors name no file. */
#pragma once

#include "engine/base/tensor-set.h"

gboolean vs_safetensors_decode(GBytes *file, VsTensorSet *set, GError **error);
/* PyTorch's container since 1.6, and the one before. */
gboolean vs_pth_decode_zip(GBytes *file, VsTensorSet *set, GError **error);
gboolean vs_pth_decode_legacy(GBytes *file, VsTensorSet *set, GError **error);

/* Reports a file that contradicts itself, and returns FALSE. */
gboolean vs_weights_damaged(GError **error, const char *how);
