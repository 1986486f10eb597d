#include "engine/metrics/fidelity.h"

#include <math.h>

#define RANGE 255.0
#define SIGMA 1.5

enum { WINDOW = 11, COLORS = 3 };
enum { A, B, AA, BB, AB, MOMENTS };

double vs_psnr(const VsImage *a, const VsImage *b)
{
    const gsize count = (gsize)a->width * a->height * COLORS;
    guint64 squares = 0;

    for (gsize i = 0; i < count; i++) {
        const int difference = a->pixels[i] - b->pixels[i];

        squares += (guint64)(difference * difference);
    }
    if (squares == 0)
        return VS_HIGHEST_PSNR;
    return fmin(10 * log10(RANGE * RANGE * (double)count / (double)squares), VS_HIGHEST_PSNR);
}

static void gaussian(double *weights)
{
    double sum = 0;

    for (int i = 0; i < WINDOW; i++) {
        weights[i] = exp(-pow((i - ((WINDOW - 1) / 2.0)) / SIGMA, 2) / 2);
        sum += weights[i];
    }
    for (int i = 0; i < WINDOW; i++)
        weights[i] /= sum;
}

/* The moments of each column and colour, over the window's rows from `top` on. */
static void sum_down(const VsImage *a, const VsImage *b, int top, const double *weights,
                     double *columns)
{
    const gsize length = (gsize)a->width * COLORS;

    memset(columns, 0, length * MOMENTS * sizeof *columns);
    for (int row = 0; row < WINDOW; row++) {
        const gsize start = (gsize)(top + row) * length;

        for (gsize i = 0; i < length; i++) {
            const double x = a->pixels[start + i], y = b->pixels[start + i];
            const double moments[MOMENTS] = {x, y, x * x, y * y, x * y};

            for (int k = 0; k < MOMENTS; k++)
                columns[(i * MOMENTS) + k] += weights[row] * moments[k];
        }
    }
}

static double similarity_at(const double *columns, const double *weights)
{
    const double c1 = pow(0.01 * RANGE, 2), c2 = pow(0.03 * RANGE, 2);
    double m[MOMENTS] = {0};

    for (int i = 0; i < WINDOW; i++)
        for (int k = 0; k < MOMENTS; k++)
            m[k] += weights[i] * columns[(i * COLORS * MOMENTS) + k];

    const double product = m[A] * m[B], squares = (m[A] * m[A]) + (m[B] * m[B]);

    return ((2 * product) + c1) * ((2 * (m[AB] - product)) + c2) /
           ((squares + c1) * (m[AA] + m[BB] - squares + c2));
}

double vs_ssim(const VsImage *a, const VsImage *b)
{
    const int rows = a->height - WINDOW + 1;
    const int places = (a->width - WINDOW + 1) * COLORS;

    if (rows < 1 || places < 1)
        return NAN;

    double *columns = g_new(double, (gsize)a->width * COLORS * MOMENTS);
    double weights[WINDOW];
    double sum = 0;

    gaussian(weights);
    for (int top = 0; top < rows; top++) {
        sum_down(a, b, top, weights, columns);
        for (gsize i = 0; i < (gsize)places; i++)
            sum += similarity_at(columns + (i * MOMENTS), weights);
    }
    g_free(columns);
    return sum / rows / places;
}

VsDepthError vs_depth_error(const VsPlanes *estimate, const VsPlanes *truth)
{
    VsDepthError sum = {0};
    double count = 0;

    for (gsize i = 0; i < vs_planes_pixels(truth); i++) {
        const double depth = truth->values[i];
        const double miss = (double)estimate->values[i] - depth;

        if (depth > 0) {
            sum.abs_rel += fabs(miss) / depth;
            sum.sq_rel += miss * miss / depth;
            sum.rmse += miss * miss;
            count++;
        }
    }
    if (count == 0)
        return (VsDepthError){NAN, NAN, NAN};
    return (VsDepthError){sum.abs_rel / count, sum.sq_rel / count, sqrt(sum.rmse / count)};
}

double vs_feature_shift(const VsPlanes *a, const VsPlanes *b)
{
    double sum = 0;

    for (gsize place = 0; place < vs_planes_pixels(a); place++) {
        double aa = 0, bb = 0, ab = 0;

        for (gsize i = place * a->depth; i < (place + 1) * a->depth; i++) {
            const double x = a->values[i], y = b->values[i];

            aa += x * x;
            bb += y * y;
            ab += x * y;
        }
        if (aa > 0 || bb > 0)
            sum += 1 - (ab != 0 ? ab / sqrt(aa * bb) : 0);
    }
    return sum / (double)vs_planes_pixels(a);
}
