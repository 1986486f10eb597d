/* The labels, classes and splits of a known layout. */
#pragma once

#include "app/datasets/known-frames.h"

/* `rules` has for each of the dataset's frames its VsKnownRule, or NULL. Frames that have masks
 * already keep them, and the layout's classes apply only if those are its own. Returns whether they
 * apply. */
gboolean vs_known_label(VsSurvey *survey, const VsKnownLayout *layout, const GPtrArray *rules);
