#include "app/jobs/job-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { TICK_MS = 100 };

struct _VsJob {
    GObject parent_instance;
    const VsJobKind *kind;
    gpointer state;
    GCancellable *cancellable;
    GAsyncQueue *notes;

    GMutex mutex; /* guards these four */
    VsProgress progress;
    gboolean progress_is_new;
    gint64 pace_since;
    guint done_before;

    GSource *ticker;
    gboolean finished;
    GError *error;
};

G_DEFINE_FINAL_TYPE(VsJob, vs_job, G_TYPE_OBJECT)

static guint progress_signal, note_signal, finished_signal;

static void vs_job_finalize(GObject *object)
{
    VsJob *self = VS_JOB(object);

    self->kind->free_state(self->state);
    g_object_unref(self->cancellable);
    g_async_queue_unref(self->notes);
    g_mutex_clear(&self->mutex);
    g_clear_error(&self->error);
    G_OBJECT_CLASS(vs_job_parent_class)->finalize(object);
}

static guint new_signal(const char *name, guint texts)
{
    return g_signal_new(name, VS_TYPE_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        texts, G_TYPE_STRING);
}

static void vs_job_class_init(VsJobClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_job_finalize;
    progress_signal = new_signal("progress", 0);
    note_signal = new_signal("note", 1);
    finished_signal = new_signal("finished", 0);
}

static void vs_job_init(VsJob *self)
{
    self->cancellable = g_cancellable_new();
    self->notes = g_async_queue_new_full(g_free);
    self->progress.seconds_left = -1;
    g_mutex_init(&self->mutex);
}

VsJob *vs_job_new(const VsJobKind *kind, gpointer state)
{
    VsJob *self = g_object_new(VS_TYPE_JOB, NULL);

    self->kind = kind;
    self->state = state;
    return self;
}

gpointer vs_job_state(VsJob *self, const VsJobKind *kind)
{
    g_assert(self->kind == kind);
    return self->state;
}

static gboolean deliver(gpointer data)
{
    VsJob *self = data;
    char *note = NULL;

    while ((note = g_async_queue_try_pop(self->notes))) {
        g_signal_emit(self, note_signal, 0, note);
        g_free(note);
    }

    g_mutex_lock(&self->mutex);
    gboolean is_new = self->progress_is_new;
    self->progress_is_new = FALSE;
    g_mutex_unlock(&self->mutex);
    if (is_new)
        g_signal_emit(self, progress_signal, 0);
    return G_SOURCE_CONTINUE;
}

static void work(GTask *task, gpointer source, G_GNUC_UNUSED gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    VsJob *self = source;
    GError *error = NULL;

    if (self->kind->run(self, self->state, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_worked(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    VsJob *self = VS_JOB(source);

    g_source_destroy(self->ticker);
    g_clear_pointer(&self->ticker, g_source_unref);
    deliver(self);
    g_task_propagate_boolean(G_TASK(result), &self->error);
    self->finished = TRUE;
    g_signal_emit(self, finished_signal, 0);
}

void vs_job_start(VsJob *self)
{
    g_return_if_fail(VS_IS_JOB(self) && !self->ticker && !self->finished);

    g_autoptr(GTask) task = g_task_new(self, NULL, on_worked, NULL);
    self->ticker = g_timeout_source_new(TICK_MS);
    g_source_set_callback(self->ticker, deliver, self, NULL);
    g_source_attach(self->ticker, g_task_get_context(task));
    g_task_run_in_thread(task, work);
}

gboolean vs_job_run(VsJob *self, GError **error)
{
    vs_job_start(self);
    while (!self->finished)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
    if (self->error)
        g_propagate_error(error, g_error_copy(self->error));
    return !self->error;
}

void vs_job_cancel(VsJob *self)
{
    g_cancellable_cancel(self->cancellable);
}

GCancellable *vs_job_cancellable(VsJob *self)
{
    return self->cancellable;
}

gboolean vs_job_may_continue(VsJob *self, GError **error)
{
    return !g_cancellable_set_error_if_cancelled(self->cancellable, error);
}

gboolean vs_job_is_finished(VsJob *self)
{
    return self->finished;
}

const GError *vs_job_error(VsJob *self)
{
    return self->error;
}

VsProgress vs_job_progress(VsJob *self)
{
    g_mutex_lock(&self->mutex);
    VsProgress progress = self->progress;
    g_mutex_unlock(&self->mutex);
    return progress;
}

void vs_job_report(VsJob *self, const char *activity, guint done, guint total)
{
    gint64 now = g_get_monotonic_time();

    g_mutex_lock(&self->mutex);
    if (activity != self->progress.activity || total != self->progress.total ||
        done < self->progress.done) {
        self->pace_since = now;
        self->done_before = done;
    }
    self->progress = (VsProgress){activity, done, total, -1};
    if (done > self->done_before && total >= done)
        self->progress.seconds_left = (double)(now - self->pace_since) / G_USEC_PER_SEC /
                                      (done - self->done_before) * (total - done);
    self->progress_is_new = TRUE;
    g_mutex_unlock(&self->mutex);
}

void vs_job_note(VsJob *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_async_queue_push(self->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void report_scan(guint done, guint total, gpointer job)
{
    vs_job_report(job, _("Reading frames"), done, total);
}

VsScanMonitor vs_job_scan_monitor(VsJob *self)
{
    return (VsScanMonitor){self->cancellable, report_scan, .data = self};
}

char *vs_duration_text(double seconds)
{
    long minutes = lround(seconds / 60);
    long days = lround(seconds / 86400);

    if (seconds < 90)
        return g_strdup_printf(_("%ld s"), lround(ceil(seconds)));
    if (minutes < 60)
        return g_strdup_printf(_("%ld min"), minutes);
    if (minutes < 48L * 60)
        return g_strdup_printf(_("%ld h %ld min"), minutes / 60, minutes % 60);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%ld day", "%ld days", days), days);
}
