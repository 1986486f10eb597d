/* Convolutions of seeded random shapes, in all three directions, against the defining sums. */
#include "engine/base/random.h"
#include "engine/ops/op.h"
#include "tests/engine/fixture.h"

typedef struct {
    float *input, *filter, *output;
} Operands;

static gsize at(VsShape shape, int n, int y, int x)
{
    return ((((gsize)n * shape.h) + y) * shape.w + x) * shape.c;
}

/* Each product of the convolution joins one element of each operand, and gives a term to all three
 * directions. */
static void add_products(const VsConvolution *of, Operands given, Operands sums, int n, int y,
                         int x)
{
    for (int tap = 0; tap < of->filter.h * of->filter.w; tap++) {
        const int in_y = (y * of->stride) - of->pad_y + (tap / of->filter.w);
        const int in_x = (x * of->stride) - of->pad_x + (tap % of->filter.w);

        if (in_y < 0 || in_y >= of->input.h || in_x < 0 || in_x >= of->input.w)
            continue;
        for (int k = 0; k < of->filter.n; k++) {
            const gsize in = at(of->input, n, in_y, in_x);
            const gsize weight = at(of->filter, k, 0, tap);
            const gsize out = at(of->output, n, y, x) + k;

            for (int c = 0; c < of->input.c; c++) {
                sums.output[out] += given.input[in + c] * given.filter[weight + c];
                sums.input[in + c] += given.output[out] * given.filter[weight + c];
                sums.filter[weight + c] += given.output[out] * given.input[in + c];
            }
        }
    }
}

static void check(VsBackend *backend, VsShape input, VsShape filter, int stride, int pad)
{
    g_autoptr(VsStore) store = vs_store_new(backend, 3);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *x = vs_graph_state(graph, "X.x", (VsStateSpec){input, 0, VS_FILL_NORMAL, 1.0F});
    VsValue *w = vs_graph_state(graph, "W.w", (VsStateSpec){filter, 0, VS_FILL_NORMAL, 1.0F});
    VsValue *y =
        vs_cast(vs_convolve(vs_cast(x, backend->activations), w, NULL, stride, pad), VS_F32);
    const VsConvolution of = {input, filter, y->shape, stride, pad, pad, VS_F32, FALSE};

    vs_graph_differentiate(graph, vs_dot(y, vs_graph_input(graph, "dy", y->shape, VS_F32)),
                           (const char *[]){"X", "W", NULL});
    vs_graph_output(graph, "x", x);
    vs_graph_output(graph, "w", w);
    vs_graph_output(graph, "y", y);
    vs_graph_output(graph, "dx", vs_graph_take_gradient(graph, x->block));
    vs_graph_output(graph, "dw", vs_graph_take_gradient(graph, w->block));

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    float *dx = g_new0(float, vs_shape_count(input));
    float *dw = g_new0(float, vs_shape_count(filter));
    float *expected = g_new0(float, vs_shape_count(of.output));
    const Operands given = {(float *)vs_program_output(program, "x"),
                            (float *)vs_program_output(program, "w"),
                            vs_program_input(program, "dy")};
    const double bound = backend->activations == VS_F32 ? 1e-5 : 0.01;

    vs_test_fill(given.output, vs_shape_count(of.output), 1.0F, 4);
    /* The second run finds the first one's leavings in the arena. */
    vs_test_run(program);
    vs_test_run(program);
    for (int row = 0; row < of.output.n * of.output.h; row++) {
        for (int column = 0; column < of.output.w; column++)
            add_products(&of, given, (Operands){dx, dw, expected}, row / of.output.h,
                         row % of.output.h, column);
    }
    g_assert_cmpfloat(vs_test_relative_error(vs_program_output(program, "y"), expected,
                                             vs_shape_count(of.output)),
                      <, bound);
    g_assert_cmpfloat(
        vs_test_relative_error(vs_program_output(program, "dx"), dx, vs_shape_count(input)), <,
        bound);
    g_assert_cmpfloat(
        vs_test_relative_error(vs_program_output(program, "dw"), dw, vs_shape_count(filter)), <,
        bound);
    g_free(expected);
    g_free(dx);
    g_free(dw);
}

static int between(VsRandom *random, int low, int high)
{
    return low + (int)vs_random_below(random, (guint32)(high - low + 1));
}

static void test_any_layer(gconstpointer precision)
{
    g_autoptr(VsBackend) backend = vs_test_backend(precision);
    VsRandom random = vs_random_stream(5, 0, "shapes");

    for (int trial = 0; trial < 24; trial++) {
        VsShape input = {0};
        VsShape filter = {0};

        filter.h = filter.w = between(&random, 1, 7);
        filter.n = between(&random, 1, 18);
        filter.c = input.c = between(&random, 1, 18);
        input.n = between(&random, 1, 2);
        input.h = between(&random, filter.h, 14);
        input.w = between(&random, filter.w, 14);
        check(backend, input, filter, 1 + (trial % 3 / 2), between(&random, 0, filter.h / 2));
    }
}

/* The layers that Winograd takes, from less than a tile high to several chunks. */
static void test_wide_3x3(gconstpointer precision)
{
    g_autoptr(VsBackend) backend = vs_test_backend(precision);
    VsRandom random = vs_random_stream(6, 0, "shapes");

    for (int trial = 0; trial < 12; trial++) {
        VsShape input = {.n = 1 + (trial % 3), .c = trial % 4 == 3 ? 48 : 16};

        input.h = between(&random, 3, 30);
        input.w = between(&random, 18, 70);
        check(backend, input, (VsShape){16 * between(&random, 1, 2), 3, 3, input.c}, 1, trial % 2);
    }
    check(backend, (VsShape){2, 83, 131, 16}, (VsShape){16, 3, 3, 16}, 1, 1);
    check(backend, (VsShape){1, 23, 34, 80}, (VsShape){96, 3, 3, 80}, 1, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/convolution/any/f32", "f32", test_any_layer);
    g_test_add_data_func("/convolution/any/bf16", "bf16", test_any_layer);
    g_test_add_data_func("/convolution/wide-3x3/f32", "f32", test_wide_3x3);
    g_test_add_data_func("/convolution/wide-3x3/bf16", "bf16", test_wide_3x3);
    return g_test_run();
}
