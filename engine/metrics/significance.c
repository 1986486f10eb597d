#include "engine/metrics/significance.h"

#include "engine/base/random.h"

#include <math.h>

/* Of the sum of sizes: equal sums may differ by rounding. */
#define TIE 1e-12

double vs_sign_flip_test(const double *differences, guint units, guint64 seed)
{
    if (units < 2)
        return NAN;

    const gboolean exact = units <= VS_EXACT_UNITS;
    const guint draws = exact ? 1U << units : VS_SIGN_DRAWS;
    VsRandom random = vs_random_stream(seed, 0, "signs");
    double observed = 0, size = 0;
    guint as_far = 0;

    for (guint i = 0; i < units; i++) {
        observed += differences[i];
        size += fabs(differences[i]);
    }
    for (guint draw = 0; draw < draws; draw++) {
        guint64 signs = draw;
        double sum = 0;

        for (guint i = 0; i < units; i++, signs >>= 1) {
            /* The first draw is always the signs that were observed, so p is never 0. */
            if (!exact && draw > 0 && i % 64 == 0)
                signs = vs_random_bits(&random);
            sum += signs & 1 ? -differences[i] : differences[i];
        }
        as_far += fabs(sum) >= fabs(observed) - (TIE * size);
    }
    return (double)as_far / draws;
}

static int compare_values(gconstpointer a, gconstpointer b)
{
    const double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

/* About their mean. */
static double *ranks_of(const double *values, guint count)
{
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(count);
    double *ranks = g_new0(double, count);

    for (guint i = 0; i < count; i++)
        g_ptr_array_add(order, (gpointer)&values[i]);
    g_ptr_array_sort_values(order, compare_values);
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_values(order->pdata[end], order->pdata[first]) == 0)
            end++;
        for (guint i = first; i < end; i++)
            ranks[(const double *)order->pdata[i] - values] = ((double)first + end - count) / 2;
    }
    return ranks;
}

double vs_rank_correlation(const double *a, const double *b, guint count)
{
    g_autofree double *x = ranks_of(a, count);
    g_autofree double *y = ranks_of(b, count);
    double xx = 0, yy = 0, xy = 0;

    for (guint i = 0; i < count; i++) {
        xx += x[i] * x[i];
        yy += y[i] * y[i];
        xy += x[i] * y[i];
    }
    return xx > 0 && yy > 0 ? xy / sqrt(xx * yy) : (double)NAN;
}
