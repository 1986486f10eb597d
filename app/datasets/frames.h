/* Making frames of a survey's pictures, with names, groups and splits. */
#pragma once

#include "app/datasets/survey.h"

/* Reports the pictures that are left out. Returns for each frame its VsKnownRule, or NULL. */
GPtrArray *vs_take_frames(VsSurvey *survey);

/* Puts each video into the earliest split that any of its frames has, since lists that were drawn
 * up frame by frame would test on what was learned. */
void vs_keep_videos_whole(VsSurvey *survey);
