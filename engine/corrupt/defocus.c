/* A row of a disc is flat but for its ends, so it is a few nested boxes. With running sums along
 * the picture's rows, a box of any width costs two reads. */
#include "engine/corrupt/effects.h"
#include "engine/corrupt/rows.h"

#include <math.h>

/* The disc is drawn on a grid and smoothed there. Where it touches the grid's edge, that edge
 * mirrors it, and the weights add up to a little over 1, as in ImageNet-C. */
typedef struct {
    int radius;
    int reach; /* of the grid, from its centre */
    int smoothing_reach;
    double sigma;
} Disc;

static const Disc discs[VS_SEVERITY_MAX] = {
    {3, 8, 1, 0.1}, {4, 8, 1, 0.5}, {6, 8, 1, 0.5}, {8, 8, 1, 0.5}, {10, 10, 2, 0.5}};

enum { MOST_REACH = 10 };
/* All such steps together stay far below a level. */
#define NEGLIGIBLE_STEP 1e-6

/* One row of the filter, which serves above the centre and below. */
typedef struct {
    int count;
    int reaches[MOST_REACH + 1];
    float weights[MOST_REACH + 1];
} Boxes;

/* The edge itself does not repeat. */
static int mirror(int index, int size)
{
    const int period = MAX(2 * size - 2, 1), phase = ABS(index) % period;

    return MIN(phase, period - phase);
}

static gboolean covers(const Disc *disc, int x, int y)
{
    x = mirror(x + disc->reach, 2 * disc->reach + 1) - disc->reach;
    y = mirror(y + disc->reach, 2 * disc->reach + 1) - disc->reach;
    return x * x + y * y <= disc->radius * disc->radius;
}

static int area_of(const Disc *disc)
{
    int area = 0;

    for (int y = -disc->radius; y <= disc->radius; y++)
        for (int x = -disc->radius; x <= disc->radius; x++)
            area += covers(disc, x, y);
    return area;
}

static double smooth_cover(const Disc *disc, int x, int y)
{
    double covered = 0, total = 0;

    for (int v = -disc->smoothing_reach; v <= disc->smoothing_reach; v++) {
        for (int u = -disc->smoothing_reach; u <= disc->smoothing_reach; u++) {
            const double weight = exp(-(u * u + v * v) / (2 * disc->sigma * disc->sigma));

            covered += weight * covers(disc, x + u, y + v);
            total += weight;
        }
    }
    return covered / total;
}

static Boxes find_boxes(const Disc *disc, int y)
{
    const int area = area_of(disc);
    Boxes boxes = {0};
    double height = 0;

    for (int x = disc->reach; x >= 0; x--) {
        const double step = smooth_cover(disc, x, y) / area - height;

        if (fabs(step) < NEGLIGIBLE_STEP)
            continue;
        boxes.reaches[boxes.count] = x;
        /* The centre's row is both above and below. */
        boxes.weights[boxes.count++] = (float)(y == 0 ? step / 2 : step);
        height += step;
    }
    return boxes;
}

/* For each pixel from `-reach` on, the sum of those before it. Floats hold two of these exactly. */
static void sum_along(const VsImage *image, int y, int reach, float *restrict sums)
{
    const guint8 *row = vs_row(image, mirror(y, image->height));
    const int width = image->width;
    int running[3] = {0};

    for (int x = -reach; x <= width + reach; x++) {
        const gsize from = x >= 0 && x < width ? x : mirror(x, width);

        for (int channel = 0; channel < 3; channel++) {
            *sums++ = (float)running[channel];
            running[channel] += row[from * 3 + channel];
        }
    }
}

VS_ROW_LOOP static void add_rows(const float *first, const float *second, float *restrict both,
                                 int count)
{
    for (int i = 0; i < count; i++)
        both[i] = first[i] + second[i];
}

VS_ROW_LOOP static void add_boxes(const Boxes *boxes, const float *sums, float *restrict levels,
                                  int count)
{
    for (int box = 0; box < boxes->count; box++) {
        const gssize reach = boxes->reaches[box];
        const float *before = sums - reach * 3, *after = sums + (reach + 1) * 3;
        const float weight = boxes->weights[box];

        for (int i = 0; i < count; i++)
            levels[i] += weight * (after[i] - before[i]);
    }
}

void vs_defocus(const VsImage *image, int severity, VsImage *result)
{
    const Disc *disc = &discs[severity - 1];
    const int reach = disc->reach, span = 2 * reach + 1, length = vs_row_length(image);
    const gsize stride = length + span * 3;
    g_autofree float *ring = g_malloc0_n(span * stride, sizeof *ring);
    g_autofree float *both = g_malloc0_n(stride, sizeof *both);
    g_autofree float *levels = g_malloc_n(length, sizeof *levels);
    Boxes boxes[MOST_REACH + 1] = {0};

    for (int away = 0; away <= reach; away++)
        boxes[away] = find_boxes(disc, away);
    for (int y = 1 - span; y < image->height; y++) {
        const int centre = y + reach + span; /* its place in the ring, kept positive */

        sum_along(image, y + reach, reach, ring + (centre + reach) % span * stride);
        if (y < 0)
            continue;
        memset(levels, 0, length * sizeof *levels);
        for (int away = 0; away <= reach && boxes[away].count > 0; away++) {
            add_rows(ring + (centre - away) % span * stride, ring + (centre + away) % span * stride,
                     both, (int)stride);
            add_boxes(&boxes[away], both + (gsize)reach * 3, levels, length);
        }
        vs_row_store(levels, result, y);
    }
}
