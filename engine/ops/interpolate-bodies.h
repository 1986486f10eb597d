#pragma once

#include "engine/ops/body.h"

/* Keys' kernel with PyTorch's constant of -0.75. */
VS_BODY float vs_cubic_weight(float d)
{
    return d <= 1.0F ? (((1.25F * d) - 2.25F) * d * d) + 1.0F
                     : -0.75F * (((((d - 5.0F) * d) + 8.0F) * d) - 4.0F);
}

/* The weight of tap `k` of resized row `i`, and which of the `from` original rows it reads. */
VS_BODY float vs_interpolation_tap(const VsAttributes *how, int i, int k, int from, int *index)
{
    const float at = (how->a * (float)i) + how->b;
    const int tap = (int)floorf(at) + k + 1 - (how->size / 2);
    const float distance = fabsf(at - (float)tap);

    *index = vs_clamp_index(tap, from);
    return how->size == 4 ? vs_cubic_weight(distance) : 1.0F - distance;
}

VS_BODY void vs_interpolate_lanes(const VsKernelArgs *args, int row, int column, int lane,
                                  int lanes)
{
    const VsAttributes *how = &args->attributes;
    const bool back = how->kind == 1;
    const int height = args->out.shape.h;
    const int in_height = args->in[0].shape.h;
    const int y = row % height;
    const int reach = how->size / 2;
    int first = back ? 0 : y;
    int end = back ? in_height : y + 1;
    VsReal *out = vs_row(&args->out, row) + column + lane;
    float sum[VS_LANE_BLOCK];

    /* Only these resized rows can have read row y. */
    if (back && how->a > 0.0F) {
        first = vs_max(first, (int)(((float)(y - reach) - how->b) / how->a) - 1);
        end = vs_min(end, (int)(((float)(y + reach) - how->b) / how->a) + 2);
    }
    for (int c = 0; c < lanes; c++)
        sum[c] = 0.0F;
    for (int i = first; i < end; i++) {
        for (int k = 0; k < how->size; k++) {
            int index;
            const float weight = vs_interpolation_tap(how, i, k, back ? height : in_height, &index);

            if (back && index != y)
                continue;

            const VsReal *in =
                vs_row(&args->in[0], ((row / height) * in_height) + (back ? i : index)) + lane;

            VS_VECTORIZE
            for (int c = 0; c < lanes; c++)
                sum[c] += weight * vs_load(in[c]);
        }
    }
    for (int c = 0; c < lanes; c++)
        out[c] = vs_store(sum[c]);
}

VS_BODY void vs_body_interpolate(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_interpolate_lanes);
}
