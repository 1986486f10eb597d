/* What every method must do. tests/crosscheck compares their arithmetic with PyTorch's. */
#include "engine/base/error.h"
#include "engine/methods/features.h"
#include "engine/ops/ops.h"
#include "tests/engine/fixture.h"
#include "tests/support/stand-ins.h"

#include <math.h>

/* From docs/extending.md. */
void vs_build_edgegan(VsRecipe *recipe);

static VsSettings *tiny(const char *method, const char *changes)
{
    static const char *const where_used[][2] = {
        {"nce_layers", "0,4,12"}, {"nce_patches", "8"}, {"nce_width", "8"},
        {"pool_size", "3"},       {"sim_patches", "8"}, {"sim_window", "6"},
    };
    g_autofree char *all = g_strconcat(
        "size=36x32 steps=6 generator_width=2 generator_blocks=1 discriminator_width=2 ", changes,
        NULL);
    VsSettings *settings = vs_test_settings(method, "quick", all);

    for (gsize i = 0; i < G_N_ELEMENTS(where_used); i++) {
        if (vs_settings_uses(settings, where_used[i][0]))
            g_assert_true(vs_settings_set(settings, where_used[i][0], where_used[i][1], NULL));
    }
    return settings;
}

static VsTensorSet *resnet;

static VsTrainer *started(VsBackend *backend, const VsSettings *settings)
{
    const VsTrainingData data = vs_test_data();
    VsTrainer *trainer = vs_test_trainer(backend, settings, &data);

    if (vs_settings_feature_network(settings))
        g_assert_true(vs_trainer_load_features(trainer, resnet, NULL));
    return trainer;
}

/* It is given no feature network. */
static VsTrainer *restored(VsBackend *backend, const VsSettings *settings, VsTensorSet *checkpoint)
{
    const VsTrainingData data = vs_test_data();
    VsTrainer *trainer = vs_test_trainer(backend, settings, &data);
    gboolean exact = FALSE;

    g_assert_true(vs_trainer_restore(trainer, checkpoint, &exact, NULL) && exact);
    return trainer;
}

static void test_resume(gconstpointer method)
{
    for (int bf16 = 0; bf16 < 2; bf16++) {
        g_autoptr(VsBackend) backend = vs_test_backend(bf16 ? "bf16" : "f32");
        g_autoptr(VsSettings) settings = tiny(method, bf16 ? "batch=2" : "batch=1");
        g_autoptr(VsTrainer) whole = started(backend, settings);

        vs_test_train(whole, 2);

        g_autoptr(VsTensorSet) checkpoint = vs_trainer_checkpoint(whole, NULL);
        g_autoptr(VsTrainer) resumed = restored(backend, settings, checkpoint);
        const VsStepResult result = vs_test_train(whole, 4);

        vs_test_train(resumed, 4);
        vs_test_assert_same_state(whole, resumed);
        for (int i = 0; i < result.count; i++)
            g_assert_cmpstr(vs_loss_title(result.names[i]), !=, result.names[i]);

        g_autoptr(VsTensorSet) model = vs_trainer_model(whole, NULL);
        g_autoptr(VsTranslator) translator = vs_translator_new(backend, model, FALSE, NULL);

        g_assert_nonnull(translator);
    }
}

/* A method shows a weight if, and only if, its step reads it. */
static void test_weights_are_read(gconstpointer method)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = tiny(method, "batch=1");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    gsize count;
    const VsSetting *table = vs_setting_table(&count);

    for (gsize i = 0; i < count; i++) {
        if (g_str_has_prefix(table[i].name, "lambda_"))
            g_assert_cmpint(vs_settings_uses(settings, table[i].name), ==,
                            g_hash_table_contains(graph->inputs, table[i].name));
    }
    g_assert_cmpuint(recipe->losses->len, <=, VS_MAX_LOSSES);
    g_assert_cmpint(!vs_store_block(store, VS_FEATURES_BLOCK), ==,
                    !vs_settings_feature_network(settings));
}

/* Two ranks on two threads, which meet to take their mean. */
typedef struct {
    VsTeam team;
    GAsyncQueue *inbox, *outbox;
    VsSettings *settings;
    VsBackend *backend;
    VsTrainer *trainer;
} Rank;

static gboolean average(const VsTeam *team, float *values, gsize count,
                        G_GNUC_UNUSED GError **error)
{
    const Rank *rank = (const Rank *)team;

    g_async_queue_push(rank->outbox, g_memdup2(values, count * sizeof(float)));

    g_autofree float *others = g_async_queue_pop(rank->inbox);

    for (gsize i = 0; i < count; i++)
        values[i] = (values[i] + others[i]) / 2.0F;
    return TRUE;
}

static gpointer train_rank(gpointer data)
{
    Rank *rank = data;

    rank->backend = vs_test_open("cpu", "f32", &rank->team);
    rank->trainer = started(rank->backend, rank->settings);
    vs_test_train(rank->trainer, 4);
    return NULL;
}

static const VsTensor *state_of(VsTrainer *trainer, const char *name)
{
    VsTensorSet *checkpoint = vs_trainer_checkpoint(trainer, NULL);

    g_test_queue_destroy((GDestroyNotify)vs_tensor_set_free, checkpoint);
    return vs_tensor_set_find(checkpoint, name);
}

/* Only rank 0 is saved, so all must hold the same. And two ranks are one batch of two. */
static void test_team(gconstpointer method)
{
    const char *const frozen = "learning_rate=0 batch=";
    g_autofree char *one = g_strconcat(frozen, "1", NULL);
    g_autofree char *two = g_strconcat(frozen, "2", NULL);
    g_autoptr(GAsyncQueue) there = g_async_queue_new();
    g_autoptr(GAsyncQueue) back = g_async_queue_new();
    g_autoptr(VsSettings) settings = tiny(method, one);
    Rank ranks[2];

    for (int i = 0; i < 2; i++)
        ranks[i] =
            (Rank){.team = {.rank = i, .size = 2, .local_size = 1, .cores = 1, .average = average},
                   .inbox = i ? there : back,
                   .outbox = i ? back : there,
                   .settings = settings};

    GThread *other = g_thread_new("rank 1", train_rank, &ranks[1]);

    train_rank(&ranks[0]);
    g_thread_join(other);
    vs_test_assert_same_state(ranks[0].trainer, ranks[1].trainer);
    /* DistanceGAN pairs pictures within a rank's batch. */
    if (!vs_settings_uses(settings, "lambda_distance")) {
        g_autoptr(VsBackend) backend = vs_test_open("cpu", "f32", &vs_alone);
        g_autoptr(VsSettings) doubled = tiny(method, two);
        g_autoptr(VsTrainer) alone = started(backend, doubled);

        vs_test_train(alone, 4);
        for (int i = 0; i < 2; i++) {
            const char *first = vs_generator_of(settings).layout.chained ? "G_mean.0.model.1.weight"
                                                                         : "G_mean.model.1.weight";
            const char *name = i ? "D_mean.model.0.weight" : first;
            const VsTensor *expected = state_of(alone, name);

            g_assert_cmpfloat(vs_test_relative_error(state_of(ranks[0].trainer, name)->data,
                                                     expected->data, expected->count),
                              <, 0.02);
        }
    }
    for (int i = 0; i < 2; i++) {
        vs_trainer_free(ranks[i].trainer);
        vs_backend_free(ranks[i].backend);
    }
}

static void test_zero_weight_is_the_ablation(void)
{
    static const char *const rows[][3] = {
        {"cyclegan+ss+scc+vgg", "lambda_ss=0 lambda_scc=0 lambda_vgg=0", "cyclegan"},
        {"srunit", "lambda_robust=0", "cut"},
        {"constructs+mask", "lambda_mask=0 lambda_texture=0", "constructs"},
    };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(VsSettings) zeroed = tiny(rows[i][0], rows[i][1]);
        g_autoptr(VsSettings) without = tiny(rows[i][2], "batch=1");
        g_autoptr(VsTrainer) first = started(backend, zeroed);
        g_autoptr(VsTrainer) second = started(backend, without);

        vs_test_train(first, 4);
        vs_test_train(second, 4);

        const VsTensor *expected = state_of(second, "G.model.1.weight");

        g_assert_cmpfloat(vs_test_largest_error(state_of(first, "G.model.1.weight")->data,
                                                expected->data, expected->count),
                          ==, 0.0);
    }
}

/* The lesson holds only the first class. */
static void test_untaught_class_is_left_alone(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = tiny("fastcut+mask", "batch=1");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *picture = vs_zeros(graph, (VsShape){1, 32, 36, 3}, VS_F32);
    VsValue *planes = vs_ramp(graph, (VsShape){1, 32, 36, 3}, (VsShape){0, 0, 0, 1});
    VsValue *first = vs_rounds_to_zero(planes);
    VsValue *chosen = vs_spread(vs_graph_input(graph, "class", VS_SCALAR, VS_F32), planes->shape);
    g_autoptr(VsRecipe) recipe = vs_recipe_new(
        settings, (VsPictures){.source = picture,
                               .target = picture,
                               .source_labels = vs_rounds_to_zero(vs_subtract(planes, chosen)),
                               .lesson = picture,
                               .lesson_labels = first});
    g_autoptr(VsProgram) program = vs_test_compile(graph);

    for (int class = 0; class < 3; class++) {
        *(float *)vs_program_input(program, "class") = (float)class;
        vs_recipe_prepare(recipe, program, class);
        vs_test_run(program);
        g_assert_cmpint(*vs_program_output(program, "mask") > 0.0F, ==, class == 0);
    }
}

static void test_names(void)
{
    /* What was typed, and its name or a part of the refusal. */
    static const char *const rows[][2] = {
        {"CUT + scc+ss+scc", "cut+ss+scc"}, {"constructs+ss", "constructs+ss"},
        {"cut+", "Unknown term"},           {"cut+gan", "+ss, +scc, +vgg, +mask, +texture"},
        {"+ss", "Unknown method"},          {"", "cyclegan"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(VsSettings) settings = vs_settings_new(rows[i][0], "paper", &error);

        if (i < 2) {
            g_assert_cmpstr(vs_settings_method(settings), ==, rows[i][1]);
            g_assert_cmpfloat(vs_settings_number(settings, "lambda_ss"), ==, 5.0);
        } else {
            g_assert_null(settings);
            g_assert_nonnull(strstr(error->message, rows[i][1]));
        }
    }
}

static void test_fastcut_decays_late(void)
{
    g_autoptr(VsSettings) settings = vs_test_settings("fastcut", "paper", "steps=200");

    for (int step = 0; step < 200; step++)
        g_assert_cmpfloat_with_epsilon(vs_rate_factor(settings, step),
                                       1.0 - (MAX(0, step + 1 - 150) / 51.0), 1e-12);
}

static void test_pool_draws(void)
{
    enum { STEPS = 1003 };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = tiny("distancegan", "batch=1");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsProgram) program = vs_test_compile(graph);
    const VsExchange *exchange = vs_program_input(program, "D_pool.pictures");
    int swaps[3] = {0};

    for (int step = 0; step < STEPS; step++) {
        vs_recipe_prepare(recipe, program, step);
        if (step < 3)
            g_assert_true(exchange->slot == step && !exchange->swapped);
        else if (exchange->swapped)
            swaps[exchange->slot]++;
        else
            g_assert_cmpint(exchange->slot, ==, -1);
    }
    for (int slot = 0; slot < 3; slot++)
        g_assert_cmpfloat_with_epsilon(swaps[slot], STEPS / 6.0, 40.0);
}

static void test_pool_stays_finite(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *pool = vs_graph_state(graph, "pool.all", (VsStateSpec){.shape = VS_SCALAR});
    VsValue *in = vs_graph_input(graph, "in", (VsShape){3, 1, 1, 1}, VS_F32);
    VsValue *how = vs_graph_input(graph, "how", (VsShape){3, 1, 1, 2}, VS_I32);

    vs_graph_output(graph, "out", vs_exchange(pool, in, how));

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    const float pictures[] = {7.0F, NAN, 9.0F};
    const VsExchange exchanges[] = {{0, FALSE}, {0, TRUE}, {0, TRUE}};

    memcpy(vs_program_input(program, "in"), pictures, sizeof pictures);
    memcpy(vs_program_input(program, "how"), exchanges, sizeof exchanges);
    vs_test_run(program);
    for (int i = 0; i < 3; i++)
        g_assert_cmpfloat(vs_program_output(program, "out")[i], ==, 7.0F);
}

static void test_noise(void)
{
    enum { COUNT = 40000 };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    const VsShape shape = {2, 10, 100, 20};
    VsValue *a = vs_normal_noise(vs_graph_input(graph, "a", VS_SCALAR, VS_I32), shape);
    VsValue *b = vs_normal_noise(vs_graph_input(graph, "b", VS_SCALAR, VS_I32), shape);
    const VsShape shifted = {1, 1, COUNT - 1, 1};

    vs_graph_output(graph, "mean", vs_mean(a));
    vs_graph_output(graph, "variance", vs_affine(vs_mean(vs_square(a)), 1.0F, -1.0F));
    vs_graph_output(graph, "keys", vs_mean(vs_multiply(a, b)));
    vs_graph_output(graph, "neighbours",
                    vs_mean(vs_multiply(vs_view(a, 0, shifted), vs_view(a, 1, shifted))));

    g_autoptr(VsProgram) program = vs_test_compile(graph);

    *(gint32 *)vs_program_input(program, "b") = 1;
    vs_test_run(program);
    for (const char *const *name = (const char *[]){"mean", "variance", "keys", "neighbours", NULL};
         *name; name++)
        g_assert_cmpfloat_with_epsilon(*vs_program_output(program, *name), 0.0, 4.0 / sqrt(COUNT));
}

/* Flat pictures are the worst case for the terms that divide or solve. */
static void test_flat_pictures(gconstpointer method)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = tiny(method, "batch=1");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsProgram) program = vs_test_compile(graph);

    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 36 * 32 * 3; i++)
            ((float *)vs_program_input(program, "source"))[i] = (float)(step - 1);
        vs_recipe_prepare(recipe, program, step);
        vs_test_run(program);
        g_assert_cmpfloat(*vs_program_output(program, VS_OUTPUT_APPLIED), ==, 1.0F);
    }
}

static void test_documented_example_learns(void)
{
    const VsShape shape = {1, 32, 36, 3};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = tiny("gcgan+ss", "steps=400 learning_rate=0.01 lambda_gan=0");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *coarse =
        vs_normal_noise(vs_graph_input(graph, "key", VS_SCALAR, VS_I32), (VsShape){1, 8, 9, 3});
    VsValue *picture = vs_tanh(vs_interpolate(coarse, shape.w, shape.h, VS_LINEAR));
    g_autoptr(VsRecipe) recipe = vs_recipe_new_with(
        settings, (VsPictures){.source = picture, .target = picture}, vs_build_edgegan);
    g_autoptr(VsProgram) program = vs_test_compile(graph);
    float first = 0.0F;

    for (int step = 0; step < 100; step++) {
        vs_recipe_prepare(recipe, program, step);
        vs_test_run(program);
        first = step == 0 ? *vs_program_output(program, "edges") : first;
    }
    g_assert_cmpfloat(*vs_program_output(program, "edges"), <, 0.9F * first);
    g_assert_nonnull(vs_program_output(program, "ss"));
}

static void add_for(const char *method, const char *name, GTestDataFunc test)
{
    g_autofree char *path = g_strdup_printf("/methods/%s/%s", method, name);

    g_test_add_data_func_full(path, g_strdup(method), test, g_free);
}

static void add_all_for(const char *method)
{
    add_for(method, "resume", test_resume);
    add_for(method, "weights-are-read", test_weights_are_read);
    add_for(method, "flat-pictures", test_flat_pictures);
    if (!g_str_equal(method, "constructs")) /* tests/team has that one */
        add_for(method, "team", test_team);
}

int main(int argc, char **argv)
{
    gsize count;
    const VsMethod *methods = vs_method_table(&count);

    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < count; i++)
        add_all_for(methods[i].about.name);
    add_all_for("cyclegan+scc+vgg");
    add_all_for("cut+mask");
    add_for("fastcut+texture", "resume", test_resume);
    add_for("cyclegan+ss+scc+vgg+mask", "resume", test_resume);
    add_for("lesim+ss+scc+vgg+mask", "resume", test_resume);
    add_for("local-global+ss+scc+vgg+texture", "resume", test_resume);
    g_test_add_func("/methods/zero-weight", test_zero_weight_is_the_ablation);
    g_test_add_func("/methods/untaught-class", test_untaught_class_is_left_alone);
    g_test_add_func("/methods/names", test_names);
    g_test_add_func("/methods/fastcut-decays-late", test_fastcut_decays_late);
    g_test_add_func("/methods/pool-draws", test_pool_draws);
    g_test_add_func("/methods/pool-stays-finite", test_pool_stays_finite);
    g_test_add_func("/methods/noise", test_noise);
    g_test_add_func("/methods/documented-example", test_documented_example_learns);

    g_autoptr(VsTensorSet) weights = resnet = vs_test_random_weights("resnet18");

    return g_test_run();
}
