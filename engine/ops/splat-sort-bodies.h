/* A stable counting sort. A cell is one chunk's share of one bucket, so a CPU passes over a chunk
 * once, while a GPU has a thread for each bucket. */
#pragma once

#include "engine/ops/splat-project-bodies.h"

VS_BODY int32_t *vs_row_i32(const VsOperand *operand, int row)
{
    return (int32_t *)operand->data + vs_row_start(operand, row);
}

VS_BODY int vs_item_at(const VsKernelArgs *args, int place)
{
    return args->in[1].data ? vs_row_i32(&args->in[1], 0)[place] : place;
}

VS_BODY VsBuckets vs_buckets_of(const VsKernelArgs *args, int item)
{
    if (args->attributes.kind == VS_DEAL_BY_TILE)
        return ((const VsSplat *)args->in[0].data)[item].tiles;

    const uint32_t key = vs_to_bits(*vs_plane_at(&args->in[0], VS_FOOTPRINT_DEPTH, item));
    const int digit = (int)(key >> (VS_DIGIT_BITS * args->attributes.stride)) & (VS_DIGITS - 1);
    const VsBuckets buckets = {digit, digit + 1, 0, 1};

    return buckets;
}

/* Advances the cursor of each of the span's buckets past the chunk's items in it. Given a `list`,
 * it leaves them there. */
VS_BODY void vs_deal_chunk(const VsKernelArgs *args, VsSpan span, int32_t *cursors, int32_t *list)
{
    const int columns = args->attributes.shape.c;
    const int end = vs_min((span.row + 1) * VS_DEAL_CHUNK, (int)args->attributes.offset);

    for (int place = span.row * VS_DEAL_CHUNK; place < end; place++) {
        const int item = vs_item_at(args, place);
        const VsBuckets buckets = vs_buckets_of(args, item);
        const int right = vs_min(buckets.right, span.c1);

        for (int y = vs_max(buckets.top, span.x0); y < vs_min(buckets.bottom, span.x1); y++) {
            for (int x = vs_max(buckets.left, span.c0); x < right; x++) {
                const int slot = cursors[(y * columns) + x]++;

                if (list && slot < args->attributes.size)
                    list[slot] = item;
            }
        }
    }
}

VS_BODY void vs_body_splat_tally(const VsKernelArgs *args, VsSpan span)
{
    int32_t *counts = vs_row_i32(&args->out, span.row);

    for (int y = span.x0; y < span.x1; y++) {
        for (int x = span.c0; x < span.c1; x++)
            counts[(y * args->out.shape.c) + x] = 0;
    }
    vs_deal_chunk(args, span, counts, NULL);
}

/* Each row is the sum of the input's rows above it. */
VS_BODY void vs_body_splat_totals(const VsKernelArgs *args, VsSpan span)
{
    const int64_t pitch = args->out.row_pitch;
    const int32_t *counts = vs_row_i32(&args->in[0], 0);
    int32_t *totals = vs_row_i32(&args->out, 0);

    for (int i = span.c0; i < span.c1; i++)
        totals[i] = 0;
    for (int row = 0; row < args->in[0].shape.h; row++, counts += pitch, totals += pitch) {
        VS_VECTORIZE
        for (int i = span.c0; i < span.c1; i++)
            totals[pitch + i] = vs_min(totals[i] + counts[i], VS_LARGEST_TOTAL);
    }
}

VS_BODY void vs_body_splat_deal(const VsKernelArgs *args, VsSpan span)
{
    const int32_t *earlier = vs_row_i32(&args->in[2], span.row);
    const int32_t *starts = vs_row_i32(&args->in[3], 0);
    int32_t *list = vs_row_i32(&args->out, 0);
    int32_t *cursors = list + args->attributes.size + vs_row_start(&args->in[2], span.row);

    for (int y = span.x0; y < span.x1; y++) {
        const int row = y * args->attributes.shape.c;

        VS_VECTORIZE
        for (int i = row + span.c0; i < row + span.c1; i++)
            cursors[i] = starts[i] + earlier[i];
    }
    vs_deal_chunk(args, span, cursors, list);
}
