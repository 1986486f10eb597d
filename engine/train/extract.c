#include "engine/train/extract.h"

#include "engine/backends/device.h"
#include "engine/methods/recipe.h"
#include "engine/nets/model-file.h"
#include "engine/train/loader.h"

VsTensorSet *vs_model_extract(const VsSettings *settings, const VsTensorSet *checkpoint,
                              GError **error)
{
    g_autoptr(VsBackend) backend = vs_backend_open("cpu", "f32", &vs_alone, error);

    if (!backend)
        return NULL;

    /* The generator does not depend on the data, and the step is never compiled. */
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe =
        vs_recipe_new(settings, vs_loader_pictures(graph, settings, &(VsTrainingData){0}));
    VsBlock *block = vs_store_block(store, recipe->model_block);
    g_autofree char *prefix = g_strconcat(block->name, ".", NULL);

    return vs_store_load(store, block, prefix, checkpoint, error)
               ? vs_model_export(store, block, &recipe->generator,
                                 vs_settings_size(settings, "size"), error)
               : NULL;
}
