#include "tests/gpu/double/double.h"

#include <cublas_v2.h>

struct cublasContext {
    cudaStream_t stream;
    void *workspace;
};

const char *cublasGetStatusString(G_GNUC_UNUSED cublasStatus_t status)
{
    return "a planted fault";
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    VS_MAY_FAIL(CUBLAS_STATUS_NOT_INITIALIZED);
    *handle = vs_double_new("cublas", sizeof **handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    vs_double_free(handle, "cublas");
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId)
{
    VS_RULE(vs_double_is(handle, "cublas"));
    VS_MAY_FAIL(CUBLAS_STATUS_NOT_INITIALIZED);
    *handle = (struct cublasContext){streamId, NULL};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace,
                                  size_t workspaceSizeInBytes)
{
    VS_RULE(vs_double_on_device(workspace, workspaceSizeInBytes) && (guintptr)workspace % 256 == 0);
    VS_MAY_FAIL(CUBLAS_STATUS_INVALID_VALUE);
    handle->workspace = workspace;
    return CUBLAS_STATUS_SUCCESS;
}

typedef struct {
    float *data;
    gint64 row_step, column_step, batch_step;
} Matrices;

typedef struct {
    Matrices a, b, c;
    int m, n, k, batch;
} Product;

/* Stored by columns, `leading` apart. `rows` and `columns` are those after `operation`. */
static Matrices matrices(const float *data, cublasOperation_t operation, int rows, int columns,
                         int leading, gint64 stride, int batch)
{
    const gboolean turned = operation == CUBLAS_OP_T;
    const Matrices of = {(float *)data, turned ? leading : 1, turned ? 1 : leading, stride};
    const gint64 last =
        ((rows - 1) * of.row_step) + ((columns - 1) * of.column_step) + ((batch - 1) * stride);

    VS_RULE(leading >= (turned ? columns : rows));
    VS_RULE(vs_double_on_device(data, (last + 1) * sizeof *data));
    return of;
}

static float *at(Matrices of, int item, int row, int column)
{
    return of.data + (item * of.batch_step) + (row * of.row_step) + (column * of.column_step);
}

static void multiply(const void *data)
{
    const Product *of = data;

    for (int cell = 0; cell < of->batch * of->m * of->n; cell++) {
        const int item = cell / of->m / of->n;
        const int row = cell % of->m;
        const int column = cell / of->m % of->n;
        double sum = 0.0;

        for (int i = 0; i < of->k; i++)
            sum += (double)*at(of->a, item, row, i) * *at(of->b, item, i, column);
        *at(of->c, item, row, column) = (float)sum;
    }
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const float *alpha, const float *A, int lda,
                                         long long strideA, const float *B, int ldb,
                                         long long strideB, const float *beta, float *C, int ldc,
                                         long long strideC, int batchCount)
{
    const Product product = {matrices(A, transa, m, k, lda, strideA, batchCount),
                             matrices(B, transb, k, n, ldb, strideB, batchCount),
                             matrices(C, CUBLAS_OP_N, m, n, ldc, strideC, batchCount),
                             m,
                             n,
                             k,
                             batchCount};

    VS_RULE(vs_double_is(handle, "cublas") && *alpha == 1.0F && *beta == 0.0F);
    VS_RULE(handle->workspace || !vs_double_is_capturing());
    VS_MAY_FAIL(CUBLAS_STATUS_EXECUTION_FAILED);
    vs_double_enqueue(handle->stream, multiply, &product, sizeof product);
    return CUBLAS_STATUS_SUCCESS;
}
