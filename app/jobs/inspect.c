#include "app/jobs/inspect.h"

#include "app/jobs/job-private.h"
#include "app/jobs/model.h"

struct _VsInspector {
    GObject parent_instance;
    VsEngine *engine;
    GMutex turn; /* held by the job that is using `model` */
    VsModel *model;
};

G_DEFINE_FINAL_TYPE(VsInspector, vs_inspector, G_TYPE_OBJECT)

static void vs_inspector_finalize(GObject *object)
{
    VsInspector *self = VS_INSPECTOR(object);

    g_clear_pointer(&self->model, vs_model_free);
    g_object_unref(self->engine);
    g_mutex_clear(&self->turn);
    G_OBJECT_CLASS(vs_inspector_parent_class)->finalize(object);
}

static void vs_inspector_class_init(VsInspectorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_inspector_finalize;
}

static void vs_inspector_init(VsInspector *self)
{
    g_mutex_init(&self->turn);
}

VsInspector *vs_inspector_new(VsEngine *engine)
{
    VsInspector *self = g_object_new(VS_TYPE_INSPECTOR, NULL);

    self->engine = g_object_ref(engine);
    return self;
}

typedef struct {
    VsInspector *inspector;
    char *run_folder;
    VsImage *source, *result;
} Look;

static gboolean renew_model(VsInspector *self, const char *run_folder, GError **error)
{
    if (self->model && vs_model_is_current(self->model, run_folder))
        return TRUE;
    g_clear_pointer(&self->model, vs_model_free);
    self->model = vs_model_open(self->engine, run_folder, FALSE, error);
    return self->model != NULL;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Look *look = state;
    VsInspector *inspector = look->inspector;

    g_mutex_lock(&inspector->turn);
    if (vs_job_may_continue(job, error) && renew_model(inspector, look->run_folder, error))
        look->result = vs_model_translate(inspector->model, look->source, error);
    g_mutex_unlock(&inspector->turn);
    return look->result != NULL;
}

static void free_look(gpointer state)
{
    Look *look = state;

    g_object_unref(look->inspector);
    g_free(look->run_folder);
    vs_image_unref(look->source);
    g_clear_pointer(&look->result, vs_image_unref);
    g_free(look);
}

static const VsJobKind kind = {run, free_look};

VsJob *vs_inspect_job_new(VsInspector *inspector, const char *run_folder, VsImage *image)
{
    Look *look = g_new(Look, 1);

    *look = (Look){g_object_ref(inspector), g_strdup(run_folder), vs_image_ref(image), NULL};
    return vs_job_new(&kind, look);
}

VsImage *vs_inspect_job_result(VsJob *job)
{
    return ((Look *)vs_job_state(job, &kind))->result;
}
