/* A convolution and its two transposes are one op, whose `kind` is a VsDirection. The transposes
 * are told their result's `shape`. */
#include "engine/ops/op.h"

VsConvolution vs_convolution_of(const VsValue *value)
{
    const VsShape first = value->inputs[0]->shape;
    const VsShape second = value->inputs[1]->shape;
    VsConvolution convolution = {
        .input = first,
        .filter = second,
        .output = value->shape,
        .stride = value->attributes.stride,
        .pad_y = value->attributes.pad_y,
        .pad_x = value->attributes.pad_x,
        .type = value->inputs[0]->type,
        .bias = value->inputs[2] != NULL,
    };

    if (value->attributes.kind != VS_CONVOLVE_FORWARD) {
        const gboolean to_input = value->attributes.kind == VS_CONVOLVE_INPUT;

        convolution.output = first;
        convolution.input = to_input ? value->shape : second;
        convolution.filter = to_input ? second : value->shape;
    }
    return convolution;
}

static VsShape output_shape(const VsConvolution *of)
{
    g_assert(of->input.c == of->filter.c);
    g_assert(of->input.h + (2 * of->pad_y) >= of->filter.h);
    g_assert(of->input.w + (2 * of->pad_x) >= of->filter.w);
    return (VsShape){
        of->input.n,
        ((of->input.h + (2 * of->pad_y) - of->filter.h) / of->stride) + 1,
        ((of->input.w + (2 * of->pad_x) - of->filter.w) / of->stride) + 1,
        of->filter.n,
    };
}

static void convolve_shape(VsValue *value)
{
    value->shape = value->attributes.shape;

    const VsConvolution convolution = vs_convolution_of(value);

    if (value->attributes.kind == VS_CONVOLVE_FORWARD)
        value->shape = output_shape(&convolution);
    else
        g_assert(vs_shape_equal(output_shape(&convolution), convolution.output));
    if (value->attributes.kind == VS_CONVOLVE_FILTER)
        value->type = VS_F32;
}

/* Where a device cannot convolve in bf16, the pictures are widened around an f32 convolution. */
static VsValue *convolve(VsAttributes attributes, VsValue *x, VsValue *filter, VsValue *bias)
{
    const VsType computed = x->graph->store->backend->info.native_bf16 ? x->type : VS_F32;

    return vs_cast(VS_APPLY(convolve, attributes, vs_cast(x, computed), filter, bias), x->type);
}

static VsValue *convolve_gradient(VsValue *value, VsValue *gradient, int input)
{
    if (input == 2)
        return vs_bias_gradient(gradient);

    const gboolean forward = value->attributes.kind == VS_CONVOLVE_FORWARD;
    VsValue *x = value->inputs[0];
    VsAttributes attributes = value->attributes;

    g_assert(value->attributes.kind != VS_CONVOLVE_FILTER);
    attributes.shape = value->inputs[input]->shape;
    if (input == 0) {
        attributes.kind = forward ? VS_CONVOLVE_INPUT : VS_CONVOLVE_FORWARD;
        return VS_APPLY(convolve, attributes, gradient, value->inputs[1]);
    }
    attributes.kind = VS_CONVOLVE_FILTER;
    return VS_APPLY(convolve, attributes, forward ? gradient : x, forward ? x : gradient);
}

static VsPlan *convolve_plan(const VsValue *value, VsBackend *backend, GError **error)
{
    const VsConvolution convolution = vs_convolution_of(value);

    return backend->plan_convolution(backend, &convolution, (VsDirection)value->attributes.kind,
                                     !(value->graph->optimizations & VS_OPTIMIZE_CONVOLUTION),
                                     error);
}

const VsOp vs_op_convolve = {.name = "convolve",
                             .kind = VS_OP_LIBRARY,
                             .shape = convolve_shape,
                             .gradient = convolve_gradient,
                             .plan = convolve_plan};

VsValue *vs_convolve(VsValue *x, VsValue *filter, VsValue *bias, int stride, int pad)
{
    return convolve(
        VS_WITH(.kind = VS_CONVOLVE_FORWARD, .stride = stride, .pad_y = pad, .pad_x = pad), x,
        filter, bias);
}

VsValue *vs_convolve_same(VsValue *x, VsValue *filter, VsValue *bias, int stride)
{
    return convolve(VS_WITH(.kind = VS_CONVOLVE_FORWARD, .stride = stride,
                            .pad_y = filter->shape.h / 2, .pad_x = filter->shape.w / 2),
                    x, filter, bias);
}

VsValue *vs_convolve_transposed(VsValue *x, VsValue *filter, int stride, int pad)
{
    const VsShape shape = {x->shape.n, x->shape.h * stride, x->shape.w * stride, filter->shape.c};

    return convolve(VS_WITH(.kind = VS_CONVOLVE_INPUT, .shape = shape, .stride = stride,
                            .pad_y = pad, .pad_x = pad),
                    x, filter, NULL);
}
