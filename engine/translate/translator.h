/* Runs a trained generator over pictures of any size. */
#pragma once

#include "engine/backends/device.h"
#include "engine/base/image.h"
#include "engine/base/tensor-set.h"

typedef struct VsTranslator VsTranslator;

/* `model` is one of ours or the state dict of a CUT or CycleGAN generator; it is not kept. Anything
 * else fails with VS_ERROR_BAD_INPUT, in a message that the caller prefixes with the file's name.
 * With `native`, or if the model records no scale, pictures are translated at their own size. */
VsTranslator *vs_translator_new(VsBackend *backend, const VsTensorSet *model, gboolean native,
                                GError **error);
void vs_translator_free(VsTranslator *translator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTranslator, vs_translator_free)

/* The result has the size of `image`, and is aligned with it. */
VsImage *vs_translator_run(VsTranslator *translator, const VsImage *image, GError **error);

/* The same in three parts, of which the first and the last may run on any thread. */
VsImage *vs_translator_to_scale(const VsTranslator *translator, const VsImage *image,
                                GError **error);
VsImage *vs_translator_run_at_scale(VsTranslator *translator, const VsImage *scaled,
                                    GError **error);
VsImage *vs_translator_from_scale(const VsImage *translated, const VsImage *image, GError **error);

/* What runs only the first stage of a chain, with the same weights, or NULL if the model has only
 * one. It belongs to `translator`. */
VsTranslator *vs_translator_first_stage(const VsTranslator *translator);
