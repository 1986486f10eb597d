#pragma once

#include "engine/ops/pointwise-bodies.h"

VS_BODY void vs_rescale_span(const VsKernelArgs *args, VsSpan span, bool has_residual)
{
    const int64_t channels = args->out.shape.c;
    const float slope = args->attributes.a;
    const float *mean = vs_row_f32(&args->in[1], 0);
    const float *scale = mean + channels;
    const float *bias = vs_row_f32(&args->in[2], 0);
    const float *gain = bias + channels;
    const VsReal *in = vs_row(&args->in[0], span.row);
    const VsReal *residual = has_residual ? vs_row(&args->in[3], span.row) : in;
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++) {
            const int64_t i = (x * channels) + c;
            const float value = ((vs_load(in[i]) - mean[c]) * scale[c] * gain[c]) + bias[c];

            out[i] = vs_store(vs_relu(has_residual ? value + vs_load(residual[i]) : value, slope));
        }
    }
}

VS_BODY void vs_body_rescale(const VsKernelArgs *args, VsSpan span)
{
    if (args->in[3].data)
        vs_rescale_span(args, span, true);
    else
        vs_rescale_span(args, span, false);
}
