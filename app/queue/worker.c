#include "app/queue/worker.h"

#include "app/jobs/job-private.h"
#include "app/jobs/train-settings.h"
#include "app/project/run-record.h"
#include "app/queue/claim.h"
#include "app/queue/measure.h"
#include "engine/backends/backend.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *project, *sweep;
    VsWorkerResult result;
} Worker;

static void pass_progress(VsJob *inner, VsJob *outer)
{
    const VsProgress progress = vs_job_progress(inner);

    vs_job_report(outer, progress.activity, progress.done, progress.total);
}

static void pass_note(VsJob *outer, const char *text)
{
    vs_job_note(outer, "%s", text);
}

static void pass_cancel(G_GNUC_UNUSED GCancellable *cancellable, gpointer inner)
{
    vs_job_cancel(inner);
}

/* The very job that `train` runs, so that a queued run is in no way another. */
static gboolean run_within(VsJob *outer, VsJob *inner, GError **error)
{
    g_autoptr(GMainContext) context = g_main_context_new();
    GCancellable *cancellable = vs_job_cancellable(outer);
    const gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(pass_cancel), inner, NULL);

    g_signal_connect(inner, "progress", G_CALLBACK(pass_progress), outer);
    g_signal_connect_swapped(inner, "note", G_CALLBACK(pass_note), outer);
    g_main_context_push_thread_default(context);

    const gboolean done = vs_job_run(inner, error);

    g_main_context_pop_thread_default(context);
    g_cancellable_disconnect(cancellable, handler);
    return done;
}

/* Otherwise a fork would quietly begin from wherever its parent broke off. */
static gboolean check_origin_finished(const Worker *self, const VsEntry *entry, GError **error)
{
    const char *origin = vs_entry_origin(entry);
    g_autofree char *folder = vs_origin_folder(self->project, origin);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

    return (record && record->state == VS_RUN_FINISHED) ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("It was to begin once the run %s had finished, and that has not"),
                   vs_file_label(origin));
}

static gboolean changed_after(const VsRunRecord *record, const char *name, int step)
{
    for (guint i = 0; i < record->changes->len; i++) {
        const VsChange *change = record->changes->pdata[i];

        if (change->step > step && g_str_equal(change->name, name))
            return TRUE;
    }
    return FALSE;
}

/* Those of a resume's settings that have not been steered since it was first taken. */
static GStrv settings_still_wanted(const VsEntry *entry, const char *folder)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();

    for (char **setting = entry->settings; *setting; setting++) {
        g_auto(GStrv) parts = vs_assignment_split(*setting, NULL);

        if (!record || !parts || !changed_after(record, parts[0], entry->resumed_at))
            g_strv_builder_add(wanted, *setting);
    }
    return g_strv_builder_end(wanted);
}

/* Sets `finished` unless the run is stopped first. */
static gboolean train(VsJob *job, const Worker *self, const VsEntry *entry, gboolean *finished,
                      GError **error)
{
    g_autofree char *folder = vs_run_folder(self->project, entry->run);
    VsTrainRequest request = vs_entry_request(entry, self->project);
    g_auto(GStrv) wanted = entry->resume ? settings_still_wanted(entry, folder) : NULL;

    if (wanted)
        request.settings = (const char *const *)wanted;
    if (!entry->resume &&
        !vs_run_check_not_foreign(self->project, entry->run, entry->ticket, error))
        return FALSE;
    /* Without the settings that it began with, which would undo what was steered since. */
    if (!entry->resume && vs_run_exists(folder))
        request = (VsTrainRequest){.project = self->project, .run = entry->run, .resume = TRUE};
    else if (entry->awaits_origin && !check_origin_finished(self, entry, error))
        return FALSE;

    g_autoptr(VsJob) training = vs_train_job_new(self->engine, &request);

    if (!run_within(job, training, error))
        return FALSE;
    *finished = vs_train_job_result(training)->is_done;
    return TRUE;
}

static gboolean try_device(VsBackend *backend, G_GNUC_UNUSED gpointer data, GError **error)
{
    float value = 0;
    void *memory = backend->allocate(backend, sizeof value, error);
    const gboolean works =
        memory && backend->download(backend, &value, memory, sizeof value, error);

    if (memory)
        backend->release(backend, memory, sizeof value);
    return works;
}

/* A lost GPU is no fault of the run, and would fail all the others within seconds. */
static gboolean is_device_lost(const Worker *self, const GError *cause)
{
    return g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE) &&
           !vs_engine_run(self->engine, NULL, try_device, NULL, NULL);
}

/* The run is done even if this fails, and the next measuring makes up for it. */
static void measure(VsJob *job, const Worker *self, const char *sweep)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(VsSweepResults) results =
        vs_sweep_measure(job, self->engine, self->project, sweep, &cause);

    if (!results && vs_job_may_continue(job, NULL))
        vs_job_note(job, _("The sweep %s could not be measured: %s"), sweep, cause->message);
}

static void tell_end(VsJob *job, Worker *self, const char *run, VsEntryState state,
                     const char *cause)
{
    if (state == VS_ENTRY_FINISHED) {
        g_ptr_array_add(self->result.finished, g_strdup(run));
        vs_job_note(job, _("%s is finished."), run);
    } else if (state == VS_ENTRY_FAILED) {
        g_ptr_array_add(self->result.failed, g_strdup(run));
        vs_job_note(job, _("%s has failed: %s"), run, cause);
    } else if (state == VS_ENTRY_STOPPED) {
        g_ptr_array_add(self->result.stopped, g_strdup(run));
        vs_job_note(job, _("%s was stopped, and is set aside."), run);
    }
}

static gboolean work_on(VsJob *job, Worker *self, VsClaim *claim, GError **error)
{
    const VsEntry *entry = claim->entry;
    g_autoptr(GError) cause = NULL;
    gboolean finished = FALSE;
    VsEntryState state = VS_ENTRY_FAILED;

    vs_job_note(job, _("Run %u of %u: %s"), claim->place, claim->count, entry->run);
    if (train(job, self, entry, &finished, &cause))
        state = finished ? VS_ENTRY_FINISHED : VS_ENTRY_STOPPED;
    if (finished && entry->sweep)
        measure(job, self, entry->sweep);

    const gboolean lost = is_device_lost(self, cause);

    if (lost || (!vs_job_may_continue(job, NULL) && (!finished || entry->sweep)))
        state = VS_ENTRY_INTERRUPTED;

    const char *message = state == VS_ENTRY_FAILED ? cause->message : NULL;

    tell_end(job, self, entry->run, state, message);
    if (!vs_claim_end(claim, self->project, state, message, error))
        return FALSE;
    if (lost)
        g_propagate_error(error, g_steal_pointer(&cause));
    return !lost;
}

static void await_others(VsJob *job)
{
    enum { SECOND_MS = 1000 };
    GPollFD cancelled;

    vs_job_report(job, _("Waiting for runs that others train"), 0, 0);
    g_cancellable_make_pollfd(vs_job_cancellable(job), &cancelled);
    g_poll(&cancelled, 1, SECOND_MS);
    g_cancellable_release_fd(vs_job_cancellable(job));
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Worker *self = state;
    g_autoptr(VsProject) project = vs_project_open(self->project, error);
    gboolean waiting = FALSE;

    if (!project || !vs_engine_info(self->engine, NULL, error))
        return FALSE;
    g_set_str(&self->project, vs_project_folder(project));
    g_clear_pointer(&project, vs_project_unref);
    while (vs_job_may_continue(job, error)) {
        VsClaim claim;
        const VsClaimOutcome outcome = vs_claim_next(&claim, self->project, self->sweep, error);

        if (outcome == VS_CLAIM_FAILED || outcome == VS_CLAIM_NONE_LEFT)
            return outcome == VS_CLAIM_NONE_LEFT;
        if (outcome == VS_CLAIM_TAKEN && !work_on(job, self, &claim, error))
            return FALSE;
        if (outcome == VS_CLAIM_LATER && !waiting)
            vs_job_note(job, _("Waiting for runs that others train."));
        waiting = outcome == VS_CLAIM_LATER;
        if (waiting)
            await_others(job);
    }
    return FALSE;
}

static void free_worker(gpointer state)
{
    Worker *self = state;

    g_object_unref(self->engine);
    g_free(self->project);
    g_free(self->sweep);
    g_ptr_array_unref(self->result.finished);
    g_ptr_array_unref(self->result.failed);
    g_ptr_array_unref(self->result.stopped);
    g_free(self);
}

static const VsJobKind kind = {run, free_worker};

VsJob *vs_worker_job_new(VsEngine *engine, const char *project_folder, const char *sweep)
{
    Worker *self = g_new(Worker, 1);

    *self = (Worker){.engine = g_object_ref(engine),
                     .project = g_strdup(project_folder),
                     .sweep = g_strdup(sweep),
                     .result = {g_ptr_array_new_with_free_func(g_free),
                                g_ptr_array_new_with_free_func(g_free),
                                g_ptr_array_new_with_free_func(g_free)}};
    return vs_job_new(&kind, self);
}

const VsWorkerResult *vs_worker_job_result(VsJob *job)
{
    return &((Worker *)vs_job_state(job, &kind))->result;
}
