#pragma once

#include "engine/ops/body.h"

/* The row of `picture` that `tap` reads for `row`, or NULL if that lies in the padding. */
VS_BODY const VsReal *vs_tapped_row(const VsOperand *picture, int row, int tap, int dilation)
{
    const int shift = ((tap / 3) - 1) * dilation;
    const int y = (row % picture->shape.h) + shift;

    return y >= 0 && y < picture->shape.h ? vs_row(picture, row + shift) : NULL;
}

VS_BODY void vs_depthwise_pixel(const VsKernelArgs *args, int row, int x, int lane, int lanes)
{
    const int64_t channels = args->out.shape.c;
    const int dilation = args->attributes.size;
    VsReal *out = vs_row(&args->out, row) + (x * channels) + lane;
    float sum[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        sum[c] = 0.0F;
    VS_UNROLL
    for (int tap = 0; tap < VS_DEPTHWISE_TAPS; tap++) {
        const VsReal *in = vs_tapped_row(&args->in[0], row, tap, dilation);
        const float *weights = (const float *)args->in[1].data + (tap * channels) + lane;
        const int from = x + (((tap % 3) - 1) * dilation);

        if (!in || from < 0 || from >= args->out.shape.w)
            continue;
        VS_VECTORIZE
        for (int c = 0; c < lanes; c++)
            sum[c] += weights[c] * vs_load(in[(from * channels) + lane + c]);
    }
    VS_VECTORIZE
    for (int c = 0; c < lanes; c++)
        out[c] = vs_store(sum[c]);
}

VS_BODY void vs_body_depthwise(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_depthwise_pixel);
}

/* One row's part of one tap's gradient. */
VS_BODY void vs_depthwise_sum(const VsKernelArgs *args, int row, int tap, int lane, int lanes)
{
    const int64_t channels = args->out.shape.c;
    const int shift = ((tap % 3) - 1) * args->attributes.size;
    const VsReal *gradient = vs_row(&args->in[0], row) + lane;
    const VsReal *in = vs_tapped_row(&args->in[1], row, tap, args->attributes.size);
    const int end = in ? args->in[0].shape.w - vs_max(shift, 0) : 0;
    float *out = vs_row_f32(&args->out, row) + (tap * channels) + lane;
    float sum[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        sum[c] = 0.0F;
    VS_READ_AHEAD
    for (int x = vs_max(-shift, 0); x < end; x++) {
        VS_VECTORIZE
        for (int c = 0; c < lanes; c++) {
            sum[c] += vs_load(gradient[(x * channels) + c]) *
                      vs_load(in[((x + shift) * channels) + lane + c]);
        }
    }
    for (int c = 0; c < lanes; c++)
        out[c] = sum[c];
}

VS_BODY void vs_body_depthwise_sums(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_depthwise_sum);
}
