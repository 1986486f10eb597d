/* The op against its formulas, on scenes with Gaussians that are tiny, huge, opaque, hidden, beside
 * the picture and behind the camera. In f64, a difference can be too small to cross a threshold. */
#include "engine/base/random.h"
#include "engine/splat/stage.h"
#include "tests/engine/fixture.h"
#include "tests/splat/reference.h"

#include <math.h>

enum { WIDTH = 27, HEIGHT = 18, VALUES = 3 * WIDTH * HEIGHT, SPARE = 9, PROBES = 90 };
static const VsSize size = {WIDTH, HEIGHT};
static const int part_starts[VS_GAUSSIAN_PARTS + 1] = {0, 3, 6, 51, 52, 55, 59};

typedef struct {
    VsBackend *backend;
    VsStore *store;
    VsProgram *program;
    VsSplatView view;
    double *numbers;
    gsize capacity;
} Scene;

static void clear_scene(Scene *scene)
{
    vs_program_free(scene->program);
    vs_store_free(scene->store);
    vs_backend_free(scene->backend);
    g_free(scene->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, clear_scene)

static void draw_gaussian(VsRandom *random, double *numbers)
{
    static const float spreads[VS_GAUSSIAN_PARTS] = {2.0F, 1.2F, 0.3F, 3.0F, 0.7F, 1.0F};
    static const float means[VS_GAUSSIAN_PARTS] = {0.0F, 0.0F, 0.0F, 1.0F, -0.9F, 0.0F};

    for (int part = 0; part < VS_GAUSSIAN_PARTS; part++) {
        for (int k = part_starts[part]; k < part_starts[part + 1]; k++)
            numbers[k] = means[part] + (spreads[part] * vs_random_normal(random));
    }
}

static void compile(Scene *scene, int room)
{
    g_autoptr(VsGraph) graph = vs_graph_new(scene->store, VS_OPTIMIZE_ALL);
    const int count = (int)scene->capacity;
    VsValue *all =
        vs_graph_state(graph, "P.all", (VsStateSpec){.shape = {VS_GAUSSIAN_NUMBERS, 1, 1, count}});
    VsValue *of[VS_GAUSSIAN_PARTS];

    for (int part = 0; part < VS_GAUSSIAN_PARTS; part++)
        of[part] = vs_view(all, (gint64)part_starts[part] * count,
                           (VsShape){part_starts[part + 1] - part_starts[part], 1, 1, count});

    VsValue *view = vs_graph_input(graph, "view", (VsShape){1, 1, 1, VS_SPLAT_VIEW_WORDS}, VS_I32);
    const VsSplatting drawn = vs_splat((VsSplatValues){of[0], of[1], of[2], of[3], of[4], of[5]},
                                       view, WIDTH, HEIGHT, room);
    VsValue *noise = vs_graph_input(graph, "noise", drawn.picture->shape, VS_F32);

    vs_graph_differentiate(graph, vs_dot(drawn.picture, noise), (const char *[]){"P", NULL});
    vs_graph_output(graph, "picture", drawn.picture);
    vs_graph_output(graph, "pairs", drawn.pairs);
    vs_graph_output(graph, "gradient", vs_graph_take_gradient(graph, all->block));
    scene->program = vs_test_compile(graph);
}

/* The spare Gaussians are drawn like the live ones, and must not show. */
static Scene run_scene(int count, int degree, int room)
{
    const double pose[] = {0.8, -0.48, 0.36, -1.0, 0.6, 0.64, -0.48, 2.0, 0.0, 0.6, 0.8, -4.0};
    const VsLens lens = {.fx = 24.0, .fy = 21.0, .cx = 12.2, .cy = 9.1};
    Scene scene = {.backend = vs_test_backend("f32"),
                   .view = vs_splat_view(&lens, pose),
                   .capacity = (gsize)count + SPARE};
    const gsize total = scene.capacity * VS_GAUSSIAN_NUMBERS;
    VsRandom random = vs_random_stream(1, 0, "scene");
    g_autofree float *planes = NULL;

    planes = g_new(float, total);
    scene.store = vs_store_new(scene.backend, 0);
    scene.numbers = g_new(double, total);
    scene.view.count = count;
    scene.view.degree = degree;
    for (gsize i = 0; i < scene.capacity; i++) {
        draw_gaussian(&random, scene.numbers + (i * VS_GAUSSIAN_NUMBERS));
        for (gsize k = 0; k < VS_GAUSSIAN_NUMBERS; k++)
            planes[(k * scene.capacity) + i] = (float)scene.numbers[(i * VS_GAUSSIAN_NUMBERS) + k];
    }
    compile(&scene, room);
    scene.backend->upload(scene.backend, vs_store_block(scene.store, "P")->data, planes,
                          total * sizeof(float), NULL);
    memcpy(vs_program_input(scene.program, "view"), &scene.view, sizeof scene.view);
    vs_test_fill(vs_program_input(scene.program, "noise"), VALUES, 1.0F, 2);
    vs_test_run(scene.program);
    return scene;
}

static void test_picture(void)
{
    for (int degree = 0; degree <= VS_SPLAT_DEGREE; degree++) {
        g_auto(Scene) scene = run_scene(degree == 0 ? 5 : 300 * degree, degree, 10000);
        const float *picture = vs_program_output(scene.program, "picture");
        double expected[VALUES], brightest = 0;

        vs_reference_splat(scene.numbers, &scene.view, size, expected);
        for (int i = 0; i < VALUES; i++) {
            g_assert_cmpfloat_with_epsilon(picture[i], expected[i], 1e-4);
            brightest = fmax(brightest, expected[i]);
        }
        g_assert_cmpfloat(brightest, >, 0.1);
    }
}

static double loss_with(const Scene *scene, gsize index, double change)
{
    const float *noise = vs_program_input(scene->program, "noise");
    const double kept = scene->numbers[index];
    double picture[VALUES], loss = 0;

    scene->numbers[index] += change;
    vs_reference_splat(scene->numbers, &scene->view, size, picture);
    scene->numbers[index] = kept;
    for (int i = 0; i < VALUES; i++)
        loss += picture[i] * noise[i];
    return loss;
}

static void test_gradient(gconstpointer data)
{
    const int first = part_starts[GPOINTER_TO_INT(data)];
    const int planes = part_starts[GPOINTER_TO_INT(data) + 1] - first;
    g_auto(Scene) scene = run_scene(300, VS_SPLAT_DEGREE, 4000);
    const float *gradient = vs_program_output(scene.program, "gradient");
    float analytic[PROBES], numeric[PROBES];

    for (gsize probe = 0; probe < PROBES; probe++) {
        const gsize gaussian = probe * 7 % scene.capacity, number = first + (probe % planes);
        const gsize index = (gaussian * VS_GAUSSIAN_NUMBERS) + number;

        analytic[probe] = gradient[(number * scene.capacity) + gaussian];
        numeric[probe] =
            (float)((loss_with(&scene, index, 1e-7) - loss_with(&scene, index, -1e-7)) / 2e-7);
        g_assert_cmpfloat_with_epsilon(analytic[probe], numeric[probe],
                                       2e-5 + (1e-3 * fabsf(numeric[probe])));
    }
    g_test_message("relative error %.1e", vs_test_relative_error(analytic, numeric, PROBES));
    g_assert_cmpfloat(vs_test_relative_error(analytic, numeric, PROBES), <, 1e-4);
}

static void test_room(void)
{
    g_auto(Scene) roomy = run_scene(300, 1, 4000);
    int pairs;

    memcpy(&pairs, vs_program_output(roomy.program, "pairs"), sizeof pairs);

    g_auto(Scene) exact = run_scene(300, 1, pairs);
    g_auto(Scene) tight = run_scene(300, 1, pairs - 1);

    g_assert_cmpmem(vs_program_output(exact.program, "picture"), VALUES * sizeof(float),
                    vs_program_output(roomy.program, "picture"), VALUES * sizeof(float));
    g_assert_cmpmem(vs_program_output(tight.program, "pairs"), sizeof pairs, &pairs, sizeof pairs);
    g_assert_true(isnan(*vs_program_output(tight.program, "picture")));
}

int main(int argc, char **argv)
{
    static const char *const parts[VS_GAUSSIAN_PARTS] = {"position", "color", "harmonics",
                                                         "opacity",  "scale", "rotation"};

    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rasteriser/picture", test_picture);
    g_test_add_func("/rasteriser/room", test_room);
    for (int part = 0; part < VS_GAUSSIAN_PARTS; part++) {
        g_autofree char *path = g_strconcat("/rasteriser/gradient/", parts[part], NULL);

        g_test_add_data_func(path, GINT_TO_POINTER(part), test_gradient);
    }
    return g_test_run();
}
