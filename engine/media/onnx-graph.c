#include "engine/media/onnx-graph.h"

#include "engine/base/file.h"
#include "engine/media/protobuf.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* The numbers of the fields in onnx.proto. */
enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER = 2, MODEL_PRODUCER_VERSION = 3, MODEL_GRAPH = 7 };
enum { MODEL_OPSET = 8, MODEL_METADATA = 14, OPSET_VERSION = 2, ENTRY_KEY = 1, ENTRY_VALUE = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_NAME = 3, NODE_TYPE = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_FLOAT = 2, ATTRIBUTE_INT = 3, ATTRIBUTE_TEXT = 4 };
enum { ATTRIBUTE_INTS = 8, ATTRIBUTE_TYPE = 20 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE = 2, TENSOR_NAME = 8, TENSOR_DATA = 9 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_DIM = 1, DIM_VALUE = 1, DIM_NAME = 2 };

enum { IR_VERSION = 8, ONNX_FLOAT = 1 };

struct VsOnnxGraph {
    GString *body;
    GString *attributes; /* of the next node */
    GPtrArray *names;
};

VsOnnxGraph *vs_onnx_graph_new(void)
{
    VsOnnxGraph *graph = g_new(VsOnnxGraph, 1);

    *graph = (VsOnnxGraph){g_string_new(NULL), g_string_new(NULL),
                           g_ptr_array_new_with_free_func(g_free)};
    return graph;
}

void vs_onnx_graph_free(VsOnnxGraph *graph)
{
    g_string_free(graph->body, TRUE);
    g_string_free(graph->attributes, TRUE);
    g_ptr_array_unref(graph->names);
    g_free(graph);
}

static const char *new_name(VsOnnxGraph *graph, const char *stem)
{
    char *name = g_strdup_printf("%s_%u", stem, graph->names->len);

    g_ptr_array_add(graph->names, name);
    return name;
}

static const char *add_constant(VsOnnxGraph *graph, const char *name, int type, int rank,
                                const gint64 *dims, const void *data, gsize size)
{
    g_autoptr(GString) tensor = g_string_new(NULL);

    for (int i = 0; i < rank; i++)
        vs_protobuf_int(tensor, TENSOR_DIMS, dims[i]);
    vs_protobuf_int(tensor, TENSOR_TYPE, type);
    vs_protobuf_text(tensor, TENSOR_NAME, name);
    vs_protobuf_bytes(tensor, TENSOR_DATA, data, size);
    vs_protobuf_part(graph->body, GRAPH_INITIALIZER, tensor);
    return name;
}

const char *vs_onnx_tensor(VsOnnxGraph *graph, const VsTensor *tensor)
{
    return add_constant(graph, tensor->name, ONNX_FLOAT, tensor->rank, tensor->dims, tensor->data,
                        tensor->count * sizeof(float));
}

static const char *add_vector(VsOnnxGraph *graph, int type, const void *numbers, gsize count,
                              gsize number_size)
{
    return add_constant(graph, new_name(graph, "constant"), type, 1, &(gint64){(gint64)count},
                        numbers, count * number_size);
}

const char *vs_onnx_floats(VsOnnxGraph *graph, const float *numbers, gsize count)
{
    return add_vector(graph, ONNX_FLOAT, numbers, count, sizeof *numbers);
}

const char *vs_onnx_doubles(VsOnnxGraph *graph, const double *numbers, gsize count)
{
    return add_vector(graph, VS_ONNX_DOUBLE, numbers, count, sizeof *numbers);
}

const char *vs_onnx_ints(VsOnnxGraph *graph, const gint64 *numbers, gsize count)
{
    return add_vector(graph, VS_ONNX_INT64, numbers, count, sizeof *numbers);
}

/* Each type of attribute is numbered one below the field that holds it. */
static void add_attribute(VsOnnxGraph *graph, const char *name, int field, GString *attribute)
{
    vs_protobuf_text(attribute, ATTRIBUTE_NAME, name);
    vs_protobuf_int(attribute, ATTRIBUTE_TYPE, field - 1);
    vs_protobuf_part(graph->attributes, NODE_ATTRIBUTE, attribute);
}

void vs_onnx_set_int(VsOnnxGraph *graph, const char *name, gint64 number)
{
    g_autoptr(GString) attribute = g_string_new(NULL);

    vs_protobuf_int(attribute, ATTRIBUTE_INT, number);
    add_attribute(graph, name, ATTRIBUTE_INT, attribute);
}

void vs_onnx_set_ints(VsOnnxGraph *graph, const char *name, const gint64 *numbers, gsize count)
{
    g_autoptr(GString) attribute = g_string_new(NULL);

    for (gsize i = 0; i < count; i++)
        vs_protobuf_int(attribute, ATTRIBUTE_INTS, numbers[i]);
    add_attribute(graph, name, ATTRIBUTE_INTS, attribute);
}

void vs_onnx_set_float(VsOnnxGraph *graph, const char *name, float number)
{
    g_autoptr(GString) attribute = g_string_new(NULL);

    vs_protobuf_float(attribute, ATTRIBUTE_FLOAT, number);
    add_attribute(graph, name, ATTRIBUTE_FLOAT, attribute);
}

void vs_onnx_set_text(VsOnnxGraph *graph, const char *name, const char *text)
{
    g_autoptr(GString) attribute = g_string_new(NULL);

    vs_protobuf_text(attribute, ATTRIBUTE_TEXT, text);
    add_attribute(graph, name, ATTRIBUTE_TEXT, attribute);
}

static void add_node(VsOnnxGraph *graph, const char *type, const char *const *inputs,
                     const char *output)
{
    GString *node = graph->attributes;

    for (; *inputs; inputs++)
        vs_protobuf_text(node, NODE_INPUT, *inputs);
    vs_protobuf_text(node, NODE_OUTPUT, output);
    vs_protobuf_text(node, NODE_NAME, output);
    vs_protobuf_text(node, NODE_TYPE, type);
    vs_protobuf_part(graph->body, GRAPH_NODE, node);
}

const char *vs_onnx_node(VsOnnxGraph *graph, const char *type, const char *const *inputs)
{
    const char *output = new_name(graph, type);

    add_node(graph, type, inputs, output);
    return output;
}

static void declare_pictures(VsOnnxGraph *graph, guint field, const char *name, int channels)
{
    static const char *const axes[] = {"batch", NULL, "height", "width"};
    g_autoptr(GString) inner = g_string_new(NULL);
    g_autoptr(GString) outer = g_string_new(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (axes[i])
            vs_protobuf_text(inner, DIM_NAME, axes[i]);
        else
            vs_protobuf_int(inner, DIM_VALUE, channels);
        vs_protobuf_part(outer, SHAPE_DIM, inner);
    }
    vs_protobuf_int(inner, TYPE_ELEMENT, ONNX_FLOAT);
    vs_protobuf_part(inner, TYPE_SHAPE, outer);
    vs_protobuf_part(outer, TYPE_TENSOR, inner);
    vs_protobuf_text(inner, VALUE_NAME, name);
    vs_protobuf_part(inner, VALUE_TYPE, outer);
    vs_protobuf_part(graph->body, field, inner);
}

gboolean vs_onnx_graph_write(VsOnnxGraph *graph, VsOnnxResult result, int opset,
                             const char *const *metadata, const char *path, GError **error)
{
    g_autoptr(GString) model = g_string_new(NULL);
    g_autoptr(GString) part = g_string_new(NULL);

    add_node(graph, "Identity", (const char *const[]){result.value, NULL}, VS_ONNX_OUTPUT);
    vs_protobuf_text(graph->body, GRAPH_NAME, result.network);
    declare_pictures(graph, GRAPH_INPUT, VS_ONNX_INPUT, 3);
    declare_pictures(graph, GRAPH_OUTPUT, VS_ONNX_OUTPUT, result.channels);

    vs_protobuf_int(model, MODEL_IR_VERSION, IR_VERSION);
    vs_protobuf_text(model, MODEL_PRODUCER, "Verisim");
    vs_protobuf_text(model, MODEL_PRODUCER_VERSION, VS_VERSION);
    vs_protobuf_part(model, MODEL_GRAPH, graph->body);
    vs_protobuf_int(part, OPSET_VERSION, opset);
    vs_protobuf_part(model, MODEL_OPSET, part);
    for (; *metadata; metadata += 2) {
        vs_protobuf_text(part, ENTRY_KEY, metadata[0]);
        vs_protobuf_text(part, ENTRY_VALUE, metadata[1]);
        vs_protobuf_part(model, MODEL_METADATA, part);
    }
    return vs_file_write(path, model->str, model->len, error);
}
