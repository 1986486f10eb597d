/* Runs a method's first steps in f32 for tests/crosscheck, which repeats the last in PyTorch:
 *
 *     step-probe METHOD SETTINGS IN OUT
 *
 * IN holds `source`, `target` and `clean` as [steps, batch, height, width, 3], the first two's
 * `_classes` likewise, and the feature network's weights. OUT gets the state before and after the
 * last step, its inputs, its noise and its losses. */
#include "engine/media/weights.h"
#include "engine/methods/features.h"
#include "engine/nets/normed.h"
#include "engine/ops/op.h"
#include "tests/engine/fixture.h"

static const char *const planes[] = {"source", "target", "source_classes", "target_classes",
                                     "clean"};

static VsValue *plane_input(VsGraph *graph, const VsTensorSet *in, const char *name)
{
    const gint64 *dims = vs_tensor_set_find(in, name)->dims;

    return vs_graph_input(
        graph, name, (VsShape){(int)dims[1], (int)dims[2], (int)dims[3], (int)dims[4]}, VS_F32);
}

/* Each under the name of its key. */
static void expose_noise(VsGraph *graph)
{
    GHashTableIter each;
    gpointer name;
    gpointer key;

    g_hash_table_iter_init(&each, graph->inputs);
    while (g_hash_table_iter_next(&each, &name, &key)) {
        for (guint i = 0; i < graph->values->len; i++) {
            VsValue *value = graph->values->pdata[i];

            if (value->op == &vs_op_noise && value->inputs[0] == key)
                vs_graph_output(graph, name, value);
        }
    }
}

static void save_state(VsStore *store, const char *when, VsTensorSet *out)
{
    for (guint i = 0; i < store->blocks->len; i++) {
        const VsBlock *block = store->blocks->pdata[i];
        g_autofree char *prefix = g_strdup_printf("%s.%s.", when, block->name);

        if (!g_str_has_prefix(block->name, VS_FEATURES_BLOCK))
            g_assert_true(vs_store_save(store, block, prefix, out, NULL));
    }
}

static void save_transfers(const VsGraph *graph, VsProgram *program, gboolean inputs,
                           VsTensorSet *out)
{
    GHashTableIter each;
    gpointer name;
    gpointer data;

    g_hash_table_iter_init(&each, inputs ? graph->inputs : graph->outputs);
    while (g_hash_table_iter_next(&each, &name, &data)) {
        const VsValue *value = data;
        const VsShape shape = value->shape;
        g_autofree char *key = g_strconcat(inputs ? "input." : "output.", name, NULL);
        const VsTensor *tensor =
            vs_tensor_set_add(out, key, 4, (gint64[]){shape.n, shape.h, shape.w, shape.c}, NULL);
        const void *from =
            inputs ? vs_program_input(program, name) : vs_program_output(program, name);

        for (gsize i = 0; i < tensor->count; i++)
            tensor->data[i] =
                value->type == VS_I32 ? (float)((const gint32 *)from)[i] : ((const float *)from)[i];
    }
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 5);

    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(argv[1], "paper", argv[2]);
    g_autoptr(VsTensorSet) in = vs_weights_read(argv[3], NULL);
    g_autoptr(VsTensorSet) out = vs_tensor_set_new();
    g_autoptr(VsStore) store = vs_store_new(backend, 1);
    /* Winograd's rounding would put more values on the other side of a ReLU's kink. */
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL & ~VS_OPTIMIZE_CONVOLUTION);
    VsValue *given[G_N_ELEMENTS(planes)];

    for (gsize i = 0; i < G_N_ELEMENTS(planes); i++)
        given[i] = plane_input(graph, in, planes[i]);

    VsValue *lesson = vs_tensor_set_find(in, "no real masks") ? NULL : given[1];
    g_autoptr(VsRecipe) recipe = vs_recipe_new(
        settings, (VsPictures){given[0], given[1], given[2], given[3], given[2], lesson,
                               lesson ? given[3] : NULL,
                               vs_settings_need_clean_frames(settings) ? given[4] : NULL});

    expose_noise(graph);

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    const int steps = (int)vs_tensor_set_find(in, planes[0])->dims[0];

    if (vs_settings_feature_network(settings))
        g_assert_true(vs_normed_load(store, VS_FEATURES_BLOCK, "", in, NULL));
    for (int step = 0; step < steps; step++) {
        for (gsize i = 0; i < G_N_ELEMENTS(planes); i++) {
            const gsize count = vs_shape_count(given[i]->shape);

            memcpy(vs_program_input(program, planes[i]),
                   vs_tensor_set_find(in, planes[i])->data + (step * count), count * sizeof(float));
        }
        if (step == steps - 1)
            save_state(store, "before", out);
        vs_recipe_prepare(recipe, program, step);
        vs_test_run(program);
    }
    save_state(store, "after", out);
    save_transfers(graph, program, TRUE, out);
    save_transfers(graph, program, FALSE, out);
    return vs_weights_write(out, argv[4], NULL) ? 0 : 1;
}
