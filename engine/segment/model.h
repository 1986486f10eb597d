/* A segmenter's weights, between a store and a file. */
#pragma once

#include "engine/base/image.h"
#include "engine/nets/deeplab.h"

gboolean vs_is_segmenter(const VsTensorSet *weights);
/* The depth of a segmenter's encoder or of a bare ResNet, or 0 on failure. */
int vs_encoder_depth(const VsTensorSet *weights, GError **error);
/* From a bare ResNet it loads the encoder alone. */
gboolean vs_segmenter_load(VsStore *store, const VsTensorSet *weights, GError **error);
VsTensorSet *vs_segmenter_save(VsStore *store, VsSize size, GError **error);
