/* The problems that show only when a dataset's frames are compared. */
#pragma once

#include "app/datasets/survey.h"

void vs_health_find_duplicates(VsDataset *dataset);
/* `tallies` has for each frame a GArray of VsTally, or NULL. Clears `out_of_body` in renders. */
void vs_health_find_out_of_body(VsSurvey *survey, const GPtrArray *tallies);
/* Once the classes are described. */
void vs_health_find_strays(const VsSurvey *survey, const GPtrArray *tallies);
/* Programs that shrink PNGs give each file a palette of its own, whose indices are no classes. */
void vs_health_find_swapped_palettes(VsDataset *dataset, const GPtrArray *tallies);
