#include "app/jobs/negative.h"

#include <math.h>

static double brightness(const VsImage *image, gsize pixel)
{
    const guint8 *rgb = image->pixels + 3 * pixel;

    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
}

/* Pearson's, or 0 if either picture is flat. */
static double brightness_correlation(const VsImage *first, const VsImage *second)
{
    gsize count = (gsize)first->width * first->height;
    double a = 0, b = 0, aa = 0, bb = 0, ab = 0;

    for (gsize i = 0; i < count; i++) {
        double x = brightness(first, i), y = brightness(second, i);
        a += x;
        b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    aa -= a * a / count;
    bb -= b * b / count;
    return MIN(aa, bb) < count ? 0 : (ab - a * b / count) / sqrt(aa * bb);
}

gboolean vs_are_negatives(const GPtrArray *sources, const GPtrArray *translations)
{
    double sum = 0;

    for (guint i = 0; i < sources->len; i++)
        sum += brightness_correlation(sources->pdata[i], translations->pdata[i]);
    return sum < -0.3 * sources->len;
}
