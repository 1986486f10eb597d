/* What the writers of ONNX models share. The macros add to `graph`. */
#pragma once

#include "engine/media/onnx-graph.h"

#define NODE(type, ...) vs_onnx_node(graph, type, (const char *const[]){__VA_ARGS__, NULL})
#define INTS(...) vs_onnx_ints(graph, VS_ONNX_LIST(gint64, __VA_ARGS__))
#define FLOATS(...) vs_onnx_floats(graph, VS_ONNX_LIST(float, __VA_ARGS__))
#define DOUBLES(...) vs_onnx_doubles(graph, VS_ONNX_LIST(double, __VA_ARGS__))
#define SET_INTS(name, ...) vs_onnx_set_ints(graph, name, VS_ONNX_LIST(gint64, __VA_ARGS__))

/* Antialiased resampling is all that needs the newer one. */
enum { VS_ONNX_OPSET = 13, VS_ONNX_RESAMPLING_OPSET = 18 };

/* The tensor LAYER.PART. NULL for a bias that the layer lacks, which ends a node's inputs. */
const char *vs_onnx_weights(VsOnnxGraph *graph, const VsTensorSet *tensors, const char *layer,
                            const char *part);
const char *vs_onnx_batch_norm(VsOnnxGraph *graph, const VsTensorSet *tensors, const char *layer,
                               const char *x);
/* The height and width of `x`. */
const char *vs_onnx_sides(VsOnnxGraph *graph, const char *x);
/* The shape of `x` with those in place of its own. */
const char *vs_onnx_shape_with(VsOnnxGraph *graph, const char *x, const char *sides);
/* As vs_image_resize(). */
const char *vs_onnx_resize(VsOnnxGraph *graph, const char *x, const char *sides);
