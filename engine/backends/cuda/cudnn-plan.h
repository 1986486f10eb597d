/* Choosing one of cuDNN's engines for a convolution. It follows the heuristics and times nothing,
 * so one card and library version always get the same plan, and with it the same bits. */
#pragma once

#include "engine/backends/backend.h"
#include "engine/backends/cuda/descriptors.h"

/* The names of the tensors, in the order that a variant pack lists them. */
enum { VS_CUDNN_INPUT = 1, VS_CUDNN_FILTER, VS_CUDNN_OUTPUT };

/* The card to plan for: the one behind a handle, or with no GPU at hand, a profile of one. */
typedef struct {
    cudnnHandle_t handle;
    cudnnBackendDescriptor_t profile;
} VsCudnnTarget;

typedef struct {
    VsDescriptors descriptors;
    cudnnBackendDescriptor_t plan;
    gint64 workspace_bytes;
    gboolean tensor_cores;

    VsCudnnTarget target;
    VsConvolution of;
    VsDirection direction;
    int passed_over; /* engines that planned, but would not run */
    gint64 max_workspace;
} VsCudnnPlan;

/* All three tensors have the convolution's type, and no bias is added. Clear `plan->descriptors`
 * whatever the outcome. */
gboolean vs_cudnn_plan(VsCudnnPlan *plan, VsCudnnTarget target, const VsConvolution *convolution,
                       VsDirection direction, GError **error);
/* Replaces a plan that cuDNN refuses to run by the next best that fits in `workspace_bytes`. */
gboolean vs_cudnn_plan_next(VsCudnnPlan *plan, gint64 workspace_bytes, GError **error);
