#include "app/evaluate/mark-tables.h"

#include "app/navigate/atlas.h"
#include "engine/metrics/significance.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const struct {
    const char *key, *title;
    gboolean lower_is_better, is_share;
} kinds[VS_MARK_COUNT] = {
    [VS_MARK_SSIM] = {"ssim", "SSIM", FALSE, TRUE},
    [VS_MARK_PSNR] = {"psnr", N_("PSNR, dB"), FALSE, FALSE},
    [VS_MARK_ABS_REL] = {"abs_rel", "AbsRel", TRUE, FALSE},
    [VS_MARK_SQ_REL] = {"sq_rel", N_("SqRel, mm"), TRUE, FALSE},
    [VS_MARK_RMSE] = {"rmse", N_("RMSE, mm"), TRUE, FALSE},
    [VS_MARK_RECALL] = {"recall", NULL, FALSE, TRUE},
    [VS_MARK_SHIFT] = {"feature_shift", N_("Feature shift"), TRUE, FALSE},
};

const char *vs_mark_key(VsMark mark)
{
    return kinds[mark].key;
}

char *vs_mark_title(const VsEvaluation *evaluation, VsMark mark)
{
    return mark == VS_MARK_RECALL ? g_strdup_printf(_("Recall within %g mm, by %s"),
                                                    VS_REGISTERED_MM, evaluation->report->retrieval)
                                  : g_strdup(_(kinds[mark].title));
}

char *vs_retrieval_sentence(const VsEvaluation *evaluation)
{
    const char *network = evaluation->report->retrieval;

    return network ? g_strdup_printf(_(" Recall is by %s."), network) : g_strdup("");
}

gboolean vs_column_has_mark(const VsMarks *marks, guint column, VsMark mark)
{
    return !isnan(vs_average(vs_marks_of(marks, column, mark), marks->frames));
}

gboolean vs_some_column_has_mark(const VsMarks *marks, VsMark mark)
{
    for (guint column = 0; column < marks->columns; column++)
        if (vs_column_has_mark(marks, column, mark))
            return TRUE;
    return FALSE;
}

void vs_add_mark_columns(const VsEvaluation *evaluation, VsScoreTable *table, VsMarkRange range)
{
    gboolean ceiling = FALSE;

    vs_evaluation_add_columns(evaluation, table);
    for (guint i = 0; i < range.count; i++)
        ceiling |= vs_column_has_mark(evaluation->marks, table->columns->len, range.first + i);
    if (ceiling)
        vs_score_table_add_column(table, VS_CEILING_COLUMN, NULL, _("Virtual"));
}

typedef struct {
    guint stretches;
    double *sums, *counts;
} Totals;

static void measure_mean(const guint *times, gconstpointer data, double *mean)
{
    const Totals *totals = data;
    double sum = 0, count = 0;

    for (guint i = 0; i < totals->stretches; i++) {
        sum += times[i] * totals->sums[i];
        count += times[i] * totals->counts[i];
    }
    *mean = count > 0 ? sum / count : (double)NAN;
}

VsEstimate vs_mean_over_cases(const VsEvaluation *evaluation, const double *values,
                              const VsSlice *slice)
{
    const VsCases *cases = evaluation->cases;
    const Totals totals = {cases->stretches, g_new0(double, cases->stretches),
                           g_new0(double, cases->stretches)};

    for (guint i = 0; i < cases->count; i++) {
        if (!isnan(values[i]) && (!slice || slice->holds[i])) {
            totals.sums[cases->list[i].stretch] += values[i];
            totals.counts[cases->list[i].stretch]++;
        }
    }

    g_autofree VsEstimate *mean = vs_bootstrap(
        &(VsStatistic){cases->stretches, 1, measure_mean, &totals}, evaluation->options.seed);

    g_free(totals.sums);
    g_free(totals.counts);
    return *mean;
}

static char *row_title(const VsEvaluation *evaluation, VsMark mark, const VsSlice *slice)
{
    if (!slice)
        return vs_mark_title(evaluation, mark);
    return mark == VS_MARK_RECALL
               ? g_strdup_printf(_("%s, by %s"), slice->title, evaluation->report->retrieval)
               : g_strdup(slice->title);
}

void vs_add_mark_row(const VsEvaluation *evaluation, VsScoreTable *table, VsMark mark,
                     const VsSlice *slice)
{
    g_autofree char *title = row_title(evaluation, mark, slice);
    VsScoreRow *row =
        vs_score_table_add_row(table, kinds[mark].key, slice ? slice->subject : NULL, title);

    row->lower_is_better = kinds[mark].lower_is_better;
    row->is_share = kinds[mark].is_share;
    for (guint column = 0; column < table->columns->len; column++)
        if (vs_column_has_mark(evaluation->marks, column, mark))
            row->cells[column] =
                vs_mean_over_cases(evaluation, vs_marks_of(evaluation->marks, column, mark), slice);
}

typedef struct {
    const VsCases *cases;
    const double *shift, *psnr;
} Scatter;

static void measure_correlation(const guint *times, gconstpointer data, double *correlation)
{
    const Scatter *scatter = data;
    g_autoptr(GArray) shift = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) psnr = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < scatter->cases->count; i++) {
        const gboolean known = !isnan(scatter->shift[i] + scatter->psnr[i]);

        for (guint time = 0; known && time < times[scatter->cases->list[i].stretch]; time++) {
            g_array_append_val(shift, scatter->shift[i]);
            g_array_append_val(psnr, scatter->psnr[i]);
        }
    }
    *correlation = vs_rank_correlation((double *)shift->data, (double *)psnr->data, shift->len);
}

static void add_correlation(VsEvaluation *evaluation, VsScoreTable *table)
{
    if (!vs_some_column_has_mark(evaluation->marks, VS_MARK_PSNR)) {
        vs_evaluation_note(evaluation, _("The feature shift has no correlation with PSNR, since "
                                         "that needs paired virtual frames."));
        return;
    }

    VsScoreRow *row = vs_score_table_add_row(table, "shift_psnr_correlation", NULL,
                                             _("Rank correlation with PSNR"));

    row->is_neutral = TRUE;
    row->is_share = FALSE;
    for (guint column = 0; column < table->columns->len; column++) {
        const Scatter scatter = {evaluation->cases,
                                 vs_marks_of(evaluation->marks, column, VS_MARK_SHIFT),
                                 vs_marks_of(evaluation->marks, column, VS_MARK_PSNR)};
        g_autofree VsEstimate *estimate = vs_bootstrap(
            &(VsStatistic){evaluation->cases->stretches, 1, measure_correlation, &scatter},
            evaluation->options.seed);

        row->cells[column] = *estimate;
    }
}

void vs_fill_mark_tables(VsEvaluation *evaluation)
{
    static const struct {
        const char *key;
        VsMarkRange range;
    } tables[] = {{"paired", {VS_MARK_SSIM, 2}},
                  {"depth", {VS_MARK_ABS_REL, 3}},
                  {"registration", {VS_MARK_RECALL, 1}},
                  {"features", {VS_MARK_SHIFT, 1}}};

    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        VsScoreTable *table = (VsScoreTable *)vs_report_table(evaluation->report, tables[i].key);
        const VsMarkRange range = tables[i].range;

        if (!table->protocol)
            continue;
        vs_add_mark_columns(evaluation, table, range);
        for (guint k = 0; k < range.count; k++)
            vs_add_mark_row(evaluation, table, range.first + k, NULL);
        if (range.first == VS_MARK_SHIFT)
            add_correlation(evaluation, table);
    }
}
