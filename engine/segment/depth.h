/* The depth network: the segmenter's network and trainer, with one output, which is the logarithm
 * of the depth in mm. */
#pragma once

#include "engine/segment/segmenter.h"

/* What it can learn, in mm. */
#define VS_NEAREST_DEPTH 0.5F
#define VS_FARTHEST_DEPTH 655.0F

/* The default: about three minutes on two cores. `frame` gives the size its shape. */
VsSegmenterPlan vs_depth_plan(VsSize frame);

/* A map in mm as the mask of a training frame, of `size`. Its levels are 3% apart, so that depth
 * travels with a picture as classes do. */
VsMask *vs_depth_levels(const VsPlanes *depth, VsSize size, GError **error);
float vs_level_log_depth(guint32 level);

gboolean vs_is_depth_net(const VsTensorSet *model);
/* The size that such a model takes. Fails with VS_ERROR_BAD_INPUT if it is none. */
gboolean vs_depth_net_size(const VsTensorSet *model, VsSize *size, GError **error);
/* The same, if it also has every tensor that its network needs. It takes no back end. */
gboolean vs_depth_net_check(const VsTensorSet *model, VsSize *size, GError **error);
/* A VsObservation: the logarithm at that size. */
VsValue *vs_observe_log_depth(VsValue *picture, const VsTensorSet *model, GError **error);
/* From that to mm, at any size. */
VsPlanes *vs_depth_from_log(const VsPlanes *log_depth, VsSize size);
