#include "app/jobs/monitor.h"

#include "app/jobs/job-private.h"
#include "app/jobs/probe-budget.h"
#include "app/jobs/readings.h"
#include "app/jobs/tracker.h"
#include "app/jobs/troubles.h"
#include "app/project/run-frames.h"
#include "app/project/run-model.h"
#include "app/project/run-previews.h"
#include "app/project/run-pushes.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/metrics/look.h"

#include <glib/gi18n-lib.h>

enum { CHECK_EVERY = 100 };
/* An untrained generator is flat, and as likely to invert a picture as not. */
enum { NEGATIVE_FROM = 50, COLLAPSE_FROM = 200 };

/* Each is given up, or complained of, by itself. */
typedef enum { PROBING, TRACKING, WATCHING, SAVING, DUTIES } Duty;

struct VsMonitor {
    VsJob *job;
    VsEngine *engine;
    const VsOpenRun *run;
    VsMonitored of;
    VsRunMonitor *record;
    gboolean is_unsaved;
    gboolean has_failed[DUTIES];

    VsTermProbe *probe;
    VsProbeBudget budget;
    VsTracker *tracker;
    char *tracked_size; /* the training size, to which it has scaled its frames */
    VsRecentLosses losses;
    GPtrArray *target_sketches; /* NULL until they are needed */
};

/* The tasks below run on the engine's thread. */
typedef struct {
    VsMonitor *self;
    int step;
    guint frames;
    VsProbeReading *reading;
    VsTensorSet *model;
    const GPtrArray *sources;
    GPtrArray *translations;
} Call;

static gboolean on_engine(VsEngineTask task, Call *call, GError **error)
{
    return vs_engine_run(call->self->engine, call->self->run->backend->precision, task, call,
                         error);
}

static gboolean probe_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Call *call = data;
    VsMonitor *self = call->self;

    if (!self->probe)
        self->probe =
            vs_trainer_term_probe(self->of.trainer, &self->of.data, VS_PREVIEW_FRAMES, error);
    if (self->probe)
        call->reading = vs_term_probe_read(self->probe, call->step, call->frames, error);
    return call->reading != NULL;
}

/* With the call's model, or else with the run's present one. */
static gboolean translate_task(VsBackend *backend, gpointer data, GError **error)
{
    const Call *call = data;
    g_autoptr(VsTranslator) other =
        call->model ? vs_translator_new(backend, call->model, FALSE, error) : NULL;
    VsTranslator *translator = call->model ? other : call->self->of.translator;

    for (guint i = 0; translator && i < call->sources->len; i++) {
        VsImage *image = vs_translator_run_at_scale(translator, call->sources->pdata[i], error);

        if (!image)
            return FALSE;
        g_ptr_array_add(call->translations, image);
    }
    return translator != NULL;
}

static gboolean model_task(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Call *call = data;

    call->model = vs_trainer_model(call->self->of.trainer, error);
    return call->model != NULL;
}

static GPtrArray *translate(VsMonitor *self, VsTensorSet *model, const GPtrArray *sources,
                            GError **error)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
    Call call = {.self = self, .model = model, .sources = sources, .translations = images};

    return on_engine(translate_task, &call, error) ? g_steal_pointer(&images) : NULL;
}

/* Takes `cause`, which may be NULL. */
static gboolean put_up_with(VsMonitor *self, Duty duty, GError *cause, GError **error)
{
    static const char *const complaints[DUTIES] = {
        [PROBING] = N_("Training goes on, but its terms could not be measured."),
        [TRACKING] = N_("Training goes on, but its scores could not be tracked."),
        [WATCHING] = N_("Training goes on, but it could not be checked for trouble."),
        [SAVING] = N_("Training goes on, but what was measured could not be saved."),
    };
    const gboolean is_lost = g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE);

    if (!cause)
        return TRUE;
    if (!is_lost && !self->has_failed[duty] && vs_job_may_continue(self->job, NULL))
        vs_job_note(self->job, "%s %s", _(complaints[duty]), cause->message);
    self->has_failed[duty] = TRUE;
    g_propagate_error(is_lost ? error : NULL, cause);
    return !is_lost;
}

static void save(VsMonitor *self)
{
    GError *cause = NULL;

    if (self->is_unsaved)
        vs_run_monitor_write(self->record, self->run->folder, &cause);
    self->is_unsaved = FALSE;
    put_up_with(self, SAVING, cause, NULL);
}

VsMonitor *vs_monitor_new(VsJob *job, VsEngine *engine, const VsOpenRun *run)
{
    VsMonitor *self = g_new0(VsMonitor, 1);

    self->job = job;
    self->engine = engine;
    self->run = run;
    self->record = vs_run_monitor_read(run->folder);
    return self;
}

void vs_monitor_free(VsMonitor *monitor)
{
    g_clear_pointer(&monitor->tracker, vs_tracker_free);
    vs_run_monitor_free(monitor->record);
    g_free(monitor->tracked_size);
    g_clear_pointer(&monitor->target_sketches, g_ptr_array_unref);
    g_free(monitor);
}

void vs_monitor_attach(VsMonitor *monitor, const VsMonitored *monitored)
{
    /* The engine takes its tasks in turn, so this comes before the trainer's own end. */
    if (monitor->probe)
        vs_engine_release(monitor->engine, (GDestroyNotify)vs_term_probe_free,
                          g_steal_pointer(&monitor->probe));
    monitor->of = monitored ? *monitored : (VsMonitored){0};
    if (monitored &&
        g_set_str(&monitor->tracked_size, vs_settings_text(monitored->settings, "size")))
        g_clear_pointer(&monitor->tracker, vs_tracker_free);
    vs_monitor_note_change(monitor);
}

void vs_monitor_note_change(VsMonitor *monitor)
{
    vs_probe_budget_note_change(&monitor->budget);
}

static gboolean probe_if_due(VsMonitor *self, int step, double seconds, GError **error)
{
    const double percent = vs_settings_number(self->of.settings, "probe_percent");
    const int steps_left = vs_settings_integer(self->of.settings, "steps") - step;
    const gboolean is_due = vs_probe_budget_step(&self->budget, percent, seconds, steps_left);
    /* A run that is too short to afford a probe gets a glimpse. */
    const gboolean is_owed = percent > 0 && steps_left == 0 && self->record->shares->len == 0;
    const gint64 start = g_get_monotonic_time();
    Call call = {.self = self, .step = step, .frames = is_due ? VS_PREVIEW_FRAMES : 1};
    GError *cause = NULL;

    if ((!is_due && !is_owed) || self->has_failed[PROBING])
        return TRUE;
    if (!on_engine(probe_task, &call, &cause))
        return put_up_with(self, PROBING, cause, error);

    g_autoptr(VsProbeReading) reading = call.reading;

    if (vs_reading_add_shares(reading, step, self->record)) {
        vs_reading_write_pushes(reading, step, self->run->folder, &cause);
        put_up_with(self, SAVING, cause, NULL);
        self->is_unsaved = TRUE;
        save(self);
    }

    const double spent = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;

    vs_probe_budget_spend(&self->budget, spent);
    self->record->probing_seconds += spent;
    return TRUE;
}

static gboolean score(VsMonitor *self, VsTensorSet *model, VsTrackedPoint *point, GError **error)
{
    g_autoptr(GPtrArray) images = translate(self, model, vs_tracker_sources(self->tracker), error);

    return images && vs_tracker_score(self->tracker, images, point, error);
}

/* The best so far must be comparable with what is to come. */
static gboolean change_yardstick(VsMonitor *self, int step, GError **error)
{
    VsRunMonitor *record = self->record;
    VsTrackedPoint *best = vs_run_monitor_tracked_at(record, record->best_step);
    g_autofree char *path = vs_run_best_model_path(self->run->folder);
    g_autoptr(VsTensorSet) model = best ? vs_weights_read(path, NULL) : NULL;

    if (model && !score(self, model, best, error))
        return FALSE;
    if (!model)
        record->best_step = 0;
    g_set_str(&record->yardstick, vs_tracker_yardstick(self->tracker));
    record->yardstick_from = record->tracked->len > 0 ? step : 0;
    return TRUE;
}

static void set_tracking_note(VsMonitor *self, const char *note)
{
    self->is_unsaved |= g_set_str(&self->record->tracking_note, note);
}

static gboolean begin_tracking(VsMonitor *self, int step, GError **error)
{
    const VsRunMonitor *record = self->record;

    self->tracker =
        vs_tracker_new(self->job, self->engine, self->run->project_folder, self->run->snapshot,
                       vs_source_domain(self->of.settings), self->of.translator, error);
    if (!self->tracker || (g_strcmp0(record->yardstick, vs_tracker_yardstick(self->tracker)) != 0 &&
                           !change_yardstick(self, step, error))) {
        g_clear_pointer(&self->tracker, vs_tracker_free);
        return FALSE;
    }

    g_autofree char *change =
        record->yardstick_from > 1
            ? g_strdup_printf(_("Before step %d the frames or the segmenter were others, so only "
                                "the best of those steps can be compared."),
                              record->yardstick_from)
            : NULL;
    g_autofree char *note = g_strjoin(" ", vs_tracker_note(self->tracker), change, NULL);

    set_tracking_note(self, note);
    vs_job_note(self->job, "%s", note);
    return TRUE;
}

static gboolean is_due(const VsMonitor *self, int step, int every)
{
    return every > 0 &&
           (step % every == 0 || step == vs_settings_integer(self->of.settings, "steps"));
}

static gboolean track_if_due(VsMonitor *self, int step, gboolean *is_best, GError **error)
{
    const int every = vs_settings_integer(self->of.settings, "track_every");
    const gint64 start = g_get_monotonic_time();
    VsRunMonitor *record = self->record;
    VsTrackedPoint point = {.step = step};
    GError *cause = NULL;

    if (every == 0)
        set_tracking_note(self, _("No scores are tracked, since track_every is 0."));
    if (!is_due(self, step, every) || (!self->tracker && self->has_failed[TRACKING]))
        return TRUE;
    if (!self->tracker && !begin_tracking(self, step, &cause)) {
        if (vs_job_may_continue(self->job, NULL))
            set_tracking_note(self, cause->message);
    } else if (score(self, NULL, &point, &cause)) {
        const VsTrackedPoint *best = vs_run_monitor_tracked_at(record, record->best_step);

        *is_best = !best || !(point.figures[VS_TRACKED_MERIT] < best->figures[VS_TRACKED_MERIT]);
        g_array_append_val(record->tracked, point);
        self->is_unsaved = TRUE;
    }
    record->tracking_seconds += (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return put_up_with(self, TRACKING, cause, error);
}

static void warn(VsMonitor *self, const VsWarning *warning)
{
    vs_job_note(self->job, _("Warning since step %d: %s"), warning->step, warning->message);
}

static void report(VsMonitor *self, VsTrouble trouble, VsSigns signs, int step)
{
    VsWarning *holding = vs_run_monitor_warning(self->record, trouble);

    if (signs == VS_SIGNS_PRESENT && !holding) {
        const VsWarning warning = vs_warning_of(trouble, step, self->of.settings, &self->losses);

        g_array_append_val(self->record->warnings, warning);
        warn(self, &warning);
        self->is_unsaved = TRUE;
    } else if (signs == VS_SIGNS_ABSENT && holding) {
        holding->ended = step;
        vs_job_note(self->job, _("Step %d: %s"), step, vs_relief_from(trouble));
        self->is_unsaved = TRUE;
    }
}

static GPtrArray *sketch_all(const GPtrArray *images, GError **error)
{
    g_autoptr(GPtrArray) sketches = g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free);

    for (guint i = 0; i < images->len; i++) {
        VsPlanes *sketch = vs_sketch(images->pdata[i], NULL, error);

        if (!sketch)
            return NULL;
        g_ptr_array_add(sketches, sketch);
    }
    return g_steal_pointer(&sketches);
}

/* Of `count` frames, evenly spread. */
static GPtrArray *sketch_domain(const VsDomain *domain, guint count, GError **error)
{
    g_autoptr(GPtrArray) sketches = g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free);

    for (guint i = 0; i < count; i++) {
        VsTrainingFrame frame = {0};

        if (!domain->load(domain->data, (guint)((guint64)domain->count * i / count), &frame, error))
            return NULL;

        g_autoptr(VsImage) image = frame.image;
        G_GNUC_UNUSED g_autoptr(VsMask) mask = frame.mask;
        VsPlanes *sketch = vs_sketch(image, &frame.box, error);

        if (!sketch)
            return NULL;
        g_ptr_array_add(sketches, sketch);
    }
    return g_steal_pointer(&sketches);
}

static gboolean check_if_due(VsMonitor *self, int step, GError **error)
{
    const GPtrArray *frames = self->of.preview_frames;
    GError *cause = NULL;

    if (step < NEGATIVE_FROM || !is_due(self, step, CHECK_EVERY))
        return TRUE;
    report(self, VS_TROUBLE_DISCRIMINATOR,
           vs_signs_of_discriminator(&self->losses, self->of.settings), step);
    if (frames->len == 0)
        return TRUE;

    g_autoptr(GPtrArray) images = translate(self, NULL, frames, &cause);
    g_autoptr(GPtrArray) sources = images ? sketch_all(frames, &cause) : NULL;
    g_autoptr(GPtrArray) translations = sources ? sketch_all(images, &cause) : NULL;

    if (translations)
        report(self, VS_TROUBLE_NEGATIVE, vs_signs_of_negative(sources, translations), step);
    if (translations && !self->target_sketches)
        self->target_sketches = sketch_domain(&self->of.data.target, frames->len, &cause);
    if (translations && self->target_sketches && step >= COLLAPSE_FROM)
        report(self, VS_TROUBLE_COLLAPSE,
               vs_signs_of_collapse(sources, self->target_sketches, translations), step);
    return put_up_with(self, WATCHING, cause, error);
}

gboolean vs_monitor_step(VsMonitor *monitor, int step, const VsStepResult *result, double seconds,
                         gboolean *is_best, GError **error)
{
    *is_best = FALSE;
    monitor->record->training_seconds += seconds;
    if (result->skipped)
        return TRUE;
    vs_recent_losses_add(&monitor->losses, result);
    if (!probe_if_due(monitor, step, seconds, error) || !check_if_due(monitor, step, error) ||
        !track_if_due(monitor, step, is_best, error))
        return FALSE;
    /* For the times. */
    monitor->is_unsaved |= step == vs_settings_integer(monitor->of.settings, "steps");
    save(monitor);
    return TRUE;
}

/* The trainer has just made `step`, unless that is 0. */
static gboolean keep_best(VsMonitor *self, int step, GError **error)
{
    g_autoptr(GArray) kept = vs_checkpoint_steps(self->run->folder);
    const int best = vs_run_monitor_best_of(self->record, kept);
    g_autofree char *path = vs_run_best_model_path(self->run->folder);
    Call call = {.self = self};

    if (best == 0 || (best == self->record->best_step && g_file_test(path, G_FILE_TEST_EXISTS)))
        return TRUE;
    if (best == step && !on_engine(model_task, &call, error))
        return FALSE;

    g_autoptr(VsTensorSet) model = call.model;

    if (!(model ? vs_weights_write(model, path, error)
                : vs_run_extract_model(self->run->record, self->run->folder, best, path, error)))
        return FALSE;
    self->record->best_step = best;
    self->is_unsaved = TRUE;
    return TRUE;
}

gboolean vs_monitor_keep(VsMonitor *monitor, int step, GError **error)
{
    GError *cause = NULL;

    keep_best(monitor, step, &cause);
    save(monitor);
    if (!put_up_with(monitor, SAVING, g_steal_pointer(&cause), error))
        return FALSE;
    vs_run_monitor_thin(monitor->record, monitor->run->folder, monitor->of.settings, &cause);
    if (cause)
        vs_job_note(monitor->job, _("An old checkpoint could not be removed: %s"), cause->message);
    g_clear_error(&cause);
    return TRUE;
}

gboolean vs_monitor_rewind(VsMonitor *monitor, int step, GError **error)
{
    VsRunMonitor *record = monitor->record;
    const char *folder = monitor->run->folder;
    g_autofree char *best_model = vs_run_best_model_path(folder);
    g_autofree char *own_file = g_build_filename(folder, VS_RUN_MONITOR, NULL);
    GError *cause = NULL;

    if (record->best_step <= step || vs_file_remove(best_model, &cause))
        vs_pushes_remove_after(folder, step, &cause);
    put_up_with(monitor, SAVING, cause, NULL);
    vs_run_monitor_rewind(record, step);
    monitor->is_unsaved = g_file_test(own_file, G_FILE_TEST_EXISTS);
    for (VsTrouble trouble = 0; trouble < VS_TROUBLE_COUNT; trouble++) {
        const VsWarning *warning = vs_run_monitor_warning(record, trouble);

        if (warning)
            warn(monitor, warning);
    }
    /* The trainer may have another size by now than that step was scored at. */
    return vs_monitor_keep(monitor, 0, error);
}
