#include "engine/nets/model-file.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define VERSION_KEY "verisim_model"
#define VERSION "1"
#define SCALE_KEY "scale"
#define BATCH_NORM_EPSILON 1e-5F

/* PyTorch keeps its fixed blur filters among the weights, and refuses a file without them. */
static gboolean add_blur_filter(VsTensorSet *model, int index, const VsLayer *layer, GError **error)
{
    const int size = layer->kind == VS_LAYER_DOWN ? 3 : 4;
    const float *taps = size == 3 ? (const float[]){1, 2, 1} : (const float[]){1, 3, 3, 1};
    g_autofree char *name = g_strdup_printf("model.%d.filt", index);
    VsTensor *filter =
        vs_tensor_set_add(model, name, 4, (gint64[]){layer->channels, 1, size, size}, error);

    for (gsize i = 0; filter && i < filter->count; i++)
        filter->data[i] = taps[i % size] * taps[i / size % size] / 16.0F;
    return filter != NULL;
}

VsTensorSet *vs_model_export(VsStore *store, const VsBlock *block, const VsGenerator *generator,
                             VsSize scale, GError **error)
{
    const VsGeneratorLayout *layout = &generator->layout;
    g_autoptr(VsTensorSet) model = vs_tensor_set_new();
    g_autofree char *size = g_strdup_printf("%dx%d", scale.width, scale.height);
    g_autofree char *architecture = g_strdup_printf(
        "resnet width=%d blocks=%d down=%s up=%s", layout->width, layout->blocks,
        layout->blur_down ? "antialiased" : "strided", layout->blur_up ? "antialiased" : "strided");

    if (!vs_store_save(store, block, "", model, error))
        return NULL;
    for (int i = 0; i < generator->count; i++) {
        const VsLayer *layer = &generator->layers[i];

        if ((layer->kind == VS_LAYER_DOWN || layer->kind == VS_LAYER_UP) &&
            !add_blur_filter(model, i, layer, error))
            return NULL;
    }
    vs_tensor_set_put_text(model, VERSION_KEY, VERSION);
    vs_tensor_set_put_text(model, "architecture", architecture);
    vs_tensor_set_put_text(model, SCALE_KEY, size);
    return g_steal_pointer(&model);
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
    if (vs_tensor_set_find(model, "G.model.1.weight"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is a training checkpoint; choose the run’s model.safetensors"));
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not a generator of CUT or CycleGAN"));
}

static gboolean read_layout(const VsTensorSet *model, VsGeneratorLayout *layout, GError **error)
{
    const VsTensor *first = vs_tensor_set_find(model, "model.1.weight");

    if (!first || first->rank != 4 || first->dims[0] < 1 || first->dims[0] > 1024)
        return refuse_other_network(model, error);
    if (first->dims[1] != 3)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This generator does not take colour pictures of three channels"));

    *layout = (VsGeneratorLayout){
        .width = (int)first->dims[0],
        .blur_down = !vs_tensor_set_find(model, "model.7.weight"),
        .norm = vs_tensor_set_find(model, "model.1.bias") ? VS_NORM_INSTANCE : VS_NORM_NONE,
    };
    if (vs_tensor_set_find(model, "model.2.weight"))
        layout->norm = VS_NORM_STORED;

    const int first_block = vs_generator(*layout, "G", 0.0F).first_block;

    while (find(model, "model.%d.conv_block.1.weight", first_block + layout->blocks))
        layout->blocks++;
    if (layout->blocks > VS_MAX_BLOCKS)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This generator has more than %d blocks"),
                       VS_MAX_BLOCKS);
    layout->blur_up = !find(model, "model.%d.weight", first_block + layout->blocks);
    return TRUE;
}

/* Turns the batch norm `layer` into the mean and scale that vs_normalize() takes. */
static gboolean add_stored_moments(VsTensorSet *model, const char *layer, GError **error)
{
    const VsTensor *gain = find(model, "%s.weight", layer);
    const VsTensor *shift = find(model, "%s.bias", layer);
    const VsTensor *mean = find(model, "%s.running_mean", layer);
    const VsTensor *variance = find(model, "%s.running_var", layer);

    if (!gain || !shift || !mean || !variance || shift->count != gain->count ||
        mean->count != gain->count || variance->count != gain->count)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The norm “%s” is not a complete batch norm"),
                       layer);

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

/* Weights that the generator would leave unread belong to some other network. */
static gboolean check_all_read(const VsStore *store, const VsTensorSet *model, GError **error)
{
    for (guint i = 0; i < model->tensors->len; i++) {
        const VsTensor *tensor = model->tensors->pdata[i];
        g_autofree char *name = g_strconcat("G.", tensor->name, NULL);

        if (tensor->rank > 1 && !g_str_has_suffix(name, ".filt") &&
            !g_hash_table_contains(store->entries, name))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The tensor “%s” has no place in a generator of CUT or CycleGAN"),
                           tensor->name);
    }
    return TRUE;
}

static gboolean load_weights(VsStore *store, VsTensorSet *model, const VsGenerator *generator,
                             GError **error)
{
    g_autoptr(VsGraph) graph = vs_graph_new(store, 0);
    const VsShape smallest = {1, 2 * VS_GENERATOR_SHRINKS, 2 * VS_GENERATOR_SHRINKS, 3};

    /* Building it once declares its weights. */
    vs_generator_layers(generator, 0, generator->count, vs_zeros(graph, smallest, VS_F32));

    VsBlock *block = vs_store_block(store, generator->block);

    for (guint i = 0; i < block->entries->len; i++) {
        const char *key = ((const VsEntry *)block->entries->pdata[i])->key;
        g_autofree char *layer = g_strndup(key, strrchr(key, '.') - key);

        if (g_str_has_suffix(key, ".moments") && !add_stored_moments(model, layer, error))
            return FALSE;
    }
    return check_all_read(store, model, error) && vs_store_load(store, block, "", model, error);
}

gboolean vs_model_import(VsStore *store, const VsTensorSet *model, VsGenerator *generator,
                         VsSize *scale, GError **error)
{
    const char *version = vs_tensor_set_text(model, VERSION_KEY);
    const char *size = version ? vs_tensor_set_text(model, SCALE_KEY) : NULL;
    VsGeneratorLayout layout = {0};

    *scale = (VsSize){0, 0};
    if (version && !g_str_equal(version, VERSION))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This model needs a newer version of Verisim"));
    if (size && !vs_size_parse(size, scale, NULL))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The model’s scale “%s” is not a size"), size);

    g_autoptr(VsTensorSet) plain = with_plain_keys(model, error);

    if (!plain || !read_layout(plain, &layout, error))
        return FALSE;
    *generator = vs_generator(layout, "G", 0.0F);
    return load_weights(store, plain, generator, error);
}
