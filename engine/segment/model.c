#include "engine/segment/model.h"

#include "engine/base/error.h"
#include "engine/segment/segmenter.h"

#include <glib/gi18n-lib.h>

#define VERSION_KEY "verisim_segmenter"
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

VsTensorSet *vs_segmenter_save(VsStore *store, VsSize size, GError **error)
{
    g_autoptr(VsTensorSet) model = vs_tensor_set_new();
    g_autofree char *size_text = g_strdup_printf("%dx%d", size.width, size.height);

    if (!vs_normed_save(store, VS_DEEPLAB_ENCODER, VS_DEEPLAB_ENCODER_PREFIX, model, error) ||
        !vs_normed_save(store, VS_DEEPLAB_DECODER, "", model, error))
        return NULL;
    vs_tensor_set_put_text(model, VERSION_KEY, VERSION);
    vs_tensor_set_put_text(model, SIZE_KEY, size_text);
    return g_steal_pointer(&model);
}

static gboolean is_valid_side(int side)
{
    return side % VS_DEEPLAB_SIDE_MULTIPLE == 0 && side <= MAX_SIDE;
}

gboolean vs_segmenter_size(const VsTensorSet *model, VsSize *size, GError **error)
{
    const char *version = vs_tensor_set_text(model, VERSION_KEY);
    const char *size_text = vs_tensor_set_text(model, SIZE_KEY);
    const VsTensor *biases = class_biases(model);

    if (version && !g_str_equal(version, VERSION))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This segmenter needs a newer version of Verisim"));
    if (!version || !biases || biases->count == 0 || biases->count > VS_SEGMENTER_MAX_CLASSES ||
        !size_text || !vs_size_parse(size_text, size, NULL) || !is_valid_side(size->width) ||
        !is_valid_side(size->height))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not one of Verisim’s segmenters"));
    return TRUE;
}

VsValue *vs_observe_classes(VsValue *picture, const VsTensorSet *model, GError **error)
{
    VsSize size;
    const int depth = vs_segmenter_size(model, &size, error) ? vs_encoder_depth(model, error) : 0;

    if (depth == 0)
        return NULL;

    VsValue *logits =
        vs_deeplab(&(VsDeepLab){depth, (int)class_biases(model)->count, FALSE}, picture);

    if (!vs_segmenter_load(picture->graph->store, model, error))
        return NULL;
    /* Halving takes the mean of 2x2, which keeps pixel centres where the host expects them. */
    return vs_pool(vs_interpolate(logits, picture->shape.w, picture->shape.h, VS_LINEAR_CORNERS),
                   FALSE);
}
