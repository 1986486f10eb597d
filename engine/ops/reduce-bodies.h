#pragma once

#include "engine/ops/body.h"

VS_BODY void vs_sum_run(const VsKernelArgs *args, int row, int run, int lane, int lanes)
{
    const int64_t channels = args->out.shape.c;
    const int length = args->attributes.size;
    const int end = vs_min((run + 1) * length, args->in[0].shape.w);
    const VsReal *in = vs_row(&args->in[0], row) + lane;
    const VsReal *factor = args->in[1].data ? vs_row(&args->in[1], row) + lane : NULL;
    float *out = vs_row_f32(&args->out, row) + (run * channels) + lane;
    float sum[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        sum[c] = 0.0F;
    VS_READ_AHEAD
    for (int x = run * length; x < end; x++) {
        const int64_t pixel = x * channels;

        if (factor) {
            VS_VECTORIZE
            for (int c = 0; c < lanes; c++)
                sum[c] += vs_load(in[pixel + c]) * vs_load(factor[pixel + c]);
        } else {
            VS_VECTORIZE
            for (int c = 0; c < lanes; c++)
                sum[c] += vs_load(in[pixel + c]);
        }
    }
    for (int c = 0; c < lanes; c++)
        out[c] = sum[c] * args->attributes.a;
}

VS_BODY void vs_body_sum_runs(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_sum_run);
}

VS_BODY void vs_body_spread_runs(const VsKernelArgs *args, VsSpan span)
{
    const int64_t channels = args->out.shape.c;
    const float scale = args->attributes.a;
    const float *sums = vs_row_f32(&args->in[0], span.row);
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const float *sum = sums + ((x / args->attributes.size) * channels);

        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++)
            out[(x * channels) + c] = vs_store(scale * sum[c]);
    }
}
