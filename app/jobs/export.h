/* Writes a run's translations with their labels, as a dataset for other people's trainers. */
#pragma once

#include "app/export/format.h"
#include "app/jobs/engine.h"
#include "app/jobs/job.h"

typedef struct {
    const char *project, *run;
    const char *out;         /* new or empty; it gets the whole dataset or nothing */
    VsExportOptions options; /* without a format it is `folder` */
    gboolean confirmed;      /* the user agrees that real frames leave the project */
} VsExportRequest;

VsJob *vs_export_job_new(VsEngine *engine, VsExportRequest request);

/* How many real frames would have left, if the job failed for want of `confirmed`; else 0. */
guint vs_export_job_unconfirmed(VsJob *job);
/* What the user is asked to agree to, after such a failure. */
char *vs_export_consent_text(VsJob *job);

typedef struct {
    VsExportPlan *plan; /* as carried out: a frame that could not be read has moved to `left_out` */
    VsExportLoss loss;
    char *key; /* the project's file that explains the neutral names, or NULL */
    double seconds_per_image;
} VsExportResult;

const VsExportResult *vs_export_job_result(VsJob *job);
/* Sentences on what the format could not hold or its trainers will miss, or NULL. */
char *vs_export_result_remarks(const VsExportResult *result);
