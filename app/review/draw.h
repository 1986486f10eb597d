/* Which frames a review shows, and in what order. Nothing here touches the disk, and all follows
 * from the seed. */
#pragma once

#include "app/distortion/scores.h"
#include "app/export/picks.h"
#include "app/review/review.h"

/* A run that is under review. */
typedef struct {
    char *name;
    VsTranslations *translations;
    VsNumbering *numbering; /* of the classes of its source domain */
    VsPicks *picks;
    VsScores *scores; /* or NULL */
    int step;
    VsSize trained_size; /* 0 by 0 for another tool's output */
} VsReviewRun;

/* A candidate for an item. */
typedef struct {
    const VsFrame *frame;
    const VsReviewRun *runs[VS_REVIEW_SIDES]; /* none for a real frame */
} VsDraw;

/* Each of these gives all candidates (VsDraw), of which a review takes the first that it can read.
 * `runs` holds VsReviewRun. */

/* The runs take turns. No frame comes twice, since a scene that returns would give itself away. */
GArray *vs_draw_at_random(const GPtrArray *frames, const GPtrArray *runs, guint64 seed);
/* Of the scored pictures, those that await a verdict. */
GArray *vs_draw_worst_first(const GPtrArray *frames, const GPtrArray *runs);
/* The pairs of runs take turns, and each run is as often on the left as on the right. */
GArray *vs_draw_pairs(const GPtrArray *frames, const GPtrArray *runs, guint64 seed);
/* Never one that is left out or may have been filmed outside the body. */
GArray *vs_draw_real(const GPtrArray *frames, guint64 seed);

/* Those of these real VsFrame that do not seem to have been filmed outside the body. */
GPtrArray *vs_frames_inside_body(const GPtrArray *frames);

/* Shuffles the items unless they are worst first, and has `repeats` of them come again later. */
void vs_review_arrange(VsReview *review, guint repeats);
