/* The job that scores a run, reads what the scores show, and writes the maps as pictures. */
#pragma once

#include "app/distortion/findings.h"
#include "app/distortion/scoring.h"

typedef struct {
    const char *project, *run;
    VsScoring what;
    float threshold; /* 0 for the default */
    const char *out; /* NULL, or a folder for the maps, in which nothing is overwritten */
} VsDistortionRequest;

VsJob *vs_distortion_job_new(VsEngine *engine, VsDistortionRequest request);

typedef struct {
    VsFindings *findings;
    GPtrArray *failed; /* the VsScoredFrame that were asked for and have no score */
    guint passed_over; /* frames that are blank or not in the run, and unlabelled renders */
} VsDistortionResult;

const VsDistortionResult *vs_distortion_job_result(VsJob *job);
