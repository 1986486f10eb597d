#include "app/jobs/train.h"

#include "app/jobs/job-private.h"
#include "app/jobs/replay.h"
#include "app/jobs/teamwork.h"
#include "app/jobs/train-loop.h"
#include "app/project/run-curves.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    GStringChunk *texts;
    GStrv settings;
    VsTrainRequest request;
    VsTrainResult result;
    VsInbox *inbox;
} Train;

static void explain_failure(const VsOpenRun *run, GError **error)
{
    if (!run->writes || run->record->checkpoint == 0)
        return;

    char *message = g_strdup_printf(_("%s\nThe checkpoint of step %d is kept."), (*error)->message,
                                    run->record->checkpoint);
    g_free((*error)->message);
    (*error)->message = message;
}

static void note_start(VsJob *job, const VsOpenRun *run, const VsTrainResult *result)
{
    if (!run->is_new)
        vs_job_note(job, _("Resuming from step %d."), result->resumed_from);
    else if (result->lineage.origin == VS_ORIGIN_FORK && !result->exact)
        vs_job_note(job,
                    _("The fork is inexact: its parent was trained with another build, device, "
                      "precision, number of threads or ranks, or other frames."));
}

static gboolean judge_replay(const VsOpenRun *run, VsReplayOutcome *outcome, GError **error)
{
    vs_replay_judge(run, outcome);
    run->record->replay_verdict = outcome->verdict;
    g_set_str(&run->record->replay_summary, outcome->summary);
    return vs_run_write_status(run->record, run->folder, error);
}

/* The step at which a replay is still to be compared with its original, or 0. */
static int step_to_judge(const VsOpenRun *run, const VsTrainResult *result)
{
    int last = run->record->replay_verdict == VS_REPLAY_NOT ? vs_replay_last_step(run) : 0;

    return last >= result->resumed_from && last <= result->steps ? last : 0;
}

static gboolean train_run(VsJob *job, Train *train, VsOpenRun *run, GError **error)
{
    VsTrainResult *result = &train->result;
    g_autoptr(VsTraining) training = vs_training_new(job, train->engine, run, error);
    int replayed = step_to_judge(run, result);
    gboolean replays = replayed > 0;
    VsTrainLoop loop = {job,          vs_engine_team(train->engine),     run, training,
                        train->inbox, replays ? replayed : result->steps};

    if (!training)
        return FALSE;
    result->exact = vs_training_is_exact(training);
    note_start(job, run, result);
    if (replays && run->writes)
        vs_replay_warn(job, run, training);

    /* A fork has its parent's model from the start. */
    gboolean is_new_fork = run->is_new && result->resumed_from > 0;
    gboolean saved =
        (!is_new_fork || vs_training_checkpoint(training, error)) && vs_train_loop(&loop, error);
    result->steps_done = vs_training_steps_done(training);
    if (!saved) {
        vs_training_abandon(training, *error);
        explain_failure(run, error);
        return FALSE;
    }
    result->is_done = result->steps_done == loop.last_step;
    return !replays || !result->is_done || !run->writes ||
           judge_replay(run, &result->replay, error);
}

static void describe_start(VsTrainResult *result, const VsOpenRun *run)
{
    g_autoptr(VsSettings) settings = vs_run_settings_at(run->record, G_MAXINT);

    result->folder = g_strdup(run->folder);
    result->method = g_strdup(vs_settings_method(settings));
    result->feature_network = g_strdup(vs_settings_feature_network(settings));
    result->preset = g_strdup(vs_settings_preset(settings));
    result->precision = g_strdup(run->backend->precision);
    result->device = g_strdup(run->backend->device);
    result->steps = vs_settings_integer(settings, "steps");
    result->steps_done = result->resumed_from = run->checkpoint->step;
    result->exact = TRUE;
    vs_lineage_copy(&result->lineage, &run->record->lineage);
}

static void describe_end(VsTrainResult *result)
{
    g_autoptr(VsCurveReader) reader = vs_curve_reader_new(result->folder);
    g_autoptr(VsCurves) curves = vs_curve_reader_read(reader);

    result->model = result->steps_done > 0 ? vs_run_model_path(result->folder) : NULL;
    result->seconds_per_step = curves->seconds_per_step;
    result->loss_names = g_steal_pointer(&curves->names);
    memcpy(result->losses, curves->last, sizeof result->losses);
}

static gboolean has_whole_model(const char *run_folder)
{
    g_autofree char *path = vs_run_model_path(run_folder);
    g_autoptr(VsTensorSet) model = vs_weights_read(path, NULL);

    return model != NULL;
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Train *train = state;
    VsTrainResult *result = &train->result;

    vs_job_report(job, _("Preparing"), 0, 0);
    g_autoptr(VsOpenRun) run = vs_open_run_new(job, train->engine, &train->request, error);
    if (!run)
        return FALSE;
    describe_start(result, run);

    if (result->steps_done == result->steps && run->record->state == VS_RUN_FINISHED &&
        has_whole_model(run->folder) && step_to_judge(run, result) == 0) {
        vs_job_note(job, _("The run is already finished, at step %d. A higher --steps extends it."),
                    result->steps);
        result->is_done = TRUE;
    } else if (!train_run(job, train, run, error)) {
        if (run->is_new && result->steps_done == result->resumed_from)
            vs_file_remove(run->folder, NULL);
        return FALSE;
    }
    describe_end(result);
    /* A launcher ends all ranks once one has left, and rank 0 may still be saving. */
    return vs_team_meet(vs_engine_team(train->engine), error);
}

static void free_train(gpointer state)
{
    Train *train = state;

    g_free(train->result.folder);
    g_free(train->result.model);
    g_free(train->result.method);
    g_free(train->result.feature_network);
    g_free(train->result.preset);
    g_free(train->result.device);
    g_free(train->result.precision);
    g_strfreev(train->result.loss_names);
    vs_lineage_clear(&train->result.lineage);
    g_strfreev(train->result.replay.causes);
    g_free(train->result.replay.summary);
    vs_inbox_free(train->inbox);
    g_strfreev(train->settings);
    g_string_chunk_free(train->texts);
    g_object_unref(train->engine);
    g_free(train);
}

static const VsJobKind kind = {run_job, free_train};

VsJob *vs_train_job_new(VsEngine *engine, const VsTrainRequest *request)
{
    Train *train = g_new0(Train, 1);
    VsTrainRequest *copy = &train->request;
    const char **texts[] = {&copy->project, &copy->run, &copy->method, &copy->preset, &copy->clean,
                            &copy->from,    &copy->at,  &copy->replay, &copy->ticket};

    train->engine = g_object_ref(engine);
    train->texts = g_string_chunk_new(256);
    train->settings = g_strdupv((GStrv)request->settings);
    *copy = *request;
    copy->settings = (const char *const *)train->settings;
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*texts[i])
            *texts[i] = g_string_chunk_insert(train->texts, *texts[i]);
    train->inbox = vs_inbox_new();
    return vs_job_new(&kind, train);
}

void vs_train_job_set_paused(VsJob *job, gboolean paused)
{
    vs_inbox_act(((Train *)vs_job_state(job, &kind))->inbox,
                 paused ? VS_ACTION_PAUSE : VS_ACTION_CONTINUE);
}

gboolean vs_train_job_change(VsJob *job, const char *name, const char *text, GError **error)
{
    return vs_inbox_change(((Train *)vs_job_state(job, &kind))->inbox, name, text, error);
}

const VsTrainResult *vs_train_job_result(VsJob *job)
{
    return &((Train *)vs_job_state(job, &kind))->result;
}
