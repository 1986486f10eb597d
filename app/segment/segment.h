/* The job that trains a project's segmenter, checks it on other videos and stores it. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/segment/stored.h"

/* Zeros stand for the defaults. */
typedef struct {
    int steps;
    guint64 seed;
    VsSize size;
    const char *encoder; /* "resnet18", "resnet34" or "resnet50" */
} VsSegmentOptions;

/* Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_segment_options_check(const VsSegmentOptions *options, GError **error);

/* `options` may be NULL. If the job fails or is cancelled, the project keeps what it had. */
VsJob *vs_segment_job_new(VsEngine *engine, VsProject *project, const VsSegmentOptions *options);
/* It is ready. */
const VsSegmenter *vs_segment_job_result(VsJob *job);

/* The same as a part of another job. */
VsSegmenter *vs_segment(VsJob *job, VsEngine *engine, const char *project_folder,
                        VsProjectSnapshot *snapshot, const VsSegmentOptions *options,
                        GError **error);
