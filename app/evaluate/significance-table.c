/* Paired tests between every two columns. */
#include "app/evaluate/mark-tables.h"
#include "engine/metrics/significance.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* With more, the terminal would be flooded. */
enum { MOST_SHOWN_COLUMNS = 6 };

static double test(const VsEvaluation *evaluation, const double *differences)
{
    const VsCases *cases = evaluation->cases;
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint stretch = 0; stretch < cases->stretches; stretch++) {
        double sum = 0;
        guint count = 0;

        for (guint i = 0; i < cases->count; i++) {
            if (cases->list[i].stretch == stretch && !isnan(differences[i])) {
                sum += differences[i];
                count++;
            }
        }
        if (count > 0)
            g_array_append_val(sums, sum);
    }
    return vs_sign_flip_test((double *)sums->data, sums->len, evaluation->options.seed);
}

static VsScoreRow *add_row(VsScoreTable *table, VsMark mark, const char *ending,
                           const VsContender *reference, const char *title)
{
    g_autofree char *key = g_strconcat(vs_mark_key(mark), ending, NULL);
    VsScoreRow *row =
        vs_score_table_add_row(table, key, reference->run ? reference->title : "", title);

    row->is_neutral = TRUE;
    row->is_share = FALSE;
    return row;
}

static void compare_with(const VsEvaluation *evaluation, VsScoreTable *table, VsMark mark,
                         guint first)
{
    const VsMarks *marks = evaluation->marks;
    const VsContender *reference = vs_contender(evaluation, first);
    g_autofree char *name = vs_mark_title(evaluation, mark);
    g_autofree char *title = g_strdup_printf(_("%s: minus %s"), name, reference->title);
    VsScoreRow *difference = add_row(table, mark, "_difference", reference, title);
    VsScoreRow *p = add_row(table, mark, "_p", reference, "  p");
    double *differences = g_new(double, marks->frames);

    for (guint column = first + 1; column < table->columns->len; column++) {
        for (guint i = 0; i < marks->frames; i++)
            differences[i] =
                vs_marks_of(marks, column, mark)[i] - vs_marks_of(marks, first, mark)[i];
        difference->cells[column] = vs_mean_over_cases(evaluation, differences, NULL);
        p->cells[column].value = test(evaluation, differences);
    }
    g_free(differences);
}

static const char *what_is_missing(const VsEvaluation *evaluation)
{
    gboolean marked = FALSE;

    for (VsMark mark = 0; mark < VS_MARK_COUNT; mark++)
        for (guint column = 0; column + 1 < evaluation->contenders->len; column++)
            marked |= vs_column_has_mark(evaluation->marks, column, mark);
    if (evaluation->contenders->len < 2)
        return _("This needs two runs, or one and the untranslated frames.");
    if (!marked)
        return _("This needs a figure for each frame, and none of those tables could be made.");
    if (evaluation->cases->stretches < 2)
        return _("This needs a longer video, or two: neighbouring frames are too alike to count "
                 "as separate evidence.");
    return NULL;
}

void vs_add_significance_table(VsEvaluation *evaluation)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "significance", _("Could it be chance?"));
    const guint stretches = evaluation->cases->stretches;

    table->missing = g_strdup(what_is_missing(evaluation));
    if (table->missing)
        return;
    vs_evaluation_add_columns(evaluation, table);
    table->is_detail = table->columns->len > MOST_SHOWN_COLUMNS;
    for (VsMark mark = 0; mark < VS_MARK_COUNT; mark++)
        for (guint first = 0; first + 1 < table->columns->len; first++)
            if (vs_column_has_mark(evaluation->marks, first, mark))
                compare_with(evaluation, table, mark, first);

    g_autofree char *retrieval = vs_retrieval_sentence(evaluation);

    vs_marks_explain(
        evaluation, table, evaluation->cases->count,
        g_strdup_printf(_("Mean differences on the same frames. p is two-sided, from a paired "
                          "permutation test of whole stretches, and cannot be below %.2g here. It "
                          "is not corrected for the number of tests, and does not cover the luck "
                          "of training.%s"),
                        stretches > VS_EXACT_UNITS ? 1.0 / VS_SIGN_DRAWS
                                                   : ldexp(2, -(int)stretches),
                        retrieval));
}
