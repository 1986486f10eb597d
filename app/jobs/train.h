/* Trains a run: a new one, a fork, a replay, or one that has begun. Its curves and previews are in
 * its folder, where app/project/run-watch.h follows them and app/jobs/steer.h steers it.
 * vs_job_cancel() saves a checkpoint and stops. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/run-tree.h"
#include "app/project/run.h"

/* What is NULL comes from the run that is resumed, or else is the default. */
typedef struct {
    const char *project; /* its folder */
    const char *run;
    gboolean resume;
    const char *method;
    const char *preset;
    const char *const *settings; /* "name=value", ..., NULL; "steps=N" also extends a run */
    const char *clean;           /* a folder of real frames without artifacts, for local-global */
    /* A new run may have one of these two origins. Each is a run's name or a folder. */
    const char *from;   /* forks it; `settings` are what is to differ */
    const char *at;     /* with `from`: a checkpoint's step, "best", "now", or NULL for "newest" */
    const char *replay; /* trains its record again from step 0 */
    const char *ticket; /* kept in a new run's record, so that its maker can recognise it */
} VsTrainRequest;

VsJob *vs_train_job_new(VsEngine *engine, const VsTrainRequest *request);

/* A pause begins after the present step, saves a checkpoint, and keeps the run's lock. */
void vs_train_job_set_paused(VsJob *job, gboolean paused);
/* Changes a live setting from the next step on, and records it. A value that cannot be is refused
 * here and now, with VS_ERROR_INVALID_SETTING, and training goes on. */
gboolean vs_train_job_change(VsJob *job, const char *name, const char *text, GError **error);

typedef struct {
    VsReplayVerdict verdict;
    int first_difference; /* the first step whose losses differ, or 0 if none is known to */
    GStrv causes;  /* "build", "device", "precision", "threads", "ranks", "frames" or "settings" */
    char *summary; /* the verdict and its causes, for people */
} VsReplayOutcome;

typedef struct {
    char *folder;
    char *model; /* the path of model.safetensors, or NULL if stopped before the first step */
    char *method, *preset, *device, *precision;
    char *feature_network;   /* or NULL */
    int steps_done, steps;   /* equal, unless it was stopped */
    gboolean is_done;        /* it got there, or a replay to where its original was */
    int resumed_from;        /* the step at which this job began */
    gboolean exact;          /* FALSE if the bits may differ from a run that never stopped */
    double seconds_per_step; /* the mean of the last hundred steps, waiting for frames included */
    GStrv loss_names;
    float losses[VS_MAX_LOSSES]; /* of the last step */
    VsLineage lineage;
    VsReplayOutcome replay;
} VsTrainResult;

const VsTrainResult *vs_train_job_result(VsJob *job);

/* The preset of a new run that names none. */
const char *vs_default_preset(const VsBackendInfo *backend);
