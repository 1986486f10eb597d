#include "engine/base/resize.h"

#include <math.h>
#include <string.h>

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* Weights are fixed point, with room for eight bits of level and the filter's overshoot. */
enum { FRACTION_BITS = 22, HALF = 1 << (FRACTION_BITS - 1) };

/* Red, green, blue, and a lane that is thrown away. */
typedef gint32 Pixel __attribute__((vector_size(16)));

/* Output i is the sum over t < taps of weights[i * taps + t] * input[first[i] + t]. */
typedef struct {
    int taps;
    int *first;
    gint32 *weights;
} Filter;

static void filter_clear(Filter *filter)
{
    g_free(filter->first);
    g_free(filter->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static double cubic(double x)
{
    x = fabs(x);
    if (x < 1)
        return (1.5 * x - 2.5) * x * x + 1;
    return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

static Filter filter_make(int inputs, int outputs)
{
    double scale = (double)inputs / outputs;
    double stretch = MAX(scale, 1);
    int taps = MIN((int)ceil(4 * stretch), inputs);
    Filter filter = {taps, g_new0(int, outputs), g_new(gint32, (gsize)outputs * taps)};

    for (int i = 0; i < outputs; i++) {
        double centre = (i + 0.5) * scale;
        int first = (int)floor(centre - 2 * stretch + 0.5);
        double total = 0;

        first = CLAMP(first, 0, inputs - taps);
        filter.first[i] = first;
        for (int t = 0; t < taps; t++)
            total += cubic((first + t + 0.5 - centre) / stretch);
        for (int t = 0; t < taps; t++) {
            double weight = cubic((first + t + 0.5 - centre) / stretch) / total;

            filter.weights[(gsize)i * taps + t] = (gint32)lround(weight * (1 << FRACTION_BITS));
        }
    }
    return filter;
}

static inline void store_levels(const gint32 *restrict sums, gsize count, guint8 *restrict levels)
{
    for (gsize i = 0; i < count; i++) {
        gint32 level = sums[i] >> FRACTION_BITS;

        levels[i] = (guint8)CLAMP(level, 0, 255);
    }
}

/* Resamples the rows of `box` to the width of `result`. */
WIDEST_VECTORS static void resize_across(const VsImage *image, VsBox box, VsImage *result)
{
    g_auto(Filter) filter = filter_make(box.width, result->width);
    gsize inputs = (gsize)box.width * 3, outputs = (gsize)result->width * 3;
    g_autofree gint32 *levels = g_new0(gint32, inputs + 1);
    g_autofree gint32 *sums = g_new0(gint32, outputs + 1);

    for (int y = 0; y < box.height; y++) {
        const guint8 *row = image->pixels + ((gsize)(box.y + y) * image->width + box.x) * 3;

        for (gsize i = 0; i < inputs; i++)
            levels[i] = row[i];
        for (gsize x = 0; x < outputs / 3; x++) {
            const gint32 *weights = filter.weights + x * filter.taps;
            const gint32 *next = levels + (gsize)filter.first[x] * 3;
            Pixel sum = {HALF, HALF, HALF, HALF}, pixel;

            for (int t = 0; t < filter.taps; t++, next += 3) {
                memcpy(&pixel, next, sizeof pixel);
                sum += pixel * weights[t];
            }
            memcpy(sums + x * 3, &sum, sizeof sum);
        }
        store_levels(sums, outputs, result->pixels + y * outputs);
    }
}

/* Resamples the columns of `image` to the height of `result`. */
WIDEST_VECTORS static void resize_down(const VsImage *image, VsImage *result)
{
    g_auto(Filter) filter = filter_make(image->height, result->height);
    gsize count = (gsize)image->width * 3;
    g_autofree gint32 *sums = g_new(gint32, count);

    for (int y = 0; y < result->height; y++) {
        for (gsize i = 0; i < count; i++)
            sums[i] = HALF;
        for (int t = 0; t < filter.taps; t++) {
            const guint8 *row = image->pixels + (filter.first[y] + t) * count;
            gint32 weight = filter.weights[(gsize)y * filter.taps + t];

            for (gsize i = 0; i < count; i++)
                sums[i] += row[i] * weight;
        }
        store_levels(sums, count, result->pixels + y * count);
    }
}

static gboolean box_fits(VsBox box, int width, int height)
{
    return box.x >= 0 && box.y >= 0 && box.width > 0 && box.height > 0 &&
           box.width <= width - box.x && box.height <= height - box.y;
}

VsImage *vs_image_resize(const VsImage *image, const VsBox *box, VsSize size, GError **error)
{
    VsBox part = box ? *box : (VsBox){0, 0, image->width, image->height};

    g_return_val_if_fail(box_fits(part, image->width, image->height), NULL);

    g_autoptr(VsImage) narrow = vs_image_new(size.width, part.height, error);

    if (!narrow)
        return NULL;
    if (size.width == part.width) {
        for (gsize y = 0; y < (gsize)part.height; y++)
            memcpy(narrow->pixels + y * part.width * 3,
                   image->pixels + ((part.y + y) * image->width + part.x) * 3,
                   (gsize)part.width * 3);
    } else {
        resize_across(image, part, narrow);
    }
    if (size.height == part.height)
        return g_steal_pointer(&narrow);

    VsImage *result = vs_image_new(size.width, size.height, error);

    if (result)
        resize_down(narrow, result);
    return result;
}

/* The input pixel that holds the centre of output pixel `index`. */
static int nearest(int index, int inputs, int outputs)
{
    return (int)((2 * (gint64)index + 1) * inputs / (2 * (gint64)outputs));
}

VsMask *vs_mask_resize(const VsMask *mask, const VsBox *box, VsSize size, GError **error)
{
    VsBox part = box ? *box : (VsBox){0, 0, mask->width, mask->height};

    g_return_val_if_fail(box_fits(part, mask->width, mask->height), NULL);

    VsMask *result = vs_mask_new(size.width, size.height, error);

    if (!result)
        return NULL;

    int *columns = g_new(int, size.width);

    for (int x = 0; x < size.width; x++)
        columns[x] = part.x + nearest(x, part.width, size.width);
    for (int y = 0; y < size.height; y++) {
        gsize row = (gsize)part.y + nearest(y, part.height, size.height);

        for (int x = 0; x < size.width; x++)
            result->values[(gsize)y * size.width + x] =
                mask->values[row * mask->width + columns[x]];
    }
    g_free(columns);
    return result;
}
