/* The selected run's distortion scores, for as long as they are current. It looks on a worker, and
 * only while its page is on screen: when the study changes, and every few seconds, since another
 * process may score the run or change a mask.
 *
 *   "changed"   void (VsScoreWatch *) */
#pragma once

#include "app/distortion/scores.h"
#include "ui/model/study.h"

#define VS_TYPE_SCORE_WATCH (vs_score_watch_get_type())
G_DECLARE_FINAL_TYPE(VsScoreWatch, vs_score_watch, VS, SCORE_WATCH, GObject)

/* What the last look found. Before the first look at a run and a snapshot, all is NULL. */
typedef struct {
    VsBasis *basis;    /* NULL if the run cannot be read, as are all but `lack` */
    GPtrArray *frames; /* the VsFrame that the run has translations of */
    GArray *steps;     /* of its checkpoints: int, rising */
    VsScores *scores;
    GError *lack; /* why there are none */
} VsRunScores;

/* `page` must outlive it. */
VsScoreWatch *vs_score_watch_new(VsStudy *study, GtkWidget *page);
VsStudy *vs_score_watch_study(VsScoreWatch *self);
/* It lasts until the next "changed". */
const VsRunScores *vs_score_watch_get(VsScoreWatch *self);
void vs_score_watch_look(VsScoreWatch *self);
