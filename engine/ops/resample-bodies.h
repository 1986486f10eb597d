/* Fixed separable filters that halve or double a picture, each as a gather of a few taps. */
#pragma once

#include "engine/ops/body.h"

enum { VS_MAX_TAPS = 4 };

typedef struct {
    int index[VS_MAX_TAPS];
    float weight[VS_MAX_TAPS];
} VsTaps;

VS_BODY int vs_tap_count(VsResample filter)
{
    switch (filter) {
    case VS_RESAMPLE_BLUR_DOWN:
        return 3;
    case VS_RESAMPLE_BILINEAR_UP_TRANSPOSED:
        return 4;
    case VS_RESAMPLE_POOL_TRANSPOSED:
        return 1;
    default:
        return 2;
    }
}

/* Tap `k` of output `i` along one axis, which has `from` inputs and `to` outputs. An index may lie
 * outside the input: the caller clamps it. */
VS_BODY float vs_tap(VsResample filter, int i, int k, int from, int to, int *index)
{
    switch (filter) {
    case VS_RESAMPLE_BLUR_DOWN:
        *index = vs_reflect_index((2 * i) - 1 + k, from);
        return k == 1 ? 0.5F : 0.25F;
    case VS_RESAMPLE_BLUR_DOWN_TRANSPOSED:
        *index = (i + k) / 2;
        /* An odd pixel next to an edge was read twice, once through the mirror. */
        if (i % 2 == 1 && i == (k == 0 ? 1 : to - 2))
            return 0.5F;
        return *index < from ? 0.25F : 0.0F;
    case VS_RESAMPLE_BILINEAR_UP:
        *index = (i / 2) + (k * (i % 2 == 1 ? 1 : -1));
        return k == 0 ? 0.75F : 0.25F;
    case VS_RESAMPLE_BILINEAR_UP_TRANSPOSED:
        *index = (2 * i) - 1 + k;
        return k == 1 || k == 2 ? 0.75F : 0.25F;
    case VS_RESAMPLE_POOL:
        /* An odd side that rounds up is preceded by a zero. */
        *index = (2 * i) + k - (2 * to > from ? 1 : 0);
        return *index >= 0 ? 0.5F : 0.0F;
    default:
        *index = (i + (2 * from > to ? 1 : 0)) / 2;
        return *index < from ? 0.5F : 0.0F;
    }
}

VS_BODY VsTaps vs_taps(VsResample filter, int i, int from, int to)
{
    VsTaps taps = {{0}, {0.0F}};

    VS_UNROLL
    for (int k = 0; k < vs_tap_count(filter); k++) {
        taps.weight[k] = vs_tap(filter, i, k, from, to, &taps.index[k]);
        taps.index[k] = vs_clamp_index(taps.index[k], from);
    }
    return taps;
}

VS_BODY void vs_resample_span(const VsKernelArgs *args, VsSpan span, VsResample filter)
{
    const VsShape from = args->in[0].shape;
    const VsShape to = args->out.shape;
    const int64_t channels = to.c;
    const int count = vs_tap_count(filter);
    const VsTaps ys = vs_taps(filter, span.row % to.h, from.h, to.h);
    const VsReal *rows[VS_MAX_TAPS];
    VsReal *out = vs_row(&args->out, span.row);

    VS_UNROLL
    for (int k = 0; k < count; k++)
        rows[k] = vs_row(&args->in[0], ((span.row / to.h) * from.h) + ys.index[k]);
    for (int x = span.x0; x < span.x1; x++) {
        const VsTaps xs = vs_taps(filter, x, from.w, to.w);

        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++) {
            float sum = 0.0F;

            VS_UNROLL
            for (int j = 0; j < count; j++) {
                float along = 0.0F;

                VS_UNROLL
                for (int k = 0; k < count; k++)
                    along += xs.weight[k] * vs_load(rows[j][(xs.index[k] * channels) + c]);
                sum += ys.weight[j] * along;
            }
            out[(x * channels) + c] = vs_store(sum);
        }
    }
}

VS_BODY void vs_body_resample(const VsKernelArgs *args, VsSpan span)
{
    VS_UNROLL
    for (int filter = 0; filter <= VS_RESAMPLE_POOL_TRANSPOSED; filter++) {
        /* Unrolled, this gives each filter a loop of its own with constant taps. */
        if (filter == args->attributes.kind)
            vs_resample_span(args, span, (VsResample)filter);
    }
}
