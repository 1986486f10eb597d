/* From a frame's calibrated measures to its maps. */
#pragma once

#include "engine/base/planes.h"
#include "engine/distortion/distortion.h"

/* `evidence` has an entry for each signal but the combined one, and only structure's must be there.
 */
VsDistortion *vs_distortion_combine(VsPlanes *const evidence[VS_SIGNAL_COUNT],
                                    const VsMask *labels);

/* The most that any plane has at a pixel, or minus infinity. `which` may be NULL. */
float vs_strongest_evidence(const VsPlanes *evidence, gsize pixel, int *which);
