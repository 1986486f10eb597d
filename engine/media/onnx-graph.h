/* Building an ONNX model in its wire format, which is Protocol Buffers. Values are names, which
 * last as long as the graph. */
#pragma once

#include "engine/base/tensor-set.h"

typedef struct VsOnnxGraph VsOnnxGraph;

/* The graph's one input and output: batches of pictures, as floats in NCHW, of any size. */
#define VS_ONNX_INPUT "input"
#define VS_ONNX_OUTPUT "output"

enum { VS_ONNX_INT64 = 7, VS_ONNX_DOUBLE = 11 };

VsOnnxGraph *vs_onnx_graph_new(void);
void vs_onnx_graph_free(VsOnnxGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsOnnxGraph, vs_onnx_graph_free)

/* Constants. */
const char *vs_onnx_tensor(VsOnnxGraph *graph, const VsTensor *tensor);
const char *vs_onnx_floats(VsOnnxGraph *graph, const float *numbers, gsize count);
const char *vs_onnx_doubles(VsOnnxGraph *graph, const double *numbers, gsize count);
const char *vs_onnx_ints(VsOnnxGraph *graph, const gint64 *numbers, gsize count);

#define VS_ONNX_LIST(type, ...)                                                                    \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

/* Attributes, which go to the next node. */
void vs_onnx_set_int(VsOnnxGraph *graph, const char *name, gint64 number);
void vs_onnx_set_ints(VsOnnxGraph *graph, const char *name, const gint64 *numbers, gsize count);
void vs_onnx_set_float(VsOnnxGraph *graph, const char *name, float number);
void vs_onnx_set_text(VsOnnxGraph *graph, const char *name, const char *text);

/* `inputs` ends with NULL, and "" skips an optional one. */
const char *vs_onnx_node(VsOnnxGraph *graph, const char *type, const char *const *inputs);

typedef struct {
    const char *network; /* its name */
    const char *value;
    int channels;
} VsOnnxResult;

/* Ends the graph with `result`. `metadata` holds keys and values in turn, and ends with NULL. */
gboolean vs_onnx_graph_write(VsOnnxGraph *graph, VsOnnxResult result, int opset,
                             const char *const *metadata, const char *path, GError **error);
