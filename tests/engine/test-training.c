#include "engine/base/error.h"
#include "engine/methods/recipe.h"
#include "engine/train/estimate.h"
#include "tests/engine/fixture.h"

#include <math.h>

#define TINY                                                                                       \
    "size=32x32 generator_width=4 generator_blocks=4 discriminator_width=4 nce_width=16 "          \
    "nce_patches=16"
/* Wide enough for Winograd, and large enough for every kernel to run on several threads. */
#define SMALL "size=64x48 generator_width=16 generator_blocks=5 discriminator_width=8 nce_width=32"

static void test_resume_is_exact(gconstpointer precision)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend(precision);
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", SMALL " steps=8 batch=2");
    g_autoptr(VsTrainer) whole = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTrainer) resumed = vs_test_trainer(backend, settings, &data);
    gboolean exact = FALSE;

    vs_test_train(whole, 3);

    g_autoptr(VsTensorSet) checkpoint = vs_trainer_checkpoint(whole, NULL);

    vs_test_train(whole, 5);
    g_assert_true(vs_trainer_restore(resumed, checkpoint, &exact, NULL));
    g_assert_true(exact);
    g_assert_cmpint(vs_trainer_steps_done(resumed), ==, 3);
    vs_test_train(resumed, 5);
    vs_test_assert_same_state(whole, resumed);
}

static void test_other_precision_resumes_inexactly(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) f32 = vs_test_backend("f32");
    g_autoptr(VsBackend) bf16 = vs_test_backend("bf16");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsTrainer) first = vs_test_trainer(f32, settings, &data);
    g_autoptr(VsTrainer) second = vs_test_trainer(bf16, settings, &data);
    g_autoptr(VsTensorSet) checkpoint = vs_trainer_checkpoint(first, NULL);
    g_autoptr(GError) error = NULL;
    gboolean exact = TRUE;

    g_assert_true(vs_trainer_restore(second, checkpoint, &exact, NULL));
    g_assert_false(exact);
    vs_tensor_set_put_text(checkpoint, "verisim_checkpoint", "2");
    g_assert_false(vs_trainer_restore(second, checkpoint, &exact, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
}

/* Single steps soon part, as they do in f32 once a weight changes by 0.2%. So the first step is
 * compared, and then the mean of each loss, while the content losses fall from 8 to 4. */
static void test_bf16_tracks_f32(void)
{
    const int steps = 20;
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) f32 = vs_test_backend("f32");
    g_autoptr(VsBackend) bf16 = vs_test_backend("bf16");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", SMALL);
    g_autoptr(VsTrainer) exact = vs_test_trainer(f32, settings, &data);
    g_autoptr(VsTrainer) rounded = vs_test_trainer(bf16, settings, &data);
    float exact_sums[VS_MAX_LOSSES] = {0};
    float rounded_sums[VS_MAX_LOSSES] = {0};
    double first_error = 0.0;

    for (int step = 0; step < steps; step++) {
        const VsStepResult expected = vs_test_train(exact, 1);
        const VsStepResult actual = vs_test_train(rounded, 1);

        if (step == 0)
            first_error = vs_test_largest_error(actual.values, expected.values, actual.count);
        for (int i = 0; i < actual.count; i++) {
            exact_sums[i] += expected.values[i];
            rounded_sums[i] += actual.values[i];
        }
    }

    const double mean_error =
        vs_test_largest_error(rounded_sums, exact_sums, VS_MAX_LOSSES) / steps;

    g_test_message("first losses: %.2g, mean losses: %.2g", first_error, mean_error);
    g_assert_cmpfloat(first_error, <, 0.02);
    g_assert_cmpfloat(mean_error, <, 0.15);
}

static VsProgram *compile_on_noise(const VsRecipe *recipe)
{
    VsProgram *program = vs_test_compile(recipe->graph);
    const gsize count = vs_shape_count(recipe->pictures.source->shape);

    vs_test_fill(vs_program_input(program, "source"), count, 0.4F, 1);
    vs_test_fill(vs_program_input(program, "target"), count, 0.4F, 2);
    vs_recipe_prepare(recipe, program, 0);
    return program;
}

static GBytes *block_bytes(VsStore *store, const char *name)
{
    const VsBlock *block = vs_store_block(store, name);
    float *values = g_new(float, block->count);

    store->backend->download(store->backend, values, block->data, block->count * sizeof(float),
                             NULL);
    return g_bytes_new_take(values, block->count * sizeof(float));
}

/* The generator's first gradient. The discriminator stands still, since Adam's first step would
 * turn the rounding of its smallest gradients into whole steps. */
static GBytes *first_gradient(const VsSettings *settings, guint optimizations, gsize *arena_bytes)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, optimizations);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsProgram) program = compile_on_noise(recipe);

    vs_test_run(program);
    *arena_bytes = vs_program_arena_bytes(program);
    return block_bytes(store, "G_mean");
}

static void test_optimizations_change_nothing(gconstpointer changes)
{
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", changes);
    gsize plain_bytes;
    g_autoptr(GBytes) plain = first_gradient(settings, 0, &plain_bytes);
    const guint choices[] = {VS_OPTIMIZE_FUSION, VS_OPTIMIZE_MEMORY, VS_OPTIMIZE_HALOS,
                             VS_OPTIMIZE_CONVOLUTION, VS_OPTIMIZE_ALL};

    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
        gsize bytes;
        g_autoptr(GBytes) gradient = first_gradient(settings, choices[i], &bytes);
        const double error =
            vs_test_relative_error(g_bytes_get_data(gradient, NULL), g_bytes_get_data(plain, NULL),
                                   g_bytes_get_size(plain) / sizeof(float));

        g_test_message("optimizations %u: %.2g", choices[i], error);
        /* Rounding moves a few inputs of a ReLU across zero. */
        if (choices[i] & (VS_OPTIMIZE_FUSION | VS_OPTIMIZE_CONVOLUTION))
            g_assert_cmpfloat(error, <, 0.01);
        else
            g_assert_cmpfloat(error, ==, 0.0);
        if (choices[i] & VS_OPTIMIZE_MEMORY)
            g_assert_cmpuint(bytes, <, plain_bytes / 2);
    }
}

static void test_non_finite_update_is_left_out(void)
{
    static const char *const blocks[] = {"G", "G_mean", "G_variance", "G_adam", "F", "D", "D_mean"};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsProgram) program = compile_on_noise(recipe);
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    float *source = vs_program_input(program, "source");

    vs_test_run(program);
    for (gsize i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_ptr_array_add(before, block_bytes(store, blocks[i]));
    source[100] = NAN;
    vs_test_run(program);
    g_assert_cmpfloat(*vs_program_output(program, VS_OUTPUT_APPLIED), ==, 0.0F);
    for (gsize i = 0; i < G_N_ELEMENTS(blocks); i++) {
        g_autoptr(GBytes) after = block_bytes(store, blocks[i]);

        g_assert_true(g_bytes_equal(after, before->pdata[i]));
    }
    source[100] = 0.0F;
    vs_test_run(program);
    g_assert_cmpfloat(*vs_program_output(program, VS_OUTPUT_APPLIED), ==, 1.0F);
}

static void test_divergence_stops_with_finite_state(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings("cut", "quick", TINY);
    g_autoptr(VsTrainer) trainer = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTensorSet) huge = vs_trainer_checkpoint(trainer, NULL);
    g_autoptr(GError) error = NULL;
    VsStepResult result;
    gboolean exact;

    vs_tensor_set_find(huge, "D.model.11.bias")->data[0] = 1e30F;
    g_assert_true(vs_trainer_restore(trainer, huge, &exact, NULL));
    while (vs_trainer_step(trainer, &result, &error))
        g_assert_true(result.skipped);
    g_assert_error(error, VS_ERROR, VS_ERROR_DIVERGED);
    g_assert_nonnull(strstr(error->message, "adversarial"));

    g_autoptr(VsTensorSet) after = vs_trainer_checkpoint(trainer, NULL);

    /* Restoring refuses whatever is not finite. */
    g_assert_true(vs_trainer_restore(trainer, after, &exact, NULL));
}

static gboolean load_black(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED guint index,
                           VsTrainingFrame *frame, GError **error)
{
    *frame = (VsTrainingFrame){.image = vs_image_new(5, 3, error), .box = {0, 0, 5, 3}};
    return TRUE;
}

static void test_black_frames_stay_finite(gconstpointer preset)
{
    const VsTrainingData data = {.source = {1, load_black, NULL}, .target = {1, load_black, NULL}};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, preset, TINY);
    g_autoptr(VsTrainer) trainer = vs_test_trainer(backend, settings, &data);
    const VsStepResult result = vs_test_train(trainer, 5);

    for (int i = 0; i < result.count; i++)
        g_assert_true(isfinite(result.values[i]));
}

static void test_live_change_acts_at_once(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) plain = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsSettings) tuned = vs_test_settings(
        NULL, "quick", TINY " lambda_ss=9 lambda_gan=0.5 lambda_nce=2 learning_rate=0.001");
    g_autoptr(VsTrainer) changed = vs_test_trainer(backend, plain, &data);
    g_autoptr(VsTrainer) started_so = vs_test_trainer(backend, tuned, &data);

    g_assert_true(vs_trainer_change(changed, "lambda_ss", "9", NULL));
    g_assert_true(vs_trainer_change(changed, "lambda_gan", "0.5", NULL));
    g_assert_true(vs_trainer_change(changed, "lambda_nce", "2", NULL));
    g_assert_true(vs_trainer_change(changed, "learning_rate", "1e-3", NULL));
    g_assert_false(vs_trainer_change(changed, "lambda_ss", "1e", NULL));
    g_assert_false(vs_trainer_change(changed, "batch", "2", NULL));
    vs_test_train(changed, 2);
    vs_test_train(started_so, 2);
    vs_test_assert_same_state(changed, started_so);
}

static void test_weights_of_zero_hold_the_generator(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings =
        vs_test_settings(NULL, "paper", TINY " lambda_ss=0 lambda_gan=0 lambda_nce=0");
    g_autoptr(VsTrainer) trainer = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTensorSet) before = vs_trainer_model(trainer, NULL);
    const VsTensor *start = vs_tensor_set_find(before, "model.1.weight");

    for (int moved = 0; moved < 2; moved++) {
        vs_test_train(trainer, 1);

        g_autoptr(VsTensorSet) after = vs_trainer_model(trainer, NULL);
        const float *now = vs_tensor_set_find(after, start->name)->data;

        /* Adam's first real step is 0.67 / sqrt(0.5) of the rate. */
        g_assert_cmpfloat_with_epsilon(vs_test_largest_error(now, start->data, start->count),
                                       moved * 2e-4 * 0.9426, 1e-6);
        vs_trainer_change(trainer, "lambda_ss", "5", NULL);
    }
}

static void test_previews_change_nothing(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY " learning_rate=0.01");
    g_autoptr(VsTrainer) watched = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTrainer) unwatched = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTranslator) live = vs_trainer_translator(watched);
    g_autoptr(VsImage) image = vs_test_picture((VsSize){50, 40}, 0);

    for (int step = 0; step < 3; step++) {
        vs_test_train(watched, 1);

        g_autoptr(VsTensorSet) model = vs_trainer_model(watched, NULL);
        g_autoptr(VsTranslator) saved = vs_translator_new(backend, model, FALSE, NULL);
        g_autoptr(VsImage) preview = vs_translator_run(live, image, NULL);
        g_autoptr(VsImage) expected = vs_translator_run(saved, image, NULL);

        g_assert_cmpint(vs_test_largest_level_error(preview, expected), ==, 0);
    }
    vs_test_train(unwatched, 3);
    vs_test_assert_same_state(watched, unwatched);
}

static void test_too_little_memory(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings =
        vs_test_settings(NULL, "paper", "size=4096x4000 generator_blocks=32 nce_layers=0,54");
    g_autoptr(GError) error = NULL;
    g_autoptr(VsTrainer) trainer = NULL;
    const gint64 installed = (gint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

    if (installed > (gint64)256 << 30) {
        g_test_skip("This machine may have the memory");
        return;
    }
    trainer = vs_trainer_new(backend, settings, &data, &error);
    g_assert_null(trainer);
    g_assert_error(error, VS_ERROR, VS_ERROR_NO_MEMORY);
}

static void test_estimate(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "paper", "seed=0");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, 0);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsSettings) tiny = vs_test_settings(NULL, "paper", TINY);
    double seconds = 0.0;

    /* Counted by hand from the layers, with the keys reused. */
    g_assert_cmpfloat_with_epsilon(vs_graph_arithmetic(recipe->graph) / 1e9, 2570, 30);
    g_assert_true(vs_estimate_step_seconds(backend, tiny, &seconds, NULL));
    g_assert_true(seconds > 0.0 && isfinite(seconds));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/training/resume/f32", "f32", test_resume_is_exact);
    g_test_add_data_func("/training/resume/bf16", "bf16", test_resume_is_exact);
    g_test_add_func("/training/resume/other-precision", test_other_precision_resumes_inexactly);
    g_test_add_func("/training/bf16-tracks-f32", test_bf16_tracks_f32);
    g_test_add_data_func("/training/optimizations/antialiased",
                         SMALL " discriminator_rate=0 discriminator_down=antialiased",
                         test_optimizations_change_nothing);
    g_test_add_data_func("/training/optimizations/strided",
                         SMALL " discriminator_rate=0 generator_down=strided generator_up=strided "
                               "discriminator_norm=instance batch=2",
                         test_optimizations_change_nothing);
    g_test_add_func("/training/non-finite", test_non_finite_update_is_left_out);
    g_test_add_func("/training/divergence", test_divergence_stops_with_finite_state);
    g_test_add_data_func("/training/black/quick", "quick", test_black_frames_stay_finite);
    g_test_add_data_func("/training/black/paper", "paper", test_black_frames_stay_finite);
    g_test_add_func("/training/live-change", test_live_change_acts_at_once);
    g_test_add_func("/training/weights-of-zero", test_weights_of_zero_hold_the_generator);
    g_test_add_func("/training/previews", test_previews_change_nothing);
    g_test_add_func("/training/too-little-memory", test_too_little_memory);
    g_test_add_func("/training/estimate", test_estimate);
    return g_test_run();
}
