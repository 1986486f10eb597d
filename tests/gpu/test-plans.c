/* The real cuDNN plans every convolution of every network for profiles of cards. Nothing is run. */
#include "engine/backends/cuda/cudnn-plan.h"
#include "engine/nets/deeplab.h"
#include "engine/nets/dino.h"
#include "engine/train/loader.h"
#include "engine/translate/bands.h"
#include "tests/engine/fixture.h"

typedef struct {
    const char *name;
    int version, processors, shared_memory, threads, blocks;
} Card;

static const Card cards[] = {
    {"T4", 750, 40, 65536, 1024, 16},          {"A100", 800, 108, 166912, 2048, 32},
    {"RTX-3090", 860, 82, 101376, 1536, 16},   {"RTX-4090", 890, 128, 101376, 1536, 24},
    {"H100", 900, 132, 232448, 2048, 32},      {"B200", 1000, 148, 232448, 2048, 32},
    {"RTX-5090", 1200, 170, 101376, 1536, 24},
};

/* A back end that can only plan. */
typedef struct {
    VsBackend backend;
    VsCudnnTarget target;
    int plans, in_bf16, on_tensor_cores;
} Planner;

static void plan_free(VsPlan *plan)
{
    g_free(plan);
}

static VsPlan *plan_product(G_GNUC_UNUSED VsBackend *backend,
                            G_GNUC_UNUSED const VsProduct *product, G_GNUC_UNUSED GError **error)
{
    return g_memdup2(&(VsPlan){.free = plan_free}, sizeof(VsPlan));
}

static VsPlan *plan_convolution(VsBackend *backend, const VsConvolution *convolution,
                                VsDirection direction, G_GNUC_UNUSED gboolean plain,
                                G_GNUC_UNUSED GError **error)
{
    Planner *planner = (Planner *)backend;
    g_autoptr(GError) cause = NULL;
    VsCudnnPlan plan;

    vs_cudnn_plan(&plan, planner->target, convolution, direction, &cause);
    g_assert_no_error(cause);
    g_assert_true(convolution->type == VS_BF16 || !plan.tensor_cores);
    planner->plans++;
    planner->in_bf16 += convolution->type == VS_BF16;
    planner->on_tensor_cores += plan.tensor_cores;
    vs_descriptors_clear(&plan.descriptors);
    return g_memdup2(&(VsPlan){.workspace_bytes = (gsize)plan.workspace_bytes, .free = plan_free},
                     sizeof(VsPlan));
}

static cudnnBackendDescriptor_t describe_card(VsDescriptors *made, const Card *card)
{
    g_autofree char *json = g_strdup_printf(
        "{\"deviceVer\":%d,\"multiProcessorCount\":%d,\"warpSize\":32,"
        "\"maxSharedMemoryPerBlock\":49152,\"maxSharedMemoryPerBlockOptin\":%d,"
        "\"reservedSharedMemoryPerBlock\":1024,\"maxRegistersPerSM\":65536,\"maxCtasPerSM\":%d,"
        "\"maxThreadsPerBlock\":1024,\"maxBlockSize\":[1024,1024,64],\"maxThreadsPerSM\":%d,"
        "\"regsPerBlock\":65536,\"totalGlobalMem\":16000000000,\"smClockRateKHz\":1700000,"
        "\"l2CacheSize\":6291456,\"maxGridSize\":[2147483647,65535,65535],"
        "\"memClockRateKHz\":2619000,\"pciDeviceId\":0,\"supportCoopLaunch\":1,\"isTccDriver\":0,"
        "\"cudaDeviceId\":0,\"driverVer\":13000,\"deviceName\":\"%s\"}",
        card->version, card->processors, card->shared_memory, card->blocks, card->threads,
        card->name);

    return vs_describe(
        made, CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR,
        VS_FIELDS(VS_FIELD(DEVICEPROP_JSON_REPRESENTATION, CHAR, (gint64)strlen(json), json)));
}

/* Returns the device memory of a step. */
static gsize plan_run(Planner *planner, const char *method, const char *preset, const char *changes)
{
    g_autoptr(VsSettings) settings = vs_test_settings(method, preset, changes);
    const VsTrainingData data = {.shared_classes =
                                     vs_settings_switch(settings, "mask_guidance") ? 7 : 0,
                                 .label_classes = 7};
    g_autoptr(VsStore) store = vs_store_new(&planner->backend, 0);
    g_autoptr(VsGraph) step = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_recipe_new(settings, vs_loader_pictures(step, settings, &data));
    g_autoptr(VsGraph) translation = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *picture =
        vs_zeros(translation, (VsShape){1, 484, 856, 3}, planner->backend.activations);

    vs_graph_output(translation, "out", vs_translate_in_bands(&recipe->generator, picture, 484));
    g_assert_cmpuint(vs_program_bytes_needed(translation), >, 0);
    return vs_program_bytes_needed(step);
}

static VsValue *pictures(VsGraph *graph, int count, int width, int height)
{
    return vs_zeros(graph, (VsShape){count, height, width, 3}, graph->store->backend->activations);
}

static void plan_segmenter(Planner *planner, int depth, gboolean learning)
{
    static const char *const blocks[] = {VS_DEEPLAB_ENCODER, VS_DEEPLAB_DECODER, NULL};
    g_autoptr(VsStore) store = vs_store_new(&planner->backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *loss = vs_mean(
        vs_deeplab(&(VsDeepLab){depth, 7, learning}, pictures(graph, learning ? 4 : 1, 384, 224)));

    vs_graph_output(graph, "loss", loss);
    if (learning) {
        vs_graph_differentiate(graph, loss, blocks);
        vs_graph_output(graph, "applied",
                        vs_adam_update(blocks, loss, vs_constant(graph, 1.0F), (VsAdam){0}));
    }
    g_assert_cmpuint(vs_program_bytes_needed(graph), >, 0);
}

static void plan_transformer(Planner *planner)
{
    g_autoptr(VsStore) store = vs_store_new(&planner->backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *layers[VS_DINO_LAYERS];

    vs_dino("net", pictures(graph, 1, 32 * VS_DINO_PATCH, 18 * VS_DINO_PATCH), layers);
    vs_graph_output(graph, "out", layers[VS_DINO_LAYERS - 1]);
    g_assert_cmpuint(vs_program_bytes_needed(graph), >, 0);
}

static void plan_observers(Planner *planner)
{
    /* ResNet-34 has the convolutions of ResNet-18. */
    for (int learning = 0; learning < 2; learning++) {
        plan_segmenter(planner, 18, learning);
        plan_segmenter(planner, 50, learning);
    }
    plan_transformer(planner);
}

static void test_card(gconstpointer data)
{
    const Card *card = data;

    if (card->version >= 1000 && cudnnGetVersion() < 91100) {
        g_test_skip("cuDNN before 9.11 crashes on a profile of this card");
        return;
    }

    const gboolean has_bf16 = card->version >= 800;
    g_auto(VsDescriptors) made = vs_descriptors_new();
    Planner planner = {
        .backend = {.info = {.native_bf16 = has_bf16},
                    .activations = has_bf16 ? VS_BF16 : VS_F32,
                    .team = &vs_alone,
                    .plan_convolution = plan_convolution,
                    .plan_product = plan_product},
        .target = {.profile = describe_card(&made, card)},
    };
    gsize count;
    const VsMethod *methods = vs_method_table(&count);

    g_assert_no_error(made.error);
    for (gsize i = 0; i < count; i++) {
        const gsize bytes = plan_run(&planner, methods[i].about.name, "paper", "seed=0");

        g_test_message("%s, paper: %zu MB", methods[i].about.name, bytes / 1000000);
        plan_run(&planner, methods[i].about.name, "quick", "seed=0");
    }
    plan_run(&planner, NULL, "paper",
             "size=512x512 batch=4 generator_down=strided generator_up=strided");
    plan_observers(&planner);
    planner.backend.activations = VS_F32;
    plan_observers(&planner);
    plan_run(&planner, NULL, "paper", "seed=0");
    g_test_message("%d plans, %d in bf16, %d on tensor cores", planner.plans, planner.in_bf16,
                   planner.on_tensor_cores);
    g_assert_cmpint(planner.on_tensor_cores, ==, planner.in_bf16);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cards); i++) {
        g_autofree char *path = g_strconcat("/plans/", cards[i].name, NULL);

        g_test_add_data_func(path, &cards[i], test_card);
    }
    return g_test_run();
}
