#include "engine/backends/cuda/gpu.h"

/* What cuBLAS asks for on Hopper and later. With memory of its own it allocates none in a capture.
 */
enum { WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    VsGpuPlan base;
    VsProduct of;
} ProductPlan;

gboolean vs_gpu_open_cublas(VsGpu *gpu, GError **error)
{
    /* Setting the stream forgets the workspace, so it comes first. */
    return VS_CUBLAS(error, cublasCreate, &gpu->cublas) &&
           VS_CUBLAS(error, cublasSetStream, gpu->cublas, gpu->stream) &&
           (gpu->cublas_workspace = vs_gpu_allocate(&gpu->backend, WORKSPACE_BYTES, error)) &&
           VS_CUBLAS(error, cublasSetWorkspace, gpu->cublas, gpu->cublas_workspace,
                     WORKSPACE_BYTES);
}

/* cuBLAS reads by columns, and so sees each matrix transposed: it is asked for right times left. */
static gboolean run(VsGpu *gpu, const VsCommand *command, GError **error)
{
    const VsProduct *of = &((const ProductPlan *)command->plan)->of;
    const VsOperand *left = &command->args.in[0];
    const VsOperand *right = &command->args.in[1];
    const VsOperand *out = &command->args.out;
    const float one = 1.0F;
    const float zero = 0.0F;

    return VS_CUBLAS(error, cublasSgemmStridedBatched, gpu->cublas,
                     of->transposed_right ? CUBLAS_OP_T : CUBLAS_OP_N,
                     of->transposed_left ? CUBLAS_OP_T : CUBLAS_OP_N, of->columns, of->rows,
                     of->depth, &one, right->data, right->shape.c, right->image_pitch, left->data,
                     left->shape.c, left->image_pitch, &zero, out->data, out->shape.c,
                     out->image_pitch, of->batch);
}

static void plan_free(VsPlan *plan)
{
    g_free(plan);
}

VsPlan *vs_gpu_plan_product(G_GNUC_UNUSED VsBackend *backend, const VsProduct *product,
                            G_GNUC_UNUSED GError **error)
{
    ProductPlan *plan = g_new(ProductPlan, 1);

    *plan = (ProductPlan){.base = {.plan = {.free = plan_free}, .run = run}, .of = *product};
    return &plan->base.plan;
}
