/* What a run's scores show under one reading: the frames, worst first, with their regions, and
 * which class is taken for which. */
#pragma once

#include "app/distortion/scores.h"

#include <gio/gio.h>

typedef struct {
    const VsScoredFrame *scored;
    GArray *regions; /* VsBadRegion */
} VsFinding;

/* A cell of the confusion table. Where `looks` is `label`, it holds the frames in which that class
 * has no bad region. */
typedef struct {
    guint8 label, looks; /* as in VsBadRegion */
    double share;        /* of the pixels of `label` */
    GPtrArray *frames;   /* VsFrame, worst first */
} VsMixup;

typedef struct {
    VsScores *scores;
    VsReading reading;
    GArray *frames;    /* VsFinding, worst first */
    guint distorted;   /* how many of them reach the threshold */
    double mean;       /* of their scores */
    GPtrArray *mixups; /* VsMixup, by label and then by looks; no empty ones */
} VsFindings;

/* The VsScoredFrame of `frames` that have a score, worst first. It reads no file. */
GPtrArray *vs_scores_rank(const VsScores *scores, const GPtrArray *frames, VsSignal signal);

/* Of those of `frames` that have a score. Any reading but the default reads all their maps.
 * `cancellable` may be NULL. */
VsFindings *vs_findings_new(VsScores *scores, const GPtrArray *frames, VsReading reading,
                            GCancellable *cancellable, GError **error);
void vs_findings_free(VsFindings *findings);

/* NULL if that cell is empty. */
const VsMixup *vs_findings_mixup(const VsFindings *findings, guint8 label, guint8 looks);
