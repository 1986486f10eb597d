#include "app/jobs/engine.h"

#include <omp.h>

/* A task with a caller who waits, or something to free, or with neither the end of the thread. */
typedef struct {
    VsEngineTask task;
    GDestroyNotify destroy;
    gpointer data;
    const char *precision;
    GError **error;
    gboolean succeeded;
    GAsyncQueue *answered;
} Request;

struct _VsEngine {
    GObject parent_instance;
    char *device;
    char *precision; /* NULL if it is left to the machine or the task */
    const VsTeam *team;
    GAsyncQueue *requests;
    GThread *thread;

    /* Only the thread touches these. A second back end opens for a run of another precision. */
    GPtrArray *backends;
    VsBackend *automatic;
};

G_DEFINE_FINAL_TYPE(VsEngine, vs_engine, G_TYPE_OBJECT)

static VsBackend *find_backend(VsEngine *self, const char *precision, GError **error)
{
    if (!precision && self->automatic)
        return self->automatic;
    for (guint i = 0; i < self->backends->len; i++)
        if (g_strcmp0(vs_backend_info(self->backends->pdata[i])->precision, precision) == 0)
            return self->backends->pdata[i];

    VsBackend *backend = vs_backend_open(self->device, precision, self->team, error);
    if (backend)
        g_ptr_array_add(self->backends, backend);
    if (!precision)
        self->automatic = backend;
    return backend;
}

static void answer(VsEngine *self, Request *request)
{
    g_autoptr(GAsyncQueue) answered = g_async_queue_ref(request->answered);
    VsBackend *backend =
        find_backend(self, self->precision ? self->precision : request->precision, request->error);

    request->succeeded = backend && request->task(backend, request->data, request->error);
    g_async_queue_push(answered, request);
}

static gpointer serve(gpointer data)
{
    VsEngine *self = data;

    /* The number holds for the thread that sets it. */
    if (self->team->cores > 0 && !g_getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(self->team->cores);
    self->backends = g_ptr_array_new_with_free_func((GDestroyNotify)vs_backend_free);
    for (;;) {
        Request *request = g_async_queue_pop(self->requests);

        if (request->task) {
            answer(self, request);
        } else if (request->destroy) {
            request->destroy(request->data);
            g_free(request);
        } else {
            break;
        }
    }
    g_ptr_array_unref(self->backends);
    return NULL;
}

static void vs_engine_finalize(GObject *object)
{
    VsEngine *self = VS_ENGINE(object);
    Request end = {0};

    g_async_queue_push(self->requests, &end);
    g_thread_join(self->thread);
    g_async_queue_unref(self->requests);
    g_free(self->device);
    g_free(self->precision);
    G_OBJECT_CLASS(vs_engine_parent_class)->finalize(object);
}

static void vs_engine_class_init(VsEngineClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_engine_finalize;
}

static void vs_engine_init(VsEngine *self)
{
    self->requests = g_async_queue_new();
}

VsEngine *vs_engine_new(const char *device, const char *precision)
{
    return vs_engine_new_in_team(device, precision, &vs_alone);
}

VsEngine *vs_engine_new_in_team(const char *device, const char *precision, const VsTeam *team)
{
    VsEngine *self = g_object_new(VS_TYPE_ENGINE, NULL);

    self->team = team;
    self->device = g_strdup(device ? device : "auto");
    self->precision = g_strcmp0(precision, "auto") == 0 ? NULL : g_strdup(precision);
    self->thread = g_thread_new("verisim-engine", serve, self);
    return self;
}

const VsTeam *vs_engine_team(VsEngine *self)
{
    return self->team;
}

gboolean vs_engine_chooses_device(VsEngine *self)
{
    return g_str_equal(self->device, "auto");
}

gboolean vs_engine_run(VsEngine *self, const char *precision, VsEngineTask task, gpointer data,
                       GError **error)
{
    g_autoptr(GAsyncQueue) answered = g_async_queue_new();
    Request request = {
        .task = task, .data = data, .precision = precision, .error = error, .answered = answered};

    g_async_queue_push(self->requests, &request);
    g_async_queue_pop(answered);
    return request.succeeded;
}

void vs_engine_release(VsEngine *self, GDestroyNotify destroy, gpointer data)
{
    Request request = {.destroy = destroy, .data = data};

    if (data)
        g_async_queue_push(self->requests, g_memdup2(&request, sizeof request));
}

static gboolean get_info(VsBackend *backend, gpointer info, G_GNUC_UNUSED GError **error)
{
    *(const VsBackendInfo **)info = vs_backend_info(backend);
    return TRUE;
}

const VsBackendInfo *vs_engine_info(VsEngine *self, const char *precision, GError **error)
{
    const VsBackendInfo *info = NULL;

    vs_engine_run(self, precision, get_info, &info, error);
    return info;
}
