/* Depth, poses and the camera. */
#pragma once

#include "app/datasets/survey.h"

/* From the known layout of each frame that has a VsKnownRule in `rules`. */
void vs_geometry_from_layout(VsSurvey *survey, const GPtrArray *rules);
/* From depth maps that pair with the frames, and a camera.json and poses.csv as `simulate` writes.
 */
void vs_geometry_from_files(VsSurvey *survey);
