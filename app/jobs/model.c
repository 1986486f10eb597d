#include "app/jobs/model.h"

#include "app/jobs/teamwork.h"
#include "app/project/digest.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/nets/model-file.h"
#include "engine/train/rewind.h"
#include "engine/translate/translator.h"

#include <glib/gi18n-lib.h>

struct VsModel {
    VsEngine *engine;
    const VsBackendInfo *backend;
    VsTranslator *translator;
    char *stamp;
    gboolean reads_patients;
};

typedef struct {
    VsModel *model;
    const VsTensorSet *weights;
    gboolean native;
} Loading;

static gboolean load(VsBackend *backend, gpointer data, GError **error)
{
    const Loading *loading = data;

    loading->model->backend = vs_backend_info(backend);
    loading->model->translator =
        vs_translator_new(backend, loading->weights, loading->native, error);
    return loading->model->translator != NULL;
}

static VsModel *model_new(VsEngine *engine, const VsTensorSet *weights, gboolean native,
                          GError **error)
{
    g_autoptr(VsModel) model = g_new0(VsModel, 1);
    Loading loading = {model, weights, native};

    model->engine = g_object_ref(engine);
    model->reads_patients = vs_model_is_to_virtual(weights);
    if (!vs_engine_run(engine, NULL, load, &loading, error))
        return NULL;
    return g_steal_pointer(&model);
}

char *vs_model_find_file(const char *path, GError **error)
{
    g_autofree char *file = vs_run_model_path(path);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&file);
    if (vs_run_is_imported(path)) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s holds another tool’s translations, and no model"),
                vs_file_label(path));
        return NULL;
    }
    vs_fail(error, VS_ERROR_BAD_INPUT,
            vs_run_exists(path) ? _("%s has no model yet: train it first")
                                : _("%s holds no model.safetensors. Name a run's folder, which is "
                                    "PROJECT/runs/NAME, or a weight file"),
            vs_file_label(path));
    return NULL;
}

VsModel *vs_model_open(VsEngine *engine, const char *path, gboolean native, GError **error)
{
    g_autofree char *file =
        vs_engine_info(engine, NULL, error) ? vs_model_find_file(path, error) : NULL;

    if (!file)
        return NULL;

    g_autofree char *stamp = vs_path_stamp(file);
    g_autoptr(VsTensorSet) weights = vs_weights_read(file, error);
    if (!weights)
        return NULL;

    VsModel *model = model_new(engine, weights, native, error);
    if (model)
        model->stamp = g_steal_pointer(&stamp);
    else
        vs_file_blame(file, error);
    return model;
}

/* A run that is training may renew its model between the two readings. */
VsModel *vs_model_open_checked(VsEngine *engine, const char *path, gboolean native, char **sha256,
                               GError **error)
{
    g_autoptr(VsModel) model = NULL;
    g_autofree char *digest = NULL;

    while (!model || !vs_model_is_current(model, path)) {
        g_clear_pointer(&model, vs_model_free);
        g_clear_pointer(&digest, g_free);
        model = vs_model_open(engine, path, native, error);

        g_autofree char *file = model ? vs_model_find_file(path, error) : NULL;
        digest = file ? vs_file_digest(file, error) : NULL;
        if (!digest)
            return NULL;
    }
    *sha256 = g_steal_pointer(&digest);
    if (!vs_team_check_same_device(vs_engine_team(engine), model->backend, error) ||
        !vs_team_check_same(vs_engine_team(engine),
                            _("They have read different models. Is the run still training?"),
                            *sha256, error))
        return NULL;
    return g_steal_pointer(&model);
}

VsModel *vs_model_open_checkpoint(VsEngine *engine, const char *run_folder, int step,
                                  GError **error)
{
    g_autofree char *file = vs_model_find_file(run_folder, error);
    g_autoptr(VsTensorSet) weights = file ? vs_weights_read(file, error) : NULL;
    g_autoptr(VsTensorSet) state =
        weights ? vs_checkpoint_read_step(run_folder, step, error) : NULL;

    if (!state)
        return NULL;

    VsModel *model =
        vs_model_rewind(weights, state, error) ? model_new(engine, weights, FALSE, error) : NULL;
    if (!model)
        vs_file_blame(run_folder, error);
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
    g_autofree char *file = vs_model_find_file(path, NULL);
    g_autofree char *stamp = file ? vs_path_stamp(file) : NULL;

    return stamp && g_strcmp0(stamp, model->stamp) == 0;
}

/* On the CPU a pass takes all cores, and far longer than a picture's other work. On a GPU that work
 * is what takes the time, and only the memory of the pictures under way sets a limit. */
guint vs_model_threads(const VsModel *model)
{
    enum { FEWEST = 3, MOST_FOR_CPU = 8, MOST_FOR_GPU = 48, CORES_PER_HELPER = 4 };
    int cores = vs_engine_team(model->engine)->cores;

    if (g_str_equal(model->backend->device, "cpu"))
        return MIN(FEWEST + model->backend->threads / CORES_PER_HELPER, MOST_FOR_CPU);
    return MIN(FEWEST + (cores > 0 ? (guint)cores : g_get_num_processors()), MOST_FOR_GPU);
}

typedef struct {
    VsTranslator *translator;
    const VsImage *source;
    VsImage *result;
} Picture;

static gboolean translate(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Picture *picture = data;

    picture->result = vs_translator_run_at_scale(picture->translator, picture->source, error);
    return picture->result != NULL;
}

static VsImage *pass_through(VsModel *model, VsTranslator *translator, const VsImage *image,
                             GError **error)
{
    g_autoptr(VsImage) scaled = vs_translator_to_scale(translator, image, error);
    Picture picture = {translator, scaled, NULL};

    if (!scaled || !vs_engine_run(model->engine, NULL, translate, &picture, error))
        return NULL;

    g_autoptr(VsImage) translated = picture.result;
    return vs_translator_from_scale(translated, image, error);
}

VsImage *vs_model_translate(VsModel *model, const VsImage *image, GError **error)
{
    return pass_through(model, model->translator, image, error);
}

gboolean vs_model_reads_patients(const VsModel *model)
{
    return model->reads_patients;
}

gboolean vs_model_cleans(const VsModel *model)
{
    return vs_translator_first_stage(model->translator) != NULL;
}

VsImage *vs_model_clean(VsModel *model, const VsImage *image, GError **error)
{
    g_return_val_if_fail(vs_model_cleans(model), NULL);

    return pass_through(model, vs_translator_first_stage(model->translator), image, error);
}
