/* How an object follows a job: it keeps it in a member, its slot. */
#pragma once

#include "app/jobs/job.h"

typedef void (*VsJobFinished)(gpointer owner, VsJob *job);

/* Takes and starts `job`, and abandons what the slot held. The slot is empty again by the time that
 * `finished` is called. The application stays until the job has ended, abandoned or not. */
void vs_job_slot_start(VsJob **slot, VsJob *job, VsJobFinished finished, gpointer owner);
/* Cancels the job and hears no more of it. An owner must do so on dispose. */
void vs_job_slot_abandon(VsJob **slot);

gboolean vs_job_was_cancelled(VsJob *job);
