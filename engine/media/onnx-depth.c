/* The layers are those of nets/deeplab.c. Their sizes, and the ResNet's blocks, are read from the
 * tensors. */
#include "engine/media/onnx-depth.h"

#include "engine/media/onnx-parts.h"
#include "engine/nets/deeplab.h"
#include "engine/segment/depth.h"

typedef struct {
    VsOnnxGraph *graph;
    const VsTensorSet *model;
    GPtrArray *names;
} Net;

/* A convolution and its batch norm, by what their names add to a layer's. */
typedef struct {
    const char *convolution, *norm;
    int stride, dilation;
} Unit;

G_GNUC_PRINTF(2, 3) static const char *name(const Net *net, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(net->names, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return net->names->pdata[net->names->len - 1];
}

static const VsTensor *filter_of(const Net *net, const char *layer, const char *convolution)
{
    return vs_tensor_set_find(net->model, name(net, "%s.%s.weight", layer, convolution));
}

static const char *convolve(const Net *net, const char *layer, Unit unit, const char *x)
{
    VsOnnxGraph *graph = net->graph;
    const VsTensor *filter = filter_of(net, layer, unit.convolution);
    const char *weights = vs_onnx_tensor(graph, filter);
    const char *bias = unit.norm ? NULL : vs_onnx_weights(graph, net->model, layer, "0.bias");
    const gint64 pad = filter->dims[2] / 2 * unit.dilation;

    SET_INTS("strides", unit.stride, unit.stride);
    SET_INTS("dilations", unit.dilation, unit.dilation);
    SET_INTS("pads", pad, pad, pad, pad);
    vs_onnx_set_int(graph, "group", filter->dims[1] == 1 ? filter->dims[0] : 1);
    return NODE("Conv", x, weights, bias);
}

static const char *normed(const Net *net, const char *layer, Unit unit, const char *x)
{
    return vs_onnx_batch_norm(net->graph, net->model, name(net, "%s.%s", layer, unit.norm),
                              convolve(net, layer, unit, x));
}

static const char *rectified(const Net *net, const char *layer, Unit unit, const char *x)
{
    VsOnnxGraph *graph = net->graph;

    return NODE("Relu", normed(net, layer, unit, x));
}

static const char *block(const Net *net, const char *layer, int stride, int dilation, const char *x)
{
    VsOnnxGraph *graph = net->graph;
    const char *skip =
        filter_of(net, layer, "downsample.0")
            ? normed(net, layer, (Unit){"downsample.0", "downsample.1", stride, 1}, x)
            : x;

    if (filter_of(net, layer, "conv3")) {
        x = rectified(net, layer, (Unit){"conv1", "bn1", 1, 1}, x);
        x = rectified(net, layer, (Unit){"conv2", "bn2", stride, dilation}, x);
        x = normed(net, layer, (Unit){"conv3", "bn3", 1, 1}, x);
    } else {
        x = rectified(net, layer, (Unit){"conv1", "bn1", stride, dilation}, x);
        x = normed(net, layer, (Unit){"conv2", "bn2", 1, dilation}, x);
    }
    return NODE("Relu", NODE("Add", x, skip));
}

static const char *imagenet_colors(VsOnnxGraph *graph, const char *x)
{
    float gains[3], biases[3];

    vs_imagenet_scales(gains, biases);

    const char *shape = INTS(3, 1, 1);

    x = NODE("Mul", x, NODE("Reshape", vs_onnx_floats(graph, gains, 3), shape));
    return NODE("Add", x, NODE("Reshape", vs_onnx_floats(graph, biases, 3), shape));
}

static void encode(const Net *net, const char *x, const char *stages[VS_RESNET_STAGES])
{
    VsOnnxGraph *graph = net->graph;

    x = rectified(net, "encoder", (Unit){"conv1", "bn1", 2, 1}, imagenet_colors(graph, x));
    SET_INTS("kernel_shape", 3, 3);
    SET_INTS("strides", 2, 2);
    SET_INTS("pads", 1, 1, 1, 1);
    x = NODE("MaxPool", x);
    for (int stage = 0; stage < VS_RESNET_STAGES; stage++) {
        const gboolean dilated = stage == VS_RESNET_STAGES - 1;

        for (int i = 0; i < vs_resnet_blocks(vs_resnet_depth(net->model, "encoder."), stage); i++)
            x = block(net, name(net, "encoder.layer%d.%d", stage + 1, i),
                      i == 0 && stage > 0 && !dilated ? 2 : 1, dilated ? 2 : 1, x);
        stages[stage] = x;
    }
}

static const char *separable(const Net *net, const char *layer, int index, int dilation,
                             const char *x)
{
    x = convolve(net, layer, (Unit){name(net, "%d.0", index), "", 1, dilation}, x);
    return rectified(net, layer, (Unit){name(net, "%d.1", index), name(net, "%d", index + 1), 1, 1},
                     x);
}

static const char *enlarge(VsOnnxGraph *graph, const char *x, const char *like, const char *centres)
{
    const char *shape = vs_onnx_shape_with(graph, x, vs_onnx_sides(graph, like));

    vs_onnx_set_text(graph, "mode", "linear");
    vs_onnx_set_text(graph, "coordinate_transformation_mode", centres);
    return NODE("Resize", x, "", "", shape);
}

static const char *join(VsOnnxGraph *graph, const char *first, const char *second)
{
    vs_onnx_set_int(graph, "axis", 1);
    return NODE("Concat", first, second);
}

static const char *decode(const Net *net, const char *detail, const char *deep)
{
    static const Unit pointwise = {"0", "1", 1, 1};
    VsOnnxGraph *graph = net->graph;
    const char *x = rectified(net, "decoder.aspp.0.convs.0", pointwise, deep);
    const char *whole = rectified(net, "decoder.aspp.0.convs.4", (Unit){"1", "2", 1, 1},
                                  NODE("GlobalAveragePool", deep));

    for (int i = 1; i <= VS_DEEPLAB_DILATED_BRANCHES; i++)
        x = join(graph, x,
                 separable(net, name(net, "decoder.aspp.0.convs.%d", i), 0,
                           i * VS_DEEPLAB_DILATION_STEP, deep));
    x = join(graph, x, enlarge(graph, whole, deep, "half_pixel"));
    x = separable(net, "decoder.aspp", 1, 1,
                  rectified(net, "decoder.aspp.0.project", pointwise, x));
    x = enlarge(graph, x, detail, "align_corners");
    x = join(graph, x, rectified(net, "decoder.block1", pointwise, detail));
    return convolve(net, "segmentation_head", (Unit){"0", NULL, 1, 1},
                    separable(net, "decoder.block2", 0, 1, x));
}

gboolean vs_onnx_write_depth(const VsTensorSet *model, VsSize size, const char *path,
                             GError **error)
{
    g_autoptr(VsOnnxGraph) graph = vs_onnx_graph_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const Net net = {graph, model, names};
    const char *picture = vs_onnx_resize(graph, VS_ONNX_INPUT, INTS(size.height, size.width));
    const char *const metadata[] = {"values", "RGB from -1 to 1 in, depth in mm out", "scale",
                                    name(&net, "%dx%d", size.width, size.height), NULL};
    const char *stages[VS_RESNET_STAGES];

    encode(&net, picture, stages);

    const char *x = decode(&net, stages[0], stages[VS_RESNET_STAGES - 1]);

    x = enlarge(graph, enlarge(graph, x, picture, "align_corners"), VS_ONNX_INPUT, "half_pixel");
    x = NODE("Max", NODE("Exp", x), FLOATS(VS_NEAREST_DEPTH));
    x = NODE("Min", x, FLOATS(VS_FARTHEST_DEPTH));
    return vs_onnx_graph_write(graph, (VsOnnxResult){"depth", x, 1}, VS_ONNX_RESAMPLING_OPSET,
                               metadata, path, error);
}
