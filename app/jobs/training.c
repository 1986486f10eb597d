#include "app/jobs/training.h"

#include "app/jobs/job-private.h"
#include "app/jobs/model.h"
#include "app/jobs/negative.h"
#include "app/project/run-curves.h"
#include "app/project/run-frames.h"
#include "app/project/run-previews.h"
#include "app/project/run-steps.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

static const gint64 curve_interval = G_USEC_PER_SEC / 2;

struct VsTraining {
    VsJob *job;
    VsEngine *engine;
    VsOpenRun *run;
    VsRunRecord *record; /* the run's */
    VsRunFrames *frames;
    VsCurveWriter *curves;
    gint64 curves_written;
    GPtrArray *preview_sources; /* VsImage; NULL before the first preview */
    gboolean previews_failed, was_negative, has_skipped;
    int previewed;

    VsTrainer *trainer;
    VsSettings *settings; /* as the trainer has them */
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
    return vs_engine_run(call->self->engine, call->self->record->precision, task, call, error);
}

static gboolean build_task(VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;
    VsTraining *self = call->self;
    VsTrainingData frames = vs_run_frames_training_data(self->frames, self->settings);
    gboolean exact = g_str_equal(vs_backend_info(backend)->precision, self->record->precision);

    self->trainer = vs_trainer_new(backend, self->settings, &frames, error);
    if (!self->trainer ||
        (call->tensors && !vs_trainer_restore(self->trainer, call->tensors, &exact, error)))
        return FALSE;
    self->exact = self->exact && exact;
    return TRUE;
}

static gboolean free_task(G_GNUC_UNUSED VsBackend *backend, gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    g_clear_pointer(&((Call *)data)->self->trainer, vs_trainer_free);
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

static VsTensorSet *fetch(VsTraining *self, VsEngineTask task, GError **error)
{
    Call call = {.self = self};

    on_engine(task, &call, error);
    return call.tensors;
}

static gboolean build(VsTraining *self, VsTensorSet *checkpoint, GError **error)
{
    if (self->trainer)
        on_engine(free_task, &(Call){.self = self}, NULL);
    g_clear_pointer(&self->settings, vs_settings_free);
    self->settings = vs_run_settings_at(self->record, self->done);
    return on_engine(build_task, &(Call){.self = self, .tensors = checkpoint}, error);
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
    self->record->checkpoint = self->done;
    return write_status(self, VS_RUN_TRAINING, error) &&
           vs_checkpoints_set_aside(folder, self->done, error) &&
           vs_run_write_changes(self->record, folder, error) &&
           vs_previews_remove_after(folder, self->done, error) &&
           (self->curves = vs_curve_writer_new(folder, self->done, error));
}

static void note_inexact(VsTraining *self)
{
    const char *changed = vs_run_frames_changed(self->frames);

    if (changed)
        vs_job_note(self->job, _("The resume is inexact: %s has changed since the run began."),
                    vs_file_label(changed));
    else if (!self->exact && !self->run->is_new)
        vs_job_note(self->job, _("The resume is inexact: the run was trained with another build, "
                                 "device, precision or number of threads."));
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
                         .done = run->checkpoint->step,
                         .exact = TRUE};
    self->frames = vs_run_frames_read(run->folder, run->project_folder, error);
    if (!self->frames || !vs_run_frames_check_splits(self->frames, run->snapshot, error) ||
        !build(self, checkpoint, error) || !rewind_folder(self, error)) {
        vs_training_free(self);
        return NULL;
    }
    note_inexact(self);
    return self;
}

void vs_training_free(VsTraining *training)
{
    /* This waits, because the trainer's loader may still be reading `frames`. */
    if (training->trainer)
        on_engine(free_task, &(Call){.self = training}, NULL);
    g_clear_pointer(&training->settings, vs_settings_free);
    g_clear_pointer(&training->frames, vs_run_frames_free);
    g_clear_pointer(&training->curves, vs_curve_writer_free);
    g_clear_pointer(&training->preview_sources, g_ptr_array_unref);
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

static GPtrArray *new_images(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
}

static gboolean choose_preview_sources(VsTraining *self, GError **error)
{
    GPtrArray *frames = vs_run_frames_of(self->frames, VS_SYNTHETIC);
    guint count = MIN(frames->len, VS_PREVIEW_FRAMES);

    self->preview_sources = new_images();
    for (guint i = 0; i < count; i++) {
        const VsFrame *frame = frames->pdata[(2 * i + 1) * frames->len / (2 * count)];
        VsImage *image = vs_image_read_reduced(frame->image_path, VS_PREVIEW_SIDE, error);
        if (!image)
            return FALSE;
        g_ptr_array_add(self->preview_sources, image);
    }
    return vs_preview_write_sources(self->run->folder, self->preview_sources, error);
}

static void warn_of_negatives(VsTraining *self, const GPtrArray *translations)
{
    /* An untrained generator is as likely to invert a picture as not. */
    enum { SETTLED_STEP = 50 };
    gboolean negative =
        self->done >= SETTLED_STEP && vs_are_negatives(self->preview_sources, translations);

    if (negative && !self->was_negative)
        vs_job_note(self->job,
                    _("At step %d the translations look like negatives: light and dark are "
                      "swapped. A higher lambda_ss works against that; so may a new run with "
                      "another seed."),
                    self->done);
    self->was_negative = negative;
}

static gboolean write_preview(VsTraining *self, const VsTensorSet *weights, GError **error)
{
    g_autoptr(GPtrArray) images = new_images();
    g_autoptr(VsModel) model =
        vs_model_new(self->engine, self->record->precision, weights, FALSE, error);

    if (!model || (!self->preview_sources && !choose_preview_sources(self, error)))
        return FALSE;
    for (guint i = 0; i < self->preview_sources->len; i++) {
        VsImage *image = vs_model_translate(model, self->preview_sources->pdata[i], error);
        if (!image)
            return FALSE;
        g_ptr_array_add(images, image);
    }
    warn_of_negatives(self, images);
    return vs_preview_write(self->run->folder, self->done, images, error);
}

static gboolean write_model(VsTraining *self, gboolean with_preview, GError **error)
{
    g_autofree char *path = vs_run_model_path(self->run->folder);
    g_autoptr(VsTensorSet) weights = fetch(self, model_task, error);
    g_autoptr(GError) cause = NULL;

    if (!weights || !vs_weights_write(weights, path, error))
        return FALSE;
    if (!with_preview || self->previews_failed || self->previewed == self->done)
        return TRUE;
    self->previewed = self->done;
    self->previews_failed = !write_preview(self, weights, &cause);
    if (self->previews_failed)
        vs_job_note(self->job, _("Training goes on without previews: %s"), cause->message);
    return TRUE;
}

/* The checkpoint comes last, so that it vouches for the curves and the model. */
static gboolean write_checkpoint(VsTraining *self, gboolean with_preview, GError **error)
{
    if (!vs_curve_writer_flush(self->curves, error) || !write_model(self, with_preview, error))
        return FALSE;
    if (self->record->checkpoint == self->done)
        return TRUE;

    g_autoptr(VsTensorSet) state = fetch(self, checkpoint_task, error);
    if (!state || !vs_checkpoint_write(self->run->folder, state, self->done, error))
        return FALSE;
    self->record->checkpoint = self->done;
    return TRUE;
}

gboolean vs_training_save(VsTraining *training, VsRunState state, GError **error)
{
    /* A stop is often a deadline, so it spends no time on a preview. */
    gboolean with_preview = state != VS_RUN_STOPPED;

    if (state != VS_RUN_TRAINING && training->done > 0 &&
        !write_checkpoint(training, with_preview, error))
        return FALSE;
    return write_status(training, state, error);
}

void vs_training_abandon(VsTraining *training, const GError *cause)
{
    /* Weights that were about to diverge must not push out a good checkpoint. */
    if (!g_error_matches(cause, VS_ERROR, VS_ERROR_DIVERGED) && !training->last.skipped &&
        training->trainer && training->done > 0)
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

static gboolean write_what_is_due(VsTraining *self, GError **error)
{
    gboolean preview = self->done == 1 || is_due(self, "preview_every");
    gint64 now = g_get_monotonic_time();

    if (now - self->curves_written >= curve_interval) {
        self->curves_written = now;
        if (!vs_curve_writer_flush(self->curves, error))
            return FALSE;
    }
    if (self->last.skipped)
        return TRUE;
    if (is_due(self, "checkpoint_every"))
        return write_checkpoint(self, preview, error) && write_status(self, VS_RUN_TRAINING, error);
    return !preview || write_model(self, TRUE, error);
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
    if (!on_engine(step_task, &(Call){.self = training}, error))
        return FALSE;
    training->done++;
    if (training->last.skipped && !training->has_skipped)
        vs_job_note(training->job,
                    _("Step %d gave a number that is not finite. Such updates are left out."),
                    training->done);
    training->has_skipped |= training->last.skipped;
    vs_curve_writer_add(training->curves, &training->last, training->last_seconds);
    return write_what_is_due(training, error) && replay_changes(training, error);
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
    return vs_run_write_changes(training->record, training->run->folder, error);
}
