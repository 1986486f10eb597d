/* The job that works a queue off: it trains one entry after another, and measures those of sweeps.
 * Any number may work on one queue, each on entries of its own. vs_job_cancel() saves the run, and
 * leaves its entry for the next worker. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"

/* With `sweep`, it takes only that one's entries, and also waits for those that others have taken.
 * A run that fails does not fail the job: only a queue that cannot be written does, or a device
 * that no longer works. */
VsJob *vs_worker_job_new(VsEngine *engine, const char *project_folder, const char *sweep);

/* The names of the runs that this job has brought to each end. */
typedef struct {
    GPtrArray *finished, *failed, *stopped;
} VsWorkerResult;

/* It may also be read after a failure. */
const VsWorkerResult *vs_worker_job_result(VsJob *job);
