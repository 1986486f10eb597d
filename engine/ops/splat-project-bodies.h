/* What a camera makes of each Gaussian by itself: a footprint and a colour. A lane is a Gaussian.
 */
#pragma once

#include "engine/ops/body.h"
#include "engine/ops/splat-layout.h"

#define VS_SPLAT_NEAREST 0.2F
/* Added to a footprint's variance, so that none falls between the pixels. */
#define VS_SPLAT_BLUR 0.3F
/* This share of its size beyond the picture, the projection is no longer linearised anew. */
#define VS_SPLAT_MARGIN 0.15F

/* One Gaussian's number in a plane. */
VS_BODY float *vs_plane_at(const VsOperand *operand, int plane, int index)
{
    return (float *)operand->data + ((int64_t)plane * operand->shape.c) + index;
}

VS_BODY float vs_within(float value, float least, float most)
{
    const float above = value < least ? least : value;

    return above > most ? most : above;
}

VS_BODY void vs_offset_from_eye(const VsKernelArgs *args, const VsSplatView *view, int i,
                                float offset[3])
{
    VS_UNROLL
    for (int k = 0; k < 3; k++)
        offset[k] = *vs_plane_at(&args->in[0], k, i) - view->eye[k];
}

VS_BODY float vs_dot3(const float a[3], const float b[3])
{
    return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

typedef struct {
    float depth, nearness;   /* 0 if it is culled, and 1 over a depth that is safe */
    float slope[2], held[2]; /* x/z and y/z, and the same within the margin */
    float turn[4], shortening;
    float axes[3][3]; /* the Gaussian's own, each in the camera's coordinates */
    float scale[3];
    float drawn[3][2]; /* those axes, scaled, in the picture */
} VsProjection;

VS_BODY void vs_turn_axes(const VsKernelArgs *args, const VsSplatView *view, int i, VsProjection *p)
{
    float length = 1e-24F;

    VS_UNROLL
    for (int k = 0; k < 4; k++) {
        p->turn[k] = *vs_plane_at(&args->in[2], k, i);
        length += p->turn[k] * p->turn[k];
    }
    p->shortening = 1.0F / sqrtf(length);
    VS_UNROLL
    for (int k = 0; k < 4; k++)
        p->turn[k] *= p->shortening;

    const float w = p->turn[0], x = p->turn[1], y = p->turn[2], z = p->turn[3];
    const float axes[3][3] = {
        {1.0F - 2.0F * (y * y + z * z), 2.0F * (x * y + w * z), 2.0F * (x * z - w * y)},
        {2.0F * (x * y - w * z), 1.0F - 2.0F * (x * x + z * z), 2.0F * (y * z + w * x)},
        {2.0F * (x * z + w * y), 2.0F * (y * z - w * x), 1.0F - 2.0F * (x * x + y * y)},
    };

    VS_UNROLL
    for (int k = 0; k < 9; k++)
        p->axes[k / 3][k % 3] = vs_dot3(view->to_camera[k % 3], axes[k / 3]);
}

VS_BODY void vs_project(const VsKernelArgs *args, const VsSplatView *view, int i, VsProjection *p)
{
    const float sides[2] = {(float)args->attributes.shape.w, (float)args->attributes.shape.h};
    float offset[3];

    vs_offset_from_eye(args, view, i, offset);
    vs_turn_axes(args, view, i, p);

    const float depth = vs_dot3(view->to_camera[2], offset);
    const float ahead = depth > VS_SPLAT_NEAREST ? depth : 0.0F;

    p->depth = i < view->count ? ahead : 0.0F;
    p->nearness = 1.0F / vs_larger(VS_SPLAT_NEAREST, depth);
    VS_UNROLL
    for (int d = 0; d < 2; d++) {
        const float before = view->centre[d] + 0.5F + (VS_SPLAT_MARGIN * sides[d]);
        const float after = ((1.0F + (2.0F * VS_SPLAT_MARGIN)) * sides[d]) - before;

        p->slope[d] = vs_dot3(view->to_camera[d], offset) * p->nearness;
        p->held[d] = vs_within(p->slope[d], -before / view->focal[d], after / view->focal[d]);
    }
    VS_UNROLL
    for (int k = 0; k < 3; k++) {
        p->scale[k] = vs_exp(*vs_plane_at(&args->in[1], k, i));
        VS_UNROLL
        for (int d = 0; d < 2; d++)
            p->drawn[k][d] = p->scale[k] * view->focal[d] * p->nearness *
                             (p->axes[k][d] - (p->held[d] * p->axes[k][2]));
    }
}

VS_BODY void vs_project_one(const VsKernelArgs *args, const VsSplatView *view, int i)
{
    VsProjection p;
    float covariance[3] = {VS_SPLAT_BLUR, 0.0F, VS_SPLAT_BLUR};

    vs_project(args, view, i, &p);
    VS_UNROLL
    for (int k = 0; k < 3; k++) {
        covariance[0] += p.drawn[k][0] * p.drawn[k][0];
        covariance[1] += p.drawn[k][0] * p.drawn[k][1];
        covariance[2] += p.drawn[k][1] * p.drawn[k][1];
    }
    VS_UNROLL
    for (int d = 0; d < 2; d++)
        *vs_plane_at(&args->out, VS_FOOTPRINT_U + d, i) =
            (view->focal[d] * p.slope[d]) + view->centre[d];
    VS_UNROLL
    for (int k = 0; k < 3; k++)
        *vs_plane_at(&args->out, VS_FOOTPRINT_XX + k, i) = covariance[k];
    *vs_plane_at(&args->out, VS_FOOTPRINT_DEPTH, i) = p.depth;
}

/* The axes' gradient amounts to a torque about them, which turns the quaternion. */
VS_BODY void vs_put_turn_gradient(const VsKernelArgs *args, int i, const VsProjection *p,
                                  float of_axes[3][3])
{
    const float gain = 2.0F * p->shortening;
    float torque[3];

    VS_UNROLL
    for (int k = 0; k < 3; k++)
        torque[k] = gain * (vs_dot3(p->axes[(k + 2) % 3], of_axes[(k + 1) % 3]) -
                            vs_dot3(p->axes[(k + 1) % 3], of_axes[(k + 2) % 3]));
    *vs_plane_at(&args->out, 6, i) = -vs_dot3(p->turn + 1, torque);
    VS_UNROLL
    for (int k = 0; k < 3; k++)
        *vs_plane_at(&args->out, 7 + k, i) = (p->turn[0] * torque[k]) +
                                             (p->turn[1 + ((k + 1) % 3)] * torque[(k + 2) % 3]) -
                                             (p->turn[1 + ((k + 2) % 3)] * torque[(k + 1) % 3]);
}

VS_BODY void vs_project_one_back(const VsKernelArgs *args, const VsSplatView *view, int i)
{
    const VsOperand *gradient = &args->in[4];
    const float of_shear = *vs_plane_at(gradient, VS_FOOTPRINT_XY, i);
    const float of_variance[2] = {*vs_plane_at(gradient, VS_FOOTPRINT_XX, i),
                                  *vs_plane_at(gradient, VS_FOOTPRINT_YY, i)};
    VsProjection p;
    float of_axes[3][3];
    float of_held[2] = {0.0F, 0.0F};
    float of_place[3] = {0.0F, 0.0F, 0.0F}; /* in the camera's coordinates, times the depth */

    vs_project(args, view, i, &p);
    VS_UNROLL
    for (int k = 0; k < 3; k++) {
        float of_scale = 0.0F;

        VS_UNROLL
        for (int d = 0; d < 2; d++) {
            const float of_drawn =
                (2.0F * of_variance[d] * p.drawn[k][d]) + (of_shear * p.drawn[k][1 - d]);

            of_scale += of_drawn * p.drawn[k][d];
            of_axes[k][d] = of_drawn * p.scale[k] * view->focal[d] * p.nearness;
            of_held[d] -= of_axes[k][d] * p.axes[k][2];
        }
        of_axes[k][2] = -(p.held[0] * of_axes[k][0]) - (p.held[1] * of_axes[k][1]);
        of_place[2] -= of_scale;
        *vs_plane_at(&args->out, 3 + k, i) = of_scale;
    }
    VS_UNROLL
    for (int d = 0; d < 2; d++) {
        of_place[d] = (view->focal[d] * *vs_plane_at(gradient, VS_FOOTPRINT_U + d, i)) +
                      (p.held[d] == p.slope[d] ? of_held[d] : 0.0F);
        of_place[2] -= of_place[d] * p.slope[d];
    }
    VS_UNROLL
    for (int k = 0; k < 3; k++) {
        const float column[3] = {view->to_camera[0][k], view->to_camera[1][k],
                                 view->to_camera[2][k]};

        *vs_plane_at(&args->out, k, i) = vs_dot3(column, of_place) * p.nearness;
    }
    vs_put_turn_gradient(args, i, &p, of_axes);
}

/* A harmonic and its gradient in the direction. */
typedef struct {
    float value, slopes[3];
} VsHarmonic;

typedef struct {
    float direction[3], nearness;
    VsHarmonic basis[VS_SPLAT_HARMONICS];
} VsShading;

VS_BODY VsHarmonic vs_harmonic(float gain, float value, float in_x, float in_y, float in_z)
{
    const VsHarmonic harmonic = {gain * value, {gain * in_x, gain * in_y, gain * in_z}};

    return harmonic;
}

VS_BODY void vs_shading(const VsKernelArgs *args, const VsSplatView *view, int i, VsShading *s)
{
    vs_offset_from_eye(args, view, i, s->direction);
    s->nearness = 1.0F / sqrtf(vs_dot3(s->direction, s->direction) + 1e-24F);
    VS_UNROLL
    for (int k = 0; k < 3; k++)
        s->direction[k] *= s->nearness;

    const float x = s->direction[0], y = s->direction[1], z = s->direction[2];
    const float xx = x * x, yy = y * y, zz = z * z, xy = x * y, yz = y * z, xz = x * z;
    const float first = (float)vs_min(view->degree, 1);
    const float second = (float)vs_min(view->degree / 2, 1);
    const float third = (float)vs_min(view->degree / 3, 1);
    const float ring = 4 * zz - xx - yy;
    VsHarmonic *basis = s->basis;

    basis[0] = vs_harmonic(first * -0.48860251F, y, 0, 1, 0);
    basis[1] = vs_harmonic(first * 0.48860251F, z, 0, 0, 1);
    basis[2] = vs_harmonic(first * -0.48860251F, x, 1, 0, 0);
    basis[3] = vs_harmonic(second * 1.09254843F, xy, y, x, 0);
    basis[4] = vs_harmonic(second * -1.09254843F, yz, 0, z, y);
    basis[5] = vs_harmonic(second * 0.31539157F, 2 * zz - xx - yy, -2 * x, -2 * y, 4 * z);
    basis[6] = vs_harmonic(second * -1.09254843F, xz, z, 0, x);
    basis[7] = vs_harmonic(second * 0.54627422F, xx - yy, 2 * x, -2 * y, 0);
    basis[8] = vs_harmonic(third * -0.59004359F, y * (3 * xx - yy), 6 * xy, 3 * (xx - yy), 0);
    basis[9] = vs_harmonic(third * 2.89061144F, xy * z, yz, xz, xy);
    basis[10] = vs_harmonic(third * -0.45704580F, y * ring, -2 * xy, ring - 2 * yy, 8 * yz);
    basis[11] = vs_harmonic(third * 0.37317633F, z * (2 * zz - 3 * (xx + yy)), -6 * xz, -6 * yz,
                            6 * zz - 3 * (xx + yy));
    basis[12] = vs_harmonic(third * -0.45704580F, x * ring, ring - 2 * xx, -2 * xy, 8 * xz);
    basis[13] = vs_harmonic(third * 1.44530572F, z * (xx - yy), 2 * xz, -2 * yz, xx - yy);
    basis[14] = vs_harmonic(third * -0.59004359F, x * (xx - 3 * yy), 3 * (xx - yy), -6 * xy, 0);
}

VS_BODY void vs_shade_one(const VsKernelArgs *args, const VsSplatView *view, int i)
{
    VsShading s;

    vs_shading(args, view, i, &s);
    VS_UNROLL
    for (int c = 0; c < 3; c++) {
        float color = 0.5F + (VS_SPLAT_CONSTANT_HARMONIC * *vs_plane_at(&args->in[1], c, i));

        VS_UNROLL
        for (int k = 0; k < VS_SPLAT_HARMONICS; k++)
            color += s.basis[k].value * *vs_plane_at(&args->in[2], (c * VS_SPLAT_HARMONICS) + k, i);
        *vs_plane_at(&args->out, c, i) = color;
    }
}

VS_BODY void vs_shade_one_back(const VsKernelArgs *args, const VsSplatView *view, int i)
{
    VsShading s;
    float of_color[3];
    float of_direction[3] = {0.0F, 0.0F, 0.0F};

    vs_shading(args, view, i, &s);
    VS_UNROLL
    for (int c = 0; c < 3; c++) {
        of_color[c] = *vs_plane_at(&args->in[4], c, i);
        *vs_plane_at(&args->out, 3 + c, i) = VS_SPLAT_CONSTANT_HARMONIC * of_color[c];
    }
    VS_UNROLL
    for (int k = 0; k < VS_SPLAT_HARMONICS; k++) {
        float of_basis = 0.0F;

        VS_UNROLL
        for (int c = 0; c < 3; c++) {
            const int plane = (c * VS_SPLAT_HARMONICS) + k;

            of_basis += of_color[c] * *vs_plane_at(&args->in[2], plane, i);
            *vs_plane_at(&args->out, 6 + plane, i) = of_color[c] * s.basis[k].value;
        }
        VS_UNROLL
        for (int d = 0; d < 3; d++)
            of_direction[d] += of_basis * s.basis[k].slopes[d];
    }

    const float along = vs_dot3(of_direction, s.direction);

    VS_UNROLL
    for (int d = 0; d < 3; d++)
        *vs_plane_at(&args->out, d, i) = (of_direction[d] - (along * s.direction[d])) * s.nearness;
}

typedef void (*VsGaussianBody)(const VsKernelArgs *args, const VsSplatView *view, int i);

VS_BODY void vs_for_gaussians(const VsKernelArgs *args, VsSpan span, VsGaussianBody body)
{
    const VsSplatView view = *(const VsSplatView *)args->in[3].data;

    VS_VECTORIZE
    for (int i = span.c0; i < span.c1; i++)
        body(args, &view, i);
}

VS_BODY void vs_body_splat_project(const VsKernelArgs *args, VsSpan span)
{
    vs_for_gaussians(args, span, vs_project_one);
}

VS_BODY void vs_body_splat_project_gradient(const VsKernelArgs *args, VsSpan span)
{
    vs_for_gaussians(args, span, vs_project_one_back);
}

VS_BODY void vs_body_splat_shade(const VsKernelArgs *args, VsSpan span)
{
    vs_for_gaussians(args, span, vs_shade_one);
}

VS_BODY void vs_body_splat_shade_gradient(const VsKernelArgs *args, VsSpan span)
{
    vs_for_gaussians(args, span, vs_shade_one_back);
}
