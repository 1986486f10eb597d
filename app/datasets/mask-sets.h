/* Giving frames their mask pictures, and choosing where there are several sets of them. */
#pragma once

#include "app/datasets/survey.h"

/* Takes the survey's pictures that are masks. With `last_resort` false it takes none if the best
 * are in colour, which may show instances, so that shapes with class names can be tried first.
 * Fails if it cannot choose. */
gboolean vs_take_masks(VsSurvey *survey, gboolean last_resort, GError **error);
