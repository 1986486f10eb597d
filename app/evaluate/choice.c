#include "app/evaluate/choice.h"

#include "app/evaluate/trial.h"
#include "app/jobs/job-private.h"
#include "app/project/digest.h"
#include "app/project/run-frames.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* What has been learnt from in one domain. A split does not tell: it can be changed after
 * training, and can hold copies of another's frames. */
typedef struct {
    GHashTable *videos, *fingerprints;
} Learnt;

typedef struct {
    VsEvaluation *evaluation;
    Learnt learnt[VS_DOMAIN_COUNT];
    const char *first_run;
    char *first_lessons; /* the digest of the frames that it learnt from */
} Chooser;

/* Of the frames that a better choice would have had. */
typedef struct {
    guint untranslated, learnt;
} Omitted;

static void add_learnt(Learnt *learnt, VsFrame *frame)
{
    g_hash_table_add(learnt->videos, frame->group);
    if (frame->fingerprint)
        g_hash_table_add(learnt->fingerprints, &frame->fingerprint);
}

static gboolean is_learnt(const Learnt *learnt, const VsFrame *frame)
{
    return g_hash_table_contains(learnt->videos, frame->group) ||
           g_hash_table_contains(learnt->fingerprints, &frame->fingerprint);
}

/* Otherwise what more frames did would be put down to a setting. */
static void note_other_frames(Chooser *self, const char *run, const VsRunFrames *frames)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *listed = vs_run_frames_of(frames, domain);

        for (guint i = 0; i < listed->len; i++) {
            const VsFrame *frame = listed->pdata[i];

            vs_checksum_add(checksum, "%d %d %s", domain, frame->mask_path != NULL,
                            frame->image_path);
        }
    }
    if (!self->first_run) {
        self->first_run = run;
        self->first_lessons = g_strdup(g_checksum_get_string(checksum));
    } else if (!g_str_equal(self->first_lessons, g_checksum_get_string(checksum))) {
        vs_evaluation_note(self->evaluation,
                           _("%s learnt from other frames than %s, so they differ in more than "
                             "their settings."),
                           run, self->first_run);
    }
}

static void add_run(Chooser *self, const VsContender *contender)
{
    VsEvaluation *evaluation = self->evaluation;
    const char *project = vs_project_folder(evaluation->project);
    g_autofree char *folder = vs_run_folder(project, contender->run);
    g_autoptr(VsRunFrames) frames = vs_run_frames_list(folder, project, evaluation->snapshot, NULL);

    if (!frames)
        vs_evaluation_note(evaluation,
                           _("The list of frames that %s learnt from cannot be read, so they are "
                             "taken to be the present train split."),
                           contender->title);
    else if (evaluation->options.spares_test)
        note_other_frames(self, contender->title, frames);
    for (VsDomainKind domain = 0; frames && domain < VS_DOMAIN_COUNT; domain++) {
        g_autoptr(GPtrArray) present = vs_run_frames_present(frames, evaluation->snapshot, domain);

        for (guint i = 0; i < present->len; i++)
            add_learnt(&self->learnt[domain], present->pdata[i]);
    }
}

/* The train split always counts, since segmenters learn from it, and another tool may have. */
static void find_learnt(Chooser *self)
{
    const VsEvaluation *evaluation = self->evaluation;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_autoptr(GPtrArray) train =
            vs_frames_in_split(&evaluation->snapshot->domains[domain], VS_SPLIT_TRAIN);

        self->learnt[domain] = (Learnt){g_hash_table_new(g_str_hash, g_str_equal),
                                        g_hash_table_new(g_int64_hash, g_int64_equal)};
        for (guint i = 0; i < train->len; i++)
            add_learnt(&self->learnt[domain], train->pdata[i]);
    }
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        if (contender->run && !vs_translations_are_imported(contender->translations))
            add_run(self, contender);
    }
}

static GPtrArray *without_learnt(const Learnt *learnt, const GPtrArray *all, Omitted *omitted)
{
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++) {
        if (!is_learnt(learnt, all->pdata[i]))
            g_ptr_array_add(frames, all->pdata[i]);
    }
    omitted->learnt += all->len - frames->len;
    return frames;
}

/* Columns can be compared only on the same frames, so a frame needs every run's translation. */
static GPtrArray *usable_frames(const VsEvaluation *evaluation, VsDomainKind domain, VsSplit split,
                                Omitted *omitted)
{
    g_autoptr(GPtrArray) all = vs_frames_in_split(&evaluation->snapshot->domains[domain], split);
    const gboolean translated = domain == vs_evaluation_source(evaluation);
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++) {
        gboolean usable = TRUE;

        for (guint k = 0; usable && translated && k < evaluation->contenders->len; k++)
            usable = vs_translations_has(vs_contender(evaluation, k)->translations, all->pdata[i]);
        if (usable)
            g_ptr_array_add(frames, all->pdata[i]);
    }
    omitted->untranslated += all->len - frames->len;
    return frames;
}

typedef struct {
    GPtrArray *frames;
    gboolean held_out;
    Omitted omitted;
} Choice;

/* The best frames to judge by of which there are `fewest`; else the most that there are. */
static Choice choose(const Chooser *self, VsDomainKind domain, guint fewest)
{
    static const struct {
        VsSplit split;
        gboolean held_out;
    } best_first[] = {{VS_SPLIT_TEST, TRUE},
                      {VS_SPLIT_VALIDATION, TRUE},
                      {VS_SPLIT_TRAIN, FALSE},
                      {VS_SPLIT_TEST, FALSE},
                      {VS_SPLIT_VALIDATION, FALSE}};
    Choice choice = {.frames = g_ptr_array_new()};

    for (guint i = 0; choice.frames->len < fewest && i < G_N_ELEMENTS(best_first); i++) {
        if (best_first[i].split == VS_SPLIT_TEST && self->evaluation->options.spares_test)
            continue;

        const gboolean held_out = best_first[i].held_out;
        Omitted *omitted = i < VS_SPLIT_COUNT ? &choice.omitted : &(Omitted){0};
        g_autoptr(GPtrArray) usable =
            usable_frames(self->evaluation, domain, best_first[i].split, omitted);
        g_autoptr(GPtrArray) frames = held_out
                                          ? without_learnt(&self->learnt[domain], usable, omitted)
                                          : g_ptr_array_ref(usable);

        if (frames->len > choice.frames->len) {
            g_ptr_array_unref(choice.frames);
            choice.frames = g_steal_pointer(&frames);
            choice.held_out = held_out;
        }
    }
    return choice;
}

static VsSample *sample_of(const VsEvaluation *evaluation, const GPtrArray *frames,
                           gboolean held_out)
{
    const VsEvaluateOptions *options = &evaluation->options;
    const guint usual = options->paper ? G_MAXUINT : VS_EVALUATE_FRAMES;
    VsSample *sample = vs_sample_new(frames, options->frames > 0 ? (guint)options->frames : usual);

    sample->learnt = !held_out;
    return sample;
}

static void note_learnt(VsEvaluation *evaluation, const char *what, guint count)
{
    if (count > 0)
        vs_evaluation_note(evaluation,
                           _("%s of the test or validation split that are not held out: %u. A run "
                             "has learnt from their videos, which were in the train split when it "
                             "began, or the same pictures are among those to learn from."),
                           what, count);
}

static void note_renders(VsEvaluation *evaluation, const Choice *choice)
{
    const guint lacking = choice->omitted.untranslated;

    if (lacking > 0)
        vs_evaluation_note(evaluation,
                           g_dngettext(GETTEXT_PACKAGE,
                                       "%u render is left out, since a run lacks its translation.",
                                       "%u renders are left out, since a run lacks their "
                                       "translations.",
                                       lacking),
                           lacking);
    note_learnt(evaluation, _("Renders"), choice->omitted.learnt);
    if (!choice->held_out && evaluation->options.spares_test)
        vs_evaluation_note(evaluation,
                           _("No validation render is held out, so the figures are on the %s "
                             "split, which the runs have learnt from. The test split is kept "
                             "for the final result. To hold renders out, add new ones to the "
                             "validation split."),
                           evaluation->report->split);
    else if (!choice->held_out)
        vs_evaluation_note(evaluation,
                           _("No held-out render can be used, so the figures are on the %s split, "
                             "which the runs have learnt from, and may flatter them. To hold "
                             "renders out, add new ones to the test split."),
                           evaluation->report->split);
    else if (vs_sample_split(evaluation->renders) == VS_SPLIT_VALIDATION &&
             !evaluation->options.spares_test)
        vs_evaluation_note(evaluation, _("No test render can be used, so the figures are on the "
                                         "validation split."));
}

static gboolean choose_renders(const Chooser *self, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;
    const Choice choice = choose(self, VS_SYNTHETIC, 1);
    g_autoptr(GPtrArray) frames = choice.frames;
    g_autoptr(GPtrArray) labelled = vs_frames_labelled(frames);

    if (frames->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       choice.omitted.untranslated > 0
                           ? _("No render has a translation in all of these runs. Evaluate them "
                               "one at a time")
                           : _("The project has no renders to evaluate on"));
    evaluation->renders = sample_of(evaluation, frames, choice.held_out);
    evaluation->labelled = sample_of(evaluation, labelled, choice.held_out);
    evaluation->report->split = g_strdup(vs_split_name(vs_sample_split(evaluation->renders)));
    note_renders(evaluation, &choice);
    return TRUE;
}

static void choose_real(const Chooser *self)
{
    VsEvaluation *evaluation = self->evaluation;
    const Choice choice = choose(self, VS_REAL, 2); /* as a distance needs */
    g_autoptr(GPtrArray) frames = choice.frames;

    evaluation->real = sample_of(evaluation, frames, choice.held_out);
    if (vs_evaluate_measures_realism(&evaluation->options))
        note_learnt(evaluation, _("Real frames"), choice.omitted.learnt);
}

static void choose_teaching(VsEvaluation *evaluation)
{
    g_autoptr(GPtrArray) renders =
        usable_frames(evaluation, VS_SYNTHETIC, VS_SPLIT_TRAIN, &(Omitted){0});
    g_autoptr(GPtrArray) teaching = vs_frames_labelled(renders);
    const VsSegmenterPlan plan = vs_trial_plan(evaluation, 2, teaching->len);

    /* More frames than its steps can show a segmenter would be translated for nothing. */
    evaluation->teaching =
        vs_sample_new(teaching, (guint)MIN((guint64)plan.steps * plan.batch, G_MAXUINT));
}

static void choose_patients(const Chooser *self)
{
    VsEvaluation *evaluation = self->evaluation;
    const Learnt *learnt = &self->learnt[VS_REAL];
    const GPtrArray *checking = evaluation->segmenter->lessons->held_out;
    Omitted omitted = {0};
    g_autoptr(GPtrArray) test = usable_frames(evaluation, VS_REAL, VS_SPLIT_TEST, &omitted);
    g_autoptr(GPtrArray) labelled = vs_frames_labelled(test);
    g_autoptr(GPtrArray) patients = without_learnt(learnt, labelled, &omitted);

    if (patients->len == 0 && ((const VsFrame *)checking->pdata[0])->split != VS_SPLIT_TRAIN) {
        g_ptr_array_unref(patients);
        patients = without_learnt(learnt, checking, &omitted);
    }
    evaluation->patients =
        sample_of(evaluation, patients->len > 0 ? patients : checking, patients->len > 0);
    note_learnt(evaluation, _("Labelled real frames"), omitted.learnt);
}

static GHashTable *learnt_datasets(const Chooser *self)
{
    const GPtrArray *frames = self->evaluation->snapshot->domains[VS_REAL].frames;
    GHashTable *datasets = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < frames->len; i++)
        if (is_learnt(&self->learnt[VS_REAL], frames->pdata[i]))
            g_hash_table_add(datasets, (gpointer)((VsFrame *)frames->pdata[i])->dataset);
    return datasets;
}

static void note_cases(VsEvaluation *evaluation, const Choice *choice)
{
    if (choice->omitted.untranslated > 0)
        vs_evaluation_note(
            evaluation,
            _("Real frames that are left out, since a run lacks their translations: %u."),
            choice->omitted.untranslated);
    note_learnt(evaluation, _("Real frames"), choice->omitted.learnt);
    if (!choice->held_out)
        vs_evaluation_note(
            evaluation,
            _("No held-out real frame can be used, so the figures are on the %s "
              "split, which the runs have learnt from, and may flatter them. To "
              "hold frames out, add new ones to the %s split."),
            evaluation->report->split,
            vs_split_name(evaluation->options.spares_test ? VS_SPLIT_VALIDATION : VS_SPLIT_TEST));
    if (evaluation->cases->damaged_records > 0)
        vs_evaluation_note(
            evaluation,
            _("Folders whose corruptions.json cannot be read: %u. Their frames count "
              "as not corrupted."),
            evaluation->cases->damaged_records);
}

static gboolean choose_for_virtual(const Chooser *self, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;
    const Choice real = choose(self, VS_REAL, 1);
    const Choice virtual = choose(self, VS_SYNTHETIC, 2);
    g_autoptr(GPtrArray) real_frames = real.frames;
    g_autoptr(GPtrArray) virtual_frames = virtual.frames;
    g_autoptr(GHashTable) learnt = learnt_datasets(self);

    if (real_frames->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The project has no real frames to evaluate on"));
    evaluation->real = sample_of(evaluation, real_frames, real.held_out);
    evaluation->renders = sample_of(evaluation, virtual_frames, virtual.held_out);
    evaluation->report->split = g_strdup(vs_split_name(vs_sample_split(evaluation->real)));
    vs_job_report(evaluation->job, _("Pairing the frames"), 0, 0);
    evaluation->cases = vs_cases_new(evaluation->snapshot, evaluation->real, learnt);
    note_cases(evaluation, &real);
    return TRUE;
}

static gboolean choose_for_real(const Chooser *self, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;

    if (!choose_renders(self, error))
        return FALSE;
    choose_real(self);
    if (evaluation->options.downstream && evaluation->segmenter->lessons) {
        choose_teaching(evaluation);
        choose_patients(self);
    }
    return TRUE;
}

gboolean vs_evaluation_choose_frames(VsEvaluation *evaluation, GError **error)
{
    Chooser self = {.evaluation = evaluation};

    find_learnt(&self);

    const gboolean chosen =
        (evaluation->report->to_virtual ? choose_for_virtual : choose_for_real)(&self, error);

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_hash_table_unref(self.learnt[domain].videos);
        g_hash_table_unref(self.learnt[domain].fingerprints);
    }
    g_free(self.first_lessons);
    return chosen;
}
