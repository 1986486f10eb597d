#include "tests/engine/fixture.h"

#include "engine/base/random.h"

#include <math.h>

VsBackend *vs_test_open(const char *device, const char *precision, const VsTeam *team)
{
    g_autoptr(GError) error = NULL;
    VsBackend *backend = vs_backend_open(device, precision, team, &error);

    g_assert_no_error(error);
    return backend;
}

VsBackend *vs_test_backend(const char *precision)
{
    const char *device = g_getenv("VERISIM_TEST_DEVICE");

    return vs_test_open(device ? device : "cpu", precision, &vs_alone);
}

VsProgram *vs_test_compile(const VsGraph *graph)
{
    g_autoptr(GError) error = NULL;
    VsProgram *program = vs_program_compile(graph, &error);

    g_assert_no_error(error);
    return program;
}

void vs_test_run(VsProgram *program)
{
    g_autoptr(GError) error = NULL;

    vs_program_run(program, &error);
    g_assert_no_error(error);
}

void vs_test_fill(float *values, gsize count, float spread, guint64 seed)
{
    VsRandom random = vs_random_stream(seed, 0, "test");

    for (gsize i = 0; i < count; i++)
        values[i] = spread * vs_random_normal(&random);
}

double vs_test_relative_error(const float *actual, const float *expected, gsize count)
{
    double difference = 0.0;
    double length = 0.0;

    for (gsize i = 0; i < count; i++) {
        difference += pow((double)actual[i] - expected[i], 2);
        length += pow(expected[i], 2);
    }
    g_assert_cmpfloat(length, >, 0.0);
    return sqrt(difference / length);
}

double vs_test_largest_error(const float *actual, const float *expected, gsize count)
{
    double largest = 0.0;

    for (gsize i = 0; i < count; i++) {
        g_assert_true(isfinite(actual[i]));
        largest = MAX(largest, fabs((double)actual[i] - expected[i]));
    }
    return largest;
}

int vs_test_largest_level_error(const VsImage *actual, const VsImage *expected)
{
    int largest = 0;

    g_assert_cmpint(actual->width, ==, expected->width);
    g_assert_cmpint(actual->height, ==, expected->height);
    for (int i = 0; i < 3 * actual->width * actual->height; i++)
        largest = MAX(largest, abs(actual->pixels[i] - expected->pixels[i]));
    return largest;
}

VsSettings *vs_test_settings(const char *method, const char *preset, const char *changes)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = g_strsplit_set(changes, " =", -1);
    VsSettings *settings = vs_settings_new(method, preset, &error);

    for (char **word = words; !error && *word; word += 2)
        vs_settings_set(settings, word[0], word[1], &error);
    g_assert_no_error(error);
    return settings;
}

static gboolean in_disc(VsSize size, guint seed, int x, int y)
{
    const double across = ((double)x / size.width) - 0.3 - (0.1 * (seed % 5));
    const double down = ((double)y / size.height) - 0.4 - (0.1 * (seed % 3));

    return hypot(across, down) < 0.25;
}

VsImage *vs_test_picture(VsSize size, guint seed)
{
    VsImage *image = vs_image_new(size.width, size.height, NULL);

    for (int i = 0; i < 3 * size.width * size.height; i++) {
        const int x = i / 3 % size.width;
        const int y = i / 3 / size.width;
        const double wave = sin((0.2 * x) + (0.13 * y * (1 + (i % 3))) + seed);

        image->pixels[i] = (guint8)((in_disc(size, seed, x, y) ? 190 : 70) + (30 * wave));
    }
    return image;
}

static gboolean load(gpointer is_target, guint index, VsTrainingFrame *frame,
                     G_GNUC_UNUSED GError **error)
{
    const VsSize size = {24 + (13 * (int)index), 60 - (7 * (int)index)};
    const guint seed = index + (is_target ? 7 : 0);

    *frame = (VsTrainingFrame){.image = vs_test_picture(size, seed),
                               .mask = vs_mask_new(size.width, size.height, NULL),
                               .box = {0, 0, size.width, size.height}};
    for (int i = 0; i < size.width * size.height; i++) {
        frame->mask->values[i] = in_disc(size, seed, i % size.width, i / size.width) ? 1 : 0;
        if (is_target)
            frame->image->pixels[(3 * i) + 1] /= 3;
    }
    return TRUE;
}

VsTrainingData vs_test_data(void)
{
    const VsDomain real = {3, load, GINT_TO_POINTER(TRUE)};

    return (VsTrainingData){{5, load, NULL}, real, 2, 2, real, {2, load, GINT_TO_POINTER(TRUE)}};
}

VsTrainer *vs_test_trainer(VsBackend *backend, const VsSettings *settings,
                           const VsTrainingData *data)
{
    g_autoptr(GError) error = NULL;
    VsTrainer *trainer = vs_trainer_new(backend, settings, data, &error);

    g_assert_no_error(error);
    return trainer;
}

VsStepResult vs_test_train(VsTrainer *trainer, int steps)
{
    g_autoptr(GError) error = NULL;
    VsStepResult result = {0};

    for (int step = 0; step < steps; step++) {
        vs_trainer_step(trainer, &result, &error);
        g_assert_no_error(error);
        g_assert_false(result.skipped);
    }
    return result;
}

void vs_test_assert_same_state(VsTrainer *a, VsTrainer *b)
{
    g_autoptr(VsTensorSet) left = vs_trainer_checkpoint(a, NULL);
    g_autoptr(VsTensorSet) right = vs_trainer_checkpoint(b, NULL);

    g_assert_cmpuint(left->tensors->len, ==, right->tensors->len);
    for (guint i = 0; i < left->tensors->len; i++) {
        const VsTensor *one = left->tensors->pdata[i];
        const VsTensor *other = vs_tensor_set_find(right, one->name);

        g_assert_cmpmem(one->data, one->count * sizeof(float), other->data,
                        other->count * sizeof(float));
    }
}

VsRecipe *vs_test_recipe(VsGraph *graph, const VsSettings *settings)
{
    const VsSize size = vs_settings_size(settings, "size");
    const VsShape shape = {vs_settings_integer(settings, "batch"), size.height, size.width, 3};
    const VsType type = graph->store->backend->activations;
    VsValue *source = vs_cast(vs_graph_input(graph, "source", shape, VS_F32), type);
    VsValue *target = vs_cast(vs_graph_input(graph, "target", shape, VS_F32), type);

    VsPictures pictures = {.source = source, .target = target};

    if (vs_settings_uses(settings, "lambda_mask"))
        pictures.source_labels = vs_is_not_negative(vs_channels(source, 0, 2));
    if (vs_settings_need_clean_frames(settings))
        pictures.clean = vs_affine(target, 0.5F, 0.0F);
    return vs_recipe_new(settings, pictures);
}
