/* Writes runs' curves for other programs. An earlier export to the same place is replaced. */
#pragma once

#include "app/jobs/job.h"

typedef enum {
    VS_CURVES_CSV,         /* one file, with a row for each run and step */
    VS_CURVES_TENSORBOARD, /* a folder, with a folder for each run */
} VsCurveFormat;

/* `runs` are names, ending with NULL. If there are none, all that were trained are meant. */
VsJob *vs_export_curves_job_new(const char *project, const char *const *runs, VsCurveFormat format,
                                const char *out);

typedef struct {
    guint runs;
    guint64 steps; /* of all together */
} VsExportedCurves;

const VsExportedCurves *vs_export_curves_job_result(VsJob *job);
