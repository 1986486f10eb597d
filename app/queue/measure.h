/* Measuring a sweep's runs, and keeping what was found. */
#pragma once

#include "app/queue/results.h"

/* Its last measurement, in a sweep's folder. */
#define VS_SWEEP_REPORT "measured.json"

/* For a job's thread. Measures the runs that are finished, which costs only what is not yet known,
 * and renews the sweep's files. */
VsSweepResults *vs_sweep_measure(VsJob *job, VsEngine *engine, const char *project_folder,
                                 const char *name, GError **error);
