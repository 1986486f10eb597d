/* When the unpadded tensor lies inside the padded one, only its rim needs any work. */
#pragma once

#include "engine/ops/body.h"

VS_BODY void vs_body_reflect(const VsKernelArgs *args, VsSpan span)
{
    const VsShape inner = args->in[0].shape;
    const int64_t channels = inner.c;
    const int pad = args->attributes.size;
    const int image = span.row / args->out.shape.h;
    const int y = (span.row % args->out.shape.h) - pad;
    const bool middle_is_done = args->in_place && y >= 0 && y < inner.h;
    const VsReal *in = vs_row(&args->in[0], (image * inner.h) + vs_reflect_index(y, inner.h));
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const VsReal *from = in + (vs_reflect_index(x - pad, inner.w) * channels);

        if (middle_is_done && x >= pad && x < pad + inner.w) {
            x = pad + inner.w - 1;
            continue;
        }
        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++)
            out[(x * channels) + c] = from[c];
    }
}

/* The padded positions that show `index`: its own, then its mirror images. Returns their number. */
VS_BODY int vs_reflections(int index, int length, int pad, int positions[3])
{
    int count = 0;

    positions[count++] = index + pad;
    if (index >= 1 && index <= pad)
        positions[count++] = pad - index;
    if (index <= length - 2 && index >= length - 1 - pad)
        positions[count++] = pad + (2 * length) - 2 - index;
    return count;
}

VS_BODY void vs_body_reflect_gradient(const VsKernelArgs *args, VsSpan span)
{
    const VsShape inner = args->out.shape;
    const int64_t channels = inner.c;
    const int pad = args->attributes.size;
    const int first_row = (span.row / inner.h) * args->in[0].shape.h;
    int ys[3];
    int xs[3];
    const int y_count = vs_reflections(span.row % inner.h, inner.h, pad, ys);
    VsReal *out_row = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const int x_count = vs_reflections(x, inner.w, pad, xs);
        VsReal *out = out_row + (x * channels);

        for (int k = args->in_place ? 1 : 0; k < y_count * x_count; k++) {
            const VsReal *from =
                vs_row(&args->in[0], first_row + ys[k / x_count]) + (xs[k % x_count] * channels);

            VS_VECTORIZE
            for (int c = span.c0; c < span.c1; c++)
                out[c] = k == 0 ? from[c] : vs_store(vs_load(out[c]) + vs_load(from[c]));
        }
    }
}
