/* Making frames of a survey's pictures, with names, groups and splits. */
#pragma once

#include "app/datasets/survey.h"

/* Reports the pictures that are left out. Returns for each frame its VsKnownRule, or NULL. */
GPtrArray *vs_take_frames(VsSurvey *survey);
