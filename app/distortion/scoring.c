#include "app/distortion/scoring.h"

#include "app/distortion/judge.h"
#include "app/distortion/openings.h"
#include "app/distortion/score-writer.h"
#include "app/jobs/job-private.h"
#include "app/project/run.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsJob *job;
    VsEngine *engine;
    VsProject *project;
    const char *run;
    VsScoring what;

    VsTranslations *translations;
    VsJudge *judge; /* NULL where openings are judged, which takes no learning */
    VsScoreWriter *writer;
    GPtrArray *frames; /* those to judge */
    int scored;
    GError *first_failure;
} Work;

static void explain_lack(const VsBasis *basis, VsScoring what, GError **error)
{
    const VsDomainContent *synthetic = &basis->snapshot->domains[VS_SYNTHETIC];

    if (!vs_basis_judges_labels(basis) && basis->frames->len == 0)
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The run has no translation of a real frame that is not blank"));
    else if (!vs_basis_judges_labels(basis))
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The run has no frame in the %s split"),
                vs_split_name(what.split));
    else if (synthetic->masks == 0)
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("No synthetic frame has a mask, so there is no label to hold a translation "
                  "against. Add the frames again with their masks"));
    else if (basis->frames->len == 0)
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The run has no translation of a labelled frame that is not blank"));
    else
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The run has no labelled frame in the %s split"),
                vs_split_name(what.split));
}

GPtrArray *vs_scoring_frames(const VsBasis *basis, VsScoring what, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();

    for (guint i = 0; i < basis->frames->len; i++) {
        VsFrame *frame = basis->frames->pdata[i];

        if (!what.has_split || frame->split == what.split)
            g_ptr_array_add(frames, frame);
    }
    if (frames->len > 0)
        return g_steal_pointer(&frames);
    explain_lack(basis, what, error);
    return NULL;
}

static gboolean judge_frame(guint index, gpointer data, GError **error)
{
    Work *work = data;
    const VsFrame *frame = work->frames->pdata[index];
    g_autoptr(GError) failure = NULL;
    g_autoptr(VsDistortion) distortion =
        work->judge ? vs_judge_frame(work->judge, frame, &failure)
                    : vs_openings_judge(work->translations, frame, &failure);

    if (distortion) {
        g_atomic_int_inc(&work->scored);
        return vs_score_writer_add(work->writer, frame, distortion, error);
    }
    if (!g_error_matches(failure, VS_ERROR, VS_ERROR_BAD_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    vs_score_writer_add_failure(work->writer, frame, failure->message);
    if (index == 0)
        work->first_failure = g_steal_pointer(&failure);
    return TRUE;
}

/* Takes over the scores that are still good, and lists the frames that lack one. */
static gboolean divide_frames(Work *work, const VsBasis *basis, const VsScores *kept,
                              GError **error)
{
    for (guint i = 0; i < basis->frames->len; i++) {
        VsFrame *frame = basis->frames->pdata[i];
        const VsScoredFrame *scored = kept ? vs_scores_entry(kept, frame) : NULL;
        g_autoptr(VsDistortion) maps =
            scored && !scored->failure ? vs_scores_read_maps(kept, scored, NULL) : NULL;

        if (!vs_job_may_continue(work->job, error) ||
            (maps && !vs_score_writer_add(work->writer, frame, maps, error)))
            return FALSE;
        work->scored += maps != NULL;
        if (!maps && (scored || (kept && vs_scores_find_last(kept, frame)) ||
                      !work->what.has_split || frame->split == work->what.split))
            g_ptr_array_add(work->frames, frame);
    }
    return TRUE;
}

static guint signals_of(const VsJudge *judge)
{
    guint signals = 0;

    if (!judge)
        return VS_OPENINGS_SIGNALS;
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        signals |= vs_judge_has(judge, signal) ? 1U << signal : 0;
    return signals;
}

static gboolean judge_frames(Work *work, const VsBasis *basis, const VsScores *kept, guint threads,
                             GError **error)
{
    const guint signals = signals_of(work->judge);

    if (!(signals >> work->what.signal & 1))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The %s signal cannot be had"),
                       vs_signal_name(work->what.signal));
    if (kept && (vs_scores_signals(kept) != signals ||
                 !g_str_equal(vs_scores_basis(kept)->identity, basis->identity)))
        kept = NULL;
    if (!divide_frames(work, basis, kept, error))
        return FALSE;

    const VsJobItems items = {_("Scoring"), work->frames->len, threads, judge_frame, work};
    if (!vs_job_spread(work->job, &vs_alone, &items, error))
        return FALSE;
    if (work->scored == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("No frame could be scored. %s"),
                       work->first_failure->message);
    return vs_score_writer_publish(work->writer, basis, signals, error);
}

static VsScores *score(Work *work, VsProjectSnapshot *snapshot, const VsScores *kept,
                       GError **error)
{
    const char *project_folder = vs_project_folder(work->project);
    g_autofree char *folder = vs_run_folder(project_folder, work->run);
    g_autoptr(VsScoreWriter) writer = vs_score_writer_new(project_folder, work->run, error);
    g_autoptr(VsTranslations) translations =
        writer ? vs_translations_open_any(work->engine, folder, VS_NEWEST_MODEL, error) : NULL;

    if (!translations)
        return NULL;

    /* A run that is training may have renewed its model since the first look. */
    g_autoptr(VsBasis) basis =
        vs_basis_new(work->project, snapshot, work->run, translations, error);
    g_autoptr(GPtrArray) wanted = basis ? vs_scoring_frames(basis, work->what, error) : NULL;

    /* It learns from all frames, so that a score does not depend on which were asked for. */
    if (!wanted ||
        (vs_basis_judges_labels(basis) &&
         !(work->judge = vs_judge_new(work->job, work->engine, work->project, snapshot,
                                      basis->numbering, translations, basis->frames, error))))
        return NULL;
    vs_basis_find_weights(basis);
    work->translations = translations;
    work->writer = writer;
    work->frames = g_ptr_array_new();

    const gboolean done =
        judge_frames(work, basis, kept, vs_translations_threads(translations), error);

    g_clear_pointer(&work->judge, vs_judge_free);
    g_ptr_array_unref(work->frames);
    g_clear_error(&work->first_failure);
    if (done && !vs_translations_are_current(translations))
        vs_job_note(work->job, _("The run has moved on meanwhile, so these scores are of a model "
                                 "that it no longer has."));
    return done ? vs_scores_read_for(basis, project_folder, work->run, error) : NULL;
}

static gboolean covers(const VsScores *scores, const GPtrArray *frames, VsSignal signal)
{
    for (guint i = 0; i < frames->len; i++)
        if (!vs_scores_entry(scores, frames->pdata[i]))
            return FALSE;
    return vs_scores_have(scores, signal);
}

VsScores *vs_score_run(VsJob *job, VsEngine *engine, VsProject *project,
                       VsProjectSnapshot *snapshot, const char *run, VsScoring what, GError **error)
{
    g_autoptr(VsBasis) basis = vs_basis_of_run(project, snapshot, run, error);
    g_autoptr(GPtrArray) wanted = basis ? vs_scoring_frames(basis, what, error) : NULL;

    if (!wanted)
        return NULL;
    if (!vs_basis_judges_labels(basis) && !(VS_OPENINGS_SIGNALS >> what.signal & 1)) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("A run in the direction to-virtual is judged by its structure alone, so it has "
                  "no %s signal"),
                vs_signal_name(what.signal));
        return NULL;
    }
    if (what.signal == VS_SIGNAL_SEGMENTER && basis->segmenter->state != VS_SEGMENTER_READY) {
        vs_fail(error, VS_ERROR_BAD_INPUT, "%s", basis->segmenter->reason);
        return NULL;
    }

    g_autoptr(GError) lack = NULL;
    g_autoptr(VsScores) kept =
        what.again ? NULL : vs_scores_read_for(basis, vs_project_folder(project), run, &lack);

    if (kept && covers(kept, wanted, what.signal))
        return g_steal_pointer(&kept);
    if (g_error_matches(lack, VS_SCORES_ERROR, VS_SCORES_ERROR_STALE))
        vs_job_note(job, _("%s, so it is scored again."), lack->message);
    return score(
        &(Work){.job = job, .engine = engine, .project = project, .run = run, .what = what},
        snapshot, kept, error);
}
