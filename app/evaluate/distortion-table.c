/* What the stored distortion scores say of the evaluated renders. */
#include "app/distortion/coverage.h"
#include "app/evaluate/evaluation.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const VsSample *sample;
    const VsScores *scores;
} Scored;

static void measure(const guint *times, gconstpointer data, double *values)
{
    const Scored *scored = data;
    double frames = 0;
    double sum = 0;
    double distorted = 0;

    for (guint i = 0; i < scored->sample->frames->len; i++) {
        const guint weight = times[scored->sample->video_of[i]];
        const float score = vs_scores_find(scored->scores, scored->sample->frames->pdata[i])
                                ->scores[VS_SIGNAL_COMBINED];

        frames += weight;
        sum += weight * (double)score;
        distorted += score >= VS_DISTORTION_LIMIT ? weight : 0;
    }
    values[0] = sum / frames;
    values[1] = distorted / frames;
}

static gboolean covers(const VsScores *scores, const VsSample *sample)
{
    for (guint i = 0; scores && i < sample->frames->len; i++) {
        if (!vs_scores_find(scores, sample->frames->pdata[i]))
            return FALSE;
    }
    return scores != NULL;
}

/* Each further signal finds more, so runs that were scored with different ones do not compare. */
static char *describe_signals(const VsScoreTable *table, const GPtrArray *columns)
{
    g_autofree char *first = vs_signal_list(columns->pdata[0]);
    g_autoptr(GString) each = g_string_new(NULL);
    gboolean alike = TRUE;

    for (guint i = 0; i < columns->len; i++) {
        g_autofree char *signals = vs_signal_list(columns->pdata[i]);

        alike &= g_str_equal(signals, first);
        g_string_append_printf(each, "%s%s (%s)", i > 0 ? "; " : "",
                               ((const VsScoreColumn *)table->columns->pdata[i])->title, signals);
    }
    return alike ? g_strdup_printf(_("Signals: %s."), first)
                 : g_strdup_printf(_("The columns do not compare, since their signals differ: %s."),
                                   each->str);
}

void vs_add_distortion_table(VsEvaluation *evaluation)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "distortion", _("How much is distorted?"));
    const VsSample *sample =
        evaluation->labelled->frames->len > 0 ? evaluation->labelled : evaluation->renders;
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) unscored = g_string_new(NULL);

    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        if (covers(contender->scores, sample)) {
            vs_score_table_add_column(table, "translated", contender->title, contender->title);
            g_ptr_array_add(columns, contender->scores);
        } else if (contender->run) {
            g_string_append_printf(unscored, "%s%s", unscored->len > 0 ? ", " : "",
                                   contender->title);
        }
    }

    g_autofree char *lack = g_strdup_printf(
        _("These runs had no current distortion scores for these renders: %s. "
          "Score them with the “distortion” command, or on the Inspect page, and evaluate again."),
        unscored->str);
    g_autofree char *frames = vs_sample_text(sample);

    if (columns->len == 0) {
        table->missing = g_steal_pointer(&lack);
        return;
    }
    if (unscored->len > 0)
        vs_evaluation_note(evaluation, "%s", lack);
    vs_score_table_add_row(table, "mean_score", NULL, _("Mean score"))->lower_is_better = TRUE;
    vs_score_table_add_row(table, "distorted_share", NULL, _("Share of distorted frames"))
        ->lower_is_better = TRUE;
    for (guint i = 0; i < columns->len; i++) {
        const Scored scored = {sample, columns->pdata[i]};

        vs_score_table_fill(table, i, &(VsStatistic){sample->videos->len, 2, measure, &scored},
                            evaluation->options.seed);
    }

    g_autofree char *signals = describe_signals(table, columns);

    vs_score_table_explain(
        evaluation, table, sample, sample->videos->len,
        g_strdup_printf(_("Verisim’s own measure, which the paper lacks: the stored combined "
                          "scores of %s. A frame is distorted from a score of %g. %s"),
                        frames, (double)VS_DISTORTION_LIMIT, signals));
}
