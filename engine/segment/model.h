/* A segmenter's weights, between a store and a file. */
#pragma once

#include "engine/nets/deeplab.h"
#include "engine/segment/segmenter.h"

gboolean vs_is_segmenter(const VsTensorSet *weights);
/* The depth of a segmenter's encoder or of a bare ResNet, or 0 on failure. */
int vs_encoder_depth(const VsTensorSet *weights, GError **error);
/* From a bare ResNet it loads the encoder alone. */
gboolean vs_segmenter_load(VsStore *store, const VsTensorSet *weights, GError **error);
VsTensorSet *vs_segmenter_save(VsStore *store, const VsSegmenterPlan *plan, GError **error);

/* The logarithm of 20 mm. A depth network learns its distance from this, and its file includes it.
 */
#define VS_USUAL_LOG_DEPTH 3.0F
/* It also learns its output at this gain, since a new head's noise is as large as depth's whole
 * range, and would take most of the steps to fade. */
#define VS_LOG_DEPTH_GAIN 0.1F
