#include "engine/train/estimate.h"

#include "engine/train/loader.h"

enum { MAX_CPU_SIDE = 192, MIN_RUNS = 3, MICROSECONDS = 300000 };
/* Further blocks run at the same pace, and their filters would take hundreds of megabytes. */
enum { MAX_BLOCKS = 3 };

/* A step gets less arithmetic done in a second than the generator alone, since it also rearranges
 * filters, updates weights and keeps activations out of cache. */
#define STEP_OVERHEAD 1.3

static double step_arithmetic(VsBackend *backend, const VsSettings *settings)
{
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    const VsTrainingData data = {.label_classes = 2};
    g_autoptr(VsRecipe) recipe =
        vs_recipe_new(settings, vs_loader_pictures(graph, settings, &data));

    return vs_graph_arithmetic(recipe->graph);
}

gboolean vs_estimate_step_seconds(VsBackend *backend, const VsSettings *settings, double *seconds,
                                  GError **error)
{
    if (!vs_settings_check(settings, error))
        return FALSE;

    const VsSize size = vs_settings_size(settings, "size");
    /* A small picture would leave most of a GPU idle. */
    const int longest = g_str_equal(backend->info.device, "cpu") ? MAX_CPU_SIDE : G_MAXINT;
    const VsShape shape = {1, MIN(size.height, longest), MIN(size.width, longest), 3};
    const VsGenerator whole = vs_generator_of(settings);
    VsGeneratorLayout layout = whole.layout;

    layout.blocks = MIN(layout.blocks, MAX_BLOCKS);

    const VsGenerator generator = vs_generator(layout, whole.block, whole.gain);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *input = vs_cast(vs_graph_input(graph, "in", shape, VS_F32), backend->activations);

    vs_graph_output(graph, "out", vs_generate(&generator, input));

    g_autoptr(VsProgram) program = vs_program_compile(graph, error);
    const gint64 end = g_get_monotonic_time() + MICROSECONDS;
    gint64 fastest = G_MAXINT64;

    for (int run = 0; run < MIN_RUNS || g_get_monotonic_time() < end; run++) {
        const gint64 start = g_get_monotonic_time();

        if (!program || !vs_program_run(program, error))
            return FALSE;

        const gint64 taken = g_get_monotonic_time() - start;

        fastest = MIN(fastest, taken);
    }
    *seconds = STEP_OVERHEAD * (double)fastest / G_USEC_PER_SEC *
               step_arithmetic(backend, settings) / vs_graph_arithmetic(graph);
    return TRUE;
}
