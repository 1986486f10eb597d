/* Writing PyTorch's weight files. */
#pragma once

#include "engine/base/tensor-set.h"

/* A state dict as torch.save() writes it, which loads with `weights_only`. It has no place for the
 * metadata. */
gboolean vs_pth_write(const VsTensorSet *set, const char *path, GError **error);
