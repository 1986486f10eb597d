#include "engine/train/fit.h"

#include "engine/train/loader.h"

#include <math.h>

/* Libraries take memory of their own in the first step. */
#define HEADROOM 0.9

/* The share of the memory left that a step takes, or 0 if it cannot be planned. */
static double share_needed(VsBackend *backend, const VsSettings *settings,
                           const VsTrainingData *data)
{
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    g_autoptr(VsRecipe) recipe = vs_recipe_new(settings, vs_loader_pictures(graph, settings, data));

    return (double)vs_program_bytes_needed(graph) /
           (HEADROOM * (double)backend->available(backend));
}

static int shrunk_side(int side, double share)
{
    return (int)(side / sqrt(share)) / VS_GENERATOR_SHRINKS * VS_GENERATOR_SHRINKS;
}

/* Memory grows about as batch times pixels. The batch gives way first, since size decides detail.
 */
static gboolean shrink(VsSettings *settings, double share)
{
    const int batch = vs_settings_integer(settings, "batch");
    const VsSize size = vs_settings_size(settings, "size");
    g_autofree char *text = batch > 1 ? g_strdup_printf("%d", MAX(1, (int)(batch / share)))
                                      : g_strdup_printf("%dx%d", shrunk_side(size.width, share),
                                                        shrunk_side(size.height, share));

    return vs_settings_set(settings, batch > 1 ? "batch" : "size", text, NULL) &&
           vs_settings_check(settings, NULL);
}

char *vs_settings_that_fit(VsBackend *backend, const VsSettings *settings,
                           const VsTrainingData *data)
{
    g_autoptr(VsSettings) trial = vs_settings_copy(settings);
    g_autoptr(GString) changes = g_string_new(NULL);
    double share;

    while ((share = share_needed(backend, trial, data)) > 1.0) {
        if (!shrink(trial, MAX(share, 1.1)))
            return NULL;
    }
    for (const char *const *name = (const char *[]){"batch", "size", NULL}; *name; name++) {
        const char *text = vs_settings_text(trial, *name);

        if (!g_str_equal(text, vs_settings_text(settings, *name)))
            g_string_append_printf(changes, "%s%s=%s", changes->len ? ", " : "", *name, text);
    }
    return share > 0.0 && changes->len ? g_strdup(changes->str) : NULL;
}
