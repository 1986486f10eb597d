/* Trains a run's record again, and compares. The replay keeps a copy of that record, so it can be
 * stopped and resumed without the original. */
#pragma once

#include "app/jobs/training.h"

#define VS_RUN_ORIGINAL "original"

/* Gives `run` the record in the folder `original`, at step 0. */
gboolean vs_replay_plan(VsOpenRun *run, const char *original, const VsTrainRequest *request,
                        GError **error);
/* Puts the copy into `folder`, which is out of sight. */
gboolean vs_replay_fill(const char *original, const char *folder, GError **error);

/* The step that the original had reached, or 0 if the run is no replay. */
int vs_replay_last_step(const VsOpenRun *run);
/* Says beforehand in what the training's engine differs from the original's. */
void vs_replay_warn(VsJob *job, const VsOpenRun *run, VsTraining *training);
/* For a replay that is saved at its last step. */
void vs_replay_judge(const VsOpenRun *run, VsReplayOutcome *outcome);
