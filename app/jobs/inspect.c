#include "app/jobs/inspect.h"

#include "app/jobs/job-private.h"

/* The newest model, and the checkpoints that a run keeps. */
enum { MOST_LOADED = 4 };

struct _VsInspector {
    GObject parent_instance;
    VsEngine *engine;
    GMutex turn; /* held by the job that is using these two */
    char *run_folder;
    GHashTable *by_step; /* VsTranslations of that run */
};

G_DEFINE_FINAL_TYPE(VsInspector, vs_inspector, G_TYPE_OBJECT)

static void vs_inspector_finalize(GObject *object)
{
    VsInspector *self = VS_INSPECTOR(object);

    g_hash_table_unref(self->by_step);
    g_free(self->run_folder);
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
    self->by_step = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)vs_translations_free);
}

VsInspector *vs_inspector_new(VsEngine *engine)
{
    VsInspector *self = g_object_new(VS_TYPE_INSPECTOR, NULL);

    self->engine = g_object_ref(engine);
    return self;
}

typedef struct {
    VsInspector *inspector;
    VsInspectRequest request; /* owns what it points to */
    VsInspectResult result;
} Look;

static VsTranslations *renew(VsInspector *self, const VsInspectRequest *request, GError **error)
{
    gpointer step = GINT_TO_POINTER(request->step);

    if (g_set_str(&self->run_folder, request->run_folder))
        g_hash_table_remove_all(self->by_step);

    VsTranslations *translations = g_hash_table_lookup(self->by_step, step);

    if (translations &&
        (g_strcmp0(request->identity, vs_translations_identity(translations)) == 0 ||
         vs_translations_are_current(translations)))
        return translations;
    g_hash_table_remove(self->by_step, step);
    if (g_hash_table_size(self->by_step) >= MOST_LOADED)
        g_hash_table_remove_all(self->by_step);
    translations = vs_translations_open(self->engine, request->run_folder, request->step, error);
    if (translations)
        g_hash_table_insert(self->by_step, step, translations);
    return translations;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Look *look = state;
    VsInspector *inspector = look->inspector;
    const VsInspectRequest *request = &look->request;

    g_mutex_lock(&inspector->turn);

    VsTranslations *translations =
        vs_job_may_continue(job, error) ? renew(inspector, request, error) : NULL;

    if (translations) {
        look->result.image =
            vs_translations_read(translations, request->frame, request->source, error);
        look->result.identity = g_strdup(vs_translations_identity(translations));
    }
    g_mutex_unlock(&inspector->turn);
    return look->result.image != NULL;
}

static void free_look(gpointer state)
{
    Look *look = state;

    g_object_unref(look->inspector);
    g_free((char *)look->request.run_folder);
    g_free((char *)look->request.identity);
    vs_project_snapshot_unref(look->request.snapshot);
    vs_image_unref(look->request.source);
    g_clear_pointer(&look->result.image, vs_image_unref);
    g_free(look->result.identity);
    g_free(look);
}

static const VsJobKind kind = {run, free_look};

VsJob *vs_inspect_job_new(VsInspector *inspector, VsInspectRequest request)
{
    Look *look = g_new(Look, 1);

    request.run_folder = g_strdup(request.run_folder);
    request.identity = g_strdup(request.identity);
    vs_project_snapshot_ref(request.snapshot);
    vs_image_ref(request.source);
    *look = (Look){.inspector = g_object_ref(inspector), .request = request};
    return vs_job_new(&kind, look);
}

const VsInspectResult *vs_inspect_job_result(VsJob *job)
{
    return &((Look *)vs_job_state(job, &kind))->result;
}
