/* Which files of a folder are frames, and what goes with each of them. */
#pragma once

#include "app/datasets/survey.h"

/* Fills the survey's dataset with frames that have no sizes yet, or perhaps with none. Without a
 * `monitor` it stops once they have names and groups. */
gboolean vs_layout_read(VsSurvey *survey, const char *path, const VsScanMonitor *monitor,
                        GError **error);
