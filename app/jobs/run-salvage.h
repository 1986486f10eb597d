/* Takes what is whole from a run folder that was copied, or is written, in the midst of training.
 */
#pragma once

#include "app/jobs/job.h"
#include "app/project/run-record.h"

/* Fills `to`, which is out of sight, with all but the frames' list, and returns its record.
 * `checkpoint` gets the step of the newest whole one, or 0. */
VsRunRecord *vs_run_salvage(VsJob *job, const char *from, const char *to, int *checkpoint,
                            GError **error);
