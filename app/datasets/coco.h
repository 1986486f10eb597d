/* COCO's files: one JSON file of shapes for many frames. */
#pragma once

#include "app/datasets/survey.h"

/* Labels the frames that such documents of the survey list. Fails if two of them label a frame
 * differently, or if they have too many classes. */
gboolean vs_take_coco(VsSurvey *survey, GError **error);
