#include "app/jobs/training.h"

#include "app/jobs/job-private.h"
#include "app/jobs/monitor.h"
#include "app/jobs/previewer.h"
#include "app/jobs/teamwork.h"
#include "app/pretrained/pretrained.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run-curves.h"
#include "app/project/run-frames.h"
#include "app/project/run-places.h"
#include "app/project/run-previews.h"
#include "app/project/run-steps.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

static const gint64 curve_interval = G_USEC_PER_SEC / 2;
/* Between checkpoints the model is renewed only for those who inspect the run meanwhile. */
static const gint64 model_interval = 15 * G_TIME_SPAN_SECOND;

struct VsTraining {
    VsJob *job;
    VsEngine *engine;
    VsOpenRun *run;
    VsRunRecord *record; /* the run's */
    VsRunFrames *frames;
    VsTrainingData data; /* of those */
    VsCurveWriter *curves;
    gint64 curves_written;
    VsPreviewer *previewer;
    VsMonitor *monitor; /* NULL unless this rank writes */
    gint64 next_model;
    gboolean has_skipped;
    int previewed;

    VsTrainer *trainer;
    VsTranslator *translator; /* the trainer's */
    VsSettings *settings;     /* as the trainer has them */
    int done;
    gboolean exact;
    VsStepResult last;
    double last_seconds;
};

/* The tasks below run on the engine's thread, while the job's own thread waits. */
typedef struct {
    VsTraining *self;
    VsTensorSet *tensors;
    const char *name, *text;
} Call;

static gboolean on_engine(VsEngineTask task, Call *call, GError **error)
{
    return vs_engine_run(call->self->engine, call->self->run->backend->precision, task, call,
                         error);
}

static gboolean build_task(VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;
    VsTraining *self = call->self;
    gboolean exact = g_str_equal(vs_backend_info(backend)->precision, self->record->precision);

    self->trainer = vs_trainer_new(backend, self->settings, &self->data, error);
    if (!self->trainer ||
        (call->tensors && !vs_trainer_restore(self->trainer, call->tensors, &exact, error)))
        return FALSE;
    self->translator = vs_trainer_translator(self->trainer);
    self->exact = self->exact && exact;
    return TRUE;
}

static gboolean features_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;

    return vs_trainer_load_features(call->self->trainer, call->tensors, error);
}

static gboolean free_task(G_GNUC_UNUSED VsBackend *backend, gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    VsTraining *self = ((Call *)data)->self;

    g_clear_pointer(&self->translator, vs_translator_free);
    g_clear_pointer(&self->trainer, vs_trainer_free);
    return TRUE;
}

static gboolean step_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    VsTraining *self = ((Call *)data)->self;
    gint64 start = g_get_monotonic_time();
    gboolean stepped = vs_trainer_step(self->trainer, &self->last, error);

    self->last_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return stepped;
}

static gboolean change_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;

    if (call->self->monitor)
        vs_monitor_note_change(call->self->monitor);
    return vs_trainer_change(call->self->trainer, call->name, call->text, error) &&
           vs_settings_set(call->self->settings, call->name, call->text, error);
}

static gboolean checkpoint_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Call *call = data;

    call->tensors = vs_trainer_checkpoint(call->self->trainer, error);
    return call->tensors != NULL;
}

static gboolean model_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Call *call = data;

    call->tensors = vs_trainer_model(call->self->trainer, error);
    return call->tensors != NULL;
}

static gboolean preview_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;

    return vs_previewer_take(call->self->previewer, call->self->done, call->tensors, error);
}

static VsTensorSet *fetch(VsTraining *self, VsEngineTask task, GError **error)
{
    Call call = {.self = self};

    on_engine(task, &call, error);
    return call.tensors;
}

/* This waits, because the trainer's loader may still be reading `frames`. */
static void free_trainer(VsTraining *self)
{
    if (self->monitor)
        vs_monitor_attach(self->monitor, NULL);
    g_clear_pointer(&self->previewer, vs_previewer_free);
    if (self->trainer)
        on_engine(free_task, &(Call){.self = self}, NULL);
}

static gboolean build(VsTraining *self, VsTensorSet *checkpoint, GError **error)
{
    free_trainer(self);
    g_clear_pointer(&self->settings, vs_settings_free);
    self->settings = vs_run_settings_at(self->record, self->done);
    self->data = vs_run_frames_training_data(self->frames, self->settings);
    if (vs_settings_need_clean_frames(self->settings) && self->data.clean.count == 0)
        return vs_document_damaged(self->run->folder, VS_RUN_FRAMES, error);
    if (!on_engine(build_task, &(Call){.self = self, .tensors = checkpoint}, error))
        return FALSE;
    if (!self->run->writes)
        return TRUE;
    self->previewer = vs_previewer_new(
        self->job, self->run->folder,
        vs_run_frames_of(self->frames, vs_source_domain(self->settings)), self->translator);
    vs_monitor_attach(self->monitor,
                      &(VsMonitored){self->trainer, self->translator, self->settings, self->data,
                                     vs_previewer_frames(self->previewer)});
    return TRUE;
}

static VsTensorSet *read_features(VsTraining *self, const char *network, GError **error)
{
    g_autofree char *identity = vs_pretrained_identity(network);
    g_autoptr(GError) cause = NULL;

    if (g_strcmp0(identity, self->record->feature_weights) != 0) {
        vs_fail(error, VS_ERROR_FAILED,
                _("The weights %s on this machine are not those that the run began with"), network);
        return NULL;
    }

    VsTensorSet *weights = vs_pretrained_load(self->job, network, &cause);
    if (!weights && g_str_equal(network, "vgg16") && vs_job_may_continue(self->job, NULL))
        vs_fail(error, VS_ERROR_FAILED,
                _("%s. Or start a run with feature_network=resnet18, which it will record"),
                cause->message);
    else if (!weights)
        g_propagate_error(error, g_steal_pointer(&cause));
    return weights;
}

/* Rank 0 reads them first, so that they are downloaded once. */
static gboolean load_features(VsTraining *self, GError **error)
{
    const char *network = vs_settings_feature_network(self->settings);

    if (!network)
        return TRUE;

    const VsTeam *team = vs_engine_team(self->engine);
    g_autoptr(VsTensorSet) weights =
        team->rank == 0 || vs_team_meet(team, error) ? read_features(self, network, error) : NULL;

    return weights && (team->rank > 0 || vs_team_meet(team, error)) &&
           on_engine(features_task, &(Call){.self = self, .tensors = weights}, error);
}

static gboolean write_status(VsTraining *self, VsRunState state, GError **error)
{
    self->record->state = state;
    return vs_run_write_status(self->record, self->run->folder, error);
}

static gboolean rewind_folder(VsTraining *self, GError **error)
{
    const char *folder = self->run->folder;

    vs_remove_temporaries(folder);
    g_clear_pointer(&self->record->message, g_free);
    g_clear_pointer(&self->record->model_digest, g_free);
    g_clear_pointer(&self->record->added_from, g_free);
    self->record->checkpoint = self->done;
    return write_status(self, VS_RUN_TRAINING, error) &&
           vs_checkpoints_set_aside(folder, self->done, error) &&
           vs_run_write_changes(self->record, folder, error) &&
           vs_previews_remove_after(folder, self->done, error) &&
           (self->curves = vs_curve_writer_new(folder, self->done, error)) &&
           vs_monitor_rewind(self->monitor, self->done, error);
}

static void note_inexact(VsTraining *self)
{
    const char *changed = vs_run_frames_changed(self->frames);

    if (changed)
        vs_job_note(self->job, _("The resume is inexact: %s has changed since the run began."),
                    vs_file_label(changed));
    else if (!self->exact && !self->run->is_new)
        vs_job_note(self->job, _("The resume is inexact: the run was trained with another build, "
                                 "device, precision, or number of threads or ranks."));
    self->exact = self->exact && !changed;
}

VsTraining *vs_training_new(VsJob *job, VsEngine *engine, VsOpenRun *run, GError **error)
{
    VsTraining *self = g_new(VsTraining, 1);
    g_autoptr(VsTensorSet) checkpoint = g_steal_pointer(&run->checkpoint->state);

    *self = (VsTraining){.job = job,
                         .engine = engine,
                         .run = run,
                         .record = run->record,
                         .monitor = run->writes ? vs_monitor_new(job, engine, run) : NULL,
                         .done = run->checkpoint->step,
                         .exact = TRUE};
    if (checkpoint)
        vs_run_record_learn_engine(run->record, checkpoint);
    self->frames = vs_run_frames_read(run->folder, run->project_folder, run->snapshot, error);
    if (!self->frames || !vs_run_frames_check_splits(self->frames, run->snapshot, error) ||
        !build(self, checkpoint, error) || (!checkpoint && !load_features(self, error)) ||
        (run->writes && !rewind_folder(self, error))) {
        vs_training_free(self);
        return NULL;
    }
    note_inexact(self);
    return self;
}

void vs_training_free(VsTraining *training)
{
    free_trainer(training);
    g_clear_pointer(&training->monitor, vs_monitor_free);
    g_clear_pointer(&training->settings, vs_settings_free);
    g_clear_pointer(&training->frames, vs_run_frames_free);
    g_clear_pointer(&training->curves, vs_curve_writer_free);
    g_free(training);
}

int vs_training_steps_done(const VsTraining *training)
{
    return training->done;
}

gboolean vs_training_is_exact(const VsTraining *training)
{
    return training->exact;
}

static gboolean take_preview(VsTraining *self, gboolean with_model, GError **error)
{
    Call call = {.self = self};

    if (self->previewed == self->done)
        return TRUE;
    self->previewed = self->done;
    if (with_model) {
        self->next_model = g_get_monotonic_time() + model_interval;
        if (!on_engine(model_task, &call, error))
            return FALSE;
    }
    return on_engine(preview_task, &call, error);
}

static gboolean write_model(VsTraining *self, GError **error)
{
    g_autofree char *path = vs_run_model_path(self->run->folder);
    g_autoptr(VsTensorSet) weights = fetch(self, model_task, error);

    /* An older model may be waiting there. */
    vs_previewer_flush(self->previewer);
    self->next_model = g_get_monotonic_time() + model_interval;
    return weights && vs_weights_write(weights, path, error);
}

static gboolean record_stint(VsTraining *self, const VsTensorSet *state, GError **error)
{
    int began = self->run->checkpoint->step;

    if (self->record->checkpoint != began)
        return TRUE;
    vs_run_record_begin_stint(self->record, began, vs_tensor_set_text(state, VS_CHECKPOINT_ENGINE));
    return vs_run_write_changes(self->record, self->run->folder, error);
}

/* The checkpoint comes last, so that it vouches for the curves, the previews and the model. */
static gboolean write_checkpoint(VsTraining *self, gboolean with_preview, GError **error)
{
    if (!vs_curve_writer_flush(self->curves, error) || !write_model(self, error) ||
        (with_preview && !take_preview(self, FALSE, error)))
        return FALSE;
    vs_previewer_flush(self->previewer);
    if (self->record->checkpoint == self->done)
        return TRUE;

    g_autoptr(VsTensorSet) state = fetch(self, checkpoint_task, error);
    if (!state || !record_stint(self, state, error) ||
        !vs_checkpoint_write(self->run->folder, state, self->done, error))
        return FALSE;
    g_clear_pointer(&self->record->model_digest, g_free);
    self->record->checkpoint = self->done;
    return vs_monitor_keep(self->monitor, self->done, error);
}

/* The digest lets a replay be compared with a record that has no model. */
static gboolean write_result(VsTraining *self, gboolean with_preview, GError **error)
{
    g_autofree char *model = vs_run_model_path(self->run->folder);

    if (!write_checkpoint(self, with_preview, error))
        return FALSE;
    g_free(self->record->model_digest);
    self->record->model_digest = vs_file_digest(model, NULL);
    return TRUE;
}

gboolean vs_training_checkpoint(VsTraining *training, GError **error)
{
    return !training->run->writes || (write_result(training, TRUE, error) &&
                                      write_status(training, training->record->state, error));
}

char *vs_training_engine(VsTraining *training)
{
    g_autoptr(VsTensorSet) state = fetch(training, checkpoint_task, NULL);

    return state ? g_strdup(vs_tensor_set_text(state, VS_CHECKPOINT_ENGINE)) : NULL;
}

gboolean vs_training_save(VsTraining *training, VsRunState state, GError **error)
{
    /* A stop is often a deadline, so it spends no time on a preview. */
    gboolean with_preview = state != VS_RUN_STOPPED;

    if (!training->run->writes)
        return TRUE;
    if (state != VS_RUN_TRAINING && training->done > 0 &&
        !write_result(training, with_preview, error))
        return FALSE;
    return write_status(training, state, error);
}

void vs_training_abandon(VsTraining *training, const GError *cause)
{
    /* Weights that were about to diverge must not push out a good checkpoint, nor those of a step
     * that the device or another rank broke off. */
    gboolean is_sound = !g_error_matches(cause, VS_ERROR, VS_ERROR_DIVERGED) &&
                        !training->last.skipped &&
                        !g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE) &&
                        !vs_engine_team(training->engine)->failure;

    if (!training->run->writes)
        return;
    if (is_sound && training->previewer && training->done > 0)
        write_checkpoint(training, FALSE, NULL);
    vs_curve_writer_flush(training->curves, NULL);
    g_set_str(&training->record->message, cause->message);
    write_status(training, VS_RUN_FAILED, NULL);
}

static gboolean is_due(const VsTraining *self, const char *setting)
{
    int every = vs_settings_integer(self->settings, setting);

    return every > 0 && self->done % every == 0;
}

/* The run can do without this checkpoint. */
static gboolean offer_as_best(VsTraining *self, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (write_checkpoint(self, FALSE, &cause) && write_status(self, VS_RUN_TRAINING, &cause))
        return TRUE;
    if (g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    vs_job_note(self->job, _("Training goes on, but step %d could not be kept as the best: %s"),
                self->done, cause->message);
    return TRUE;
}

static gboolean write_what_is_due(VsTraining *self, GError **error)
{
    gboolean preview = self->done == 1 || is_due(self, "preview_every");
    gboolean is_best = FALSE;
    gint64 now = g_get_monotonic_time();

    vs_curve_writer_add(self->curves, &self->last, self->last_seconds);
    if (now - self->curves_written >= curve_interval) {
        self->curves_written = now;
        if (!vs_curve_writer_flush(self->curves, error))
            return FALSE;
    }
    if (!vs_monitor_step(self->monitor, self->done, &self->last, self->last_seconds, &is_best,
                         error))
        return FALSE;
    if (self->last.skipped)
        return TRUE;
    if (is_due(self, "checkpoint_every"))
        return write_checkpoint(self, preview, error) && write_status(self, VS_RUN_TRAINING, error);
    if (preview && !take_preview(self, now >= self->next_model, error))
        return FALSE;
    /* The last step gets a checkpoint in any case. */
    return !is_best || self->done == vs_run_total(self->record) || offer_as_best(self, error);
}

static gboolean replay_changes(VsTraining *self, GError **error)
{
    const GPtrArray *changes = self->record->changes;

    for (guint i = 0; i < changes->len; i++) {
        const VsChange *change = changes->pdata[i];
        Call call = {.self = self, .name = change->name, .text = change->text};

        if (change->step != self->done)
            continue;
        if (!vs_setting_find(change->name)->live) {
            /* A resume made this change, so it is replayed as one. */
            g_autoptr(VsTensorSet) state = fetch(self, checkpoint_task, error);
            return state && build(self, state, error);
        }
        if (!on_engine(change_task, &call, error))
            return FALSE;
    }
    return TRUE;
}

gboolean vs_training_step(VsTraining *training, GError **error)
{
    const VsTeam *team = vs_engine_team(training->engine);
    g_autoptr(GError) cause = NULL;

    if (!on_engine(step_task, &(Call){.self = training}, &cause)) {
        /* A back end takes another rank's failure for one of its device. */
        g_propagate_error(error, g_error_copy(team->failure ? team->failure : cause));
        return FALSE;
    }
    training->done++;
    if (training->last.skipped && !training->has_skipped)
        vs_job_note(training->job,
                    _("Step %d gave a number that is not finite. Such updates are left out."),
                    training->done);
    training->has_skipped |= training->last.skipped;
    return (!training->run->writes || write_what_is_due(training, error)) &&
           replay_changes(training, error);
}

gboolean vs_training_change(VsTraining *training, const char *name, const char *text,
                            GError **error)
{
    g_autoptr(GError) refusal = NULL;

    if (!on_engine(change_task, &(Call){.self = training, .name = name, .text = text}, &refusal)) {
        vs_job_note(training->job, "%s", refusal->message);
        return TRUE;
    }
    vs_run_record_change(training->record, training->done, name,
                         vs_settings_text(training->settings, name));
    return !training->run->writes ||
           vs_run_write_changes(training->record, training->run->folder, error);
}
