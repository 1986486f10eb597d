#include "engine/metrics/distance.h"

#include "engine/base/error.h"

#include <cblas.h>
#include <glib/gi18n-lib.h>
#include <lapacke.h>
#include <math.h>

/* Kernel values are made for this many vectors at a time, so memory grows only with the count. */
enum { KERNEL_BAND = 256 };

/* Columns lie one after another, as LAPACK has them. */
typedef struct {
    int rows, columns;
    double values[];
} Matrix;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, g_free)

static gsize value_count(const Matrix *matrix)
{
    return (gsize)matrix->rows * (gsize)matrix->columns;
}

static Matrix *matrix_new(int rows, int columns, GError **error)
{
    Matrix *matrix =
        g_try_malloc0(sizeof(Matrix) + ((gsize)rows * (gsize)columns * sizeof(double)));

    if (!matrix) {
        vs_fail(error, VS_ERROR_NO_MEMORY, _("There is not enough memory to compare the features"));
        return NULL;
    }
    matrix->rows = rows;
    matrix->columns = columns;
    return matrix;
}

static double *column_of(Matrix *matrix, int column)
{
    return matrix->values + ((gsize)column * (gsize)matrix->rows);
}

/* A row for each vector. */
static Matrix *matrix_of(VsVectors set, int depth, GError **error)
{
    Matrix *matrix = matrix_new(set.count, depth, error);

    for (int row = 0; matrix && row < set.count; row++) {
        for (int column = 0; column < depth; column++)
            column_of(matrix, column)[row] = set.vectors[row][column];
    }
    return matrix;
}

static gboolean check(lapack_int status, GError **error)
{
    return status == 0 ||
           vs_fail(error, status == LAPACK_WORK_MEMORY_ERROR ? VS_ERROR_NO_MEMORY : VS_ERROR_FAILED,
                   _("The features could not be compared: LAPACK’s status is %d"), (int)status);
}

/* R of QR. It has the same product with its own transpose, in as many rows as columns. */
static Matrix *triangle_of(Matrix *tall, GError **error)
{
    const int side = tall->columns;
    g_autoptr(Matrix) scales = matrix_new(side, 1, error);

    if (!scales || !check(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, tall->rows, side, tall->values,
                                         tall->rows, scales->values),
                          error))
        return NULL;

    Matrix *triangle = matrix_new(side, side, error);

    if (triangle)
        LAPACKE_dlacpy(LAPACK_COL_MAJOR, 'U', side, side, tall->values, tall->rows,
                       triangle->values, side);
    return triangle;
}

/* F, for which the covariance is FᵀF, with no more rows than vectors or columns. */
static Matrix *covariance_factor(VsVectors set, int depth, double *means, GError **error)
{
    g_autoptr(Matrix) factor = matrix_of(set, depth, error);
    const double scale = 1.0 / sqrt(set.count - 1.0);

    if (!factor)
        return NULL;
    for (int column = 0; column < depth; column++) {
        double *values = column_of(factor, column);
        double sum = 0;

        for (int row = 0; row < set.count; row++)
            sum += values[row];
        means[column] = sum / set.count;
        for (int row = 0; row < set.count; row++)
            values[row] = (values[row] - means[column]) * scale;
    }
    return set.count > depth ? triangle_of(factor, error) : g_steal_pointer(&factor);
}

/* The products of `count` rows of `a` from `first` on with all rows of `b`. */
static Matrix *row_products(const Matrix *a, int first, int count, const Matrix *b, GError **error)
{
    Matrix *products = matrix_new(count, b->rows, error);

    if (products)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, count, b->rows, a->columns, 1.0,
                    a->values + first, a->rows, b->values, b->rows, 0.0, products->values, count);
    return products;
}

static double sum_of_squares(const Matrix *matrix)
{
    double sum = 0;

    for (gsize i = 0; i < value_count(matrix); i++)
        sum += matrix->values[i] * matrix->values[i];
    return sum;
}

/* The roots of the eigenvalues of AᵀA BᵀB are the singular values of ABᵀ. So no root of a matrix is
 * taken, and nothing turns negative where a covariance is singular. */
gboolean vs_frechet_distance(VsVectors a, VsVectors b, int depth, double *distance, GError **error)
{
    g_return_val_if_fail(a.count >= 2 && b.count >= 2, FALSE);

    g_autoptr(Matrix) means = matrix_new(depth, 2, error);
    g_autoptr(Matrix) of_a = means ? covariance_factor(a, depth, column_of(means, 0), error) : NULL;
    g_autoptr(Matrix) of_b = of_a ? covariance_factor(b, depth, column_of(means, 1), error) : NULL;
    g_autoptr(Matrix) cross = of_b ? row_products(of_a, 0, of_a->rows, of_b, error) : NULL;
    g_autoptr(Matrix) roots = cross ? matrix_new(MIN(cross->rows, cross->columns), 1, error) : NULL;

    if (!roots ||
        !check(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'N', cross->rows, cross->columns, cross->values,
                              cross->rows, roots->values, NULL, 1, NULL, 1),
               error))
        return FALSE;

    double sum = sum_of_squares(of_a) + sum_of_squares(of_b);

    for (int i = 0; i < depth; i++)
        sum += pow(column_of(means, 0)[i] - column_of(means, 1)[i], 2);
    for (int i = 0; i < roots->rows; i++)
        sum -= 2 * roots->values[i];
    *distance = MAX(sum, 0);
    return TRUE;
}

/* Within one set, a vector is not paired with itself. */
static gboolean mean_kernel(const Matrix *a, const Matrix *b, double *mean, GError **error)
{
    double sum = 0;

    for (int first = 0; first < a->rows; first += KERNEL_BAND) {
        g_autoptr(Matrix) products =
            row_products(a, first, MIN(KERNEL_BAND, a->rows - first), b, error);

        if (!products)
            return FALSE;
        for (int column = 0; column < b->rows; column++) {
            for (int row = 0; row < products->rows; row++) {
                const double base = (column_of(products, column)[row] / a->columns) + 1;

                if (a != b || first + row != column)
                    sum += base * base * base;
            }
        }
    }
    *mean = sum / ((double)a->rows * (a == b ? b->rows - 1 : b->rows));
    return TRUE;
}

gboolean vs_kernel_distance(VsVectors a, VsVectors b, int depth, double *distance, GError **error)
{
    g_return_val_if_fail(a.count >= 2 && b.count >= 2, FALSE);

    Matrix *of_a = matrix_of(a, depth, error);
    Matrix *of_b = of_a ? matrix_of(b, depth, error) : NULL;
    double within_a = 0;
    double within_b = 0;
    double between = 0;
    const gboolean done = of_b && mean_kernel(of_a, of_a, &within_a, error) &&
                          mean_kernel(of_b, of_b, &within_b, error) &&
                          mean_kernel(of_a, of_b, &between, error);

    g_free(of_b);
    g_free(of_a);
    *distance = within_a + within_b - (2 * between);
    return done;
}
