/* The jobs that put a sweep into the queue, and that give its results. */
#pragma once

#include "app/queue/results.h"

/* What is NULL or 0 stays as the sweep has it, or else is the default. */
typedef struct {
    const char *project, *name;
    const char *const *values; /* as for vs_grid_read(), ..., NULL */
    const char *preset;
    const char *from, *at;
    const char *features; /* as in VsEvaluateOptions */
    int frames;
} VsSweepRequest;

/* Makes or extends the sweep, and queues those of the runs asked for that are not finished, failed
 * ones too. Without `values`, those are all of its runs. It adds all or none. */
VsJob *vs_sweep_job_new(VsEngine *engine, const VsSweepRequest *request);
/* How many of the runs asked for are now to be trained. */
guint vs_sweep_job_queued(VsJob *job);

/* Measures the finished runs, and renews the sweep's files. With a NULL `engine` it gives the last
 * results instead, but never stale ones. It saves the files into `out` too, unless that is NULL. */
VsJob *vs_sweep_results_job_new(VsEngine *engine, const char *project_folder, const char *name,
                                const char *out);
VsSweepResults *vs_sweep_results_job_result(VsJob *job);
