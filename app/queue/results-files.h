/* A sweep's results as files to hand on. None holds a frame, the name of a video or a path. */
#pragma once

#include "app/queue/results.h"

#define VS_SWEEP_JSON "results.json"
#define VS_SWEEP_TABLE "results.csv"
#define VS_SWEEP_RUNS "runs.csv"
#define VS_SWEEP_PLOT "plot.svg"

void vs_sweep_results_describe(const VsSweepResults *results, JsonObject *json);

/* Fails if `folder` has a file of one of those names that is not an earlier sweep's. */
gboolean vs_sweep_results_check_folder(const char *folder, GError **error);
/* Checks that, makes the folder if need be, and writes all four. */
gboolean vs_sweep_results_save(const VsSweepResults *results, const char *folder, GError **error);
