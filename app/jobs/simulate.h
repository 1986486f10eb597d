/* Renders a dataset on all cores. */
#pragma once

#include "app/jobs/job.h"
#include "engine/simulate/simulate.h"

VsJob *vs_simulate_job_new(const VsSimulation *simulation, const char *folder);

/* The same as a part of another job, on that job's thread. */
gboolean vs_simulate(VsJob *job, const char *activity, const VsSimulation *simulation,
                     const char *folder, GError **error);
