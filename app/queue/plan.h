/* From a grid to a sweep's runs. Nothing here touches a disk, and every error is
 * VS_ERROR_INVALID_SETTING. */
#pragma once

#include "app/queue/sweep.h"

/* Gives the sweep a run for each point of `asked` that has none yet. An axis that `asked` lacks has
 * all the values that the sweep knows. `parent` is NULL unless the runs are forks. Returns the
 * VsSweepRun of those points, which the sweep keeps. After a failure the sweep is of no use. */
GPtrArray *vs_sweep_extend(VsSweep *sweep, const GPtrArray *asked, const VsSettings *parent,
                           GError **error);

/* "KEY=VALUE" for each of the sweep's axes that the run has, but for the method. */
GStrv vs_sweep_assignments(const VsSweep *sweep, const VsSweepRun *run);
