/* The figures of eval-2, from what its segmenters made of each frame. */
#pragma once

#include "app/evaluate/report.h"
#include "app/evaluate/sample.h"

typedef struct {
    const VsSample *patients;
    /* A VsClass for each plane, of which those that both domains have are scored. NULL for the
     * paper's binary form, in which plane 1 is scored. */
    const GPtrArray *classes;
    const GPtrArray *columns; /* for each of the table's, a VsConfusion for each frame */
    guint64 seed;
} VsDiceResults;

/* Adds the rows: Dice over all pixels, overall and for each class, and the median over each
 * patient's frames, with the median of those. */
void vs_dice_fill_table(VsScoreTable *table, const VsDiceResults *results);
