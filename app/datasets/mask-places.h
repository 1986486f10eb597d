/* Where labels lie that are not under the frames' own folder. */
#pragma once

#include "app/datasets/survey.h"

/* Checks the option that names masks, sets the dataset's `mask_folder` from it, and lists the
 * frames' folder without what it names. With no such option it only lists. */
gboolean vs_list_frames_folder(VsSurvey *survey, const char *path, GError **error);
/* Makes what the option names the survey's only masks and documents. */
gboolean vs_list_named_masks(VsSurvey *survey, GError **error);
/* Adds data/masks and data/depth for data/images, and data/masks/train for data/images/train. */
gboolean vs_list_beside(VsSurvey *survey, GError **error);
