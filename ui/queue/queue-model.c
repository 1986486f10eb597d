#include "ui/queue/queue-model.h"

#include <glib/gi18n-lib.h>

#include "app/project/staging.h"
#include "app/queue/sweep.h"
#include "app/queue/worker.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/widgets.h"

enum { INTERVAL_MS = 500 };

/* One look at the disk. */
typedef struct {
    char *project;
    char *stamp; /* of all below. It is the last look's to begin with */
    gboolean differs;
    gboolean watches_claims; /* a worker's death changes no file */
    VsQueue *queue;
    char *failure;
    GStrv sweeps, sweep_stamps;
} Look;

struct _VsQueueModel {
    GObject parent_instance;
    VsStudy *study; /* owns this */
    Look seen;
    GCancellable *looking;
    guint timer;

    VsJob *worker;
    gboolean wanted, stopping;
    char *note;
};

G_DEFINE_FINAL_TYPE(VsQueueModel, vs_queue_model, G_TYPE_OBJECT)

static guint changed_signal;

static const char MODEL_KEY[] = "vs-queue-model";

static void clear_look(gpointer request)
{
    Look *look = request;
    g_free(look->project);
    g_free(look->stamp);
    g_clear_pointer(&look->queue, vs_queue_free);
    g_free(look->failure);
    g_strfreev(look->sweeps);
    g_strfreev(look->sweep_stamps);
    *look = (Look){0};
}

static gboolean run_look(gpointer request, G_GNUC_UNUSED GError **error)
{
    Look *look = request;
    look->sweeps = vs_sweep_list(look->project);
    look->sweep_stamps = g_new0(char *, g_strv_length(look->sweeps) + 1);
    for (guint i = 0; look->sweeps[i]; i++) {
        g_autofree char *folder = vs_sweep_folder(look->project, look->sweeps[i]);
        look->sweep_stamps[i] = vs_path_stamp(folder);
    }
    g_autofree char *of_sweeps = g_strjoinv("/", look->sweep_stamps);
    g_autofree char *of_queue = vs_queue_stamp(look->project);
    g_autofree char *stamp = g_strjoin("/", of_queue, of_sweeps, NULL);
    look->differs = g_set_str(&look->stamp, stamp) || look->watches_claims;

    g_autoptr(GError) cause = NULL;
    look->queue = look->differs ? vs_queue_read(look->project, &cause) : NULL;
    look->failure = cause ? g_utf8_make_valid(cause->message, -1) : NULL;
    return TRUE;
}

static void finish_look(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    VsQueueModel *self = owner;
    Look *look = request;
    if (!look->differs)
        return;
    Look older = self->seen;
    self->seen = *look;
    *look = older;
    g_signal_emit(self, changed_signal, 0);
}

static void look_now(VsQueueModel *self)
{
    static const VsWorkKind kind = {run_look, finish_look, clear_look, FALSE};
    Look *look = g_new0(Look, 1);
    look->project = g_strdup(vs_study_folder(self->study));
    look->stamp = g_strdup(self->seen.stamp);
    look->watches_claims =
        self->seen.queue && vs_queue_count(self->seen.queue, VS_ENTRY_RUNNING) > 0;
    vs_work_start(&kind, self, &self->looking, look);
}

static gboolean on_tick(gpointer data)
{
    VsQueueModel *self = data;
    if (!self->looking)
        look_now(self);
    return G_SOURCE_CONTINUE;
}

static void tell(VsQueueModel *self, const char *text)
{
    g_signal_emit_by_name(self->study, "note", text);
}

static void announce(VsQueueModel *self)
{
    g_signal_emit(self, changed_signal, 0);
    g_signal_emit_by_name(self->study, "runs-changed");
}

static void on_worked(gpointer owner, VsJob *job)
{
    VsQueueModel *self = owner;
    g_autoptr(VsStudy) study = g_object_ref(self->study); /* a listener may close the project */
    const VsWorkerResult *result = vs_worker_job_result(job);
    const GError *error = vs_job_was_cancelled(job) ? NULL : vs_job_error(job);
    g_autofree char *summary = g_strdup_printf(_("The queue is done. Finished: %u. Failed: %u."),
                                               result->finished->len, result->failed->len);
    g_set_str(&self->note, vs_job_error(job) ? NULL : summary);
    /* A start that came while it was about to end still counts. */
    self->wanted &= !vs_job_error(job);
    self->stopping = FALSE;
    if (self->note && !self->wanted)
        tell(self, summary);
    look_now(self);
    announce(self);
    g_signal_emit_by_name(study, "training-ended", error ? error->message : NULL);
}

static void on_worker_note(VsQueueModel *self, const char *text)
{
    g_free(self->note);
    self->note = g_utf8_make_valid(text, -1);
    g_signal_emit(self, changed_signal, 0);
}

static void start_if_wanted(VsQueueModel *self)
{
    if (!self->wanted || self->worker || vs_study_training_run(self->study))
        return;
    self->wanted = FALSE;
    VsJob *job =
        vs_worker_job_new(vs_study_engine(self->study), vs_study_folder(self->study), NULL);
    g_signal_connect_object(job, "note", G_CALLBACK(on_worker_note), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(job, "progress", G_CALLBACK(announce), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->worker, job, on_worked, self);
}

static void vs_queue_model_dispose(GObject *object)
{
    VsQueueModel *self = VS_QUEUE_MODEL(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    vs_work_cancel(&self->looking);
    vs_job_slot_abandon(&self->worker);
    clear_look(&self->seen);
    g_clear_pointer(&self->note, g_free);
    G_OBJECT_CLASS(vs_queue_model_parent_class)->dispose(object);
}

static void vs_queue_model_class_init(VsQueueModelClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_queue_model_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
}

static void vs_queue_model_init(VsQueueModel *self)
{
    self->timer = g_timeout_add(INTERVAL_MS, on_tick, self);
}

VsQueueModel *vs_queue_model_of(VsStudy *study)
{
    VsQueueModel *self = g_object_get_data(G_OBJECT(study), MODEL_KEY);
    if (self)
        return self;
    self = g_object_new(VS_TYPE_QUEUE_MODEL, NULL);
    self->study = study;
    g_object_set_data_full(G_OBJECT(study), MODEL_KEY, self, g_object_unref);
    g_signal_connect_object(study, "runs-changed", G_CALLBACK(start_if_wanted), self,
                            G_CONNECT_SWAPPED);
    look_now(self);
    return self;
}

const VsQueue *vs_queue_model_queue(VsQueueModel *self)
{
    return self->seen.queue;
}

const char *vs_queue_model_failure(VsQueueModel *self)
{
    return self->seen.failure;
}

const char *const *vs_queue_model_sweeps(VsQueueModel *self)
{
    static const char *const none[] = {NULL};
    return self->seen.sweeps ? (const char *const *)self->seen.sweeps : none;
}

const char *vs_queue_model_sweep_stamp(VsQueueModel *self, const char *sweep)
{
    for (guint i = 0; vs_queue_model_sweeps(self)[i]; i++)
        if (g_str_equal(self->seen.sweeps[i], sweep))
            return self->seen.sweep_stamps[i];
    return "";
}

gboolean vs_queue_model_has(VsQueueModel *self, const char *run)
{
    const VsEntry *entry = self->seen.queue ? vs_queue_find(self->seen.queue, run) : NULL;
    return entry && vs_entry_is_pending(entry);
}

/* Each has a slot of its own, so that a quick second edit does not silence the first. */
typedef struct {
    VsJob *job;
    GWeakRef model, window;
    char *confirmation; /* or NULL */
} Edit;

static void on_edited(gpointer owner, VsJob *job)
{
    Edit *edit = owner;
    g_autoptr(VsQueueModel) self = g_weak_ref_get(&edit->model);
    g_autoptr(GtkWidget) window = g_weak_ref_get(&edit->window);
    if (vs_job_error(job) && window && gtk_widget_get_visible(window))
        vs_show_failure(window, _("Could Not Change the Queue"), vs_job_error(job)->message);
    if (self && !vs_job_error(job) && edit->confirmation)
        tell(self, edit->confirmation);
    if (self)
        look_now(self);
    g_weak_ref_clear(&edit->model);
    g_weak_ref_clear(&edit->window);
    g_free(edit->confirmation);
    g_free(edit);
}

/* Takes `job` and `confirmation`. */
static void start_edit(VsQueueModel *self, VsJob *job, GtkWidget *asker, char *confirmation)
{
    Edit *edit = g_new0(Edit, 1);
    g_weak_ref_init(&edit->model, self);
    g_weak_ref_init(&edit->window, gtk_widget_get_root(asker));
    edit->confirmation = confirmation;
    vs_job_slot_start(&edit->job, job, on_edited, edit);
}

void vs_queue_model_add(VsQueueModel *self, VsTrainRequest request, GtkWidget *asker)
{
    request.project = vs_study_folder(self->study);
    start_edit(self, vs_enqueue_job_new(vs_study_engine(self->study), &request), asker,
               g_strdup_printf(_("%s is in the queue"), request.run));
}

void vs_queue_model_edit(VsQueueModel *self, VsQueueAction action, const char *run, guint place,
                         GtkWidget *asker)
{
    const char *const runs[] = {run, NULL};
    start_edit(self,
               vs_queue_job_new(vs_study_folder(self->study), action, run ? runs : NULL, place),
               asker, NULL);
}

void vs_queue_model_start(VsQueueModel *self)
{
    self->wanted = TRUE;
    look_now(self);
    start_if_wanted(self);
    announce(self);
}

void vs_queue_model_stop(VsQueueModel *self)
{
    if (!self->wanted && !self->worker)
        return;
    self->wanted = FALSE;
    self->stopping = self->worker != NULL;
    if (self->worker)
        vs_job_cancel(self->worker);
    announce(self);
}

gboolean vs_queue_model_is_working(VsQueueModel *self)
{
    return self->worker != NULL;
}

gboolean vs_queue_model_is_waiting(VsQueueModel *self)
{
    return self->wanted && !self->worker;
}

char *vs_queue_model_status(VsQueueModel *self)
{
    if (!self->worker)
        return NULL;
    VsProgress progress = vs_job_progress(self->worker);
    const char *activity = progress.activity ? progress.activity : _("Preparing");
    if (self->stopping || progress.total == 0)
        return g_strdup_printf(_("Queue: %s"), self->stopping ? _("Saving…") : activity);
    return g_strdup_printf(_("Queue: %s, %d%%"), activity,
                           (int)(100.0 * progress.done / progress.total));
}

const char *vs_queue_model_note(VsQueueModel *self)
{
    return self->note;
}
