/* Begins a run from another's checkpoint. The parent is only read. */
#pragma once

#include "app/jobs/train-setup.h"

/* Gives `run` its checkpoint, and the parent's record up to there with the request's changes. */
gboolean vs_fork_plan(VsOpenRun *run, VsJob *job, const char *parent, const VsTrainRequest *request,
                      GError **error);
/* Puts that checkpoint and the history before it into `folder`, which is out of sight. */
gboolean vs_fork_fill(const VsOpenRun *run, const char *parent, const char *folder, GError **error);
