/* A scene in closed form: a patterned tube of 8 mm radius along z, which ends at 30 mm, lit from
 * the camera. The camera rolls as it goes in, a millimetre a frame. */
#pragma once

#include "engine/splat/gaussians.h"

void vs_tube_pose(int index, double pose[12]);
/* Its view is only right for a plain pinhole. */
VsPosedFrame *vs_tube_frame(const VsLens *lens, int index);
/* The fisheye of C3VD, for frames of 135x108. */
VsLens vs_tube_fisheye(void);
