#pragma once

#include "engine/ops/body.h"

VS_BODY void vs_body_decode(const VsKernelArgs *args, VsSpan span)
{
    const VsShape shape = args->out.shape;
    const bool planes = args->attributes.kind != VS_DECODE_COLORS;
    const bool any_class = args->attributes.kind == VS_DECODE_LABELLED;
    const uint32_t *pixels =
        (const uint32_t *)args->in[0].data + vs_row_start(&args->in[0], span.row);
    const uint32_t flags = ((const uint32_t *)args->in[1].data)[span.row / shape.h];
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const uint32_t pixel = pixels[flags & VS_DECODE_MIRRORED ? shape.w - 1 - x : x];
        const int shown_class = flags & VS_DECODE_UNLABELLED ? shape.c : (int)(pixel >> 24);

        for (int c = span.c0; c < span.c1; c++) {
            const bool lit = any_class ? shown_class < shape.c : shown_class == c;

            out[((int64_t)x * shape.c) + c] =
                vs_store(planes ? (float)lit : VS_LEVEL_TO_VALUE((pixel >> (8 * c)) & 0xffU));
        }
    }
}
