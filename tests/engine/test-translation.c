#include "engine/base/error.h"
#include "engine/nets/model-file.h"
#include "engine/translate/bands.h"
#include "engine/translate/translator.h"
#include "tests/engine/fixture.h"

#include <math.h>

static const VsGeneratorLayout antialiased = {4, 2, TRUE, TRUE, VS_NORM_INSTANCE, FALSE};
static const VsGeneratorLayout chained = {4, 1, FALSE, FALSE, VS_NORM_INSTANCE, TRUE};
static const VsGeneratorLayout strided = {4, 2, FALSE, FALSE, VS_NORM_INSTANCE, FALSE};

static void test_bands_equal_one_pass(gconstpointer layout)
{
    const VsShape shape = {1, 108, 140, 3};
    const VsGenerator generator = vs_generator(*(const VsGeneratorLayout *)layout, "G", 1.0F);
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *input = vs_graph_input(graph, "in", shape, VS_F32);

    vs_graph_output(graph, "whole", vs_generate(&generator, input));
    vs_graph_output(graph, "bands", vs_translate_in_bands(&generator, input, 20));

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    float *picture = vs_program_input(program, "in");

    /* The bands differ in brightness, so statistics of their own would show. */
    vs_test_fill(picture, vs_shape_count(shape), 0.2F, 1);
    for (gsize i = 0; i < vs_shape_count(shape); i++)
        picture[i] += (float)i / (float)vs_shape_count(shape);
    vs_test_run(program);
    g_assert_cmpfloat(vs_test_relative_error(vs_program_output(program, "bands"),
                                             vs_program_output(program, "whole"),
                                             vs_shape_count(shape)),
                      <, 1e-4);
}

/* A model with random weights that were trained at 48x32. */
static VsTensorSet *random_model(VsBackend *backend, VsGeneratorLayout layout)
{
    const VsGenerator generator = vs_generator(layout, "G", 1.0F);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, 0);

    vs_generator_layers(&generator, 0, generator.count,
                        vs_zeros(graph, (VsShape){1, 8, 8, 3}, VS_F32));
    g_assert_true(vs_store_allocate(store, NULL));

    VsTensorSet *model =
        vs_model_export(store, vs_store_block(store, "G"), &generator, (VsSize){48, 32}, NULL);
    g_autofree char *last = g_strdup_printf("model.%d.weight", generator.count - 2);
    const VsTensor *weight = vs_tensor_set_find(model, last);

    vs_test_fill(weight->data, weight->count, 0.05F, 2);
    return model;
}

static VsImage *translate(VsBackend *backend, const VsTensorSet *model, gboolean native,
                          const VsImage *image)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsTranslator) translator = vs_translator_new(backend, model, native, &error);
    VsImage *result = translator ? vs_translator_run(translator, image, &error) : NULL;

    g_assert_no_error(error);
    return result;
}

/* Makes each layer pass channel 0 on, so that the model shows where its input is bright. */
static void make_transparent(VsTensorSet *model)
{
    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];

        memset(tensor->data, 0, tensor->count * sizeof(float));
        if (tensor->rank == 4 && !strstr(tensor->name, "conv_block"))
            tensor->data[tensor->dims[2] * tensor->dims[3] / 2] = 0.3F;
    }
}

static double centre_of_red(const VsImage *image, gboolean across)
{
    double sum = 0.0;
    double weight = 0.0;

    for (int i = 0; i < image->width * image->height; i++) {
        const double red = MAX(0, image->pixels[(gsize)3 * i] - image->pixels[0]);

        sum += red * (across ? i % image->width : i / image->width);
        weight += red;
    }
    return sum / weight;
}

/* The published generator itself moves a picture by 1.5 pixels, since it samples every other pixel
 * on the way down and interpolates between them on the way up. Training undoes that. */
static void test_alignment(void)
{
    const VsSize size = {853, 481};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) model = random_model(backend, antialiased);
    g_autoptr(VsImage) image = vs_image_new(size.width, size.height, NULL);

    make_transparent(model);
    vs_tensor_set_put_text(model, "scale", "212x120");
    for (int i = 0; i < size.width * size.height; i++) {
        const int y = i / size.width;

        image->pixels[(gsize)3 * i] = hypot((i % size.width) - 700, y - 380) < 50 ? 255 : 0;
    }
    for (int native = 0; native < 2; native++) {
        g_autoptr(VsImage) result = translate(backend, model, native, image);
        const double own_shift = 1.5 * (native ? 1.0 : 4.02);

        g_assert_cmpfloat_with_epsilon(centre_of_red(result, TRUE), 700 + own_shift, 0.4);
        g_assert_cmpfloat_with_epsilon(centre_of_red(result, FALSE), 380 + own_shift, 0.4);
    }
}

static void test_any_size(void)
{
    static const VsSize sizes[] = {{1, 1},   {7, 3},   {33, 47}, {2000, 2}, {48, 32}, {9, 12},
                                   {13, 12}, {17, 12}, {21, 12}, {25, 12},  {1, 1},   {33, 47}};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) model = random_model(backend, antialiased);

    for (int native = 0; native < 2; native++) {
        g_autoptr(VsTranslator) translator = vs_translator_new(backend, model, native, NULL);

        for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_autoptr(VsImage) image = vs_test_picture(sizes[i], 1);
            g_autoptr(VsImage) result = vs_translator_run(translator, image, NULL);
            g_autoptr(VsImage) fresh = translate(backend, model, native, image);

            g_assert_true(result->width == image->width && result->height == image->height);
            g_assert_cmpint(vs_test_largest_level_error(result, fresh), ==, 0);
        }
    }
}

static VsTensorSet *renamed(const VsTensorSet *model, const char *from, const char *to)
{
    VsTensorSet *copy = vs_tensor_set_new();

    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];
        g_autoptr(GString) name = g_string_new(tensor->name);

        g_string_replace(name, from, to, 1);
        memcpy(vs_tensor_set_add(copy, name->str, tensor->rank, tensor->dims, NULL)->data,
               tensor->data, tensor->count * sizeof(float));
    }
    return copy;
}

static void add_vector(VsTensorSet *model, const char *layer, const char *key, gint64 length,
                       float value)
{
    g_autofree char *name = g_strjoin(".", layer, key, NULL);
    const VsTensor *tensor = vs_tensor_set_add(model, name, 1, &length, NULL);

    for (gsize i = 0; i < tensor->count; i++)
        tensor->data[i] = value;
}

static void test_wrapped_and_dropout_keys(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) model =
        random_model(backend, (VsGeneratorLayout){4, 3, FALSE, TRUE, 0, FALSE});
    g_autoptr(VsTensorSet) dropout = renamed(model, "conv_block.5", "conv_block.6");
    g_autoptr(VsTensorSet) wrapped = renamed(dropout, "model.", "module.model.");
    g_autoptr(VsImage) image = vs_test_picture((VsSize){40, 24}, 1);

    add_vector(wrapped, "module.model.2", "running_mean", 4, 9.0F);

    g_autoptr(VsImage) expected = translate(backend, model, TRUE, image);
    g_autoptr(VsImage) result = translate(backend, wrapped, FALSE, image);

    g_assert_cmpint(vs_test_largest_level_error(result, expected), ==, 0);
}

/* (x - 0.5) / sqrt(4) * 2 + 0.5 is x, so these batch norms must act as none. */
static void test_batch_norm(void)
{
    static const struct {
        const char *layer;
        int channels;
    } norms[] = {{"model.2", 4},
                 {"model.5", 8},
                 {"model.8", 16},
                 {"model.10.conv_block.2", 16},
                 {"model.10.conv_block.6", 16},
                 {"model.12", 8},
                 {"model.15", 4}};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) model =
        random_model(backend, (VsGeneratorLayout){4, 1, FALSE, FALSE, VS_NORM_NONE, FALSE});
    g_autoptr(VsImage) image = vs_test_picture((VsSize){40, 24}, 1);
    g_autoptr(VsImage) expected = translate(backend, model, TRUE, image);

    for (gsize i = 0; i < G_N_ELEMENTS(norms); i++) {
        add_vector(model, norms[i].layer, "running_mean", norms[i].channels, 0.5F);
        add_vector(model, norms[i].layer, "running_var", norms[i].channels, 4.0F);
        add_vector(model, norms[i].layer, "weight", norms[i].channels, 2.0F);
        add_vector(model, norms[i].layer, "bias", norms[i].channels, 0.5F);
    }

    g_autoptr(VsImage) result = translate(backend, model, TRUE, image);

    g_assert_cmpint(vs_test_largest_level_error(result, expected), <=, 1);
}

static void assert_refused(VsBackend *backend, const VsTensorSet *model, const char *cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_translator_new(backend, model, FALSE, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    g_assert_nonnull(strstr(error->message, cause));
}

static void test_other_models_are_refused(void)
{
    static const char *const rows[][3] = {
        {"model.1.", "model.model.0.", "U-Net"},
        {"model.1.", "model.0.", "discriminator"},
        {"model.", "G.model.", "checkpoint"},
        {"model.", "encoder.", "not a generator"},
        {"model.8.bias", "other", "“model.8.bias” is missing"},
        {"model.4.weight", "attention.weight", "“attention.weight” has no place"},
    };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) model = random_model(backend, antialiased);

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(VsTensorSet) other = renamed(model, rows[i][0], rows[i][1]);

        assert_refused(backend, other, rows[i][2]);
    }
    vs_tensor_set_find(model, "model.4.weight")->data[3] = NAN;
    assert_refused(backend, model, "not finite");
    vs_tensor_set_put_text(model, "scale", "2000000000x9");
    assert_refused(backend, model, "scale");
    vs_tensor_set_put_text(model, "verisim_model", "2");
    assert_refused(backend, model, "newer");
}

static void test_export_has_pytorchs_tensors(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsTensorSet) cut =
        random_model(backend, (VsGeneratorLayout){4, 9, TRUE, TRUE, 0, FALSE});
    g_autoptr(VsTensorSet) cyclegan =
        random_model(backend, (VsGeneratorLayout){4, 9, FALSE, FALSE, 0, FALSE});

    g_assert_cmpuint(cut->tensors->len, ==, 52);
    g_assert_cmpuint(cyclegan->tensors->len, ==, 48);
    g_assert_cmpfloat(vs_tensor_set_find(cut, "model.7.filt")->data[9 + 4], ==, 0.25F);
    g_assert_cmpfloat(vs_tensor_set_find(cut, "model.25.filt")->data[16 + 5], ==, 9.0F / 16);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/translation/bands/antialiased", &antialiased, test_bands_equal_one_pass);
    g_test_add_data_func("/translation/bands/chained", &chained, test_bands_equal_one_pass);
    g_test_add_data_func("/translation/bands/strided", &strided, test_bands_equal_one_pass);
    g_test_add_func("/translation/alignment", test_alignment);
    g_test_add_func("/translation/any-size", test_any_size);
    g_test_add_func("/model/wrapped-and-dropout", test_wrapped_and_dropout_keys);
    g_test_add_func("/model/batch-norm", test_batch_norm);
    g_test_add_func("/model/refused", test_other_models_are_refused);
    g_test_add_func("/model/export", test_export_has_pytorchs_tensors);
    return g_test_run();
}
