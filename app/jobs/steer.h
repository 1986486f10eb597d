/* Steers a run through its folder, whichever process trains it. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/run-control.h"

/* Sends `order`, and waits for the run's answer. Fails with VS_ERROR_INVALID_SETTING if that is a
 * refusal, and otherwise if nobody trains the run. A request that has not been taken after
 * `patience` seconds, or when the job is cancelled, is withdrawn. */
VsJob *vs_steer_job_new(const char *run_folder, const VsOrder *order, double patience);
/* The step at which the order was carried out. */
int vs_steer_job_step(VsJob *job);

enum { VS_STEER_PATIENCE = 120 };

/* The same within another job. Returns that step, or -1. */
int vs_steer(VsJob *job, const char *run_folder, const VsOrder *order, double patience,
             GError **error);
