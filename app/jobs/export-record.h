/* Writes a run's record for publishing: all that a replay needs beside the frames. It has no
 * picture, weights, path or file name. `out` must be new or empty. */
#pragma once

#include "app/jobs/job.h"

VsJob *vs_export_record_job_new(const char *project, const char *run, const char *out);
