/* The engine against PyTorch's results. Each bound is ten times what PyTorch itself reaches in f32.
 */
#include "engine/losses/losses.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"
#include "engine/methods/recipe.h"
#include "engine/nets/model-file.h"
#include "engine/translate/translator.h"
#include "tests/engine/fixture.h"
#include "tests/support/support.h"

#define CUT_SETTINGS                                                                               \
    "size=80x48 generator_width=8 discriminator_width=8 nce_width=32 nce_patches=64"

static VsTensorSet *read_golden(const char *relative)
{
    g_autofree char *path = vs_test_shared_path(relative);
    g_autoptr(GError) error = NULL;
    VsTensorSet *set = path ? vs_weights_read(path, &error) : NULL;

    g_assert_no_error(error);
    return set;
}

static const VsTensor *tensor(const VsTensorSet *set, const char *first, const char *second)
{
    g_autofree char *name = g_strconcat(first, second, NULL);
    const VsTensor *found = vs_tensor_set_find(set, name);

    g_assert_nonnull(found);
    return found;
}

static void to_nhwc(const VsTensor *picture, float *values)
{
    const gsize channels = (gsize)picture->dims[1];
    const gsize pixels = picture->count / channels;

    for (gsize i = 0; i < picture->count; i++)
        values[i] = picture->data[(i % channels * pixels) + (i / channels)];
}

static void load_block(VsStore *store, const VsTensorSet *golden, const char *name)
{
    g_autofree char *prefix = g_strconcat(name, ".", NULL);
    g_autoptr(GError) error = NULL;

    vs_store_load(store, vs_store_block(store, name), prefix, golden, &error);
    g_assert_no_error(error);
}

static void check_translation(VsStore *store, const VsGenerator *generator,
                              const VsTensorSet *golden, const char *from, const char *to)
{
    const VsTensor *expected = tensor(golden, to, "");
    g_autofree float *values = g_new(float, expected->count);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *input = vs_graph_input(graph, "in", (VsShape){1, 48, 80, 3}, VS_F32);

    vs_graph_output(graph, "out", vs_generator_layers(generator, 0, generator->count, input));

    g_autoptr(VsProgram) program = vs_test_compile(graph);

    to_nhwc(tensor(golden, from, ""), vs_program_input(program, "in"));
    vs_test_run(program);
    to_nhwc(expected, values);

    const double error =
        vs_test_largest_error(vs_program_output(program, "out"), values, expected->count);

    g_test_message("%s: %.2g", to, error);
    g_assert_cmpfloat(error, <, 5e-5);
}

static gboolean is_rounding_noise(const char *block, const char *key)
{
    const char *const real_biases[] = {"model.0.bias", "model.14.bias", "model.4.bias",
                                       "model.8.bias", "model.30.bias", NULL};

    return block[0] != 'F' && g_str_has_suffix(key, ".bias") && !g_strv_contains(real_biases, key);
}

/* After one update, Adam's mean is half the gradient. */
static void check_gradients(VsStore *store, const VsTensorSet *golden, const char *block)
{
    g_autofree char *mean_name = g_strconcat(block, "_mean", NULL);
    g_autofree char *prefix = g_strconcat("grad.", block, ".", NULL);
    g_autoptr(VsTensorSet) means = vs_tensor_set_new();
    double worst = 0.0;

    g_assert_true(vs_store_save(store, vs_store_block(store, mean_name), "", means, NULL));
    for (guint i = 0; i < means->tensors->len; i++) {
        VsTensor *mean = means->tensors->pdata[i];

        if (is_rounding_noise(block, mean->name))
            continue;
        for (gsize j = 0; j < mean->count; j++)
            mean->data[j] *= 2.0F;

        const double error = vs_test_relative_error(
            mean->data, tensor(golden, prefix, mean->name)->data, mean->count);

        if (!(error < 1e-4))
            g_test_fail_printf("%s%s is off by %g", prefix, mean->name, error);
        worst = MAX(worst, error);
    }
    g_test_message("%s*: %.2g", prefix, worst);
}

static void use_golden_patches(VsProgram *program, const VsTensorSet *golden)
{
    for (guint i = 0; i < golden->tensors->len; i++) {
        const VsTensor *patches = golden->tensors->pdata[i];
        gint32 *positions = vs_program_input(program, patches->name);

        for (gsize j = 0; g_str_has_prefix(patches->name, "patches.") && j < patches->count; j++)
            positions[j] = (gint32)patches->data[j];
    }
}

static void test_cut_steps(gconstpointer optimizations)
{
    static const char *const losses[] = {"d_real", "d_fake", "gan", "nce", "nce_identity"};
    static const double bounds[] = {1e-5, 1e-3, 1e-2};
    g_autoptr(VsTensorSet) golden = read_golden("golden/cut-step.safetensors");

    if (!golden)
        return;

    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings("cut", "paper", CUT_SETTINGS);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, GPOINTER_TO_UINT(optimizations));
    g_autoptr(VsRecipe) recipe = vs_test_recipe(graph, settings);
    g_autoptr(VsProgram) program = vs_test_compile(recipe->graph);

    load_block(store, golden, "G");
    load_block(store, golden, "D");
    load_block(store, golden, "F");
    check_translation(store, &recipe->generator, golden, "x", "fake");
    check_translation(store, &recipe->generator, golden, "y", "idt");
    to_nhwc(tensor(golden, "x", ""), vs_program_input(program, "source"));
    to_nhwc(tensor(golden, "y", ""), vs_program_input(program, "target"));
    for (int step = 0; step < 3; step++) {
        float values[G_N_ELEMENTS(losses)];

        vs_recipe_prepare(recipe, program, step);
        use_golden_patches(program, golden);
        vs_test_run(program);
        for (gsize i = 0; i < G_N_ELEMENTS(losses); i++)
            values[i] = *vs_program_output(program, losses[i]);

        const double error = vs_test_largest_error(
            values, tensor(golden, "losses", "")->data + (step * G_N_ELEMENTS(losses)), 5);

        g_test_message("losses of step %d: %.2g", step + 1, error);
        g_assert_cmpfloat(error, <, bounds[step]);
        if (step == 0) {
            check_gradients(store, golden, "D");
            check_gradients(store, golden, "G");
            check_gradients(store, golden, "F");
        }
    }
}

static void test_ms_ssim(gconstpointer form)
{
    g_autoptr(VsTensorSet) golden = read_golden("golden/ms-ssim.safetensors");

    if (!golden)
        return;

    const VsShape shape = {1, 176, 208, 1};
    const VsTensor *b = tensor(golden, "b", "");
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *varied = vs_graph_state(graph, "P.b", (VsStateSpec){.shape = shape});
    VsValue *similarity = vs_ms_ssim(vs_graph_input(graph, "a", shape, VS_F32), varied,
                                     g_str_equal(form, "lab") ? VS_SSIM_LAB : VS_SSIM_STANDARD);

    vs_graph_differentiate(graph, similarity, (const char *[]){"P", NULL});
    vs_graph_output(graph, "similarity", similarity);
    vs_graph_output(graph, "gradient", vs_graph_take_gradient(graph, varied->block));

    g_autoptr(VsProgram) program = vs_test_compile(graph);

    to_nhwc(tensor(golden, "a", ""), vs_program_input(program, "a"));
    backend->upload(backend, varied->block->data, b->data, b->count * sizeof(float), NULL);
    vs_test_run(program);

    const double value_error = vs_test_largest_error(vs_program_output(program, "similarity"),
                                                     tensor(golden, form, "")->data, 1);
    const double gradient_error = vs_test_relative_error(
        vs_program_output(program, "gradient"), tensor(golden, form, ".grad_b")->data, b->count);

    g_test_message("value: %.2g, gradient: %.2g", value_error, gradient_error);
    g_assert_cmpfloat(value_error, <, 1e-4);
    g_assert_cmpfloat(gradient_error, <, 1e-4);
}

static void test_checkpoint(gconstpointer stem)
{
    g_autofree char *model_name = g_strdup_printf("golden/%s.pth", (const char *)stem);
    g_autofree char *picture_name = g_strdup_printf("golden/%s.png", (const char *)stem);
    g_autoptr(VsTensorSet) model = read_golden(model_name);

    if (!model)
        return;

    g_autofree char *input_path = vs_test_shared_path("golden/input.png");
    g_autofree char *expected_path = vs_test_shared_path(picture_name);
    g_autoptr(VsImage) input = vs_image_read(input_path, NULL);
    g_autoptr(VsImage) expected = vs_image_read(expected_path, NULL);
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(GError) error = NULL;
    g_autoptr(VsTranslator) translator = vs_translator_new(backend, model, FALSE, &error);

    g_assert_no_error(error);

    g_autoptr(VsImage) result = vs_translator_run(translator, input, &error);

    g_assert_no_error(error);
    g_assert_cmpint(vs_test_largest_level_error(result, expected), <=, 1);
}

static void test_export_equals_pytorchs_file(gconstpointer name)
{
    g_autoptr(VsTensorSet) original = read_golden(name);

    if (!original)
        return;

    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    VsGenerator generator;
    VsSize scale;

    g_assert_true(vs_model_import(store, original, &generator, &scale, NULL));

    g_autoptr(VsTensorSet) ours =
        vs_model_export(store, vs_store_block(store, "G"), &generator, scale, NULL);

    g_assert_cmpuint(ours->tensors->len, ==, original->tensors->len);
    for (guint i = 0; i < original->tensors->len; i++) {
        const VsTensor *expected = original->tensors->pdata[i];
        const VsTensor *actual = tensor(ours, expected->name, "");

        g_assert_cmpmem(actual->dims, actual->rank * sizeof(gint64), expected->dims,
                        expected->rank * sizeof(gint64));
        g_assert_cmpfloat(vs_test_largest_error(actual->data, expected->data, actual->count), ==,
                          0.0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/golden/cut/optimized", GUINT_TO_POINTER(VS_OPTIMIZE_ALL),
                         test_cut_steps);
    g_test_add_data_func("/golden/cut/plain", GUINT_TO_POINTER(0), test_cut_steps);
    g_test_add_data_func("/golden/ms-ssim/lab", "lab", test_ms_ssim);
    g_test_add_data_func("/golden/ms-ssim/standard", "standard", test_ms_ssim);
    g_test_add_data_func("/golden/pth/cut", "cut_net_G", test_checkpoint);
    g_test_add_data_func("/golden/pth/cyclegan", "cyclegan_net_G_A", test_checkpoint);
    g_test_add_data_func("/golden/pth/legacy", "cyclegan_legacy_net_G_A", test_checkpoint);
    g_test_add_data_func("/golden/export/cut", "golden/cut_net_G.pth",
                         test_export_equals_pytorchs_file);
    g_test_add_data_func("/golden/export/cyclegan", "golden/cyclegan_net_G_A.pth",
                         test_export_equals_pytorchs_file);
    return g_test_run();
}
