#include "app/jobs/remote.h"

#include "app/jobs/steer.h"

struct _VsRemote {
    GObject parent_instance;
    char *folder;
    GQueue orders;
    VsJob *job; /* holds a reference to the remote */
};

G_DEFINE_FINAL_TYPE(VsRemote, vs_remote, G_TYPE_OBJECT)

static guint answered_signal;

static void send_next(VsRemote *self);

static void on_finished(VsJob *job, VsRemote *self)
{
    g_autofree char *failure = vs_job_error(job) ? g_strdup(vs_job_error(job)->message) : NULL;
    int step = vs_steer_job_step(job);

    g_clear_object(&self->job);
    send_next(self);
    g_signal_emit(self, answered_signal, 0, step, failure);
    g_object_unref(self);
}

static void send_next(VsRemote *self)
{
    g_autoptr(VsOrder) order = self->job ? NULL : g_queue_pop_head(&self->orders);

    if (!order)
        return;
    self->job = vs_steer_job_new(self->folder, order, VS_STEER_PATIENCE);
    g_signal_connect(self->job, "finished", G_CALLBACK(on_finished), g_object_ref(self));
    vs_job_start(self->job);
}

static void vs_remote_finalize(GObject *object)
{
    g_free(VS_REMOTE(object)->folder);
    G_OBJECT_CLASS(vs_remote_parent_class)->finalize(object);
}

static void vs_remote_class_init(VsRemoteClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_remote_finalize;
    answered_signal = g_signal_new("answered", VS_TYPE_REMOTE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_STRING);
}

static void vs_remote_init(G_GNUC_UNUSED VsRemote *self)
{
}

VsRemote *vs_remote_new(const char *run_folder)
{
    VsRemote *self = g_object_new(VS_TYPE_REMOTE, NULL);

    self->folder = g_strdup(run_folder);
    return self;
}

gboolean vs_remote_change(VsRemote *self, const char *name, const char *text, GError **error)
{
    if (!vs_orders_add_change(&self->orders, name, text, error))
        return FALSE;
    send_next(self);
    return TRUE;
}

void vs_remote_act(VsRemote *self, VsAction action)
{
    g_queue_push_tail(&self->orders, vs_order_new(action));
    send_next(self);
}

gboolean vs_remote_is_busy(VsRemote *self)
{
    return self->job != NULL;
}
