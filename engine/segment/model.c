#include "engine/segment/model.h"

#include "engine/base/error.h"
#include "engine/segment/depth.h"

#include <glib/gi18n-lib.h>

#define SEGMENTER_KEY "verisim_segmenter"
#define DEPTH_KEY "verisim_depth"
#define VERSION "1"
#define SIZE_KEY "size"

enum { MAX_SIDE = 2048 };

static const VsTensor *class_biases(const VsTensorSet *weights)
{
    return vs_tensor_set_find(weights, "segmentation_head.0.bias");
}

gboolean vs_is_segmenter(const VsTensorSet *weights)
{
    return class_biases(weights) != NULL;
}

static const char *encoder_prefix(const VsTensorSet *weights)
{
    return vs_is_segmenter(weights) ? VS_DEEPLAB_ENCODER_PREFIX : "";
}

int vs_encoder_depth(const VsTensorSet *weights, GError **error)
{
    const int depth = vs_resnet_depth(weights, encoder_prefix(weights));

    if (depth == 0)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not a ResNet of 18, 34 or 50 layers"));
    return depth;
}

gboolean vs_segmenter_load(VsStore *store, const VsTensorSet *weights, GError **error)
{
    return vs_normed_load(store, VS_DEEPLAB_ENCODER, encoder_prefix(weights), weights, error) &&
           (!vs_is_segmenter(weights) ||
            vs_normed_load(store, VS_DEEPLAB_DECODER, "", weights, error));
}

static void fold_depth_scale(const VsTensorSet *model)
{
    const VsTensor *filter = vs_tensor_set_find(model, "segmentation_head.0.weight");
    float *bias = class_biases(model)->data;

    for (gsize i = 0; i < filter->count; i++)
        filter->data[i] *= VS_LOG_DEPTH_GAIN;
    *bias = (*bias * VS_LOG_DEPTH_GAIN) + VS_USUAL_LOG_DEPTH;
}

VsTensorSet *vs_segmenter_save(VsStore *store, const VsSegmenterPlan *plan, GError **error)
{
    g_autoptr(VsTensorSet) model = vs_tensor_set_new();
    g_autofree char *size_text = g_strdup_printf("%dx%d", plan->size.width, plan->size.height);

    if (!vs_normed_save(store, VS_DEEPLAB_ENCODER, VS_DEEPLAB_ENCODER_PREFIX, model, error) ||
        !vs_normed_save(store, VS_DEEPLAB_DECODER, "", model, error))
        return NULL;
    if (plan->depth)
        fold_depth_scale(model);
    vs_tensor_set_put_text(model, plan->depth ? DEPTH_KEY : SEGMENTER_KEY, VERSION);
    vs_tensor_set_put_text(model, SIZE_KEY, size_text);
    return g_steal_pointer(&model);
}

static gboolean is_valid_side(int side)
{
    return side % VS_DEEPLAB_SIDE_MULTIPLE == 0 && side <= MAX_SIDE;
}

typedef struct {
    const char *key;
    gsize most_outputs;
    const char *too_new, *foreign;
} Kind;

static const Kind segmenter = {SEGMENTER_KEY, VS_SEGMENTER_MAX_CLASSES,
                               N_("This segmenter needs a newer version of Verisim"),
                               N_("This is not one of Verisim’s segmenters")};
static const Kind depth_net = {DEPTH_KEY, 1,
                               N_("This depth network needs a newer version of Verisim"),
                               N_("This is not one of Verisim’s depth networks")};

static gboolean read_size(const Kind *kind, const VsTensorSet *model, VsSize *size, GError **error)
{
    const char *version = vs_tensor_set_text(model, kind->key);
    const char *size_text = vs_tensor_set_text(model, SIZE_KEY);
    const VsTensor *biases = class_biases(model);

    if (version && !g_str_equal(version, VERSION))
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", _(kind->too_new));
    if (!version || !biases || biases->count == 0 || biases->count > kind->most_outputs ||
        !size_text || !vs_size_parse(size_text, size, NULL) || !is_valid_side(size->width) ||
        !is_valid_side(size->height))
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", _(kind->foreign));
    return TRUE;
}

gboolean vs_segmenter_size(const VsTensorSet *model, VsSize *size, GError **error)
{
    return read_size(&segmenter, model, size, error);
}

gboolean vs_is_depth_net(const VsTensorSet *model)
{
    return vs_tensor_set_text(model, DEPTH_KEY) != NULL;
}

gboolean vs_depth_net_size(const VsTensorSet *model, VsSize *size, GError **error)
{
    return read_size(&depth_net, model, size, error);
}

static VsValue *observe(const Kind *kind, VsValue *picture, const VsTensorSet *model,
                        GError **error)
{
    VsSize size;
    const int depth = read_size(kind, model, &size, error) ? vs_encoder_depth(model, error) : 0;

    if (depth == 0)
        return NULL;

    VsValue *logits =
        vs_deeplab(&(VsDeepLab){depth, (int)class_biases(model)->count, FALSE}, picture);

    if (!vs_segmenter_load(picture->graph->store, model, error))
        return NULL;
    return vs_interpolate(logits, picture->shape.w, picture->shape.h, VS_LINEAR_CORNERS);
}

VsValue *vs_observe_classes(VsValue *picture, const VsTensorSet *model, GError **error)
{
    VsValue *logits = observe(&segmenter, picture, model, error);

    /* Halving takes the mean of 2x2, which keeps pixel centres where the host expects them. */
    return logits ? vs_pool(logits, FALSE) : NULL;
}

VsValue *vs_observe_log_depth(VsValue *picture, const VsTensorSet *model, GError **error)
{
    return observe(&depth_net, picture, model, error);
}

static gboolean has_entry(const VsTensorSet *model, const VsEntry *entry, GError **error)
{
    const gboolean of_encoder = g_str_has_prefix(entry->name, VS_DEEPLAB_ENCODER);
    g_autofree char *name =
        g_strconcat(of_encoder ? VS_DEEPLAB_ENCODER_PREFIX : "", entry->key, NULL);
    const VsTensor *tensor = vs_tensor_set_find(model, name);

    return (tensor && tensor->count == vs_shape_count(entry->spec.shape) &&
            tensor->rank == (entry->spec.layout == VS_LAYOUT_FILTER ? 4 : 1)) ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor %s is missing or misshapen"), name);
}

gboolean vs_depth_net_check(const VsTensorSet *model, VsSize *size, GError **error)
{
    const int depth = vs_depth_net_size(model, size, error) ? vs_encoder_depth(model, error) : 0;

    if (depth == 0)
        return FALSE;

    VsBackend never_run = {.activations = VS_F32};
    g_autoptr(VsStore) store = vs_store_new(&never_run, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, 0);

    /* Building it once declares its weights. */
    vs_deeplab(&(VsDeepLab){depth, 1, FALSE},
               vs_zeros(graph, (VsShape){1, size->height, size->width, 3}, VS_F32));

    g_autoptr(GPtrArray) entries = g_hash_table_get_values_as_ptr_array(store->entries);

    for (guint i = 0; i < entries->len; i++)
        if (!has_entry(model, entries->pdata[i], error))
            return FALSE;
    return TRUE;
}
