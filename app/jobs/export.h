/* Writes a run's translations with their labels, in the `folder` format. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/project.h"

typedef struct {
    char *name;         /* of the frame, or of a file that never became one */
    const char *reason; /* as vs_problem_kind_name() */
    char *cause;        /* a phrase for the user, which names no folder */
} VsLeftOut;

typedef struct {
    VsProjectSnapshot *snapshot;
    GPtrArray *frames; /* VsFrame: what goes in */
    guint masks;       /* how many of those have a label */
    guint splits[VS_SPLIT_COUNT];
    GPtrArray *left_out; /* VsLeftOut */
} VsExportPlan;

/* What an export would hold. It only counts, so any thread may call it. */
VsExportPlan *vs_export_plan_new(VsProjectSnapshot *snapshot);
void vs_export_plan_free(VsExportPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsExportPlan, vs_export_plan_free)

/* `out` must be new or empty. It gets the whole dataset or nothing. */
VsJob *vs_export_job_new(VsEngine *engine, const char *project, const char *run, const char *out);

typedef struct {
    VsExportPlan *plan; /* as carried out: a frame that could not be read has moved to `left_out` */
    double seconds_per_image;
} VsExportResult;

const VsExportResult *vs_export_job_result(VsJob *job);
