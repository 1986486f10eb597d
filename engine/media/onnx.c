#include "engine/media/onnx.h"

#include "engine/base/scale.h"
#include "engine/media/onnx-parts.h"

enum { ROWS = 2, COLUMNS = 3 };

const char *vs_onnx_weights(VsOnnxGraph *graph, const VsTensorSet *tensors, const char *layer,
                            const char *part)
{
    g_autofree char *name = g_strjoin(".", layer, part, NULL);
    const VsTensor *tensor = vs_tensor_set_find(tensors, name);

    return tensor ? vs_onnx_tensor(graph, tensor) : NULL;
}

static const char *reflect(VsOnnxGraph *graph, const char *x, int pad)
{
    vs_onnx_set_text(graph, "mode", "reflect");
    return NODE("Pad", x, INTS(0, 0, pad, pad, 0, 0, pad, pad));
}

static const char *convolve(VsOnnxGraph *graph, const VsStateDict *model, const char *name,
                            const VsLayer *layer, const char *x)
{
    const gboolean transposed = layer->kind == VS_LAYER_TRANSPOSED;
    const char *filter = vs_onnx_weights(graph, model->tensors, name, "weight");
    const char *bias = vs_onnx_weights(graph, model->tensors, name, "bias");

    SET_INTS("kernel_shape", layer->size, layer->size);
    SET_INTS("strides", layer->stride, layer->stride);
    SET_INTS("pads", layer->pad, layer->pad, layer->pad, layer->pad);
    if (transposed)
        SET_INTS("output_padding", 1, 1);
    return NODE(transposed ? "ConvTranspose" : "Conv", x, filter, bias);
}

static const char *filled(VsOnnxGraph *graph, int count, float number)
{
    float *numbers = g_new(float, count);

    for (int i = 0; i < count; i++)
        numbers[i] = number;

    const char *name = vs_onnx_floats(graph, numbers, count);

    g_free(numbers);
    return name;
}

const char *vs_onnx_batch_norm(VsOnnxGraph *graph, const VsTensorSet *tensors, const char *layer,
                               const char *x)
{
    const char *inputs[VS_BATCH_NORM_PARTS + 2] = {x};

    for (int i = 0; i < VS_BATCH_NORM_PARTS; i++)
        inputs[i + 1] = vs_onnx_weights(graph, tensors, layer, vs_batch_norm_parts[i]);
    return vs_onnx_node(graph, "BatchNormalization", inputs);
}

/* ONNX's default epsilon is PyTorch's. */
static const char *normalize(VsOnnxGraph *graph, const VsStateDict *model, const char *name,
                             int channels, const char *x)
{
    const char *inputs[4] = {x};

    if (model->generator.layout.norm == VS_NORM_NONE)
        return x;
    if (model->generator.layout.norm == VS_NORM_INSTANCE) {
        inputs[1] = filled(graph, channels, 1.0F);
        inputs[2] = filled(graph, channels, 0.0F);
        return vs_onnx_node(graph, "InstanceNormalization", inputs);
    }
    return vs_onnx_batch_norm(graph, model->tensors, name, x);
}

static const char *half_block(VsOnnxGraph *graph, const VsStateDict *model, const char *name,
                              int first, int channels, const char *x)
{
    const VsLayer layer = {VS_LAYER_CONVOLVE, channels, 3, 1, 0};
    g_autofree char *convolution = g_strdup_printf("%s.conv_block.%d", name, first + 1);
    g_autofree char *norm = g_strdup_printf("%s.conv_block.%d", name, first + 2);

    x = convolve(graph, model, convolution, &layer, reflect(graph, x, 1));
    return normalize(graph, model, norm, channels, x);
}

static const char *add_layer(VsOnnxGraph *graph, const VsStateDict *model, const VsGenerator *stage,
                             int index, const char *x)
{
    const VsLayer *layer = &stage->layers[index];
    g_autofree char *name = vs_generator_key(stage, index);
    const char *half = NULL;

    switch (layer->kind) {
    case VS_LAYER_REFLECT:
        return reflect(graph, x, 3);
    case VS_LAYER_CONVOLVE:
    case VS_LAYER_TRANSPOSED:
        return convolve(graph, model, name, layer, x);
    case VS_LAYER_NORM:
        return normalize(graph, model, name, layer->channels, x);
    case VS_LAYER_RELU:
        return NODE("Relu", x);
    case VS_LAYER_DOWN:
        x = reflect(graph, x, 1);
        SET_INTS("kernel_shape", 3, 3);
        SET_INTS("strides", 2, 2);
        vs_onnx_set_int(graph, "group", layer->channels);
        return NODE("Conv", x, vs_onnx_weights(graph, model->tensors, name, "filt"));
    case VS_LAYER_UP:
        vs_onnx_set_text(graph, "mode", "linear");
        return NODE("Resize", x, "", FLOATS(1, 1, 2, 2));
    case VS_LAYER_BLOCK:
        half = NODE("Relu", half_block(graph, model, name, 0, layer->channels, x));
        return NODE("Add", x, half_block(graph, model, name, 4, layer->channels, half));
    case VS_LAYER_TANH:
        return NODE("Tanh", x);
    }
    g_assert_not_reached();
}

static const char *add_layers(VsOnnxGraph *graph, const VsStateDict *model, const char *x)
{
    for (int i = 0; i < vs_generator_stage_count(&model->generator); i++) {
        const VsGenerator stage = vs_generator_stage(&model->generator, i);

        for (int index = 0; index < stage.count; index++)
            x = add_layer(graph, model, &stage, index, x);
    }
    return x;
}

static const char *part_of(VsOnnxGraph *graph, const char *list, int first, int end)
{
    const char *from = INTS(first);

    return NODE("Slice", list, from, INTS(end));
}

static const char *join(VsOnnxGraph *graph, const char *first, const char *second)
{
    vs_onnx_set_int(graph, "axis", 0);
    return NODE("Concat", first, second);
}

const char *vs_onnx_sides(VsOnnxGraph *graph, const char *x)
{
    return part_of(graph, NODE("Shape", x), ROWS, COLUMNS + 1);
}

const char *vs_onnx_shape_with(VsOnnxGraph *graph, const char *x, const char *sides)
{
    return join(graph, part_of(graph, NODE("Shape", x), 0, ROWS), sides);
}

static const char *cast(VsOnnxGraph *graph, const char *x, int type)
{
    vs_onnx_set_int(graph, "to", type);
    return NODE("Cast", x);
}

/* The next height and width that a generator takes. */
static const char *valid_sides(VsOnnxGraph *graph, const char *sides)
{
    const char *multiple = INTS(VS_GENERATOR_SHRINKS);

    sides = NODE("Div", NODE("Add", sides, INTS(VS_GENERATOR_SHRINKS - 1)), multiple);
    return NODE("Mul", NODE("Max", sides, INTS(2)), multiple);
}

static const char *at_own_size(VsOnnxGraph *graph, const VsStateDict *model, const char *sides)
{
    const char *lack = NODE("Sub", valid_sides(graph, sides), sides);
    const char *pads = join(graph, INTS(0, 0, 0, 0, 0, 0), lack);

    vs_onnx_set_text(graph, "mode", "edge");

    const char *x = add_layers(graph, model, NODE("Pad", VS_ONNX_INPUT, pads));
    const char *origin = INTS(0, 0);

    return NODE("Slice", x, origin, sides, INTS(ROWS, COLUMNS));
}

/* The translator resamples pictures of 8 bits, so it clips and rounds at every stage. */
static const char *round_to_levels(VsOnnxGraph *graph, const char *x)
{
    const char *middle = FLOATS(127.5F);

    x = NODE("Round", NODE("Add", NODE("Mul", x, middle), middle));
    x = NODE("Relu", x);
    x = NODE("Min", x, FLOATS(255));
    return NODE("Div", NODE("Sub", x, middle), middle);
}

/* Across, and then down. */
const char *vs_onnx_resize(VsOnnxGraph *graph, const char *x, const char *sides)
{
    for (int axis = COLUMNS; axis >= ROWS; axis--) {
        const char *shape = NODE("Shape", x);
        const char *side = part_of(graph, sides, axis - ROWS, axis - ROWS + 1);
        const char *front = join(graph, part_of(graph, shape, 0, axis), side);
        const char *sizes =
            axis == COLUMNS ? front : join(graph, front, part_of(graph, shape, 3, 4));

        vs_onnx_set_text(graph, "mode", "cubic");
        vs_onnx_set_float(graph, "cubic_coeff_a", -0.5F);
        vs_onnx_set_int(graph, "antialias", 1);
        vs_onnx_set_int(graph, "exclude_outside", 1);
        x = round_to_levels(graph, NODE("Resize", x, "", "", sizes));
    }
    return x;
}

/* The sides are those of vs_size_covering() and vs_translator_to_scale(). */
static const char *at_scale(VsOnnxGraph *graph, const VsStateDict *model, const char *sides)
{
    const gint64 height = model->scale.height, width = model->scale.width;
    const char *own = cast(graph, sides, VS_ONNX_DOUBLE);
    const char *factor = NODE("ReduceMax", NODE("Div", DOUBLES(height, width), own));
    const char *cover = NODE("Mul", own, factor);

    cover = cast(graph, NODE("Add", cover, DOUBLES(0.5)), VS_ONNX_INT64);
    cover = NODE("Min", cover, INTS(VS_MAX_OVERHANG * height, VS_MAX_OVERHANG * width));
    cover = valid_sides(graph, NODE("Sub", cover, INTS(1)));

    const char *x = add_layers(graph, model, vs_onnx_resize(graph, VS_ONNX_INPUT, cover));

    return vs_onnx_resize(graph, round_to_levels(graph, x), sides);
}

gboolean vs_onnx_write(const VsStateDict *model, gboolean native, const char *path, GError **error)
{
    const gboolean has_scale = model->scale.width > 0, scaled = has_scale && !native;
    g_autoptr(VsOnnxGraph) graph = vs_onnx_graph_new();
    g_autofree char *scale = g_strdup_printf("%dx%d", model->scale.width, model->scale.height);
    const char *sides = vs_onnx_sides(graph, VS_ONNX_INPUT);
    const char *result = scaled ? at_scale(graph, model, sides) : at_own_size(graph, model, sides);
    const char *const metadata[] = {"values", "RGB from -1 to 1", has_scale ? "scale" : NULL, scale,
                                    NULL};

    return vs_onnx_graph_write(graph, (VsOnnxResult){"generator", result, 3},
                               scaled ? VS_ONNX_RESAMPLING_OPSET : VS_ONNX_OPSET, metadata, path,
                               error);
}
