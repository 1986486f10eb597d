#include "tests/support/stand-ins.h"

#include "engine/backends/device.h"
#include "engine/media/weights.h"
#include "engine/nets/dino.h"
#include "engine/nets/resnet.h"
#include "engine/nets/vgg.h"
#include "tests/support/support.h"

/* The transformer's gains start as zeros, which would make it blind. */
static void open_gates(VsTensorSet *weights)
{
    for (guint i = 0; i < weights->tensors->len; i++) {
        VsTensor *tensor = weights->tensors->pdata[i];
        const float gain = g_str_has_suffix(tensor->name, ".lambda1") ? 0.1F : 1.0F;

        if (tensor->rank == 1 && !g_str_has_suffix(tensor->name, ".bias"))
            for (gsize j = 0; j < tensor->count; j++)
                tensor->data[j] = gain;
    }
}

VsTensorSet *vs_test_random_weights(const char *name)
{
    VsBackend *backend = vs_backend_open("cpu", "f32", &vs_alone, NULL);
    VsStore *store = vs_store_new(backend, 1);
    VsGraph *graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *picture = vs_graph_input(graph, "in", (VsShape){1, 224, 224, 3}, VS_F32);
    VsValue *outputs[MAX((int)VS_DINO_LAYERS, (int)VS_RESNET_STAGES)];
    VsTensorSet *weights = vs_tensor_set_new();

    if (g_str_has_prefix(name, "resnet")) {
        const int depth = (int)g_ascii_strtoll(name + strlen("resnet"), NULL, 10);

        vs_resnet(&(VsResNet){.net = {.block = "net", .epsilon = VS_NORM_EPSILON}, .depth = depth},
                  picture, outputs);
    } else if (g_str_equal(name, "vgg16")) {
        vs_vgg16("net", picture, VS_VGG_LAYERS, (VsValue *[VS_VGG_LAYERS]){NULL});
    } else if (g_str_equal(name, "vgg19")) {
        vs_vgg19_block_starts("net", picture, outputs);
    } else {
        vs_dino("net", picture, outputs);
    }
    g_assert_true(vs_store_allocate(store, NULL));
    g_assert_true(vs_normed_save(store, "net", "", weights, NULL));
    if (!g_str_has_prefix(name, "resnet"))
        open_gates(weights);
    vs_graph_free(graph);
    vs_store_free(store);
    vs_backend_free(backend);
    return weights;
}

static const char *weights_folder;

static void forget_folder(G_GNUC_UNUSED gpointer data)
{
    weights_folder = NULL;
}

const char *vs_test_hide_weights(void)
{
    if (weights_folder)
        return weights_folder;

    const char *cache = vs_test_folder();

    weights_folder = vs_test_folder();
    g_test_queue_destroy(forget_folder, NULL);
    g_setenv("VERISIM_WEIGHTS", weights_folder, TRUE);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    g_setenv("HF_HUB_CACHE", cache, TRUE);
    g_setenv("TORCH_HOME", cache, TRUE);
    g_setenv("HF_HUB_OFFLINE", "1", TRUE);
    return weights_folder;
}

void vs_test_stand_in(const char *name)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s.stand-in.safetensors", vs_test_hide_weights(), name);
    g_autoptr(VsTensorSet) weights = vs_test_random_weights(name);

    g_assert_true(vs_weights_write(weights, path, NULL));
}
