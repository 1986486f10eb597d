/* LabelMe's files: one JSON file of shapes for each frame. */
#pragma once

#include "app/datasets/survey.h"

/* Labels the frames for which the survey has such a document. Fails when cancelled, or if
 * they have too many classes. */
gboolean vs_take_labelme(VsSurvey *survey, GError **error);
