/* Runs a plan from nothing but its descriptors, by the sums that cuDNN's manual gives. */
#include "tests/gpu/double/descriptor.h"

#define VS_REAL_IS_BF16
#include "engine/ops/body.h"

enum { X, W, Y, TENSORS };

typedef struct {
    void *data;
    gint64 dims[4], strides[4];
    gsize count;
} Tensor;

typedef struct {
    Tensor tensors[TENSORS];
    int result;
    gboolean bf16;
    gint64 pads[2], steps[2];
    void *workspace;
} Convolution;

static const struct {
    cudnnBackendDescriptorType_t type;
    cudnnBackendAttributeName_t tensors[TENSORS], window, beta;
} operations[TENSORS] = {
#define NAME(part) CUDNN_ATTR_OPERATION_CONVOLUTION_##part
    [X] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
           {NAME(BWD_DATA_DX), NAME(BWD_DATA_W), NAME(BWD_DATA_DY)},
           NAME(BWD_DATA_CONV_DESC),
           NAME(BWD_DATA_BETA)},
    [W] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
           {NAME(BWD_FILTER_X), NAME(BWD_FILTER_DW), NAME(BWD_FILTER_DY)},
           NAME(BWD_FILTER_CONV_DESC),
           NAME(BWD_FILTER_BETA)},
    [Y] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
           {NAME(FORWARD_X), NAME(FORWARD_W), NAME(FORWARD_Y)},
           NAME(FORWARD_CONV_DESC),
           NAME(FORWARD_BETA)},
};

static gint64 offset_in(const Tensor *tensor, gint64 n, gint64 c, gint64 y, gint64 x)
{
    return (n * tensor->strides[0]) + (c * tensor->strides[1]) + (y * tensor->strides[2]) +
           (x * tensor->strides[3]);
}

/* Adds the terms of one output element and one tap of the filter, over all input channels. */
static void add_terms(const Convolution *of, double *const values[TENSORS],
                      const gint64 starts[TENSORS])
{
    double *x = values[X] + starts[X];
    double *w = values[W] + starts[W];
    double *y = values[Y] + starts[Y];
    const gint64 x_step = of->tensors[X].strides[1];
    const gint64 w_step = of->tensors[W].strides[1];

    for (gint64 c = 0; c < of->tensors[X].dims[1]; c++, x += x_step, w += w_step) {
        if (of->result == Y)
            *y += *x * *w;
        else if (of->result == X)
            *x += *y * *w;
        else
            *w += *y * *x;
    }
}

static void add_pixel(const Convolution *of, double *const values[TENSORS], gint64 n, gint64 p,
                      gint64 q)
{
    const Tensor *t = of->tensors;

    for (gint64 tap = 0; tap < t[W].dims[2] * t[W].dims[3]; tap++) {
        const gint64 r = tap / t[W].dims[3];
        const gint64 s = tap % t[W].dims[3];
        const gint64 h = (p * of->steps[0]) - of->pads[0] + r;
        const gint64 w = (q * of->steps[1]) - of->pads[1] + s;

        if (h < 0 || h >= t[X].dims[2] || w < 0 || w >= t[X].dims[3])
            continue;
        for (gint64 k = 0; k < t[Y].dims[1]; k++)
            add_terms(of, values,
                      (gint64[]){offset_in(&t[X], n, 0, h, w), offset_in(&t[W], k, 0, r, s),
                                 offset_in(&t[Y], n, k, p, q)});
    }
}

static void convolve(const void *data)
{
    const Convolution *of = data;
    const Tensor *result = &of->tensors[of->result];
    const gint64 *dims = of->tensors[Y].dims;
    double *values[TENSORS];

    memset(of->workspace, 0xff, VS_DOUBLE_WORKSPACE_BYTES);
    for (int i = 0; i < TENSORS; i++) {
        const Tensor *tensor = &of->tensors[i];

        values[i] = g_new0(double, tensor->count);
        for (gsize j = 0; tensor != result && j < tensor->count; j++)
            values[i][j] =
                of->bf16 ? vs_load(((VsReal *)tensor->data)[j]) : ((float *)tensor->data)[j];
    }
    for (gint64 pixel = 0; pixel < dims[0] * dims[2] * dims[3]; pixel++)
        add_pixel(of, values, pixel / dims[3] / dims[2], pixel / dims[3] % dims[2],
                  pixel % dims[3]);
    for (gsize j = 0; j < result->count; j++) {
        if (of->bf16)
            ((VsReal *)result->data)[j] = vs_store((float)values[of->result][j]);
        else
            ((float *)result->data)[j] = (float)values[of->result][j];
    }
    for (int i = 0; i < TENSORS; i++)
        g_free(values[i]);
}

static gint64 number(const VsDoubleDescriptor *descriptor, cudnnBackendAttributeName_t name)
{
    return *(const gint64 *)vs_double_attribute(descriptor, name);
}

static Tensor bind_tensor(const VsDoubleDescriptor *descriptor, const VsDoubleDescriptor *pack,
                          gboolean *bf16)
{
    const gint64 *names = vs_double_attribute(pack, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
    void *const *pointers = vs_double_attribute(pack, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS);
    const cudnnDataType_t *type = vs_double_attribute(descriptor, CUDNN_ATTR_TENSOR_DATA_TYPE);
    Tensor tensor = {0};

    memcpy(tensor.dims, vs_double_attribute(descriptor, CUDNN_ATTR_TENSOR_DIMENSIONS),
           sizeof tensor.dims);
    memcpy(tensor.strides, vs_double_attribute(descriptor, CUDNN_ATTR_TENSOR_STRIDES),
           sizeof tensor.strides);
    for (int i = 0; i < TENSORS; i++) {
        if (names[i] == number(descriptor, CUDNN_ATTR_TENSOR_UNIQUE_ID))
            tensor.data = pointers[i];
    }
    tensor.count = 1 + (gsize)offset_in(&tensor, tensor.dims[0] - 1, tensor.dims[1] - 1,
                                        tensor.dims[2] - 1, tensor.dims[3] - 1);
    *bf16 = *type == CUDNN_DATA_BFLOAT16;
    VS_RULE(vs_double_on_device(tensor.data, tensor.count * (*bf16 ? 2 : 4)));
    VS_RULE((guintptr)tensor.data % number(descriptor, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT) == 0);
    VS_RULE(!*bf16 || vs_double.capability >= 80);
    return tensor;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t executionPlan,
                                  cudnnBackendDescriptor_t variantPack)
{
    const VsDoubleDescriptor *engine =
        vs_double_part(executionPlan, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
    const VsDoubleDescriptor *operation = vs_double_part(
        vs_double_part(engine, CUDNN_ATTR_ENGINE_OPERATION_GRAPH), CUDNN_ATTR_OPERATIONGRAPH_OPS);
    Convolution of = {.workspace = *(void *const *)vs_double_attribute(
                          variantPack, CUDNN_ATTR_VARIANT_PACK_WORKSPACE)};

    while (of.result < Y && operations[of.result].type != operation->type)
        of.result++;

    const VsDoubleDescriptor *window = vs_double_part(operation, operations[of.result].window);

    for (int i = 0; i < TENSORS; i++)
        of.tensors[i] = bind_tensor(vs_double_part(operation, operations[of.result].tensors[i]),
                                    variantPack, &of.bf16);
    memcpy(of.pads, vs_double_attribute(window, CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS),
           sizeof of.pads);
    memcpy(of.steps, vs_double_attribute(window, CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES),
           sizeof of.steps);
    VS_RULE(vs_double_is(handle, "cudnn") && ((VsDoubleDescriptor *)variantPack)->finalized);
    if (number(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX) == VS_ENGINE_REFUSES_TO_RUN)
        return CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM;
    VS_RULE(number(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX) == VS_ENGINE_GOOD);
    VS_RULE(*(const float *)vs_double_attribute(operation, operations[of.result].beta) == 0.0F);
    VS_RULE(*(const cudnnConvolutionMode_t *)vs_double_attribute(
                window, CUDNN_ATTR_CONVOLUTION_CONV_MODE) == CUDNN_CROSS_CORRELATION);
    VS_RULE(vs_double_on_device(of.workspace, VS_DOUBLE_WORKSPACE_BYTES));
    VS_MAY_FAIL(CUDNN_STATUS_EXECUTION_FAILED);
    vs_double_enqueue(handle->stream, convolve, &of, sizeof of);
    return CUDNN_STATUS_SUCCESS;
}
