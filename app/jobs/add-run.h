/* Brings in a copy of a run folder from elsewhere, or refreshes one. The source is only read, and
 * may have been copied in the middle of training. What had to be left out is told in notes. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/run.h"

/* `name` may be NULL for the folder's own. */
VsJob *vs_add_run_job_new(const char *project, const char *source, const char *name);

typedef struct {
    char *name;
    gboolean refreshed; /* it was here already */
    VsRunState state;
    int steps_done, steps;
    int checkpoint; /* the newest whole one's step, or 0 */
    gboolean has_model;
    guint frames, missing_frames; /* that it learns from, and those that this project lacks */
} VsAddedRun;

const VsAddedRun *vs_add_run_job_result(VsJob *job);
