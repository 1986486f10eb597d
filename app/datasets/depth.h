/* A frame's depth map. */
#pragma once

#include "app/datasets/dataset.h"
#include "engine/base/planes.h"
#include "engine/media/raster.h"

/* Like a mask, a map of `size` that fits sideways belongs to the picture as that is stored. */
gboolean vs_depth_lies_sideways(VsSize size, const VsFrame *frame);
/* The stored values, upright. The frame must have a `depth_path`. */
gboolean vs_frame_read_depth_raster(const VsFrame *frame, VsRaster *raster, GError **error);
/* The same in mm along the camera's z. It is 0 where the map has 0 or its highest value, which
 * stands for anything farther. Fails with VS_ERROR_BAD_INPUT if the unit is unknown. */
VsPlanes *vs_frame_read_depth(const VsFrame *frame, GError **error);
