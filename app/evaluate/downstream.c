/* The paper's eval-2: what are the translations worth to a segmenter of real patients? */
#include "app/distortion/coverage.h"
#include "app/distortion/scoring.h"
#include "app/evaluate/dice.h"
#include "app/evaluate/results.h"
#include "app/evaluate/trial.h"
#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define PAPER_CLASS "liver"

/* How masks are read. */
typedef struct {
    const VsLessons *lessons;
    const VsClass *only;    /* if not NULL, its plane is 1 and that of all others 0 */
    const VsScores *marks;  /* if not NULL, distorted pixels have no class */
    const VsNumbering *run; /* if not NULL, its edits count */
} Labels;

typedef struct {
    VsEvaluation *evaluation;
    VsScoreTable *table;
    Labels labels;
    VsTrial real;
    VsSample *patients; /* with the digest of their masks as read here */
    GPtrArray *columns; /* for each column, a VsConfusion for each of the patients' frames */
} Downstream;

static gboolean is_called(const VsClass *class, const char *name)
{
    g_autofree char *number = g_strdup_printf("%u", class->value);
    g_autofree char *folded = g_utf8_casefold(class->name, -1);
    g_autofree char *asked = g_utf8_casefold(name, -1);

    return g_str_equal(folded, asked) || g_str_equal(number, name);
}

gboolean vs_downstream_class(const VsEvaluation *evaluation, guint32 *plane, GError **error)
{
    const VsEvaluateOptions *options = &evaluation->options;
    const VsLessons *lessons = evaluation->segmenter->lessons;
    const char *name = options->class || !options->paper ? options->class : PAPER_CLASS;
    g_autoptr(GString) known = g_string_new(NULL);

    for (*plane = 0; name && lessons && *plane < lessons->classes->len; ++*plane) {
        const VsClass *class = vs_plane_class(evaluation, *plane);

        if (class->shared < 0)
            continue;
        if (is_called(class, name))
            return TRUE;
        g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", class->name);
    }
    *plane = VS_NO_PLANE;
    return !options->class || known->len == 0 ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not a class that both domains have. These are: %s"), name,
                   known->str);
}

/* A class without a match is still not the one sought, so only ignored pixels have no class. */
static guint32 binary_plane(const Labels *labels, guint32 number)
{
    const GPtrArray *classes = labels->lessons->numbering->classes;

    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = classes->pdata[i];

        if (class->value == number && !class->ignored)
            return number == labels->only->value;
    }
    return VS_NO_PLANE;
}

static VsMask *read_binary(const Labels *labels, const VsFrame *frame, gint64 kept, GError **error)
{
    VsMask *mask = vs_numbering_read_edited(labels->lessons->numbering, frame, kept, NULL, error);
    guint32 number = 0;
    guint32 plane = binary_plane(labels, number);

    for (gsize i = 0; mask && i < (gsize)mask->width * mask->height; i++) {
        if (mask->values[i] != number) {
            number = mask->values[i];
            plane = binary_plane(labels, number);
        }
        mask->values[i] = plane;
    }
    return mask;
}

static VsMask *read_labels(gconstpointer data, const VsFrame *frame, GError **error)
{
    const Labels *labels = data;
    const gint64 kept = labels->run ? vs_numbering_kept(labels->run, frame) : 0;
    g_autoptr(VsMask) mask = labels->only
                                 ? read_binary(labels, frame, kept, error)
                                 : vs_lessons_read_edited(labels->lessons, frame, kept, error);

    if (mask && labels->marks &&
        !vs_scores_mark(labels->marks, frame, VS_DISTORTION_LIMIT, mask, VS_NO_PLANE, NULL, error))
        return NULL;
    return g_steal_pointer(&mask);
}

/* A trial's key has to cover its masks as it reads them. */
static VsSample *digested(const Downstream *self, const GPtrArray *frames, const Labels *labels,
                          GError **error)
{
    g_autoptr(VsSample) sample = vs_sample_new(frames, G_MAXUINT);

    return vs_sample_digest(sample, self->evaluation->job, read_labels, labels, error)
               ? g_steal_pointer(&sample)
               : NULL;
}

typedef struct {
    const Downstream *downstream;
    VsObserving *segmenter;
    GPtrArray *confusions;
} Examination;

static gboolean examine_frame(guint index, gpointer data, GError **error)
{
    const Examination *examination = data;
    const VsFrame *frame = examination->downstream->patients->frames->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);
    g_autoptr(VsMask) truth =
        image ? read_labels(&examination->downstream->labels, frame, error) : NULL;

    return truth && vs_count_segmentation(examination->segmenter, image, truth, frame->view,
                                          examination->confusions->pdata[index], error);
}

/* Adds the trial's result to the last column. `keep` leaves its model for another to go on from. */
static gboolean examine(Downstream *self, const VsTrial *trial, gboolean keep, GError **error)
{
    const VsEvaluation *evaluation = self->evaluation;
    const VsScoreColumn *column = self->table->columns->pdata[self->columns->len];
    g_autofree char *of_trial = vs_trial_key(trial);
    g_autofree char *key = vs_result_key("downstream", of_trial, self->patients->digest, NULL);
    GPtrArray *confusions = vs_confusions_new(self->patients->frames->len, trial->classes);

    g_ptr_array_add(self->columns, confusions);
    if (vs_confusions_recall(evaluation, key, confusions))
        return TRUE;
    vs_job_note(evaluation->job, _("Training a segmenter for eval-2: %s"), column->title);

    g_autoptr(VsObserving) segmenter = vs_trial_observe(trial, keep, error);
    Examination examination = {self, segmenter, confusions};
    const VsJobItems items = {_("Segmenting the held-out patients"), confusions->len,
                              g_get_num_processors(), examine_frame, &examination};

    return segmenter && vs_job_spread(evaluation->job, &vs_alone, &items, error) &&
           vs_confusions_keep(evaluation, key, confusions, error);
}

/* Two columns: a segmenter that learns from these frames alone, and then goes on with real ones. */
static gboolean examine_pair(Downstream *self, const VsContender *contender, const char *kind,
                             const char *title, const GPtrArray *frames, Labels labels,
                             GError **error)
{
    labels.run = contender->numbering;

    const char *run = contender->run ? contender->title : NULL;
    g_autoptr(VsSample) sample = digested(self, frames, &labels, error);
    g_autofree char *later_kind = g_strconcat(kind, "_then_real", NULL);
    g_autofree char *later_title = g_strdup_printf(_("%s, then real"), title);
    VsTrial first = self->real;
    VsTrial later = self->real;

    if (!sample)
        return FALSE;
    first.activity = _("Training on synthetic frames");
    first.sample = sample;
    first.mask_data = &labels;
    first.translations = contender->run ? contender->translations : NULL;
    later.after = &first;
    vs_score_table_add_column(self->table, kind, run, title);
    vs_score_table_add_column(self->table, later_kind, run, later_title);
    if (!examine(self, &first, TRUE, error) || !examine(self, &later, FALSE, error))
        return FALSE;
    vs_trial_forget(&first);
    return TRUE;
}

static void note_filter(VsEvaluation *evaluation, const VsContender *contender,
                        const GPtrArray *kept)
{
    g_autofree char *signals = vs_signal_list(contender->scores);
    double marked = 0;

    for (guint i = 0; evaluation->options.ignore_distorted && i < kept->len; i++)
        marked += (double)vs_scored_share(vs_scores_find(contender->scores, kept->pdata[i]),
                                          VS_DISTORTION_LIMIT) /
                  kept->len;
    vs_evaluation_note(evaluation,
                       _("The distortion filter keeps %u of the %u frames of %s, and ignores "
                         "%.1f%% of their pixels. Its signals: %s."),
                       kept->len, evaluation->teaching->frames->len, contender->title, 100 * marked,
                       signals);
}

static gboolean examine_filtered(Downstream *self, const VsContender *contender, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;
    const VsEvaluateOptions *options = &evaluation->options;
    const GPtrArray *all = evaluation->teaching->frames;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autofree char *title = g_strdup_printf(_("%s, filtered"), contender->title);
    Labels labels = self->labels;

    for (guint i = 0; i < all->len; i++) {
        const VsScoredFrame *scored = vs_scores_find(contender->scores, all->pdata[i]);

        if (scored && !(options->max_distortion > 0 &&
                        scored->scores[VS_SIGNAL_COMBINED] > options->max_distortion))
            g_ptr_array_add(kept, all->pdata[i]);
    }
    note_filter(evaluation, contender, kept);
    labels.marks = options->ignore_distorted ? contender->scores : NULL;
    return kept->len == 0 || examine_pair(self, contender, "filtered", title, kept, labels, error);
}

static gboolean examine_all(Downstream *self, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;

    vs_score_table_add_column(self->table, "real_only", NULL, _("Real only"));
    if (!examine(self, &self->real, FALSE, error))
        return FALSE;
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        if (!examine_pair(self, contender, contender->run ? "translated" : "untranslated",
                          contender->title, evaluation->teaching->frames, self->labels, error))
            return FALSE;
        if (contender->run && vs_evaluate_filters(&evaluation->options) &&
            !examine_filtered(self, contender, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean score_runs(VsEvaluation *evaluation, GError **error)
{
    const VsScoring what = {.has_split = TRUE, .split = VS_SPLIT_TRAIN};

    for (guint i = 0; i < evaluation->contenders->len; i++) {
        VsContender *contender = vs_contender(evaluation, i);

        if (!contender->run)
            continue;
        contender->scores = vs_score_run(evaluation->job, evaluation->engine, evaluation->project,
                                         evaluation->snapshot, contender->run, what, error);
        if (!contender->scores)
            return FALSE;
    }
    return TRUE;
}

static void explain(const Downstream *self)
{
    VsEvaluation *evaluation = self->evaluation;
    const VsEvaluateOptions *options = &evaluation->options;
    const guint shared = vs_sample_shared_videos(self->patients, evaluation->teaching->frames);
    g_autofree char *patients = vs_sample_text(evaluation->patients);
    g_autofree char *real = vs_sample_text(self->real.sample);
    g_autofree char *teaching = vs_sample_text(evaluation->teaching);
    g_autofree char *schedule = vs_trial_schedule_text(evaluation);
    GString *text = g_string_new(vs_evaluation_protocol(evaluation));

    g_string_append_printf(text,
                           _(" Tested on held-out real patients, inside the field of view: %s. "
                             "Real to learn from: %s. Synthetic: %s. Each training is %s."),
                           patients, real, teaching, schedule);
    if (self->labels.only)
        g_string_append_printf(text, _(" The task is “%s” against all else."),
                               self->labels.only->name);
    if (options->max_distortion > 0)
        g_string_append_printf(text, _(" The filter leaves out frames that score above %g."),
                               options->max_distortion);
    if (options->ignore_distorted)
        g_string_append_printf(text, _(" The filter ignores pixels with a distortion from %g up."),
                               (double)VS_DISTORTION_LIMIT);
    vs_score_table_explain(self->evaluation, self->table, self->patients,
                           self->patients->videos->len, g_string_free(text, FALSE));

    if (options->paper && !self->labels.only)
        vs_evaluation_note(evaluation, _("The paper’s eval-2 segments the liver. The domains share "
                                         "no class of that name, so all classes are segmented."));
    if (vs_sample_split(self->patients) != VS_SPLIT_TEST)
        vs_evaluation_note(
            evaluation,
            evaluation->segmenter->lessons->videos_unknown
                ? _("The real frames’ names tell no videos, so eval-2 is tested on the last frames "
                    "of their folder, which may show patients that it learnt from.")
                : _("The test split has no held-out real frames with masks, so eval-2 is tested "
                    "on the videos that check the project’s segmenter."));
    if (evaluation->patients->learnt)
        vs_evaluation_note(evaluation,
                           _("Runs learn their look from those very frames, so eval-2 may flatter "
                             "their translations. To hold patients out, add labelled real frames "
                             "of new ones to the test split."));
    if (shared > 0 && !evaluation->segmenter->lessons->videos_unknown)
        vs_evaluation_note(evaluation,
                           _("Held-out patients that are named as a video of the training renders: "
                             "%u of %u. If those renders were made from them, eval-2 flatters the "
                             "synthetic frames."),
                           shared, self->patients->videos->len);
}

static gboolean fill_table(VsEvaluation *evaluation, guint32 plane, VsScoreTable *table,
                           GError **error)
{
    const VsLessons *lessons = evaluation->segmenter->lessons;
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Downstream self = {evaluation, table, {.lessons = lessons}, .columns = columns};

    if (vs_evaluate_filters(&evaluation->options) && !score_runs(evaluation, error))
        return FALSE;
    self.labels.only = plane == VS_NO_PLANE ? NULL : vs_plane_class(evaluation, plane);

    g_autoptr(VsSample) real = digested(&self, lessons->learned, &self.labels, error);
    g_autoptr(VsSample) patients =
        real ? digested(&self, evaluation->patients->frames, &self.labels, error) : NULL;

    self.patients = patients;
    self.real = (VsTrial){.evaluation = evaluation,
                          .activity = _("Training on real frames"),
                          .classes = self.labels.only ? 2 : (int)lessons->classes->len,
                          .sample = real,
                          .read_mask = read_labels,
                          .mask_data = &self.labels};
    if (!patients || !examine_all(&self, error))
        return FALSE;
    vs_dice_fill_table(table, &(VsDiceResults){patients, self.labels.only ? NULL : lessons->classes,
                                               columns, evaluation->options.seed});
    explain(&self);
    return TRUE;
}

gboolean vs_add_downstream_table(VsEvaluation *evaluation, GError **error)
{
    VsScoreTable *table = vs_report_add_table(evaluation->report, "downstream",
                                              _("Are they worth learning from? (eval-2)"));
    GError *cause = NULL;
    guint32 plane;

    if (!vs_downstream_class(evaluation, &plane, error))
        return FALSE;
    if (!vs_evaluation_has_lessons(evaluation, plane == VS_NO_PLANE ? 2 : 1, table))
        return TRUE;
    if (evaluation->teaching->frames->len == 0)
        return vs_score_table_go_without(
            table, _("This needs renders with masks in the train split, translated by every run."),
            NULL, error);

    const GError *unreadable = evaluation->patients->failure ? evaluation->patients->failure
                                                             : evaluation->teaching->failure;

    if (unreadable)
        return vs_score_table_go_without(table, _("Its frames cannot all be read."),
                                         g_error_copy(unreadable), error);
    if (fill_table(evaluation, plane, table, &cause))
        return TRUE;
    g_ptr_array_set_size(table->columns, 0);
    return vs_score_table_go_without(table, _("Its segmenters could not all be trained."), cause,
                                     error);
}
