#pragma once

#include "engine/ops/body.h"

/* A pixel and its right-hand neighbours already lie side by side, so this is a shifted copy. */
VS_BODY void vs_body_unfold_columns(const VsKernelArgs *args, VsSpan span)
{
    const int channels = args->in[0].shape.c;
    const int row_length = args->in[0].shape.w * channels;
    const int64_t unfolded = args->out.shape.c;
    const VsReal *in = vs_row(&args->in[0], span.row);
    VsReal *out_row = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const int start = (x - args->attributes.pad_x) * channels;
        const int first = vs_min(vs_max(span.c0, -start), span.c1);
        const int end = vs_max(vs_min(span.c1, row_length - start), first);
        VsReal *out = out_row + (x * unfolded);

        for (int c = span.c0; c < first; c++)
            out[c] = 0;
        VS_VECTORIZE
        for (int c = first; c < end; c++)
            out[c] = in[start + c];
        for (int c = end; c < span.c1; c++)
            out[c] = 0;
    }
}

VS_BODY void vs_body_fold_columns(const VsKernelArgs *args, VsSpan span)
{
    const VsShape unfolded = args->in[0].shape;
    const int64_t channels = args->out.shape.c;
    const float *bias = (const float *)args->in[1].data;
    const VsReal *in = vs_row(&args->in[0], span.row);
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const int64_t centre = x + args->attributes.pad_x;
        const int first = vs_max(0, (int)centre - unfolded.w + 1);
        const int end = vs_min(args->attributes.size, (int)centre + 1);

        for (int c = span.c0; c < span.c1; c++) {
            float sum = bias ? bias[c] : 0.0F;

            for (int k = first; k < end; k++)
                sum += vs_load(in[((centre - k) * unfolded.c) + (k * channels) + c]);
            out[(x * channels) + c] = vs_store(sum);
        }
    }
}

/* Between a filter [K, rows, columns, C] and its columns, last first, as [columns K, rows, 1, C].
 * The grid follows the first form; `kind` is 1 for the way back to it. */
VS_BODY void vs_body_stack_filter_columns(const VsKernelArgs *args, VsSpan span)
{
    const bool back = args->attributes.kind == 1;
    const VsOperand *filter = back ? &args->out : &args->in[0];
    const VsOperand *stack = back ? &args->in[0] : &args->out;
    const VsShape shape = filter->shape;

    for (int x = span.x0; x < span.x1; x++) {
        float *plain = vs_row_f32(filter, span.row) + ((int64_t)x * shape.c);
        float *stacked = vs_row_f32(stack, ((shape.w - 1 - x) * shape.n * shape.h) + span.row);
        const float *in = back ? stacked : plain;
        float *out = back ? plain : stacked;

        for (int c = span.c0; c < span.c1; c++)
            out[c] = in[c];
    }
}
