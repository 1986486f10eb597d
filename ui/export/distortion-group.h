/* The Export page's choices about distortion, each with what it would remove.
 *
 *   "changed"   void (VsDistortionGroup *)   the choice or the scores did */
#pragma once

#include <adwaita.h>

#include "app/distortion/filter.h"
#include "ui/model/score-watch.h"

#define VS_TYPE_DISTORTION_GROUP (vs_distortion_group_get_type())
G_DECLARE_FINAL_TYPE(VsDistortionGroup, vs_distortion_group, VS, DISTORTION_GROUP,
                     AdwPreferencesGroup)

void vs_distortion_group_follow(VsDistortionGroup *self, VsScoreWatch *watch);
/* It stays on when the scores go, so that nothing is exported unfiltered by surprise. */
VsDistortionFilter vs_distortion_group_filter(VsDistortionGroup *self);
/* NULL unless they are current, and of all frames. */
VsScores *vs_distortion_group_scores(VsDistortionGroup *self);
