#include "engine/nets/model-file.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define VERSION_KEY "verisim_model"
#define VERSION "1"
#define SCALE_KEY "scale"
#define DIRECTION_KEY "direction"
#define TO_VIRTUAL "to-virtual"
#define BATCH_NORM_EPSILON 1e-5F

/* PyTorch keeps its fixed blur filters among the weights, and refuses a file without them. */
static gboolean add_blur_filter(VsTensorSet *model, const VsGenerator *stage, int index,
                                GError **error)
{
    const VsLayer *layer = &stage->layers[index];
    const int size = layer->kind == VS_LAYER_DOWN ? 3 : 4;
    const float *taps = size == 3 ? (const float[]){1, 2, 1} : (const float[]){1, 3, 3, 1};
    g_autofree char *key = vs_generator_key(stage, index);
    g_autofree char *name = g_strconcat(key, ".filt", NULL);
    VsTensor *filter =
        vs_tensor_set_add(model, name, 4, (gint64[]){layer->channels, 1, size, size}, error);

    for (gsize i = 0; filter && i < filter->count; i++)
        filter->data[i] = taps[i % size] * taps[i / size % size] / 16.0F;
    return filter != NULL;
}

const char *const vs_batch_norm_parts[] = {"weight", "bias", "running_mean", "running_var"};

static void describe(VsTensorSet *model, const VsGeneratorLayout *layout, VsSize scale)
{
    g_autofree char *size = g_strdup_printf("%dx%d", scale.width, scale.height);
    g_autofree char *architecture = g_strdup_printf(
        "resnet width=%d blocks=%d down=%s up=%s%s", layout->width, layout->blocks,
        layout->blur_down ? "antialiased" : "strided", layout->blur_up ? "antialiased" : "strided",
        layout->chained ? " stages=2" : "");

    vs_tensor_set_put_text(model, VERSION_KEY, VERSION);
    vs_tensor_set_put_text(model, "architecture", architecture);
    if (scale.width > 0)
        vs_tensor_set_put_text(model, SCALE_KEY, size);
}

VsTensorSet *vs_model_export(VsStore *store, const VsBlock *block, const VsGenerator *generator,
                             VsSize scale, GError **error)
{
    g_autoptr(VsTensorSet) model = vs_tensor_set_new();

    if (!vs_store_save(store, block, "", model, error))
        return NULL;
    for (int i = 0; i < vs_generator_stage_count(generator); i++) {
        const VsGenerator stage = vs_generator_stage(generator, i);

        for (int index = 0; index < stage.count; index++) {
            const VsLayerKind kind = stage.layers[index].kind;

            if ((kind == VS_LAYER_DOWN || kind == VS_LAYER_UP) &&
                !add_blur_filter(model, &stage, index, error))
                return NULL;
        }
    }
    describe(model, &generator->layout, scale);
    return g_steal_pointer(&model);
}

void vs_model_mark_to_virtual(VsTensorSet *model)
{
    vs_tensor_set_put_text(model, DIRECTION_KEY, TO_VIRTUAL);
}

gboolean vs_model_is_to_virtual(const VsTensorSet *model)
{
    return g_strcmp0(vs_tensor_set_text(model, DIRECTION_KEY), TO_VIRTUAL) == 0;
}

static G_GNUC_PRINTF(2, 3) const VsTensor *find(const VsTensorSet *set, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *name = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return vs_tensor_set_find(set, name);
}

/* A copy under the keys that a generator has without DataParallel around it or dropout in it. */
static VsTensorSet *with_plain_keys(const VsTensorSet *model, GError **error)
{
    g_autoptr(VsTensorSet) plain = vs_tensor_set_new();
    gboolean dropout = FALSE;

    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];

        dropout |= tensor->rank == 4 && g_str_has_suffix(tensor->name, ".conv_block.6.weight");
    }
    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];
        const gsize wrapper = g_str_has_prefix(tensor->name, "module.") ? strlen("module.") : 0;
        g_autoptr(GString) key = g_string_new(tensor->name + wrapper);

        if (dropout) {
            g_string_replace(key, ".conv_block.6.", ".conv_block.5.", 1);
            g_string_replace(key, ".conv_block.7.", ".conv_block.6.", 1);
        }

        VsTensor *copy = vs_tensor_set_add(plain, key->str, tensor->rank, tensor->dims, error);

        if (!copy)
            return NULL;
        if (tensor->count > 0)
            memcpy(copy->data, tensor->data, tensor->count * sizeof(float));
    }
    return g_steal_pointer(&plain);
}

static gboolean refuse_other_network(const VsTensorSet *model, GError **error)
{
    const VsTensor *first = vs_tensor_set_find(model, "model.0.weight");

    if (vs_tensor_set_find(model, "model.model.0.weight"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is a U-Net generator; only ResNet generators can be read"));
    if ((first && first->rank == 4) || vs_tensor_set_find(model, "mlp_0.0.weight"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is a discriminator or a projection head; choose the generator, "
                         "whose name has “net_G” in it"));
    if (vs_tensor_set_find(model, "G.model.1.weight") ||
        vs_tensor_set_find(model, "G.0.model.1.weight"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is a training checkpoint; choose the run’s model.safetensors"));
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not a generator of CUT or CycleGAN"));
}

static gboolean read_layout(const VsTensorSet *model, VsGeneratorLayout *layout, GError **error)
{
    const gboolean chained = vs_tensor_set_find(model, "0.model.1.weight") != NULL;
    const char *layers = chained ? "0.model" : "model";
    const VsTensor *first = find(model, "%s.1.weight", layers);

    if (!first || first->rank != 4 || first->dims[0] < 1 || first->dims[0] > 1024)
        return refuse_other_network(model, error);
    if (first->dims[1] != 3)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This generator does not take colour pictures of three channels"));

    *layout = (VsGeneratorLayout){
        .width = (int)first->dims[0],
        .blur_down = !find(model, "%s.7.weight", layers),
        .norm = find(model, "%s.1.bias", layers) ? VS_NORM_INSTANCE : VS_NORM_NONE,
        .chained = chained,
    };
    if (find(model, "%s.2.weight", layers))
        layout->norm = VS_NORM_STORED;

    const int first_block = vs_generator(*layout, "G", 0.0F).first_block;

    while (find(model, "%s.%d.conv_block.1.weight", layers, first_block + layout->blocks))
        layout->blocks++;
    if (layout->blocks > VS_MAX_BLOCKS)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This generator has more than %d blocks"),
                       VS_MAX_BLOCKS);
    layout->blur_up = !find(model, "%s.%d.weight", layers, first_block + layout->blocks);
    return TRUE;
}

/* Turns the batch norm `layer` into the mean and scale that vs_normalize() takes. */
static gboolean add_stored_moments(VsTensorSet *model, const char *layer, GError **error)
{
    const VsTensor *gain = find(model, "%s.weight", layer);
    const VsTensor *shift = find(model, "%s.bias", layer);
    const VsTensor *mean = find(model, "%s.running_mean", layer);
    const VsTensor *variance = find(model, "%s.running_var", layer);
    g_autofree char *name = g_strconcat(layer, ".moments", NULL);
    VsTensor *moments = vs_tensor_set_add(model, name, 1, &(gint64){2 * gain->count}, error);

    for (gsize c = 0; moments && c < gain->count; c++) {
        const float exact = gain->data[c] / sqrtf(variance->data[c] + BATCH_NORM_EPSILON);
        /* The shift passes through the scale, which therefore must not be zero. */
        const float scale = fabsf(exact) < 1e-20F ? 1e-20F : exact;

        moments->data[c] = mean->data[c] - (shift->data[c] / scale);
        moments->data[gain->count + c] = scale;
    }
    return moments != NULL;
}

static gboolean declare(VsStateDict *dict, const char *layer, const char *part, int rank,
                        const gint64 *dims, GError **error)
{
    g_autofree char *name = g_strjoin(".", layer, part, NULL);

    return vs_tensor_set_add(dict->tensors, name, rank, dims, error) != NULL;
}

static gboolean declare_convolution(VsStateDict *dict, const char *name, const VsLayer *layer,
                                    int inputs, GError **error)
{
    const VsGenerator *generator = &dict->generator;
    const gboolean transposed = layer->kind == VS_LAYER_TRANSPOSED;
    const gboolean last = layer == &generator->layers[generator->count - 2];
    const gint64 dims[] = {transposed ? inputs : layer->channels,
                           transposed ? layer->channels : inputs, layer->size, layer->size};

    return declare(dict, name, "weight", 4, dims, error) &&
           ((!last && generator->layout.norm != VS_NORM_INSTANCE) ||
            declare(dict, name, "bias", 1, &(gint64){layer->channels}, error));
}

static gboolean declare_norm(VsStateDict *dict, const char *name, gint64 channels, GError **error)
{
    if (dict->generator.layout.norm != VS_NORM_STORED)
        return TRUE;
    for (int i = 0; i < VS_BATCH_NORM_PARTS; i++)
        if (!declare(dict, name, vs_batch_norm_parts[i], 1, &channels, error))
            return FALSE;
    return declare(dict, name, "num_batches_tracked", 0, &channels, error);
}

static gboolean declare_half_block(VsStateDict *dict, const char *name, int first, int channels,
                                   GError **error)
{
    const VsLayer layer = {VS_LAYER_CONVOLVE, channels, 3, 1, 0};
    g_autofree char *convolution = g_strdup_printf("%s.conv_block.%d", name, first + 1);
    g_autofree char *norm = g_strdup_printf("%s.conv_block.%d", name, first + 2);

    return declare_convolution(dict, convolution, &layer, channels, error) &&
           declare_norm(dict, norm, channels, error);
}

static gboolean declare_layer(VsStateDict *dict, const VsGenerator *stage, int index,
                              GError **error)
{
    const VsLayer *layer = &dict->generator.layers[index];
    g_autofree char *name = vs_generator_key(stage, index);

    switch (layer->kind) {
    case VS_LAYER_CONVOLVE:
    case VS_LAYER_TRANSPOSED:
        return declare_convolution(dict, name, layer, layer[-1].channels, error);
    case VS_LAYER_NORM:
        return declare_norm(dict, name, layer->channels, error);
    case VS_LAYER_DOWN:
    case VS_LAYER_UP:
        return add_blur_filter(dict->tensors, stage, index, error);
    case VS_LAYER_BLOCK:
        return declare_half_block(dict, name, 0, layer->channels, error) &&
               declare_half_block(dict, name, 4, layer->channels, error);
    default:
        return TRUE;
    }
}

/* Blur filters are constant, and only training reads a batch norm's count. */
static gboolean fill_tensor(VsTensor *tensor, const VsTensorSet *model, GError **error)
{
    if (tensor->rank == 0 || g_str_has_suffix(tensor->name, ".filt"))
        return TRUE;

    const char *name = tensor->name;
    const VsTensor *stored = vs_tensor_set_find(model, name);

    if (!stored)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” is missing"), name);
    if (stored->rank != tensor->rank ||
        memcmp(stored->dims, tensor->dims, tensor->rank * sizeof *tensor->dims) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” has the wrong shape"), name);
    for (gsize i = 0; i < tensor->count; i++) {
        tensor->data[i] = stored->data[i];
        if (!isfinite(tensor->data[i]))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The tensor “%s” holds values that are not finite"), name);
    }
    return TRUE;
}

/* Weights that the generator would leave unread belong to some other network. */
static gboolean check_all_read(const VsStateDict *dict, const VsTensorSet *model, GError **error)
{
    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];

        if (tensor->rank > 1 && !g_str_has_suffix(tensor->name, ".filt") &&
            !vs_tensor_set_find(dict->tensors, tensor->name))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The tensor “%s” has no place in a generator of CUT or CycleGAN"),
                           tensor->name);
    }
    return TRUE;
}

static gboolean read_scale(const VsTensorSet *model, VsSize *scale, GError **error)
{
    const char *version = vs_tensor_set_text(model, VERSION_KEY);
    const char *size = version ? vs_tensor_set_text(model, SCALE_KEY) : NULL;

    if (version && !g_str_equal(version, VERSION))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This model needs a newer version of Verisim"));
    return !size || vs_size_parse(size, scale, NULL) ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("The model’s scale “%s” is not a size"), size);
}

static gboolean read_state_dict(VsStateDict *dict, const VsTensorSet *model, GError **error)
{
    VsGeneratorLayout layout = {0};
    g_autoptr(VsTensorSet) plain =
        read_scale(model, &dict->scale, error) ? with_plain_keys(model, error) : NULL;

    if (!plain || !read_layout(plain, &layout, error))
        return FALSE;
    dict->generator = vs_generator(layout, "G", 0.0F);
    for (int i = 0; i < vs_generator_stage_count(&dict->generator); i++) {
        const VsGenerator stage = vs_generator_stage(&dict->generator, i);

        for (int index = 0; index < stage.count; index++)
            if (!declare_layer(dict, &stage, index, error))
                return FALSE;
    }
    if (!check_all_read(dict, plain, error))
        return FALSE;
    for (guint i = 0; i < dict->tensors->tensors->len; i++)
        if (!fill_tensor(dict->tensors->tensors->pdata[i], plain, error))
            return FALSE;
    describe(dict->tensors, &layout, dict->scale);
    if (vs_model_is_to_virtual(model))
        vs_model_mark_to_virtual(dict->tensors);
    return TRUE;
}

VsStateDict *vs_state_dict_new(const VsTensorSet *model, GError **error)
{
    VsStateDict *dict = g_new0(VsStateDict, 1);

    dict->tensors = vs_tensor_set_new();
    if (!read_state_dict(dict, model, error))
        g_clear_pointer(&dict, vs_state_dict_free);
    return dict;
}

void vs_state_dict_free(VsStateDict *dict)
{
    vs_tensor_set_free(dict->tensors);
    g_free(dict);
}

static gboolean load_weights(VsStore *store, VsTensorSet *model, const VsGenerator *generator,
                             GError **error)
{
    g_autoptr(VsGraph) graph = vs_graph_new(store, 0);
    const VsShape smallest = {1, 2 * VS_GENERATOR_SHRINKS, 2 * VS_GENERATOR_SHRINKS, 3};

    /* Building it once declares its weights. */
    vs_generate(generator, vs_zeros(graph, smallest, VS_F32));

    VsBlock *block = vs_store_block(store, generator->block);

    for (guint i = 0; i < block->entries->len; i++) {
        const char *key = ((const VsEntry *)block->entries->pdata[i])->key;
        g_autofree char *layer = g_strndup(key, strrchr(key, '.') - key);

        if (g_str_has_suffix(key, ".moments") && !add_stored_moments(model, layer, error))
            return FALSE;
    }
    return vs_store_load(store, block, "", model, error);
}

gboolean vs_model_import(VsStore *store, const VsTensorSet *model, VsGenerator *generator,
                         VsSize *scale, GError **error)
{
    g_autoptr(VsStateDict) dict = vs_state_dict_new(model, error);

    if (!dict)
        return FALSE;
    *generator = dict->generator;
    *scale = dict->scale;
    return load_weights(store, dict->tensors, generator, error);
}
