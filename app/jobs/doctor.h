/* What this machine can use, and how long training would take on it. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "engine/methods/settings.h"

typedef struct {
    const VsBackendInfo *backend;
    gboolean gpu_is_owed; /* one was allotted and cannot be used, so jobs fail and `backend` is the
                             CPU */
    const char *default_preset;
    guint64 memory; /* bytes */
    gboolean cuda_built;
    const char *cuda_reason; /* why it is not used; NULL if it is */
} VsDoctorReport;

VsJob *vs_doctor_job_new(VsEngine *engine);
const VsDoctorReport *vs_doctor_job_result(VsJob *job);

/* Takes the engine for about a second. The result is the seconds that all the steps would take. */
VsJob *vs_estimate_job_new(VsEngine *engine, const VsSettings *settings);
double vs_estimate_job_result(VsJob *job);
