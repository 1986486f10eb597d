/* A generator as the tensors of a weight file: ours, CUT's or CycleGAN's. */
#pragma once

#include "engine/base/image.h"
#include "engine/nets/generator.h"

/* PyTorch's state dict of `generator` with the weights `block`, and the size it was trained at. */
VsTensorSet *vs_model_export(VsStore *store, const VsBlock *block, const VsGenerator *generator,
                             VsSize scale, GError **error);

/* Reads the layout from the keys, and fills the block "G" of `store`. `scale` is zero where none is
 * recorded. Fails with VS_ERROR_BAD_INPUT. */
gboolean vs_model_import(VsStore *store, const VsTensorSet *model, VsGenerator *generator,
                         VsSize *scale, GError **error);
