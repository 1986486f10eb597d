/* The job that gives each frame of a patient's video its depth, and its place in that patient's
 * mesh. It needs no ground truth. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/video/frame-source.h"

#include <json-glib/json-glib.h>

typedef struct {
    const char *project, *run;
    const char *input;   /* a video, a picture, or a folder of either */
    const char *out;     /* new or empty. It gets everything or nothing */
    const char *anatomy; /* as for vs_anatomies_choose() */
    double picture_rate; /* frames a second of pictures, or 0 to give them no time */
    const VsSelection *selection;
} VsLocateRequest;

/* It does without depth or without poses if the project cannot give them, and fails if both. */
VsJob *vs_locate_job_new(VsEngine *engine, const VsLocateRequest *request);

typedef struct {
    guint fates[VS_FATE_COUNT];
    JsonObject *record; /* as in locate.json */
    char *mesh;         /* that the poses are in, or NULL */
    GPtrArray *skipped; /* VsSkippedFile */
} VsLocateResult;

const VsLocateResult *vs_locate_job_result(VsJob *job);
