/* Where a run's scores stand, what would make them better, and the buttons that do it.
 *
 *   "scored"   void (VsScoringBox *)   a job of its own has scored the selected run */
#pragma once

#include "ui/common/job-view.h"
#include "ui/model/score-watch.h"

#define VS_TYPE_SCORING_BOX (vs_scoring_box_get_type())
G_DECLARE_FINAL_TYPE(VsScoringBox, vs_scoring_box, VS, SCORING_BOX, GtkBox)

/* Progress needs more width than the box has, so it shows in `job_view`. */
void vs_scoring_box_follow(VsScoringBox *self, VsScoreWatch *watch, VsJobView *job_view);
