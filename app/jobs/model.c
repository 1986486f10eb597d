#include "app/jobs/model.h"

#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/translate/translator.h"

#include <glib/gi18n-lib.h>

struct VsModel {
    VsEngine *engine;
    const char *precision;
    VsTranslator *translator;
    char *stamp;
};

typedef struct {
    VsModel *model;
    const VsTensorSet *weights;
    gboolean native;
} Loading;

static gboolean load(VsBackend *backend, gpointer data, GError **error)
{
    const Loading *loading = data;

    loading->model->precision = vs_backend_info(backend)->precision;
    loading->model->translator =
        vs_translator_new(backend, loading->weights, loading->native, error);
    return loading->model->translator != NULL;
}

VsModel *vs_model_new(VsEngine *engine, const char *precision, const VsTensorSet *weights,
                      gboolean native, GError **error)
{
    g_autoptr(VsModel) model = g_new0(VsModel, 1);
    Loading loading = {model, weights, native};

    model->engine = g_object_ref(engine);
    if (!vs_engine_run(engine, precision, load, &loading, error))
        return NULL;
    return g_steal_pointer(&model);
}

static char *find_weights(const char *path, GError **error)
{
    g_autofree char *file = vs_run_model_path(path);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&file);
    vs_fail(error, VS_ERROR_BAD_INPUT,
            vs_run_exists(path) ? _("%s has no model yet: train it first")
                                : _("%s holds no model.safetensors. Name a run's folder, which is "
                                    "PROJECT/runs/NAME, or a weight file"),
            vs_file_label(path));
    return NULL;
}

VsModel *vs_model_open(VsEngine *engine, const char *path, gboolean native, GError **error)
{
    g_autofree char *file = vs_engine_info(engine, NULL, error) ? find_weights(path, error) : NULL;

    if (!file)
        return NULL;

    g_autofree char *stamp = vs_path_stamp(file);
    g_autoptr(VsTensorSet) weights = vs_weights_read(file, error);
    if (!weights)
        return NULL;

    VsModel *model = vs_model_new(engine, NULL, weights, native, error);
    if (model)
        model->stamp = g_steal_pointer(&stamp);
    else
        vs_file_blame(file, error);
    return model;
}

void vs_model_free(VsModel *model)
{
    vs_engine_release(model->engine, (GDestroyNotify)vs_translator_free, model->translator);
    g_object_unref(model->engine);
    g_free(model->stamp);
    g_free(model);
}

gboolean vs_model_is_current(const VsModel *model, const char *path)
{
    g_autofree char *file = find_weights(path, NULL);
    g_autofree char *stamp = file ? vs_path_stamp(file) : NULL;

    return stamp && g_strcmp0(stamp, model->stamp) == 0;
}

typedef struct {
    VsTranslator *translator;
    const VsImage *source;
    VsImage *result;
} Picture;

static gboolean translate(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Picture *picture = data;

    picture->result = vs_translator_run(picture->translator, picture->source, error);
    return picture->result != NULL;
}

VsImage *vs_model_translate(VsModel *model, const VsImage *image, GError **error)
{
    Picture picture = {model->translator, image, NULL};

    vs_engine_run(model->engine, model->precision, translate, &picture, error);
    return picture.result;
}
