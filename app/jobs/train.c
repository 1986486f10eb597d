#include "app/jobs/train.h"

#include "app/jobs/job-private.h"
#include "app/jobs/teamwork.h"
#include "app/jobs/training.h"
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

    GMutex mutex; /* guards these three */
    GCond woken;
    gboolean paused;
    GQueue changes; /* VsChange, without their steps */
} Train;

static void wake(G_GNUC_UNUSED GCancellable *cancellable, gpointer state)
{
    Train *train = state;

    g_mutex_lock(&train->mutex);
    g_cond_signal(&train->woken);
    g_mutex_unlock(&train->mutex);
}

typedef struct {
    VsChange *change;
    gboolean pause, stop;
} Wishes;

/* In a pause, waits until there is something to do. */
static Wishes take_wishes(VsJob *job, Train *train, gboolean pausing)
{
    g_mutex_lock(&train->mutex);
    while (pausing && train->paused && train->changes.length == 0 && vs_job_may_continue(job, NULL))
        g_cond_wait(&train->woken, &train->mutex);
    Wishes wishes = {g_queue_pop_head(&train->changes), train->paused,
                     !vs_job_may_continue(job, NULL)};
    g_mutex_unlock(&train->mutex);
    return wishes;
}

/* Any rank may stop the run, and rank 0 steers it. A message has four lines, or none for no wish.
 */
static gboolean agree_on_wishes(const VsTeam *team, Wishes *wishes, GError **error)
{
    enum { STOP, PAUSE, NAME, TEXT, LINES };
    VsChange *change = g_steal_pointer(&wishes->change);
    g_autofree char *own =
        change || wishes->pause || wishes->stop
            ? g_strjoin("\n", wishes->stop ? "stop" : "", wishes->pause ? "pause" : "",
                        change ? change->name : "", change ? change->text : "", NULL)
            : g_strdup("");
    g_auto(GStrv) messages = team->gather(team, own, error);

    g_clear_pointer(&change, vs_change_free);
    *wishes = (Wishes){0};
    for (int rank = 0; messages && messages[rank]; rank++) {
        g_auto(GStrv) lines = g_strsplit(messages[rank], "\n", LINES);

        if (g_strv_length(lines) != LINES)
            continue;
        wishes->stop |= *lines[STOP] != '\0';
        wishes->pause |= rank == 0 && *lines[PAUSE];
        if (rank == 0 && *lines[NAME])
            wishes->change = vs_change_new(0, lines[NAME], lines[TEXT]);
    }
    return messages != NULL;
}

static gboolean train_to_end(VsJob *job, Train *train, VsTraining *training, GError **error)
{
    const VsTeam *team = vs_engine_team(train->engine);
    int steps = train->result.steps;
    gboolean pausing = FALSE, going = TRUE;

    while (going) {
        int done = train->result.steps_done = vs_training_steps_done(training);

        vs_job_report(job, pausing ? _("Paused") : _("Training"), done, steps);
        if (done >= steps)
            return vs_training_save(training, VS_RUN_FINISHED, error);

        Wishes wishes = take_wishes(job, train, pausing);
        if (team->size > 1 && !agree_on_wishes(team, &wishes, error)) {
            going = FALSE;
        } else if (wishes.change) {
            going = vs_training_change(training, wishes.change->name, wishes.change->text, error);
            vs_change_free(wishes.change);
        } else if (wishes.stop) {
            return vs_training_save(training, VS_RUN_STOPPED, error);
        } else if (wishes.pause != pausing) {
            pausing = wishes.pause;
            going = vs_training_save(training, pausing ? VS_RUN_PAUSED : VS_RUN_TRAINING, error);
        } else {
            going = vs_training_step(training, error);
        }
    }
    train->result.steps_done = vs_training_steps_done(training);
    return FALSE;
}

static void explain_failure(const VsOpenRun *run, GError **error)
{
    if (!run->writes || run->record->checkpoint == 0)
        return;

    char *message = g_strdup_printf(_("%s\nThe checkpoint of step %d is kept."), (*error)->message,
                                    run->record->checkpoint);
    g_free((*error)->message);
    (*error)->message = message;
}

static gboolean train_run(VsJob *job, Train *train, VsOpenRun *run, GError **error)
{
    g_autoptr(VsTraining) training = vs_training_new(job, train->engine, run, error);

    if (!training)
        return FALSE;
    train->result.exact = vs_training_is_exact(training);
    if (!run->is_new)
        vs_job_note(job, _("Resuming from step %d."), train->result.resumed_from);
    if (train_to_end(job, train, training, error))
        return TRUE;
    vs_training_abandon(training, *error);
    explain_failure(run, error);
    return FALSE;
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
        has_whole_model(run->folder)) {
        vs_job_note(job, _("The run is already finished, at step %d. A higher --steps extends it."),
                    result->steps);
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
    g_queue_clear_full(&train->changes, vs_change_free);
    g_cond_clear(&train->woken);
    g_mutex_clear(&train->mutex);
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
    const char **texts[] = {&copy->project, &copy->run, &copy->method, &copy->preset,
                            &copy->from,    &copy->at,  &copy->replay, &copy->ticket};

    train->engine = g_object_ref(engine);
    train->texts = g_string_chunk_new(256);
    train->settings = g_strdupv((GStrv)request->settings);
    *copy = *request;
    copy->settings = (const char *const *)train->settings;
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*texts[i])
            *texts[i] = g_string_chunk_insert(train->texts, *texts[i]);
    g_mutex_init(&train->mutex);
    g_cond_init(&train->woken);

    VsJob *job = vs_job_new(&kind, train);
    g_cancellable_connect(vs_job_cancellable(job), G_CALLBACK(wake), train, NULL);
    return job;
}

void vs_train_job_set_paused(VsJob *job, gboolean paused)
{
    Train *train = vs_job_state(job, &kind);

    g_mutex_lock(&train->mutex);
    train->paused = paused;
    g_mutex_unlock(&train->mutex);
    wake(NULL, train);
}

static int compare_setting(gconstpointer change, gconstpointer name)
{
    return strcmp(((const VsChange *)change)->name, name);
}

gboolean vs_train_job_change(VsJob *job, const char *name, const char *text, GError **error)
{
    Train *train = vs_job_state(job, &kind);

    if (!vs_setting_check(name, text, error))
        return FALSE;
    if (!vs_setting_find(name)->live)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s cannot change during a run"), name);

    /* A dragged slider sends many values within one step, and only the last counts. */
    g_mutex_lock(&train->mutex);
    const GList *waiting = g_queue_find_custom(&train->changes, name, compare_setting);
    if (waiting)
        g_set_str(&((VsChange *)waiting->data)->text, text);
    else
        g_queue_push_tail(&train->changes, vs_change_new(0, name, text));
    g_mutex_unlock(&train->mutex);
    wake(NULL, train);
    return TRUE;
}

const VsTrainResult *vs_train_job_result(VsJob *job)
{
    return &((Train *)vs_job_state(job, &kind))->result;
}
