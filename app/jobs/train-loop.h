/* Makes a training's steps, and carries out orders between them. All ranks call it alike. */
#pragma once

#include "app/jobs/inbox.h"
#include "app/jobs/training.h"

typedef struct {
    VsJob *job;
    const VsTeam *team;
    const VsOpenRun *run;
    VsTraining *training;
    VsInbox *inbox;
    int last_step; /* the run is finished there if that is its total, and else stopped */
} VsTrainLoop;

/* Succeeds with the run saved, at `last_step` or where it was told to stop. */
gboolean vs_train_loop(const VsTrainLoop *loop, GError **error);
