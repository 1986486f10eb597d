/* The metrics against values that are known by hand. tests/crosscheck compares with torchmetrics.
 */
#include "engine/base/random.h"
#include "engine/metrics/confusion.h"
#include "engine/metrics/distance.h"
#include "engine/metrics/interval.h"

#include <math.h>

#define assert_near(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 1e-9)

static void test_confusion(void)
{
    guint32 truth[] = {0, 0, 0, 0, 1, 1, 255, G_MAXUINT32};
    guint32 predicted[] = {0, 0, 0, 1, 1, 2, 3, 0};
    g_autoptr(VsConfusion) confusion = vs_confusion_new(4);

    g_assert_true(isnan(vs_confusion_pixel_accuracy(confusion)));
    g_assert_true(isnan(vs_confusion_mean_iou(confusion)));
    vs_confusion_count(confusion, &(VsMask){4, 2, truth}, &(VsMask){4, 2, predicted});
    assert_near(vs_confusion_pixel_accuracy(confusion), 4.0 / 6);
    assert_near(vs_confusion_class_accuracy(confusion), (0.75 + 0.5) / 2);
    assert_near(vs_confusion_mean_iou(confusion), (0.75 + (1.0 / 3)) / 2);
    assert_near(vs_confusion_dice(confusion, 0), 6.0 / 7);
    assert_near(vs_confusion_dice(confusion, 2), 0);
    g_assert_true(isnan(vs_confusion_iou(confusion, 2)));
    g_assert_true(isnan(vs_confusion_dice(confusion, 3)));
}

enum { MOST = 300, DEPTH = 12 };

typedef struct {
    float values[MOST][DEPTH];
    const float *rows[MOST];
} Set;

/* `scale` times the same normal numbers for a seed, plus `shift`. Eighths are exact in floats. */
static VsVectors draw(Set *set, int count, guint64 seed, float scale, float shift)
{
    VsRandom random = vs_random_stream(seed, 0, "vectors");

    for (int row = 0; row < count; row++) {
        for (int i = 0; i < DEPTH; i++)
            set->values[row][i] = (scale * roundf(8 * vs_random_normal(&random)) / 8) + shift;
        set->rows[row] = set->values[row];
    }
    return (VsVectors){set->rows, count};
}

static double frechet(VsVectors a, VsVectors b)
{
    double distance = NAN;

    g_assert_true(vs_frechet_distance(a, b, DEPTH, &distance, NULL));
    return distance;
}

/* From x to 3x + 2 it is |2m + 2|² + (3 - 1)² tr S, whether or not the covariance S is singular. */
static void test_frechet(void)
{
    static const int counts[] = {2, 5, DEPTH, DEPTH + 1, MOST};
    static Set first, second;

    for (guint n = 0; n < G_N_ELEMENTS(counts); n++) {
        const VsVectors a = draw(&first, counts[n], n, 1, 0);
        double expected = 0;

        for (int i = 0; i < DEPTH; i++) {
            double mean = 0;

            for (int row = 0; row < a.count; row++)
                mean += (double)a.vectors[row][i] / a.count;
            for (int row = 0; row < a.count; row++)
                expected += 4 * pow(a.vectors[row][i] - mean, 2) / (a.count - 1);
            expected += pow((2 * mean) + 2, 2);
        }
        assert_near(frechet(a, a), 0);
        assert_near(frechet(a, draw(&second, counts[n], n, 3, 2)), expected);

        const VsVectors other = draw(&second, 40, 99, 1, 0);

        assert_near(frechet(a, other), frechet(other, a));
    }
}

static double mean_kernel(VsVectors a, VsVectors b)
{
    double sum = 0;
    int pairs = 0;

    for (int i = 0; i < a.count * b.count; i++) {
        const float *x = a.vectors[i / b.count];
        const float *y = b.vectors[i % b.count];
        double product = 0;

        for (int k = 0; k < DEPTH; k++)
            product += (double)x[k] * y[k];
        sum += x == y ? 0 : pow((product / DEPTH) + 1, 3);
        pairs += x != y;
    }
    return sum / pairs;
}

static void test_kernel(void)
{
    static Set first, second;
    const VsVectors a = draw(&first, MOST, 1, 1, 0);
    const VsVectors b = draw(&second, 7, 2, 2, 1);
    double distance = NAN;

    g_assert_true(vs_kernel_distance(a, b, DEPTH, &distance, NULL));
    assert_near(distance, mean_kernel(a, a) + mean_kernel(b, b) - (2 * mean_kernel(a, b)));
}

static void test_quantiles(void)
{
    assert_near(vs_median((double[]){9, NAN, 1, 4, 2}, 5), 3);
    assert_near(vs_quantile((double[]){30, 10, 20}, 3, 0.25), 15);
    assert_near(vs_quantile((double[]){30, 10, 20}, 3, 1), 30);
    assert_near(vs_average((double[]){1, NAN, 2}, 3), 1.5);
    g_assert_true(isnan(vs_median((double[]){NAN}, 1)));
}

enum { UNITS = 101 };

/* The mean of the units' numbers, and a figure that only unit 0 gives. */
static void measure_units(const guint *times, gconstpointer data, double *figures)
{
    const guint units = GPOINTER_TO_UINT(data);

    figures[0] = 0;
    for (guint i = 0; i < units; i++)
        figures[0] += (double)times[i] * i / units;
    figures[1] = times[0] > 0 ? 7 : NAN;
}

static void test_bootstrap(void)
{
    const VsStatistic statistic = {UNITS, 2, measure_units, GUINT_TO_POINTER(UNITS)};
    const double reach = 1.96 * sqrt(((UNITS * UNITS) - 1) / 12.0 / UNITS);
    g_autofree VsEstimate *first = vs_bootstrap(&statistic, 1);
    g_autofree VsEstimate *again = vs_bootstrap(&statistic, 1);
    g_autofree VsEstimate *other = vs_bootstrap(&statistic, 2);
    g_autofree VsEstimate *alone =
        vs_bootstrap(&(VsStatistic){1, 2, measure_units, GUINT_TO_POINTER(1)}, 1);

    assert_near(first[0].value, 50);
    g_assert_cmpfloat_with_epsilon(first[0].low, 50 - reach, 0.5);
    g_assert_cmpfloat_with_epsilon(first[0].high, 50 + reach, 0.5);
    g_assert_cmpfloat(first[0].low, ==, again[0].low);
    g_assert_cmpfloat(first[0].low, !=, other[0].low);
    assert_near(first[1].value, 7);
    g_assert_true(isnan(first[1].low) && isnan(alone[0].low));
}

/* For a mean it is Student's interval: 1, 2 and 6 have a variance of 7. */
static void test_jackknife(void)
{
    const VsEstimate mean = vs_jackknife(3, (double[]){4, 3.5, 1.5}, 3);

    g_assert_cmpfloat_with_epsilon(mean.high, 3 + (4.3027 * sqrt(7.0 / 3)), 1e-3);
    assert_near(mean.low + mean.high, 6);
    g_assert_true(isnan(vs_jackknife(3, (double[]){3}, 1).low));
    g_assert_true(isnan(vs_jackknife(3, (double[]){4, NAN, 2}, 3).low));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/metrics/confusion", test_confusion);
    g_test_add_func("/metrics/frechet", test_frechet);
    g_test_add_func("/metrics/kernel", test_kernel);
    g_test_add_func("/metrics/quantiles", test_quantiles);
    g_test_add_func("/metrics/bootstrap", test_bootstrap);
    g_test_add_func("/metrics/jackknife", test_jackknife);
    return g_test_run();
}
