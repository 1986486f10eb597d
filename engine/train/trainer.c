#include "engine/train/trainer.h"

#include "engine/base/error.h"
#include "engine/methods/features.h"
#include "engine/nets/model-file.h"
#include "engine/nets/normed.h"
#include "engine/train/fit.h"
#include "engine/train/loader.h"
#include "engine/train/term-probe-private.h"
#include "engine/translate/borrowed.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define VERSION_KEY "verisim_checkpoint"
#define VERSION "1"
#define STEP_KEY "step"
#define ENGINE_KEY "engine"

/* One bad frame is passed over. This many in a row mean that the run has failed. */
enum { MAX_SKIPPED_IN_A_ROW = 20 };

struct VsTrainer {
    VsSettings *settings;
    VsStore *store;
    VsGraph *graph;
    VsRecipe *recipe;
    VsProgram *program;
    VsLoader *loader;
    int steps_done;
    int loaded_step; /* whose pictures the program holds, or -1 */
    int skipped_in_a_row;
    gboolean lacks_features;
};

static void suggest_what_fits(VsBackend *backend, const VsSettings *settings,
                              const VsTrainingData *data, GError *cause, GError **error)
{
    g_autofree char *advice = g_error_matches(cause, VS_ERROR, VS_ERROR_NO_MEMORY)
                                  ? vs_settings_that_fit(backend, settings, data)
                                  : NULL;

    if (advice)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("%s. Training would fit with %s."), cause->message,
                advice);
    else
        g_propagate_error(error, g_error_copy(cause));
}

VsTrainer *vs_trainer_new(VsBackend *backend, const VsSettings *settings,
                          const VsTrainingData *data, GError **error)
{
    g_return_val_if_fail(data->source.count > 0 && data->target.count > 0, NULL);
    g_return_val_if_fail(data->clean.count > 0 || !vs_settings_need_clean_frames(settings), NULL);
    g_return_val_if_fail(vs_loader_classes(data) <= VS_MAX_SHARED_CLASSES, NULL);

    if (!vs_settings_check(settings, error))
        return NULL;
    if (vs_settings_uses(settings, "lambda_mask") && data->label_classes < 2) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("+mask needs synthetic frames with masks of at least two classes. Add their "
                  "masks, or take +texture, which needs none"));
        return NULL;
    }

    VsTrainer *trainer = g_new0(VsTrainer, 1);
    g_autoptr(GError) cause = NULL;

    trainer->settings = vs_settings_copy(settings);
    trainer->store = vs_store_new(backend, (guint64)vs_settings_integer(settings, "seed"));
    trainer->graph = vs_graph_new(trainer->store, VS_OPTIMIZE_ALL);
    trainer->recipe =
        vs_recipe_new(trainer->settings, vs_loader_pictures(trainer->graph, settings, data));
    trainer->loader = vs_loader_new(backend, trainer->settings, data);
    trainer->loaded_step = -1;
    trainer->lacks_features = vs_settings_feature_network(settings) != NULL;
    trainer->program = vs_program_compile(trainer->graph, &cause);
    if (!trainer->program) {
        g_clear_pointer(&trainer, vs_trainer_free);
        suggest_what_fits(backend, settings, data, cause, error);
    }
    return trainer;
}

void vs_trainer_free(VsTrainer *trainer)
{
    g_clear_pointer(&trainer->program, vs_program_free);
    vs_loader_free(trainer->loader);
    vs_recipe_free(trainer->recipe);
    vs_graph_free(trainer->graph);
    vs_store_free(trainer->store);
    vs_settings_free(trainer->settings);
    g_free(trainer);
}

gboolean vs_trainer_load_features(VsTrainer *trainer, const VsTensorSet *weights, GError **error)
{
    if (!vs_normed_load(trainer->store, VS_FEATURES_BLOCK, "", weights, error))
        return FALSE;
    trainer->lacks_features = FALSE;
    return TRUE;
}

static gboolean fail_as_diverged(const VsStepResult *result, GError **error)
{
    const char *culprit = _("a gradient");

    for (int i = result->count; i-- > 0;) {
        if (!isfinite(result->values[i]))
            culprit = vs_loss_title(result->names[i]);
    }
    return vs_fail(error, VS_ERROR_DIVERGED,
                   _("Training has diverged, and %d updates in a row were left out. Not finite: "
                     "%s. Try a lower learning_rate."),
                   MAX_SKIPPED_IN_A_ROW, culprit);
}

static gboolean load(VsTrainer *trainer, int step, GError **error)
{
    if (trainer->loaded_step != step)
        trainer->loaded_step =
            vs_loader_fill(trainer->loader, step, trainer->program, error) ? step : -1;
    return trainer->loaded_step == step;
}

gboolean vs_trainer_step(VsTrainer *trainer, VsStepResult *result, GError **error)
{
    g_return_val_if_fail(!trainer->lacks_features, FALSE);

    VsProgram *program = trainer->program;
    const GPtrArray *losses = trainer->recipe->losses;

    vs_recipe_prepare(trainer->recipe, program, trainer->steps_done);
    if (!load(trainer, trainer->steps_done, error) || !vs_program_start(program, error))
        return FALSE;
    /* While the device works. If a frame cannot be read, its own step tries again and says so. */
    if (trainer->steps_done + 1 < vs_settings_integer(trainer->settings, "steps"))
        load(trainer, trainer->steps_done + 1, NULL);
    if (!vs_program_finish(program, error))
        return FALSE;

    g_assert(losses->len <= VS_MAX_LOSSES);
    *result = (VsStepResult){.count = (int)losses->len,
                             .skipped = *vs_program_output(program, VS_OUTPUT_APPLIED) == 0.0F};
    for (int i = 0; i < result->count; i++) {
        result->names[i] = losses->pdata[i];
        result->values[i] = *vs_program_output(program, result->names[i]);
    }
    trainer->steps_done++;
    trainer->skipped_in_a_row = result->skipped ? trainer->skipped_in_a_row + 1 : 0;
    return trainer->skipped_in_a_row < MAX_SKIPPED_IN_A_ROW || fail_as_diverged(result, error);
}

int vs_trainer_steps_done(const VsTrainer *trainer)
{
    return trainer->steps_done;
}

gboolean vs_trainer_change(VsTrainer *trainer, const char *name, const char *text, GError **error)
{
    const VsSetting *setting = vs_setting_find(name);

    if (setting && !setting->live)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s cannot change during a run"), name);
    return vs_settings_set(trainer->settings, name, text, error);
}

/* All that decides the last bits of a step. */
static char *describe_engine(const VsTrainer *trainer)
{
    const VsBackendInfo *info = &trainer->store->backend->info;

    return g_strdup_printf("Verisim %s, %s, %s, %s, %d threads, %d ranks", VS_VERSION, info->device,
                           info->details, info->precision, info->threads,
                           trainer->store->backend->team->size);
}

VsTensorSet *vs_trainer_checkpoint(VsTrainer *trainer, GError **error)
{
    g_autoptr(VsTensorSet) checkpoint = vs_tensor_set_new();
    g_autofree char *step = g_strdup_printf("%d", trainer->steps_done);
    g_autofree char *engine = describe_engine(trainer);

    for (guint i = 0; i < trainer->store->blocks->len; i++) {
        const VsBlock *block = trainer->store->blocks->pdata[i];
        g_autofree char *prefix = g_strconcat(block->name, ".", NULL);

        if (!vs_store_save(trainer->store, block, prefix, checkpoint, error))
            return NULL;
    }
    vs_tensor_set_put_text(checkpoint, VERSION_KEY, VERSION);
    vs_tensor_set_put_text(checkpoint, STEP_KEY, step);
    vs_tensor_set_put_text(checkpoint, ENGINE_KEY, engine);
    return g_steal_pointer(&checkpoint);
}

gboolean vs_trainer_restore(VsTrainer *trainer, const VsTensorSet *checkpoint, gboolean *exact,
                            GError **error)
{
    const char *version = vs_tensor_set_text(checkpoint, VERSION_KEY);
    const char *step_text = vs_tensor_set_text(checkpoint, STEP_KEY);
    g_autofree char *engine = describe_engine(trainer);
    gint64 step;

    if (version && !g_str_equal(version, VERSION))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This checkpoint needs a newer version of Verisim"));
    if (!version || !step_text ||
        !g_ascii_string_to_signed(step_text, 10, 0, G_MAXINT32 - 1, &step, NULL))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not a training checkpoint"));
    for (guint i = 0; i < trainer->store->blocks->len; i++) {
        VsBlock *block = trainer->store->blocks->pdata[i];
        g_autofree char *prefix = g_strconcat(block->name, ".", NULL);

        if (!vs_store_load(trainer->store, block, prefix, checkpoint, error))
            return FALSE;
    }
    trainer->steps_done = (int)step;
    trainer->lacks_features = FALSE;
    *exact = g_strcmp0(engine, vs_tensor_set_text(checkpoint, ENGINE_KEY)) == 0;
    return TRUE;
}

VsTensorSet *vs_trainer_model(VsTrainer *trainer, GError **error)
{
    VsTensorSet *model = vs_model_export(
        trainer->store, vs_store_block(trainer->store, trainer->recipe->model_block),
        &trainer->recipe->generator, vs_settings_size(trainer->settings, "size"), error);

    if (model && vs_settings_to_virtual(trainer->settings))
        vs_model_mark_to_virtual(model);
    return model;
}

VsTranslator *vs_trainer_translator(VsTrainer *trainer)
{
    VsGenerator generator = trainer->recipe->generator;

    generator.block = trainer->recipe->model_block;
    return vs_translator_new_on(trainer->store, &generator,
                                vs_settings_size(trainer->settings, "size"));
}

VsTermProbe *vs_trainer_term_probe(VsTrainer *trainer, const VsTrainingData *data, guint frames,
                                   GError **error)
{
    return vs_term_probe_new(trainer->store, trainer->program, trainer->settings, data, frames,
                             error);
}
