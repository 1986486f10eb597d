/* The Gaussians that a fit starts from. */
#pragma once

#include "engine/splat/gaussians.h"

/* From 1 to `most` of them, on the surfaces that the depth of the VsPosedFrame `frames` gives. If
 * none has depth, they are scattered through the space that an endoscope sees. */
GArray *vs_seed_gaussians(const GPtrArray *frames, guint most, guint64 seed);
