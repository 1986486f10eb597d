/* Statistics come in pairs: a pixel of 2 C values holds C of the first kind, then C of the second.
 */
#pragma once

#include "engine/ops/pointwise-bodies.h"

/* Mean and summed squared deviation of each run. Values are centred on the run's first pixel, so
 * that a large mean does not swamp the variance. */
VS_BODY void vs_moments_of_run(const VsKernelArgs *args, int row, int run, int lane, int lanes)
{
    const int64_t channels = args->in[0].shape.c;
    const int start = run * VS_RUN_LENGTH;
    const int count = vs_min(VS_RUN_LENGTH, args->in[0].shape.w - start);
    const VsReal *first = vs_row(&args->in[0], row) + (start * channels) + lane;
    float *out = vs_row_f32(&args->out, row) + (run * channels * 2) + lane;
    float sum[VS_LANE_BLOCK];
    float squares[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        sum[c] = squares[c] = 0.0F;
    VS_READ_AHEAD
    for (int x = 1; x < count; x++) {
        VS_VECTORIZE
        for (int c = 0; c < lanes; c++) {
            const float centred = vs_load(first[(x * channels) + c]) - vs_load(first[c]);

            sum[c] += centred;
            squares[c] += centred * centred;
        }
    }
    VS_VECTORIZE
    for (int c = 0; c < lanes; c++) {
        const float shift = sum[c] / (float)count;

        out[c] = vs_load(first[c]) + shift;
        out[channels + c] = squares[c] - (shift * sum[c]);
    }
}

VS_BODY void vs_body_run_moments(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_moments_of_run);
}

/* The length of the next run, of a row that has `left` of its `width` pixels left. */
VS_BODY float vs_next_run(int *left, int width)
{
    const int count = vs_min(VS_RUN_LENGTH, *left);

    *left = *left > count ? *left - count : width;
    return (float)count;
}

/* Mean and inverse standard deviation of each image, from those of its runs. */
VS_BODY void vs_moments_of_image(const VsKernelArgs *args, int image, int column, int lane,
                                 int lanes)
{
    const VsShape runs = args->in[0].shape;
    const int64_t channels = runs.c / 2;
    const int width = args->attributes.size;
    const float share = 1.0F / ((float)runs.h * (float)width);
    const float *first = vs_row_f32(&args->in[0], image * runs.h) + lane;
    float *out = vs_row_f32(&args->out, image) + (column * channels * 2) + lane;
    float mean[VS_LANE_BLOCK];
    float squares[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        mean[c] = squares[c] = 0.0F;
    VS_READ_AHEAD
    for (int run = 0, left = width; run < runs.h * runs.w; run++) {
        const float count = vs_next_run(&left, width);
        const float *part = first + (run * channels * 2);

        VS_VECTORIZE
        for (int c = 0; c < lanes; c++)
            mean[c] += count * (part[c] - first[c]);
    }
    for (int c = 0; c < lanes; c++)
        mean[c] = first[c] + (mean[c] * share);
    VS_READ_AHEAD
    for (int run = 0, left = width; run < runs.h * runs.w; run++) {
        const float count = vs_next_run(&left, width);
        const float *part = first + (run * channels * 2);

        VS_VECTORIZE
        for (int c = 0; c < lanes; c++)
            squares[c] += part[channels + c] + (count * (part[c] - mean[c]) * (part[c] - mean[c]));
    }
    VS_VECTORIZE
    for (int c = 0; c < lanes; c++) {
        out[c] = mean[c];
        out[channels + c] = 1.0F / sqrtf((squares[c] * share) + VS_NORM_EPSILON);
    }
}

VS_BODY void vs_body_moments(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_moments_of_image);
}

VS_BODY void vs_normalize_span(const VsKernelArgs *args, VsSpan span, bool has_residual)
{
    const int64_t channels = args->out.shape.c;
    const float slope = args->attributes.a;
    const float *mean = vs_row_f32(&args->in[1], span.row / args->out.shape.h);
    const float *scale = mean + channels;
    const VsReal *in = vs_row(&args->in[0], span.row);
    const VsReal *residual = has_residual ? vs_row(&args->in[2], span.row) : in;
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++) {
            const int64_t i = (x * channels) + c;
            const float value = vs_relu((vs_load(in[i]) - mean[c]) * scale[c], slope);

            out[i] = vs_store(has_residual ? value + vs_load(residual[i]) : value);
        }
    }
}

VS_BODY void vs_body_normalize(const VsKernelArgs *args, VsSpan span)
{
    if (args->in[2].data)
        vs_normalize_span(args, span, true);
    else
        vs_normalize_span(args, span, false);
}

/* Per run: the sum of the gradient, and of its product with the normalised value. */
VS_BODY void vs_gradient_sums_of_run(const VsKernelArgs *args, int row, int run, int lane,
                                     int lanes)
{
    const VsShape shape = args->in[0].shape;
    const int64_t channels = shape.c;
    const int end = vs_min((run + 1) * VS_RUN_LENGTH, shape.w);
    const float slope = args->attributes.a;
    const VsReal *gradient = vs_row(&args->in[0], row) + lane;
    const VsReal *in = vs_row(&args->in[1], row) + lane;
    const float *mean = vs_row_f32(&args->in[2], row / shape.h) + lane;
    const float *scale = mean + channels;
    float *out = vs_row_f32(&args->out, row) + (run * channels * 2) + lane;
    float plain[VS_LANE_BLOCK];
    float weighted[VS_LANE_BLOCK];

    for (int c = 0; c < lanes; c++)
        plain[c] = weighted[c] = 0.0F;
    VS_READ_AHEAD
    for (int x = run * VS_RUN_LENGTH; x < end; x++) {
        VS_VECTORIZE
        for (int c = 0; c < lanes; c++) {
            const int64_t i = (x * channels) + c;
            const float value = (vs_load(in[i]) - mean[c]) * scale[c];
            const float passed = vs_load(gradient[i]) * (value > 0.0F ? 1.0F : slope);

            plain[c] += passed;
            weighted[c] += passed * value;
        }
    }
    for (int c = 0; c < lanes; c++) {
        out[c] = plain[c];
        out[channels + c] = weighted[c];
    }
}

VS_BODY void vs_body_normalize_sums(const VsKernelArgs *args, VsSpan span)
{
    vs_reduce_span(args, span, vs_gradient_sums_of_run);
}

VS_BODY void vs_body_normalize_gradient(const VsKernelArgs *args, VsSpan span)
{
    const int64_t channels = args->out.shape.c;
    const int image = span.row / args->out.shape.h;
    const float slope = args->attributes.a;
    const VsReal *gradient = vs_row(&args->in[0], span.row);
    const VsReal *in = vs_row(&args->in[1], span.row);
    const float *mean = vs_row_f32(&args->in[2], image);
    const float *scale = mean + channels;
    const float *plain = vs_row_f32(&args->in[3], image);
    const float *weighted = plain + channels;
    const float *gain = args->in[4].data ? vs_row_f32(&args->in[4], 0) + channels : NULL;
    VsReal *out = vs_row(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        VS_VECTORIZE
        for (int c = span.c0; c < span.c1; c++) {
            const int64_t i = (x * channels) + c;
            const float value = (vs_load(in[i]) - mean[c]) * scale[c];
            const float passed = vs_load(gradient[i]) * (value > 0.0F ? 1.0F : slope);
            const float result = scale[c] * (passed - plain[c] - (value * weighted[c]));

            out[i] = vs_store(gain ? result * gain[c] : result);
        }
    }
}
