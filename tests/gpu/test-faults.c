/* The CUDA back end on the double, whose cards, memory and failures these tests choose. */
#include "engine/base/error.h"
#include "engine/nets/parameters.h"
#include "tests/engine/fixture.h"
#include "tests/gpu/double/double.h"

#define TINY                                                                                       \
    "size=32x32 generator_width=1 generator_blocks=1 discriminator_width=1 nce_layers=0,12 "       \
    "nce_width=4 nce_patches=4"

enum { STEPS = 3 };

static VsDouble *fake;
static VsDouble unspoiled;

static void reset(void)
{
    g_assert_cmpint(fake->live_objects, ==, 0);
    *fake = unspoiled;
}

/* As in the double's NCCL, the other rank contributes zeros. */
static gboolean halve(G_GNUC_UNUSED const VsTeam *team, float *values, gsize count,
                      G_GNUC_UNUSED GError **error)
{
    for (gsize i = 0; i < count; i++)
        values[i] /= 2.0F;
    return TRUE;
}

static gboolean broadcast(G_GNUC_UNUSED const VsTeam *team, G_GNUC_UNUSED void *bytes,
                          G_GNUC_UNUSED gsize count, G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

static const VsTeam pair = {.size = 2, .local_size = 2, .average = halve, .broadcast = broadcast};

/* The smallest training that makes every kind of call. */
static void build_miniature(VsGraph *graph)
{
    VsValue *x = vs_cast(vs_graph_input(graph, "x", (VsShape){1, 4, 4, 8}, VS_F32),
                         graph->store->backend->activations);
    VsValue *filter = vs_xavier_weight(graph, "P.a", (VsShape){8, 1, 1, 8}, VS_LAYOUT_FILTER, 1.0F);
    VsValue *y = vs_convolve(x, filter, vs_layer_vector(graph, "P.a", "bias", 8), 1, 0);
    VsValue *rows = vs_reshape(vs_cast(y, VS_F32), (VsShape){1, 1, 16, 8});
    VsValue *loss = vs_mean(vs_product(rows, TRUE, rows, FALSE));
    const char *const blocks[] = {"P", NULL};

    vs_graph_differentiate(graph, loss, blocks);
    vs_adam_update(blocks, loss, vs_affine(vs_zeros(graph, VS_SCALAR, VS_F32), 0.0F, 0.1F),
                   (VsAdam){0.5F, 0.9F});
    vs_graph_output(graph, "loss", loss);
}

/* Returns the saved means of Adam. After a failed step, saving must fail too. */
static VsTensorSet *train_miniature(const char *device, const char *precision, GError **error)
{
    g_autoptr(VsBackend) backend = vs_backend_open(device, precision, &pair, error);

    if (!backend)
        return NULL;

    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsTensorSet) saved = vs_tensor_set_new();

    build_miniature(graph);

    g_autoptr(VsProgram) program = vs_program_compile(graph, error);

    if (!program)
        return NULL;
    for (int step = 0; step < STEPS; step++) {
        vs_test_fill(vs_program_input(program, "x"), 128, 1.0F, (guint64)step);
        if (!vs_program_run(program, error)) {
            g_assert_false(vs_store_save(store, vs_store_block(store, "P"), "", saved, NULL));
            return NULL;
        }
    }
    return vs_store_save(store, vs_store_block(store, "P_mean"), "", saved, error)
               ? g_steal_pointer(&saved)
               : NULL;
}

static double disagreement(const VsTensorSet *a, const VsTensorSet *b)
{
    const VsTensor *left = vs_tensor_set_find(a, "a.weight");

    return vs_test_relative_error(left->data, vs_tensor_set_find(b, "a.weight")->data, left->count);
}

static void assert_clear(const GError *error)
{
    g_assert_true(g_error_matches(error, VS_ERROR, VS_ERROR_DEVICE) ||
                  g_error_matches(error, VS_ERROR, VS_ERROR_NO_MEMORY));
    g_assert_true(strstr(error->message, "a planted fault") != NULL);
}

static void test_every_call_may_fail(gconstpointer lasting)
{
    reset();

    g_autoptr(VsTensorSet) expected = train_miniature("cuda", "bf16", NULL);
    const int calls = fake->calls;
    int failures = 0;

    for (int call = 1; call <= calls; call++) {
        g_autoptr(GError) error = NULL;

        reset();
        fake->fail_at = call;
        fake->failure_lasts = GPOINTER_TO_INT(lasting);

        g_autoptr(VsTensorSet) result = train_miniature("cuda", "bf16", &error);

        g_assert_true(fake->failed);
        failures += !result;
        if (result)
            g_assert_cmpfloat(disagreement(result, expected), ==, 0.0);
        else
            assert_clear(error);
    }
    g_test_message("%d calls: %d errors, and the right result after the others", calls, failures);
    g_assert_cmpint(failures, >, calls / 2);
}

static void test_team_averages(void)
{
    reset();

    g_autoptr(VsTensorSet) on_gpu = train_miniature("cuda", "f32", NULL);
    g_autoptr(VsTensorSet) on_cpu = train_miniature("cpu", "f32", NULL);

    g_assert_cmpfloat(disagreement(on_gpu, on_cpu), <, 1e-5);
    /* The averages cut each step after the first into two graphs. */
    g_assert_cmpint(fake->graph_launches, ==, 2 * (gint64)(STEPS - 1));
}

static void test_lost_device_saves_nothing(void)
{
    reset();

    const VsTrainingData data = vs_test_data();
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsBackend) backend = vs_test_open("cuda", NULL, &vs_alone);
    g_autoptr(VsTrainer) trainer = vs_test_trainer(backend, settings, &data);
    g_autoptr(GError) error = NULL;
    VsStepResult result;

    vs_test_train(trainer, 3);
    g_assert_cmpint(fake->graph_launches, ==, 2);
    fake->fail_in = "cudaStreamSynchronize";
    fake->fail_at = fake->calls + 1;
    g_assert_false(vs_trainer_step(trainer, &result, &error));
    assert_clear(error);
    g_assert_cmpint(vs_trainer_steps_done(trainer), ==, 3);
    g_assert_null(vs_trainer_checkpoint(trainer, NULL));
    g_assert_null(vs_trainer_model(trainer, NULL));
}

static void test_advice_fits(gconstpointer changes)
{
    reset();
    fake->memory_bytes = 612 << 20;

    const VsTrainingData data = vs_test_data();
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", changes);
    g_autoptr(VsBackend) backend = vs_test_open("cuda", NULL, &vs_alone);
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_trainer_new(backend, settings, &data, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_NO_MEMORY);
    g_test_message("%s", error->message);

    g_auto(GStrv) words = g_strsplit_set(strstr(error->message, "fit with "), " =,.", -1);

    for (char **word = words; *word; word++) {
        if (vs_setting_find(*word))
            g_assert_true(vs_settings_set(settings, word[0], word[1], NULL));
    }

    g_autoptr(VsTrainer) trainer = vs_test_trainer(backend, settings, &data);

    g_assert_nonnull(trainer);
}

static void test_choosing_a_device(void)
{
    g_autoptr(GError) error = NULL;

    reset();
    fake->cards = 4;
    fake->capability = 75;

    g_autoptr(VsBackend) turing =
        vs_test_open(NULL, NULL, &(VsTeam){.size = 8, .local_rank = 3, .local_size = 4});

    g_assert_cmpstr(turing->info.device, ==, "cuda");
    g_assert_cmpstr(turing->info.precision, ==, "f32");
    g_assert_cmpint(fake->chosen_card, ==, 3);

    fake->capability = 61;

    g_autoptr(VsBackend) pascal = vs_test_open(NULL, NULL, &vs_alone);

    g_assert_cmpstr(pascal->info.device, ==, "cpu");
    g_assert_nonnull(strstr(pascal->info.why_not_cuda, "capability 6.1"));

    fake->cards = 0;
    g_assert_null(vs_backend_open("cuda", NULL, &vs_alone, NULL));
    g_setenv("CUDA_VISIBLE_DEVICES", "-1", TRUE);
    vs_backend_free(vs_test_open(NULL, NULL, &vs_alone));
    g_setenv("SLURM_JOB_GPUS", "0,1", TRUE);
    g_assert_null(vs_backend_open(NULL, NULL, &vs_alone, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_DEVICE);
    vs_backend_free(vs_test_open("cpu", NULL, &vs_alone));
    g_unsetenv("SLURM_JOB_GPUS");
}

static void test_bf16_on_a_card_without(void)
{
    reset();
    fake->capability = 75;

    g_autoptr(VsTensorSet) rounded = train_miniature("cuda", "bf16", NULL);
    g_autoptr(VsTensorSet) exact = train_miniature("cuda", "f32", NULL);

    g_assert_cmpfloat(disagreement(rounded, exact), <, 0.05);
}

int main(int argc, char **argv)
{
    GModule *module = g_module_open(g_getenv("VERISIM_CUDA_MODULE"), G_MODULE_BIND_LOCAL);

    g_test_init(&argc, &argv, NULL);
    g_assert_true(g_module_symbol(module, "vs_double", (gpointer *)&fake));
    unspoiled = *fake;
    g_test_add_data_func("/faults/every-call/once", GINT_TO_POINTER(FALSE),
                         test_every_call_may_fail);
    g_test_add_data_func("/faults/every-call/lasting", GINT_TO_POINTER(TRUE),
                         test_every_call_may_fail);
    g_test_add_func("/faults/lost-device", test_lost_device_saves_nothing);
    g_test_add_data_func("/faults/memory/batch", "batch=64", test_advice_fits);
    g_test_add_data_func("/faults/memory/size", "batch=2 size=1024x512", test_advice_fits);
    g_test_add_func("/double/team", test_team_averages);
    g_test_add_func("/double/choosing-a-device", test_choosing_a_device);
    g_test_add_func("/double/bf16-on-turing", test_bf16_on_a_card_without);
    return g_test_run();
}
