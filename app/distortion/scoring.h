/* Brings a run's stored scores up to date, as a part of any job. */
#pragma once

#include "app/distortion/scores.h"
#include "app/jobs/job.h"

/* Zeros ask for every frame. */
typedef struct {
    gboolean has_split; /* only the frames of `split` are needed */
    VsSplit split;
    VsSignal signal; /* it is an error if this one cannot be had */
    gboolean again;  /* even if the stored scores are current */
} VsScoring;

/* The VsFrame that `what` asks for. Fails if there is none, saying why. */
GPtrArray *vs_scoring_frames(const VsBasis *basis, VsScoring what, GError **error);

/* For a job's thread. It judges only the frames that have no current score, so with nothing changed
 * it leaves the engine alone. A frame whose files cannot be read gets a `failure`. If it fails or
 * is cancelled, the project keeps what it had. */
VsScores *vs_score_run(VsJob *job, VsEngine *engine, VsProject *project,
                       VsProjectSnapshot *snapshot, const char *run, VsScoring what,
                       GError **error);
