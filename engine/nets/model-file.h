/* A generator as the tensors of a weight file: ours, CUT's or CycleGAN's. */
#pragma once

#include "engine/base/image.h"
#include "engine/nets/generator.h"

/* PyTorch's state dict of `generator` with the weights `block`, and the size it was trained at. */
VsTensorSet *vs_model_export(VsStore *store, const VsBlock *block, const VsGenerator *generator,
                             VsSize scale, GError **error);

/* Whether a model is of the direction to-virtual, so that all it makes comes from a patient. */
void vs_model_mark_to_virtual(VsTensorSet *model);
gboolean vs_model_is_to_virtual(const VsTensorSet *model);

/* Reads the layout from the keys, and fills the block "G" of `store`. `scale` is zero where none is
 * recorded. Fails with VS_ERROR_BAD_INPUT. */
gboolean vs_model_import(VsStore *store, const VsTensorSet *model, VsGenerator *generator,
                         VsSize *scale, GError **error);

/* What a trained batch norm holds, in the order of PyTorch and of ONNX. */
enum { VS_BATCH_NORM_PARTS = 4 };
extern const char *const vs_batch_norm_parts[VS_BATCH_NORM_PARTS];

/* A generator outside any store, for writing it in another format. */
typedef struct {
    VsGenerator generator;
    VsSize scale;
    VsTensorSet *tensors; /* exactly those that the published code demands, in its order */
} VsStateDict;

/* Takes whatever vs_model_import() does, and fails likewise. */
VsStateDict *vs_state_dict_new(const VsTensorSet *model, GError **error);
void vs_state_dict_free(VsStateDict *dict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsStateDict, vs_state_dict_free)
