/* Translates single frames for someone who is looking at them. */
#pragma once

#include "app/jobs/job.h"
#include "app/jobs/translations.h"
#include "app/project/project.h"
#include "engine/corrupt/corrupt.h"

/* Keeps the last run's models loaded, from one frame to the next. */
#define VS_TYPE_INSPECTOR (vs_inspector_get_type())
G_DECLARE_FINAL_TYPE(VsInspector, vs_inspector, VS, INSPECTOR, GObject)

VsInspector *vs_inspector_new(VsEngine *engine);

typedef struct {
    const char *run_folder;
    int step;             /* a checkpoint's, or VS_NEWEST_MODEL, which a run renews as it trains */
    const char *identity; /* NULL, or that of translations which need no check that they last */
    VsProjectSnapshot *snapshot;
    const VsFrame *frame;      /* of that snapshot */
    VsDomainKind domain;       /* its own: a run that translates the other one fails */
    VsImage *source;           /* its picture */
    VsCorruptions corruptions; /* are done to that first */
    gboolean in_view; /* a model gets only the field of view, as for `locate` and `evaluate` */
} VsInspectRequest;

/* Cancel a job whose frame is no longer wanted: if its turn has not come, it costs nothing. */
VsJob *vs_inspect_job_new(VsInspector *inspector, VsInspectRequest request);

typedef struct {
    VsImage *image;     /* of the frame's size */
    VsImage *corrupted; /* NULL unless the model was given that instead of the source */
    VsImage *cleaned;   /* NULL unless the model has a first stage */
    char *identity;     /* as vs_translations_identity() */
} VsInspectResult;

const VsInspectResult *vs_inspect_job_result(VsJob *job);
