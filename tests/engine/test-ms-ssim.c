/* MS-SSIM where other implementations give NaN or refuse. */
#include "tests/engine/fixture.h"

#include "engine/base/error.h"
#include "engine/losses/losses.h"

#include <math.h>

typedef struct {
    double similarity;
    double gradient; /* its length */
} Reading;

/* Compares a chequered picture in [0, 1] with `offset` + `slope` times itself. */
static Reading compare(VsSsimForm form, VsSize size, float offset, float slope)
{
    const VsShape shape = {1, size.height, size.width, 1};
    const gsize count = (gsize)size.width * size.height;
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *varied = vs_graph_state(graph, "P.b", (VsStateSpec){.shape = shape});
    VsValue *similarity = vs_ms_ssim(vs_graph_input(graph, "a", shape, VS_F32), varied, form);

    vs_graph_differentiate(graph, similarity, (const char *[]){"P", NULL});
    vs_graph_output(graph, "similarity", similarity);
    vs_graph_output(graph, "gradient", vs_graph_take_gradient(graph, varied->block));

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    float *first = vs_program_input(program, "a"), *second = g_new(float, count);

    for (int y = 0, i = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, i++) {
            first[i] = 0.3F * (float)((x / 3 + y / 3) % 2) + 0.6F * (float)((x / 16 + y / 16) % 2);
            second[i] = offset + slope * first[i];
        }
    }
    g_assert_true(
        backend->upload(backend, varied->block->data, second, count * sizeof(float), NULL));
    g_free(second);
    vs_test_run(program);

    Reading reading = {*vs_program_output(program, "similarity"), 0};
    for (gsize i = 0; i < count; i++)
        reading.gradient = hypot(reading.gradient, vs_program_output(program, "gradient")[i]);
    g_assert_true(isfinite(reading.similarity) && isfinite(reading.gradient));
    return reading;
}

static void test_negative(void)
{
    const VsSize size = {176, 164};
    const Reading lab = compare(VS_SSIM_LAB, size, 1, -1);

    g_assert_cmpfloat(lab.similarity, <, 0.5);
    g_assert_cmpfloat(lab.gradient, >, 0);
    g_assert_cmpfloat(compare(VS_SSIM_STANDARD, size, 1, -1).similarity, <, 0.01);
    compare(VS_SSIM_LAB, (VsSize){32, 32}, 1, -1);
}

static void test_small_sides(void)
{
    static const VsSize sizes[] = {{32, 32}, {36, 32}, {32, 160}, {44, 60}, {160, 88}, {160, 160}};

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const Reading duller = compare(VS_SSIM_LAB, sizes[i], 0.3F, 0.3F);

        g_assert_cmpfloat_with_epsilon(compare(VS_SSIM_LAB, sizes[i], 0, 1).similarity, 1, 1e-4);
        g_assert_cmpfloat(duller.similarity, <, 0.99);
        g_assert_cmpfloat(duller.gradient, >, 0);
    }
}

static void test_smaller_sides_are_refused(void)
{
    g_autoptr(VsSettings) settings = vs_settings_new("constructs", "quick", NULL);
    g_autoptr(GError) error = NULL;

    g_assert_false(vs_settings_set(settings, "size", "64x28", &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_INVALID_SETTING);
    g_assert_nonnull(strstr(error->message, "from 32"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ms-ssim/negative", test_negative);
    g_test_add_func("/ms-ssim/small-sides", test_small_sides);
    g_test_add_func("/ms-ssim/smaller-sides-are-refused", test_smaller_sides_are_refused);
    return g_test_run();
}
