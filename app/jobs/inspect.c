#include "app/jobs/inspect.h"

#include "app/jobs/job-private.h"
#include "app/navigate/view.h"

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

    if (translations && vs_translations_source(translations) == request->domain &&
        (g_strcmp0(request->identity, vs_translations_identity(translations)) == 0 ||
         vs_translations_are_current(translations)))
        return translations;
    g_hash_table_remove(self->by_step, step);
    if (g_hash_table_size(self->by_step) >= MOST_LOADED)
        g_hash_table_remove_all(self->by_step);
    translations = vs_translations_open_from(self->engine, request->run_folder, request->step,
                                             request->domain, error);
    if (translations)
        g_hash_table_insert(self->by_step, step, translations);
    return translations;
}

static gboolean translate(VsJob *job, Look *look, VsTranslations *translations, GError **error)
{
    const VsInspectRequest *request = &look->request;
    VsInspectResult *result = &look->result;
    VsImage *input = request->source;

    if (request->corruptions.count > 0 && !vs_translations_are_imported(translations)) {
        const VsCorruptionKey key = {.name = request->frame->name};

        input = result->corrupted = vs_corrupt(request->source, &request->corruptions, key, error);
        if (!input || !vs_job_may_continue(job, error))
            return FALSE;
    }
    result->identity = g_strdup(vs_translations_identity(translations));

    const VsBox view = request->in_view && !vs_translations_are_imported(translations)
                           ? request->frame->view
                           : (VsBox){0, 0, input->width, input->height};
    const gboolean whole = view.width == input->width && view.height == input->height;

    result->image = whole ? vs_translations_read(translations, request->frame, input, error)
                          : vs_translate_view(translations, input, view, error);
    if (!result->image || !vs_translations_can_clean(translations))
        return result->image != NULL;
    result->cleaned = vs_clean_in_view(translations, input, view, error);
    return result->cleaned != NULL;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Look *look = state;
    VsInspector *inspector = look->inspector;
    const VsInspectRequest *request = &look->request;

    g_mutex_lock(&inspector->turn);

    VsTranslations *translations =
        vs_job_may_continue(job, error) ? renew(inspector, request, error) : NULL;
    const gboolean done = translations && translate(job, look, translations, error);

    g_mutex_unlock(&inspector->turn);
    return done;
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
    g_clear_pointer(&look->result.corrupted, vs_image_unref);
    g_clear_pointer(&look->result.cleaned, vs_image_unref);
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
