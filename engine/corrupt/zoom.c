/* The mean of a picture and ever larger copies of its centre. */
#include "engine/corrupt/effects.h"
#include "engine/corrupt/rows.h"

#include <math.h>

static const struct {
    double second; /* the first copy's factor is 1, and the rest go on in equal steps */
    int copies;
} series[VS_SEVERITY_MAX] = {{1.01, 12}, {1.01, 16}, {1.02, 11}, {1.02, 13}, {1.03, 11}};

enum { MOST_COPIES = 16 };

/* Red, green, blue and a lane that is not used. */
typedef float Pixel __attribute__((vector_size(16), aligned(4), may_alias));

/* Where a row or column of a copy reads: between `index` and the next. */
typedef struct {
    int index;
    float fraction;
} Place;

typedef struct {
    Place *places;
    int count; /* that the copy fills */
} Axis;

/* SciPy, which imagecorruptions zooms with, leaves the last row or column black where rounding puts
 * it just outside the crop. That shows by many levels, so the arithmetic here rounds alike. */
static Axis enlarge_axis(int size, double factor)
{
    const int crop = (int)ceil(size / factor), start = (size - crop) / 2;
    const double pace = (crop - 1) / fmax(rint(crop * factor) - 1, 1);
    Axis axis = {g_new(Place, size), 0};

    for (; axis.count < size && axis.count * pace <= crop - 1; axis.count++) {
        const double place = axis.count * pace;

        axis.places[axis.count] = (Place){start + (int)place, (float)(place - floor(place))};
    }
    return axis;
}

VS_ROW_LOOP static void blend_rows(const VsImage *image, Place place, float *restrict blend)
{
    const guint8 *upper = vs_row(image, place.index);
    const guint8 *lower = vs_row(image, MIN(place.index + 1, image->height - 1));
    const int length = vs_row_length(image);

    for (int i = 0; i < length; i++)
        blend[i] = (float)upper[i] + place.fraction * (float)(lower[i] - upper[i]);
}

VS_ROW_LOOP static void add_stretched(const float *blend, Axis columns, Pixel *restrict sums)
{
    for (int x = 0; x < columns.count; x++) {
        const Place place = columns.places[x];
        const float *pair = blend + (gsize)place.index * 3;
        const Pixel left = *(const Pixel *)pair, right = *(const Pixel *)(pair + 3);

        sums[x] += left + place.fraction * (right - left);
    }
}

void vs_blur_by_zoom(const VsImage *image, int severity, VsImage *result)
{
    const int copies = series[severity - 1].copies, width = image->width;
    /* With room for a Pixel behind the last. */
    float *levels = g_malloc0_n(vs_row_length(image) + 4, sizeof *levels);
    Pixel *sums = g_malloc_n(width, sizeof(Pixel));
    Axis columns[MOST_COPIES], rows[MOST_COPIES];

    for (int copy = 0; copy < copies; copy++) {
        const double factor = 1 + copy * (series[severity - 1].second - 1);

        columns[copy] = enlarge_axis(width, factor);
        rows[copy] = enlarge_axis(image->height, factor);
    }
    for (int y = 0; y < image->height; y++) {
        memset(sums, 0, width * sizeof(Pixel));
        for (int copy = 0; copy < copies; copy++) {
            if (y >= rows[copy].count)
                continue;
            blend_rows(image, rows[copy].places[y], levels);
            add_stretched(levels, columns[copy], sums);
        }

        const guint8 *own = vs_row(image, y);

        for (gsize x = 0; x < (gsize)width; x++) {
            const Pixel pixel = {own[x * 3], own[x * 3 + 1], own[x * 3 + 2]};

            *(Pixel *)(levels + x * 3) = (pixel + sums[x]) / (float)(copies + 1);
        }
        vs_row_store(levels, result, y);
    }
    for (int copy = 0; copy < copies; copy++) {
        g_free(columns[copy].places);
        g_free(rows[copy].places);
    }
    g_free(sums);
    g_free(levels);
}
