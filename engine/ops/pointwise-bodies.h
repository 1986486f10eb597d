#pragma once

#include "engine/ops/body.h"

/* Written so that a NaN passes through, and is noticed in the loss. */
VS_BODY float vs_relu(float x, float slope)
{
    return x > 0.0F ? x : x * slope;
}

VS_BODY float vs_map_value(VsMap map, float x, float a, float b)
{
    switch (map) {
    case VS_MAP_AFFINE:
        return (a * x) + b;
    case VS_MAP_RELU:
        return vs_relu(x, a);
    case VS_MAP_TANH:
        return 1.0F - (2.0F / (vs_exp(2.0F * x) + 1.0F));
    case VS_MAP_SQUARE:
        return x * x;
    default:
        return powf(x < b ? b : x, a);
    }
}

/* `seen` is the output of ReLU and tanh, which lets their input go, and otherwise the input. */
VS_BODY float vs_map_slope(VsMap map, float seen, float a, float b)
{
    switch (map) {
    case VS_MAP_AFFINE:
        return a;
    case VS_MAP_RELU:
        return seen > 0.0F ? 1.0F : a;
    case VS_MAP_TANH:
        return 1.0F - (seen * seen);
    case VS_MAP_SQUARE:
        return 2.0F * seen;
    default:
        return seen <= b ? 0.0F : a * powf(seen, a - 1.0F);
    }
}

VS_BODY void vs_map_span(const VsKernelArgs *args, VsSpan span, VsMap map, bool gradient)
{
    const float a = args->attributes.a;
    const float b = args->attributes.b;
    const VsReal *in = vs_row(&args->in[0], span.row);
    const VsReal *seen = gradient ? vs_row(&args->in[1], span.row) : in;
    VsReal *out = vs_row(&args->out, span.row);

    VS_VECTORIZE
    for (int i = span.c0; i < span.c1; i++) {
        out[i] = vs_store(gradient ? vs_load(in[i]) * vs_map_slope(map, vs_load(seen[i]), a, b)
                                   : vs_map_value(map, vs_load(in[i]), a, b));
    }
}

/* Each case gets a loop of its own, with the choice compiled away. */
VS_BODY void vs_map_any(const VsKernelArgs *args, VsSpan span, bool gradient)
{
    switch (args->attributes.kind) {
    case VS_MAP_AFFINE:
        vs_map_span(args, span, VS_MAP_AFFINE, gradient);
        break;
    case VS_MAP_RELU:
        vs_map_span(args, span, VS_MAP_RELU, gradient);
        break;
    case VS_MAP_TANH:
        vs_map_span(args, span, VS_MAP_TANH, gradient);
        break;
    case VS_MAP_SQUARE:
        vs_map_span(args, span, VS_MAP_SQUARE, gradient);
        break;
    default:
        vs_map_span(args, span, VS_MAP_POWER, gradient);
    }
}

VS_BODY void vs_body_map(const VsKernelArgs *args, VsSpan span)
{
    vs_map_any(args, span, false);
}

VS_BODY void vs_body_map_gradient(const VsKernelArgs *args, VsSpan span)
{
    vs_map_any(args, span, true);
}

VS_BODY void vs_combine(const VsKernelArgs *args, VsSpan span, bool product)
{
    const VsReal *a = vs_row(&args->in[0], span.row);
    const VsReal *b = vs_row(&args->in[1], span.row);
    VsReal *out = vs_row(&args->out, span.row);

    VS_VECTORIZE
    for (int i = span.c0; i < span.c1; i++)
        out[i] = vs_store(product ? vs_load(a[i]) * vs_load(b[i]) : vs_load(a[i]) + vs_load(b[i]));
}

VS_BODY void vs_body_add(const VsKernelArgs *args, VsSpan span)
{
    vs_combine(args, span, false);
}

VS_BODY void vs_body_multiply(const VsKernelArgs *args, VsSpan span)
{
    vs_combine(args, span, true);
}

VS_BODY void vs_body_divide(const VsKernelArgs *args, VsSpan span)
{
    const float factor = 1.0F / *vs_row_f32(&args->in[1], 0);
    const VsReal *in = vs_row(&args->in[0], span.row);
    VsReal *out = vs_row(&args->out, span.row);

    VS_VECTORIZE
    for (int i = span.c0; i < span.c1; i++)
        out[i] = vs_store(vs_load(in[i]) * factor);
}
