/* The transforms of F(4x4, 3x3), compiled for each instruction set.
 *
 * The interpolation points are 0, ±P, ±Q and infinity. With P Q near 1 they lose about half the
 * precision that the usual 1 and 2 do. */
#include "engine/backends/cpu/vectors.h"

#include <stddef.h>

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 6")

#define P 0.6875F
#define Q 1.5F
#define P2 (P * P)
#define Q2 (Q * Q)
/* The Lagrange denominators, which the filter's side carries. */
#define AT_0 (1.0F / (P2 * Q2))
#define AT_P (1.0F / (2.0F * P2 * (P2 - Q2)))
#define AT_Q (1.0F / (2.0F * Q2 * (Q2 - P2)))

/* Each transform along one axis. The second of each pair is the transpose of the first. */
typedef void (*Axis)(const Vector *in, Vector *out);

INLINE void from_patch(const Vector *in, Vector *out)
{
    const Vector even_p = in[4] - (Q2 * in[2]);
    const Vector odd_p = in[3] - (Q2 * in[1]);
    const Vector even_q = in[4] - (P2 * in[2]);
    const Vector odd_q = in[3] - (P2 * in[1]);

    out[0] = (P2 * Q2 * in[0]) + (in[4] - ((P2 + Q2) * in[2]));
    out[1] = even_p + (P * odd_p);
    out[2] = even_p - (P * odd_p);
    out[3] = even_q + (Q * odd_q);
    out[4] = even_q - (Q * odd_q);
    out[5] = (P2 * Q2 * in[1]) + (in[5] - ((P2 + Q2) * in[3]));
}

INLINE void to_patch(const Vector *in, Vector *out)
{
    const Vector even_p = in[1] + in[2];
    const Vector odd_p = in[1] - in[2];
    const Vector even_q = in[3] + in[4];
    const Vector odd_q = in[3] - in[4];

    out[0] = P2 * Q2 * in[0];
    out[1] = (P2 * Q2 * in[5]) - (P * Q2 * odd_p) - (Q * P2 * odd_q);
    out[2] = (-(P2 + Q2) * in[0]) - (Q2 * even_p) - (P2 * even_q);
    out[3] = (P * odd_p) + (Q * odd_q) - ((P2 + Q2) * in[5]);
    out[4] = in[0] + even_p + even_q;
    out[5] = in[5];
}

INLINE void to_tile(const Vector *in, Vector *out)
{
    const Vector even_p = in[1] + in[2];
    const Vector odd_p = in[1] - in[2];
    const Vector even_q = in[3] + in[4];
    const Vector odd_q = in[3] - in[4];

    out[0] = in[0] + even_p + even_q;
    out[1] = (P * odd_p) + (Q * odd_q);
    out[2] = (P2 * even_p) + (Q2 * even_q);
    out[3] = (P * P2 * odd_p) + ((Q * Q2 * odd_q) + in[5]);
}

INLINE void from_tile(const Vector *in, Vector *out)
{
    const Vector even_p = in[0] + (P2 * in[2]);
    const Vector odd_p = in[1] + (P2 * in[3]);
    const Vector even_q = in[0] + (Q2 * in[2]);
    const Vector odd_q = in[1] + (Q2 * in[3]);

    out[0] = in[0];
    out[1] = even_p + (P * odd_p);
    out[2] = even_p - (P * odd_p);
    out[3] = even_q + (Q * odd_q);
    out[4] = even_q - (Q * odd_q);
    out[5] = in[3];
}

INLINE void from_filter(const Vector *in, Vector *out)
{
    const Vector even_p = AT_P * (in[0] + (P2 * in[2]));
    const Vector even_q = AT_Q * (in[0] + (Q2 * in[2]));

    out[0] = AT_0 * in[0];
    out[1] = even_p + (AT_P * P * in[1]);
    out[2] = even_p - (AT_P * P * in[1]);
    out[3] = even_q + (AT_Q * Q * in[1]);
    out[4] = even_q - (AT_Q * Q * in[1]);
    out[5] = in[2];
}

INLINE void to_filter(const Vector *in, Vector *out)
{
    const Vector even_p = AT_P * (in[1] + in[2]);
    const Vector even_q = AT_Q * (in[3] + in[4]);

    out[0] = (AT_0 * in[0]) + even_p + even_q;
    out[1] = (AT_P * P * (in[1] - in[2])) + (AT_Q * Q * (in[3] - in[4]));
    out[2] = (P2 * even_p) + ((Q2 * even_q) + in[5]);
}

/* A square of vectors in memory, of which only rows [y0, y1) and columns [x0, x1) exist. */
typedef struct {
    float *base;
    ptrdiff_t start, row_pitch, column_pitch;
    int y0, y1, x0, x1;
} Square;

INLINE bool exists(Square square, int y, int x)
{
    return y >= square.y0 && y < square.y1 && x >= square.x0 && x < square.x1;
}

INLINE Vector *element(Square square, int y, int x)
{
    return (Vector *)(square.base +
                      (square.start + (y * square.row_pitch) + (x * square.column_pitch)));
}

typedef enum { ASSIGN, ADD_BIAS, ADD } Store;

typedef struct {
    Axis axis;
    int from, to; /* the sides of the squares */
    Store store;
} Transform;

/* With `whole`, both squares exist entirely, and the checks compile away. */
INLINE void apply(Transform transform, Square in, Square out, Vector bias, bool whole)
{
    Vector half[VS_PATCH][VS_PATCH];
    Vector line[VS_PATCH];
    Vector result[VS_PATCH];

    UNROLL
    for (int y = 0; y < transform.from; y++) {
        UNROLL
        for (int x = 0; x < transform.from; x++)
            line[x] = whole || exists(in, y, x) ? *element(in, y, x) : (Vector){0};
        transform.axis(line, half[y]);
    }
    UNROLL
    for (int x = 0; x < transform.to; x++) {
        UNROLL
        for (int y = 0; y < transform.from; y++)
            line[y] = half[y][x];
        transform.axis(line, result);
        UNROLL
        for (int y = 0; y < transform.to; y++) {
            if (!whole && !exists(out, y, x))
                continue;
            if (transform.store != ASSIGN)
                result[y] += transform.store == ADD ? *element(out, y, x) : bias;
            *element(out, y, x) = result[y];
        }
    }
}

INLINE void apply_to_channels(Transform transform, Square in, Square out, const float *bias,
                              int channels, bool whole)
{
    for (int c = 0; c < channels; c += LANES, in.start += LANES, out.start += LANES)
        apply(transform, in, out, bias ? *(const Vector *)(bias + c) : (Vector){0}, whole);
}

INLINE Square whole_square(const float *base, ptrdiff_t start, int side, ptrdiff_t pitch)
{
    return (Square){(float *)base, start, side * pitch, pitch, 0, side, 0, side};
}

INLINE void apply_to_row(Transform transform, const VsTileRow *row, bool to_points)
{
    const int side = to_points ? transform.from : transform.to;
    const ptrdiff_t channels = row->channels;

    for (int tile = 0; tile < row->tiles; tile++) {
        const int left = row->left + (tile * VS_TILE);
        const Square points =
            whole_square(row->points, tile * channels, VS_PATCH, row->point_pitch);
        const Square pixels = {
            .base = row->picture,
            .start = (((ptrdiff_t)row->top * row->width) + left) * channels,
            .row_pitch = row->width * channels,
            .column_pitch = channels,
            .y0 = -row->top,
            .y1 = row->height - row->top,
            .x0 = -left,
            .x1 = row->width - left,
        };
        const Square in = to_points ? pixels : points;
        const Square out = to_points ? points : pixels;

        if (exists(pixels, 0, 0) && exists(pixels, side - 1, side - 1))
            apply_to_channels(transform, in, out, row->bias, row->channels, true);
        else
            apply_to_channels(transform, in, out, row->bias, row->channels, false);
    }
}

static void patches_to_points(const VsTileRow *row)
{
    apply_to_row((Transform){from_patch, VS_PATCH, VS_PATCH, ASSIGN}, row, true);
}

static void points_to_tiles(const VsTileRow *row)
{
    apply_to_row((Transform){to_tile, VS_PATCH, VS_TILE, ADD_BIAS}, row, false);
}

static void add_points_to_patches(const VsTileRow *row)
{
    apply_to_row((Transform){to_patch, VS_PATCH, VS_PATCH, ADD}, row, false);
}

static void tiles_to_points(const VsTileRow *row)
{
    apply_to_row((Transform){from_tile, VS_TILE, VS_PATCH, ASSIGN}, row, true);
}

static void filter_to_points(const float *filter, float *points, int64_t point_pitch, int channels)
{
    apply_to_channels((Transform){from_filter, 3, VS_PATCH, ASSIGN},
                      whole_square(filter, 0, 3, channels),
                      whole_square(points, 0, VS_PATCH, point_pitch), NULL, channels, true);
}

static void filters_to_turned_points(const float *filters, float *points, int64_t point_pitch,
                                     int channels, int outputs)
{
    enum { GROUP = VS_WINOGRAD_CHANNELS, TAPS = 9 };
    float turned[GROUP][TAPS * GROUP];

    for (ptrdiff_t first = 0; first < channels; first += GROUP) {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)GROUP * TAPS; row++) {
            const float *from = filters + (row * channels) + first;
            const ptrdiff_t to = (row % TAPS * GROUP) + (row / TAPS);

            for (int c = 0; c < GROUP; c++)
                turned[c][to] = from[c];
        }
        for (int c = 0; c < GROUP; c++)
            filter_to_points(turned[c], points + ((first + c) * outputs), point_pitch, GROUP);
    }
}

static void points_to_filter(const float *points, float *filter, int64_t point_pitch, int channels)
{
    apply_to_channels((Transform){to_filter, VS_PATCH, 3, ASSIGN},
                      whole_square(points, 0, VS_PATCH, point_pitch),
                      whole_square(filter, 0, 3, channels), NULL, channels, true);
}

const VsWinogradCode VS_WINOGRAD = {
    patches_to_points, points_to_tiles,          add_points_to_patches, tiles_to_points,
    filter_to_points,  filters_to_turned_points, points_to_filter,
};
