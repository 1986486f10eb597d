/* What has happened to a trained run, as marks and in words. Changes have the same numbers in both.
 */
#pragma once

#include "app/project/run-watch.h"
#include "ui/charts/marks.h"

/* `runs` holds VsRunSnapshot, whose places there are their styles. The marks of several name their
 * runs, and leave out plain checkpoints. */
GArray *vs_runs_marks(const GPtrArray *runs);
/* The number of its last change. */
guint vs_run_count_changes(const VsRunSnapshot *run);
/* Those of its next step. */
VsSettings *vs_run_present_settings(const VsRunSnapshot *run);
/* Adds the steps of its previews, as int. */
void vs_run_add_preview_steps(const VsRunSnapshot *run, GArray *steps);
/* A line for its fork and for each change and warning, newest first. */
char *vs_run_history_text(const VsRunSnapshot *run);
/* Such as "Fork of “first” at step 200", or NULL for a run that began by itself. */
char *vs_origin_text(const VsLineage *lineage);
/* Such as "Step 200, the best". */
char *vs_checkpoint_text(int step, int best);
/* Such as "Structure weight 5 → 2", for no more than `most` settings. Empty if none differs. */
char *vs_changes_text(const VsSettings *before, const VsSettings *after, const char *separator,
                      guint most);
