/* The tables that are made of marks. */
#pragma once

#include "app/evaluate/marks.h"

/* Gives the markers' tables their rows. */
void vs_fill_mark_tables(VsEvaluation *evaluation);
void vs_add_slice_tables(VsEvaluation *evaluation);
void vs_add_significance_table(VsEvaluation *evaluation);

/* The rest is what those share. */

const char *vs_mark_key(VsMark mark);
/* A recall's names the retrieval network. */
char *vs_mark_title(const VsEvaluation *evaluation, VsMark mark);
/* So does this, which begins with a space, or is empty if there is no recall. */
char *vs_retrieval_sentence(const VsEvaluation *evaluation);
gboolean vs_column_has_mark(const VsMarks *marks, guint column, VsMark mark);
gboolean vs_some_column_has_mark(const VsMarks *marks, VsMark mark);
/* The contenders', and the virtual frames' if they have one of those marks. */
void vs_add_mark_columns(const VsEvaluation *evaluation, VsScoreTable *table, VsMarkRange range);
/* Of all cases if `slice` is NULL. */
void vs_add_mark_row(const VsEvaluation *evaluation, VsScoreTable *table, VsMark mark,
                     const VsSlice *slice);
/* The mean of a value for each case, passing over NAN. */
VsEstimate vs_mean_over_cases(const VsEvaluation *evaluation, const double *values,
                              const VsSlice *slice);
