/* Blending Gaussians front to back, a tile at a time, and its gradient. */
#pragma once

#include "engine/ops/splat-sort-bodies.h"

#define VS_LEAST_ALPHA (1.0F / 255.0F)
#define VS_MOST_ALPHA 0.99F
#define VS_LEAST_CLEAR 1e-4F

/* A tile's pixels are summed in this many interleaved parts, which are then halved down to one. */
enum { VS_PULL_LANES = 16 };

VS_BODY int vs_tiles_along(int pixels)
{
    return (pixels + VS_TILE_SIDE - 1) / VS_TILE_SIDE;
}

VS_BODY int vs_tile_count(const VsKernelArgs *args)
{
    return vs_tiles_along(args->attributes.shape.w) * vs_tiles_along(args->attributes.shape.h);
}

VS_BODY bool vs_pairs_fit(const VsKernelArgs *args, const int32_t *starts)
{
    return starts[vs_tile_count(args)] <= args->attributes.size;
}

/* The tiles that have a pixel within `reach` of `centre`. */
VS_BODY void vs_tiles_reached(float centre, float reach, int pixels, int32_t *first, int32_t *end)
{
    const float low = ceilf(vs_larger(centre - reach, 0.0F));
    const float high = floorf(vs_within(centre + reach, -1.0F, (float)(pixels - 1)));

    *first = low <= high ? (int)low / VS_TILE_SIDE : 0;
    *end = low <= high ? ((int)high / VS_TILE_SIDE) + 1 : 0;
}

/* A Gaussian reaches as far as its alpha counts, so the picture does not depend on the tiles. */
VS_BODY void vs_arrange_one(const VsKernelArgs *args, VsSplat *splat)
{
    const VsOperand *footprints = &args->in[0];
    const int i = splat->index;
    const float xx = *vs_plane_at(footprints, VS_FOOTPRINT_XX, i);
    const float xy = *vs_plane_at(footprints, VS_FOOTPRINT_XY, i);
    const float yy = *vs_plane_at(footprints, VS_FOOTPRINT_YY, i);
    const float determinant = (xx * yy) - (xy * xy);
    const float opacity = 1.0F / (1.0F + vs_exp(-*vs_plane_at(&args->in[1], 0, i)));

    if (!(determinant > 0.0F && isfinite(determinant) && opacity >= VS_LEAST_ALPHA))
        return;

    const float reach = 2.0F * logf(opacity / VS_LEAST_ALPHA);

    splat->u = *vs_plane_at(footprints, VS_FOOTPRINT_U, i);
    splat->v = *vs_plane_at(footprints, VS_FOOTPRINT_V, i);
    splat->a = yy / determinant;
    splat->b = -xy / determinant;
    splat->c = xx / determinant;
    splat->opacity = opacity;
    for (int c = 0; c < 3; c++)
        splat->color[c] = *vs_plane_at(&args->in[2], c, i);
    vs_tiles_reached(splat->u, sqrtf(reach * xx), args->attributes.shape.w, &splat->tiles.left,
                     &splat->tiles.right);
    vs_tiles_reached(splat->v, sqrtf(reach * yy), args->attributes.shape.h, &splat->tiles.top,
                     &splat->tiles.bottom);
}

VS_BODY void vs_body_splat_arrange(const VsKernelArgs *args, VsSpan span)
{
    for (int rank = span.x0; rank < span.x1; rank++) {
        VsSplat *splat = (VsSplat *)args->out.data + rank;

        memset(splat, 0, sizeof *splat);
        splat->index = vs_row_i32(&args->in[3], 0)[rank];
        if (*vs_plane_at(&args->in[0], VS_FOOTPRINT_DEPTH, splat->index) > 0.0F)
            vs_arrange_one(args, splat);
    }
}

/* Each tile has a state for each of its segments, and at least one. */
VS_BODY int vs_first_state(const int32_t *starts, int tile)
{
    return (starts[tile] / VS_SEGMENT_LENGTH) + tile;
}

VS_BODY int vs_last_state(const int32_t *starts, int tile)
{
    return vs_first_state(starts, tile) +
           (vs_max(starts[tile + 1] - starts[tile] - 1, 0) / VS_SEGMENT_LENGTH);
}

/* Returns the alpha that a Gaussian has at a pixel, or 0 where it is too faint or would leave too
 * little light, and dims `clear` by it. */
VS_BODY float vs_cover(const VsSplat *splat, float dx, float dy, float *clear)
{
    const float power = (dx * ((-0.5F * splat->a * dx) - (splat->b * dy))) - //
                        (0.5F * splat->c * dy * dy);
    /* The floor keeps the product below from being denormal, which is slow. */
    const float strength = splat->opacity * vs_exp(power > -16.0F ? power : -16.0F);
    const float capped = strength < VS_MOST_ALPHA ? strength : VS_MOST_ALPHA;
    const float alpha = capped >= VS_LEAST_ALPHA ? capped : 0.0F;
    const float left = *clear * (1.0F - alpha);

    *clear = left >= VS_LEAST_CLEAR ? left : 0.0F;
    return left >= VS_LEAST_CLEAR ? alpha : 0.0F;
}

VS_BODY bool vs_any_clear(const float *clear, int count)
{
    int lit = 0;

    for (int p = 0; p < count; p++)
        lit += clear[p] > 0.0F;
    return lit > 0;
}

enum { VS_BLEND_BLOCK = VS_LANE_BLOCK == 1 ? 1 : VS_TILE_PIXELS };

typedef struct {
    float x[VS_BLEND_BLOCK], y[VS_BLEND_BLOCK];
    float color[3][VS_BLEND_BLOCK], clear[VS_BLEND_BLOCK];
} VsBlendPixels;

VS_BODY void vs_blend_splat(VsSplat splat, VsBlendPixels *pixels)
{
    VS_VECTORIZE
    for (int p = 0; p < VS_BLEND_BLOCK; p++) {
        const float clear = pixels->clear[p];
        const float weight = clear * vs_cover(&splat, pixels->x[p] - splat.u,
                                              pixels->y[p] - splat.v, &pixels->clear[p]);

        pixels->color[0][p] += weight * splat.color[0];
        pixels->color[1][p] += weight * splat.color[1];
        pixels->color[2][p] += weight * splat.color[2];
    }
}

VS_BODY void vs_blend_pixels(const VsKernelArgs *args, int row, int column, int lane, int lanes)
{
    const VsSplat *splats = (const VsSplat *)args->in[0].data;
    const int32_t *list = vs_row_i32(&args->in[1], 0);
    const int32_t *starts = vs_row_i32(&args->in[2], 0);
    const int tile = (row * vs_tiles_along(args->attributes.shape.w)) + column;
    int pair = starts[tile];
    VsBlendPixels pixels;

    for (int p = 0; p < VS_BLEND_BLOCK; p++) {
        const int y = (row * VS_TILE_SIDE) + ((lane + p) / VS_TILE_SIDE);

        pixels.x[p] = (float)((column * VS_TILE_SIDE) + ((lane + p) % VS_TILE_SIDE));
        pixels.y[p] = (float)y;
        pixels.color[0][p] = pixels.color[1][p] = pixels.color[2][p] = 0.0F;
        pixels.clear[p] = 1.0F;
    }
    for (int s = vs_first_state(starts, tile); s <= vs_last_state(starts, tile); s++) {
        VsBlendState *state = (VsBlendState *)args->out.data + s;
        const int end = vs_min(pair + VS_SEGMENT_LENGTH, starts[tile + 1]);

        for (pair = vs_any_clear(pixels.clear, lanes) ? pair : end; pair < end; pair++)
            vs_blend_splat(splats[list[pair]], &pixels);
        for (int p = 0; p < lanes; p++) {
            for (int c = 0; c < 3; c++)
                state->color[c][lane + p] = pixels.color[c][p];
            state->clear[lane + p] = pixels.clear[p];
        }
    }
}

VS_BODY void vs_body_splat_blend(const VsKernelArgs *args, VsSpan span)
{
    if (vs_pairs_fit(args, vs_row_i32(&args->in[2], 0)))
        vs_reduce_span(args, span, vs_blend_pixels);
}

VS_BODY void vs_body_splat_picture(const VsKernelArgs *args, VsSpan span)
{
    const VsBlendState *states = (const VsBlendState *)args->in[3].data;
    const int32_t *starts = vs_row_i32(&args->in[4], 0);
    const int first_tile = span.row / VS_TILE_SIDE * vs_tiles_along(args->out.shape.w);
    const bool fit = vs_pairs_fit(args, starts);
    float *out = vs_row_f32(&args->out, span.row);

    for (int x = span.x0; x < span.x1; x++) {
        const int last = vs_last_state(starts, first_tile + (x / VS_TILE_SIDE));
        const int p = (span.row % VS_TILE_SIDE * VS_TILE_SIDE) + (x % VS_TILE_SIDE);

        for (int c = 0; c < 3; c++)
            out[(3 * x) + c] = fit ? states[last].color[c][p] : NAN;
    }
}

typedef struct {
    float x[VS_TILE_PIXELS], y[VS_TILE_PIXELS];
    float gradient[3][VS_TILE_PIXELS];
    float clear[VS_TILE_PIXELS];
    float behind[VS_TILE_PIXELS]; /* what is still to be blended, times the gradient */
} VsPullPixels;

/* `before` is NULL at the front. */
VS_BODY void vs_load_pull_pixels(const VsKernelArgs *args, int tile, const VsBlendState *before,
                                 const VsBlendState *last, VsPullPixels *pixels)
{
    const VsOperand *gradient = &args->in[4];
    const int across = vs_tiles_along(gradient->shape.w);
    const int left = tile % across * VS_TILE_SIDE;

    for (int row = 0; row < VS_TILE_SIDE; row++) {
        const int y = (tile / across * VS_TILE_SIDE) + row;
        const int inside = y < gradient->shape.h ? gradient->shape.w - left : 0;
        const float *given = vs_row_f32(gradient, vs_min(y, gradient->shape.h - 1));

        for (int i = 0; i < VS_TILE_SIDE; i++) {
            const int p = (row * VS_TILE_SIDE) + i;

            pixels->x[p] = (float)(left + i);
            pixels->y[p] = (float)y;
            for (int c = 0; c < 3; c++)
                pixels->gradient[c][p] = i < inside ? given[(3 * (left + i)) + c] : 0.0F;
        }
    }
    for (int p = 0; p < VS_TILE_PIXELS; p++) {
        pixels->clear[p] = before ? before->clear[p] : 1.0F;
        pixels->behind[p] = 0.0F;
        for (int c = 0; c < 3; c++)
            pixels->behind[p] += pixels->gradient[c][p] *
                                 (last->color[c][p] - (before ? before->color[c][p] : 0.0F));
    }
}

VS_BODY void vs_pull_pixel(const VsSplat *splat, VsPullPixels *pixels, int p,
                           float sums[VS_PULLS][VS_PULL_LANES], int lane)
{
    const float dx = pixels->x[p] - splat->u;
    const float dy = pixels->y[p] - splat->v;
    const float clear = pixels->clear[p];
    const float alpha = vs_cover(splat, dx, dy, &pixels->clear[p]);
    const float weight = clear * alpha;
    float own = 0.0F;

    VS_UNROLL
    for (int c = 0; c < 3; c++) {
        const float of_color = weight * pixels->gradient[c][p];

        sums[VS_PULL_RED + c][lane] += of_color;
        own += of_color * splat->color[c];
    }
    pixels->behind[p] -= own;

    const float uncapped = own - (pixels->behind[p] * alpha / (1.0F - alpha));
    const float pull = alpha < VS_MOST_ALPHA ? uncapped : 0.0F;

    sums[VS_PULL][lane] += pull;
    sums[VS_PULL_X][lane] += pull * dx;
    sums[VS_PULL_Y][lane] += pull * dy;
    sums[VS_PULL_XX][lane] += pull * dx * dx;
    sums[VS_PULL_XY][lane] += pull * dx * dy;
    sums[VS_PULL_YY][lane] += pull * dy * dy;
}

VS_BODY void vs_pull_splat(VsSplat splat, VsPullPixels *pixels, float *pulls)
{
    float sums[VS_PULLS][VS_PULL_LANES];

    VS_VECTORIZE
    for (int lane = 0; lane < VS_PULL_LANES; lane++) {
        VS_UNROLL
        for (int k = 0; k < VS_PULLS; k++)
            sums[k][lane] = 0.0F;
        VS_UNROLL
        for (int part = 0; part < VS_TILE_PIXELS; part += VS_PULL_LANES)
            vs_pull_pixel(&splat, pixels, part + lane, sums, lane);
    }
    VS_UNROLL
    for (int k = 0; k < VS_PULLS; k++) {
        float *sum = sums[k];

        VS_VECTORIZE
        for (int i = 0; i < 4; i++)
            sum[i] = (sum[i] + sum[i + 8]) + (sum[i + 4] + sum[i + 12]);
        pulls[k] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
    }
}

VS_BODY int vs_tile_of_state(const int32_t *starts, int tiles, int state)
{
    int tile = 0;

    for (int left = tiles; left > 1; left -= left / 2)
        tile += vs_first_state(starts, tile + (left / 2)) <= state ? left / 2 : 0;
    return tile;
}

VS_BODY void vs_pull_segment(const VsKernelArgs *args, int state)
{
    const VsSplat *splats = (const VsSplat *)args->in[0].data;
    const int32_t *list = vs_row_i32(&args->in[1], 0);
    const int32_t *starts = vs_row_i32(&args->in[2], 0);
    const VsBlendState *states = (const VsBlendState *)args->in[3].data;
    const int tile = vs_tile_of_state(starts, vs_tile_count(args), state);
    const int segment = state - vs_first_state(starts, tile);
    const int first = starts[tile] + (segment * VS_SEGMENT_LENGTH);
    const int count = vs_min(VS_SEGMENT_LENGTH, starts[tile + 1] - first);

    if (count <= 0)
        return;

    const VsBlendState *before = segment > 0 ? &states[state - 1] : NULL;
    float *pulls = vs_row_f32(&args->out, 0) + ((int64_t)first * VS_PULLS);
    VsPullPixels pixels;

    if (before && !vs_any_clear(before->clear, VS_TILE_PIXELS)) {
        for (int i = 0; i < count * VS_PULLS; i++)
            pulls[i] = 0.0F;
        return;
    }
    vs_load_pull_pixels(args, tile, before, &states[vs_last_state(starts, tile)], &pixels);
    for (int i = 0; i < count; i++, pulls += VS_PULLS)
        vs_pull_splat(splats[list[first + i]], &pixels, pulls);
}

/* A cell is a segment, and the grid has `stride` rows. */
VS_BODY void vs_body_splat_pull(const VsKernelArgs *args, VsSpan span)
{
    if (!vs_pairs_fit(args, vs_row_i32(&args->in[2], 0)))
        return;
    for (int x = span.x0; x < span.x1; x++)
        vs_pull_segment(args, (x * args->attributes.stride) + span.row);
}

/* A tile lists its Gaussians by rank, and the sort's totals say where a chunk's begin. */
VS_BODY int vs_find_pair(const VsKernelArgs *args, const int32_t *earlier, int rank, int tile)
{
    const int32_t *list = vs_row_i32(&args->in[1], 0);
    int pair = vs_row_i32(&args->in[2], 0)[tile] + earlier[tile];

    for (int left = earlier[args->in[3].row_pitch + tile] - earlier[tile]; left > 1;
         left -= left / 2)
        pair += list[pair + (left / 2)] <= rank ? left / 2 : 0;
    return pair;
}

VS_BODY void vs_sum_pulls(const VsKernelArgs *args, VsBuckets tiles, int rank, float *sums)
{
    const int32_t *earlier = vs_row_i32(&args->in[3], rank / VS_DEAL_CHUNK);

    for (int y = tiles.top; y < tiles.bottom; y++) {
        for (int x = tiles.left; x < tiles.right; x++) {
            const int64_t pair = vs_find_pair(args, earlier, rank, (y * args->in[3].shape.c) + x);
            const float *pulls = (const float *)args->in[4].data + (pair * VS_PULLS);

            VS_UNROLL
            for (int k = 0; k < VS_PULLS; k++)
                sums[k] += pulls[k];
        }
    }
}

/* A cell is a rank, and writes the gradients of the one Gaussian that has it. */
VS_BODY void vs_body_splat_collect(const VsKernelArgs *args, VsSpan span)
{
    const bool fit = vs_pairs_fit(args, vs_row_i32(&args->in[2], 0));

    for (int rank = span.c0; rank < span.c1; rank++) {
        const VsSplat splat = ((const VsSplat *)args->in[0].data)[rank];
        const float a = splat.a, b = splat.b, c = splat.c;
        float sums[VS_PULLS] = {0};

        if (fit)
            vs_sum_pulls(args, splat.tiles, rank, sums);

        const float xx = sums[VS_PULL_XX], xy = sums[VS_PULL_XY], yy = sums[VS_PULL_YY];
        const float gradients[VS_COLLECT_PLANES] = {
            a * sums[VS_PULL_X] + b * sums[VS_PULL_Y],
            b * sums[VS_PULL_X] + c * sums[VS_PULL_Y],
            0.5F * (a * a * xx + b * b * yy) + a * b * xy,
            b * (a * xx + c * yy) + (a * c + b * b) * xy,
            0.5F * (b * b * xx + c * c * yy) + b * c * xy,
            0.0F,
            (1.0F - splat.opacity) * sums[VS_PULL],
            sums[VS_PULL_RED],
            sums[VS_PULL_GREEN],
            sums[VS_PULL_BLUE],
        };

        VS_UNROLL
        for (int k = 0; k < VS_COLLECT_PLANES; k++)
            *vs_plane_at(&args->out, k, splat.index) = gradients[k];
    }
}
