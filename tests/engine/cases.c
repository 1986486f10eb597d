#include "tests/engine/cases.h"

#include "engine/losses/losses.h"
#include "engine/nets/parameters.h"
#include "engine/ops/splat.h"
#include "tests/engine/fixture.h"

#define PICTURE ((VsShape){2, 7, 9, 5})

/* An operand that is varied, in the back end's precision. */
static VsValue *operand_within(VsGraph *graph, VsShape shape, float bound)
{
    g_autofree char *name = g_strdup_printf("P.%u", g_hash_table_size(graph->store->entries));
    const VsStateSpec spec = {.shape = shape, .fill = VS_FILL_UNIFORM, .spread = bound};

    return vs_cast(vs_graph_state(graph, name, spec), graph->store->backend->activations);
}

static VsValue *operand(VsGraph *graph, VsShape shape)
{
    return operand_within(graph, shape, 1.0F);
}

static VsValue *weights(VsGraph *graph, VsShape shape)
{
    return vs_cast(operand(graph, shape), VS_F32);
}

static VsValue *convolution(VsGraph *graph, VsShape input, int outputs, int size, int stride,
                            int pad)
{
    VsValue *x = operand(graph, input);
    VsValue *filter = weights(graph, (VsShape){outputs, size, size, input.c});

    return vs_convolve(x, filter, weights(graph, (VsShape){1, 1, 1, outputs}), stride, pad);
}

static VsValue *product(VsGraph *graph, gboolean left_transposed, gboolean right_transposed)
{
    VsValue *left = weights(graph, left_transposed ? (VsShape){2, 1, 5, 3} : (VsShape){2, 1, 3, 5});
    VsValue *right =
        weights(graph, right_transposed ? (VsShape){2, 1, 4, 5} : (VsShape){2, 1, 5, 4});

    return vs_product(left, left_transposed, right, right_transposed);
}

static VsValue *sampled_positions(VsGraph *graph)
{
    return vs_graph_input(graph, "positions", (VsShape){1, 1, 1, 20}, VS_I32);
}

static VsValue *gathered(VsGraph *graph)
{
    VsValue *x = operand(graph, PICTURE);

    return vs_add(vs_mean(vs_square(vs_gather(x, sampled_positions(graph)))),
                  vs_mean(vs_square(x)));
}

/* The second picture is the first with some noise, which keeps each factor above its floor. */
static VsValue *similarity(VsGraph *graph, VsShape shape, VsSsimForm form)
{
    VsValue *a = vs_bilinear_up(vs_bilinear_up(vs_bilinear_up(weights(graph, shape))));
    VsValue *noise = vs_bilinear_up(vs_bilinear_up(vs_bilinear_up(weights(graph, shape))));

    return vs_ms_ssim(a, vs_add(a, vs_affine(noise, 0.7F, 0.1F)), form);
}

static VsValue *grey(VsGraph *graph)
{
    return weights(graph, (VsShape){2, 12, 14, 1});
}

static VsRescale rescaling(VsGraph *graph, gboolean residual, gboolean relu)
{
    const VsShape vector = {1, 1, 1, PICTURE.c};

    return (VsRescale){weights(graph, vector), weights(graph, vector),
                       residual ? operand(graph, PICTURE) : NULL, relu};
}

static VsValue *batch_norm(VsGraph *graph, gboolean residual, gboolean relu)
{
    VsValue *mean;
    VsValue *variance;

    return vs_batch_norm(operand(graph, PICTURE), &mean, &variance,
                         rescaling(graph, residual, relu));
}

static VsValue *frozen_norm(VsGraph *graph)
{
    VsValue *zeros = vs_zeros(graph, (VsShape){1, 1, 1, PICTURE.c}, VS_F32);

    return vs_frozen_norm(operand(graph, PICTURE), vs_affine(zeros, 0.0F, 0.3F),
                          vs_affine(zeros, 0.0F, 2.0F), 1e-3F, rescaling(graph, TRUE, FALSE));
}

static VsValue *phases(VsGraph *graph)
{
    VsValue *split = vs_split_phases(operand(graph, (VsShape){2, 4, 6, 3}));

    return vs_merge_phases(vs_convolve_same(split, weights(graph, (VsShape){2, 3, 1, 3}), NULL, 1));
}

/* An operand that is not varied. */
static VsValue *fixed(VsGraph *graph, VsShape shape)
{
    return vs_normal_noise(vs_graph_input(graph, "key", VS_SCALAR, VS_I32), shape);
}

/* Varied too little to cross a kink, from levels that are half a unit apart and never zero. */
static VsValue *apart(VsGraph *graph, VsShape shape, VsShape slopes)
{
    VsValue *levels = vs_affine(vs_ramp(graph, shape, slopes), 0.5F, 0.25F);

    return vs_add(levels, vs_affine(weights(graph, shape), 0.1F, 0.0F));
}

static VsValue *solved(VsGraph *graph)
{
    const VsShape shape = {2, 1, 5, 5};
    VsValue *root = weights(graph, shape);
    VsValue *identity = vs_rounds_to_zero(vs_ramp(graph, shape, (VsShape){0, 0, 1, -1}));

    return vs_solve(vs_add(vs_product(root, FALSE, root, TRUE), identity),
                    weights(graph, (VsShape){2, 1, 1, 5}));
}

static VsValue *top_two(VsValue *x)
{
    return vs_multiply(
        x, vs_is_not_negative(vs_subtract(x, vs_spread(vs_nth_largest(x, 2), x->shape))));
}

/* One value moves this loss by little more than its rounding, so each operand moves a channel. */
static VsValue *tinted(VsGraph *graph, VsValue *picture)
{
    VsValue *tint = vs_affine(operand_within(graph, (VsShape){2, 1, 1, 3}, 0.06F), 16.0F, 0.0F);

    return vs_tanh(vs_add(picture, vs_spread(tint, picture->shape)));
}

static VsValue *consistency(VsGraph *graph)
{
    VsValue *picture = fixed(graph, (VsShape){2, 4, 4, 3});
    VsValue *first = tinted(graph, picture);

    return vs_structure_consistency(first, tinted(graph, picture));
}

/* One plane: `level` plus `slope` for each Gaussian before it. */
static VsValue *in_turn(VsGraph *graph, int count, float level, float slope)
{
    return vs_affine(vs_ramp(graph, (VsShape){1, 1, 1, count}, (VsShape){.c = 1}), slope, level);
}

static VsValue *splatted(VsGraph *graph, VsSplatValues gaussians)
{
    VsValue *view = vs_graph_input(graph, "view", (VsShape){1, 1, 1, VS_SPLAT_VIEW_WORDS}, VS_I32);

    return vs_splat(gaussians, view, 19, 11, 2000).picture;
}

/* Within `spread` of `level`. A step moves it four times as far, to stand out from rounding. */
static VsValue *planes_near(VsGraph *graph, int planes, int count, float level, float spread)
{
    g_autofree char *name = g_strdup_printf("P.%u", g_hash_table_size(graph->store->entries));
    const VsStateSpec spec = {{planes, 1, 1, count}, .fill = VS_FILL_UNIFORM, .spread = spread / 4};

    return vs_affine(vs_graph_state(graph, name, spec), 4.0F, level);
}

/* No step crosses a threshold: they are half clear and apart in depth, and each covers all pixels.
 */
static VsValue *wide_splats(VsGraph *graph)
{
    const int count = 6;
    VsSplatValues of = {.positions = planes_near(graph, 3, count, 0.0F, 0.03F)};

    of.positions = vs_add_at(of.positions, fixed(graph, (VsShape){2, 1, 1, count}), 0);
    of.positions = vs_add_at(of.positions, in_turn(graph, count, 5.0F, 0.1F), (gint64)2 * count);
    of.colors = planes_near(graph, 3, count, 1.0F, 1.0F);
    of.harmonics = planes_near(graph, 3 * VS_SPLAT_HARMONICS, count, 0.0F, 0.15F);
    of.opacities = planes_near(graph, 1, count, 0.0F, 0.5F);
    of.scales = planes_near(graph, 3, count, 1.7F, 0.5F);
    of.rotations = planes_near(graph, 4, count, 0.1F, 1.0F);
    return splatted(graph, of);
}

/* Several chunks of small, opaque and culled ones. Only their colours vary. */
static VsValue *small_splats(VsGraph *graph)
{
    const int count = 600;
    VsValue *noise = fixed(graph, (VsShape){11, 1, 1, count});
    VsSplatValues of = {.colors = planes_near(graph, 3, count, 1.0F, 1.0F)};

    of.positions = vs_add_at(vs_view(noise, 0, of.colors->shape), in_turn(graph, count, 4, -0.005F),
                             (gint64)2 * count);
    of.harmonics = vs_zeros(graph, (VsShape){3 * VS_SPLAT_HARMONICS, 1, 1, count}, VS_F32);
    of.opacities = vs_view(noise, (gint64)3 * count, (VsShape){1, 1, 1, count});
    of.scales = vs_affine(vs_view(noise, (gint64)4 * count, of.colors->shape), 0.5F, -2.0F);
    of.rotations = vs_view(noise, (gint64)7 * count, (VsShape){4, 1, 1, count});
    return splatted(graph, of);
}

#define PATCHES ((VsShape){2, 1, 6, 4})
#define QUERIES vs_unit(operand(graph, PATCHES), 0.0F)
#define KEYS vs_unit(fixed(graph, PATCHES), 0.0F)
#define X operand(graph, PICTURE)
#define CASES(CASE)                                                                                \
    CASE(cast, vs_cast(X, VS_F32))                                                                 \
    CASE(view, vs_view(X, 17, (VsShape){1, 3, 4, 5}))                                              \
    CASE(add_at, vs_add_at(X, operand(graph, (VsShape){1, 2, 3, 4}), 31))                          \
    CASE(join, vs_join(X, operand(graph, (VsShape){2, 7, 9, 2})))                                  \
    CASE(channels, vs_channels(X, 2, 6))                                                           \
    CASE(affine, vs_affine(X, -1.5F, 0.25F))                                                       \
    CASE(relu, vs_leaky_relu(X, 0.2F))                                                             \
    CASE(tanh, vs_tanh(X))                                                                         \
    CASE(square, vs_square(X))                                                                     \
    CASE(power, vs_power(vs_affine(X, 1.0F, 1.0F), 1.7F, 0.01F))                                   \
    CASE(add, vs_add(X, X))                                                                        \
    CASE(multiply, vs_multiply(X, X))                                                              \
    CASE(divide, vs_divide(X, vs_affine(weights(graph, VS_SCALAR), 1.0F, 3.0F)))                   \
    CASE(sum_pixels, vs_sum_pixels(operand(graph, (VsShape){2, 13, 21, 3}), 0.5F))                 \
    CASE(mean_channels, vs_mean_channels(X))                                                       \
    CASE(mean, vs_mean(X))                                                                         \
    CASE(dot, vs_dot(X, X))                                                                        \
    CASE(norm, vs_instance_norm(operand(graph, (VsShape){2, 2, 131, 3})))                          \
    CASE(norm_relu, vs_leaky_relu(vs_instance_norm(X), 0.2F))                                      \
    CASE(norm_residual, vs_add(X, vs_instance_norm(X)))                                            \
    CASE(reflect, vs_reflect(vs_square(operand(graph, (VsShape){2, 4, 7, 3})), 3))                 \
    CASE(blur_odd, vs_blur_down(X))                                                                \
    CASE(blur_even, vs_blur_down(operand(graph, (VsShape){1, 2, 6, 3})))                           \
    CASE(blur_three, vs_blur_down(operand(graph, (VsShape){1, 3, 4, 3})))                          \
    CASE(up, vs_bilinear_up(X))                                                                    \
    CASE(pool, vs_pool(X, FALSE))                                                                  \
    CASE(pool_padded, vs_pool(X, TRUE))                                                            \
    CASE(convolve, convolution(graph, (VsShape){2, 6, 7, 8}, 9, 4, 1, 1))                          \
    CASE(convolve_strided, convolution(graph, PICTURE, 6, 4, 2, 1))                                \
    CASE(convolve_winograd, convolution(graph, (VsShape){2, 11, 14, 16}, 32, 3, 1, 1))             \
    CASE(convolve_from_narrow, convolution(graph, (VsShape){1, 8, 9, 3}, 9, 7, 1, 1))              \
    CASE(convolve_to_narrow, convolution(graph, (VsShape){1, 8, 9, 9}, 3, 4, 1, 1))                \
    CASE(convolve_transposed,                                                                      \
         vs_convolve_transposed(X, weights(graph, (VsShape){5, 3, 3, 4}), 2, 1))                   \
    CASE(product, product(graph, FALSE, FALSE))                                                    \
    CASE(product_left, product(graph, TRUE, FALSE))                                                \
    CASE(product_right, product(graph, FALSE, TRUE))                                               \
    CASE(product_both, product(graph, TRUE, TRUE))                                                 \
    CASE(gather, gathered(graph))                                                                  \
    CASE(unit, vs_unit(X, 0.1F))                                                                   \
    CASE(match_entropy, vs_match_entropy(weights(graph, (VsShape){2, 1, 6, 6}), 0.3F))             \
    CASE(ssim, vs_ssim_map(grey(graph), grey(graph), 11, 2.0F, FALSE))                             \
    CASE(ssim_luminance, vs_ssim_map(vs_affine(grey(graph), 1.0F, 0.5F),                           \
                                     vs_affine(grey(graph), 1.0F, 0.8F), 4, 2.0F, TRUE))           \
    CASE(ms_ssim_lab, similarity(graph, (VsShape){2, 4, 5, 1}, VS_SSIM_LAB))                       \
    CASE(gelu, vs_gelu(vs_affine(X, 3.0F, 0.0F)))                                                  \
    CASE(log, vs_log(vs_affine(X, 1.0F, 1.5F), 0.01F))                                             \
    CASE(transpose, vs_transpose(X))                                                               \
    CASE(phases, phases(graph))                                                                    \
    CASE(rescale, vs_rescale(X, rescaling(graph, TRUE, FALSE)))                                    \
    CASE(frozen_norm, frozen_norm(graph))                                                          \
    CASE(batch_norm, batch_norm(graph, FALSE, FALSE))                                              \
    CASE(batch_norm_relu, batch_norm(graph, TRUE, TRUE))                                           \
    CASE(depthwise, vs_depthwise(X, weights(graph, (VsShape){5, 3, 3, 1}), 1))                     \
    CASE(depthwise_dilated, vs_depthwise(X, weights(graph, (VsShape){5, 3, 3, 1}), 8))             \
    CASE(window_max, vs_window_max(operand(graph, (VsShape){2, 4, 5, 2}), 2, 1))                   \
    CASE(window_max_valid, vs_window_max(operand(graph, (VsShape){1, 5, 6, 2}), 2, 0))             \
    CASE(window_mean, vs_window_mean(X, 1, 1))                                                     \
    CASE(interpolate, vs_interpolate(X, 20, 4, VS_LINEAR))                                         \
    CASE(interpolate_corners, vs_interpolate(X, 36, 28, VS_LINEAR_CORNERS))                        \
    CASE(interpolate_cubic, vs_interpolate(X, 5, 16, VS_CUBIC))                                    \
    CASE(broadcast,                                                                                \
         vs_interpolate(operand(graph, (VsShape){2, 1, 1, 3}), 5, 4, VS_LINEAR_CORNERS))           \
    CASE(softmax, vs_softmax(X, 2.0F))                                                             \
    CASE(standardize, vs_standardize(X, 1e-3F))                                                    \
    CASE(abs, vs_abs(apart(graph, PICTURE, (VsShape){0, 1, -1, 1})))                               \
    CASE(exponential, vs_exponential(X))                                                           \
    CASE(flip, vs_flip(X, VS_FLIP_BOTH, NULL))                                                     \
    CASE(flip_if, vs_flip(X, VS_FLIP_LEFT_RIGHT, vs_constant(graph, 1.0F)))                        \
    CASE(sum_channels, vs_sum_channels(operand(graph, (VsShape){2, 1, 3, 131})))                   \
    CASE(spread, vs_spread(operand(graph, (VsShape){2, 1, 9, 1}), PICTURE))                        \
    CASE(log_sum_exp, vs_log_sum_exp(vs_affine(X, 3.0F, 0.0F)))                                    \
    CASE(nth_largest, top_two(apart(graph, PICTURE, (VsShape){0, 1, -1, -1})))                     \
    CASE(halve_by_max, vs_halve_by_max(apart(graph, PICTURE, (VsShape){0, 2, -1, 1})))             \
    CASE(solve, solved(graph))                                                                     \
    CASE(absolute_error,                                                                           \
         vs_absolute_error(vs_affine(operand(graph, (VsShape){1, 2, 2, 3}), 1.0F, 2.0F),           \
                           operand(graph, (VsShape){1, 2, 2, 3})))                                 \
    CASE(half_distances,                                                                           \
         vs_neighbour_distances(apart(graph, (VsShape){1, 2, 3, 2}, (VsShape){0, 1, 0, 0})))       \
    CASE(neighbour_distances,                                                                      \
         vs_neighbour_distances(apart(graph, (VsShape){3, 2, 3, 2}, (VsShape){1, 0, 0, 0})))       \
    CASE(embedding_drift, vs_embedding_drift(QUERIES, QUERIES))                                    \
    CASE(nce_against, vs_nce_against(QUERIES, QUERIES, QUERIES, 0.3F))                             \
    CASE(nce_among, vs_nce_among(QUERIES, QUERIES, QUERIES, 0.3F))                                 \
    CASE(three_way_nce, vs_three_way_nce(QUERIES, QUERIES, QUERIES, 0.3F))                         \
    CASE(hard_negative_dce, vs_hard_negative_dce(KEYS, QUERIES, vs_constant(graph, 2.0F), 0.3F))   \
    CASE(relation_divergence, vs_relation_divergence(KEYS, QUERIES))                               \
    CASE(weighted_entropy,                                                                         \
         vs_weighted_entropy(weights(graph, (VsShape){2, 2, 2, 3}),                                \
                             vs_class_weights(vs_square(weights(graph, (VsShape){2, 2, 2, 3})))))  \
    CASE(self_similarity,                                                                          \
         vs_self_similarity(vs_affine(X, 4.0F, 0.0F), sampled_positions(graph), 4))                \
    CASE(similarity_mismatch,                                                                      \
         vs_similarity_mismatch(weights(graph, (VsShape){2, 1, 2, 8}),                             \
                                apart(graph, (VsShape){2, 1, 2, 8}, (VsShape){0, 0, 3, -1})))      \
    CASE(structure_consistency, consistency(graph))                                                \
    CASE(splat, wide_splats(graph))                                                                \
    CASE(splat_small, small_splats(graph))                                                         \
    CASE(spectral_norm, vs_spectral_weight(graph, "P.layer", (VsShape){3, 2, 2, 2}))

#define DEFINE_CASE(name, expression)                                                              \
    static VsValue *build_##name(VsGraph *graph)                                                   \
    {                                                                                              \
        return expression;                                                                         \
    }
CASES(DEFINE_CASE)

#define LIST_CASE(name, expression) {#name, build_##name},
const VsTestCase vs_test_cases[] = {CASES(LIST_CASE){NULL, NULL}};

void vs_test_bench_clear(VsTestBench *bench)
{
    vs_program_free(bench->program);
    vs_graph_free(bench->graph);
    vs_store_free(bench->store);
    vs_backend_free(bench->backend);
}

double vs_test_evaluate(const VsTestBench *bench)
{
    const float *noise = vs_program_input(bench->program, "noise");
    const float *result = vs_program_output(bench->program, "result");
    double sum = 0.0;

    for (int run = vs_store_block(bench->store, "P_spectral") ? 100 : 1; run > 0; run--)
        vs_test_run(bench->program);
    for (gsize i = 0; i < bench->result_count; i++)
        sum += (double)noise[i] * result[i];
    return sum;
}

VsTestBench vs_test_bench(const VsTestCase *of, VsBackend *backend, guint optimizations)
{
    VsTestBench bench = {.backend = backend};

    bench.store = vs_store_new(bench.backend, 1);
    bench.graph = vs_graph_new(bench.store, optimizations);

    VsValue *result = vs_cast(of->build(bench.graph), VS_F32);
    VsValue *noise = vs_graph_input(bench.graph, "noise", result->shape, VS_F32);

    bench.block = vs_store_block(bench.store, "P");
    bench.result_count = vs_shape_count(result->shape);
    vs_graph_differentiate(bench.graph, vs_dot(result, noise), (const char *[]){"P", NULL});
    vs_graph_output(bench.graph, "result", result);
    vs_graph_output(bench.graph, "gradient", vs_graph_take_gradient(bench.graph, bench.block));
    bench.program = vs_test_compile(bench.graph);
    vs_test_fill(vs_program_input(bench.program, "noise"), bench.result_count, 1.0F, 2);

    gint32 *positions = vs_program_input(bench.program, "positions");

    for (int i = 0; positions && i < 20; i++)
        positions[i] = i * 11 % (PICTURE.h * PICTURE.w);

    VsSplatView *view = vs_program_input(bench.program, "view");

    if (view)
        *view = (VsSplatView){{{0.8F, 0.6F, 0.0F}, {-0.6F, 0.8F, 0.0F}, {0.0F, 0.0F, 1.0F}},
                              .focal = {9.0F, 8.0F},
                              .centre = {9.5F, 5.0F},
                              .degree = VS_SPLAT_DEGREE,
                              .count = G_MAXINT};
    return bench;
}

double vs_test_disagreement(const VsTestBench *actual, const VsTestBench *expected,
                            gboolean gradient)
{
    const char *output = gradient ? "gradient" : "result";

    return vs_test_relative_error(vs_program_output(actual->program, output),
                                  vs_program_output(expected->program, output),
                                  gradient ? expected->block->count : expected->result_count);
}
