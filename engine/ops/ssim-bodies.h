/* Grey f32 pictures, with a lane for each column. The planes a, b, a², b² and ab are stacked as
 * images: all of the batch's first plane, then all of its second, and so on. */
#pragma once

#include "engine/ops/body.h"

VS_BODY void vs_body_window(const VsKernelArgs *args, VsSpan span)
{
    const VsShape from = args->in[0].shape;
    const int size = args->attributes.size;
    const bool down_columns = args->attributes.kind == VS_ALONG_COLUMNS;
    const int direction = args->attributes.stride;
    const int first_row = (span.row / args->out.shape.h) * from.h;
    const int y = span.row % args->out.shape.h;
    float *out = vs_row_f32(&args->out, span.row);

    for (int x = span.c0; x < span.c1; x++)
        out[x] = 0.0F;
    for (int k = 0; k < size; k++) {
        const int from_centre = k - (size / 2);
        const float weight =
            args->attributes.a * vs_exp(args->attributes.b * (float)(from_centre * from_centre));
        const int in_y = down_columns ? y + (direction * k) : y;
        const int shift = down_columns ? 0 : direction * k;

        if (in_y < 0 || in_y >= from.h)
            continue;

        const float *in = vs_row_f32(&args->in[0], first_row + in_y);
        const int first = vs_max(span.c0, -shift);
        const int end = vs_min(span.c1, from.w - shift);

        VS_VECTORIZE
        for (int x = first; x < end; x++)
            out[x] += weight * in[x + shift];
    }
}

typedef struct {
    float *a, *b, *aa, *bb, *ab;
} VsSsimRows;

VS_BODY VsSsimRows vs_ssim_rows(const VsOperand *planes, int row)
{
    const int64_t pitch = planes->image_pitch * (planes->shape.n / VS_SSIM_PLANES);
    float *first = vs_row_f32(planes, row);
    const VsSsimRows rows = {first, first + pitch, first + (2 * pitch), first + (3 * pitch),
                             first + (4 * pitch)};

    return rows;
}

VS_BODY void vs_body_ssim_planes(const VsKernelArgs *args, VsSpan span)
{
    const float *a = vs_row_f32(&args->in[0], span.row);
    const float *b = vs_row_f32(&args->in[1], span.row);
    const VsSsimRows out = vs_ssim_rows(&args->out, span.row);

    VS_VECTORIZE
    for (int x = span.c0; x < span.c1; x++) {
        out.a[x] = a[x];
        out.b[x] = b[x];
        out.aa[x] = a[x] * a[x];
        out.bb[x] = b[x] * b[x];
        out.ab[x] = a[x] * b[x];
    }
}

/* For the picture in[0], beside the other in[1]; `kind` is 0 if it was a, and 1 if b. */
VS_BODY void vs_body_ssim_planes_gradient(const VsKernelArgs *args, VsSpan span)
{
    const float *own = vs_row_f32(&args->in[0], span.row);
    const float *other = vs_row_f32(&args->in[1], span.row);
    const VsSsimRows gradient = vs_ssim_rows(&args->in[2], span.row);
    const float *plain = args->attributes.kind == 0 ? gradient.a : gradient.b;
    const float *squared = args->attributes.kind == 0 ? gradient.aa : gradient.bb;
    float *out = vs_row_f32(&args->out, span.row);

    VS_VECTORIZE
    for (int x = span.c0; x < span.c1; x++)
        out[x] = plain[x] + (2.0F * own[x] * squared[x]) + (other[x] * gradient.ab[x]);
}

/* The two factors of SSIM, and the inverses of their denominators. */
typedef struct {
    float contrast, contrast_scale, luminance, luminance_scale;
} VsSsimTerms;

VS_BODY VsSsimTerms vs_ssim_terms(VsSsimRows mean, int x, float c1, float c2)
{
    const float product = mean.a[x] * mean.b[x];
    const float squares = (mean.a[x] * mean.a[x]) + (mean.b[x] * mean.b[x]);
    const float contrast_scale = 1.0F / (mean.aa[x] + mean.bb[x] - squares + c2);
    const float luminance_scale = 1.0F / (squares + c1);
    const VsSsimTerms terms = {((2.0F * (mean.ab[x] - product)) + c2) * contrast_scale,
                               contrast_scale, ((2.0F * product) + c1) * luminance_scale,
                               luminance_scale};

    return terms;
}

VS_BODY void vs_body_ssim(const VsKernelArgs *args, VsSpan span)
{
    const VsAttributes with = args->attributes;
    const VsSsimRows mean = vs_ssim_rows(&args->in[0], span.row);
    float *out = vs_row_f32(&args->out, span.row);

    for (int x = span.c0; x < span.c1; x++) {
        const VsSsimTerms terms = vs_ssim_terms(mean, x, with.a, with.b);

        out[x] = terms.contrast * (with.kind ? terms.luminance : 1.0F);
    }
}

VS_BODY void vs_body_ssim_gradient(const VsKernelArgs *args, VsSpan span)
{
    const VsAttributes with = args->attributes;
    const VsSsimRows mean = vs_ssim_rows(&args->in[0], span.row);
    const float *gradient = vs_row_f32(&args->in[1], span.row);
    const VsSsimRows out = vs_ssim_rows(&args->out, span.row);

    for (int x = span.c0; x < span.c1; x++) {
        const VsSsimTerms terms = vs_ssim_terms(mean, x, with.a, with.b);
        const float a = mean.a[x];
        const float b = mean.b[x];
        const float by_contrast =
            2.0F * gradient[x] * terms.contrast_scale * (with.kind ? terms.luminance : 1.0F);
        const float by_luminance =
            with.kind ? 2.0F * gradient[x] * terms.luminance_scale * terms.contrast : 0.0F;

        out.a[x] = (by_contrast * ((a * terms.contrast) - b)) +
                   (by_luminance * (b - (a * terms.luminance)));
        out.b[x] = (by_contrast * ((b * terms.contrast) - a)) +
                   (by_luminance * (a - (b * terms.luminance)));
        out.aa[x] = out.bb[x] = -0.5F * by_contrast * terms.contrast;
        out.ab[x] = by_contrast;
    }
}
