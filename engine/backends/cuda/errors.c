#include "engine/backends/cuda/gpu.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

gboolean vs_cuda_check(cudaError_t status, const char *call, GError **error)
{
    if (status == cudaSuccess)
        return TRUE;
    /* Otherwise cuDNN would find the error later, and take it for its own. */
    cudaGetLastError();
    return vs_fail(error,
                   status == cudaErrorMemoryAllocation ? VS_ERROR_NO_MEMORY : VS_ERROR_DEVICE,
                   _("%s failed: %s"), call, cudaGetErrorString(status));
}

gboolean vs_cublas_check(cublasStatus_t status, const char *call, GError **error)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           vs_fail(error, VS_ERROR_DEVICE, _("%s failed: %s"), call, cublasGetStatusString(status));
}

gboolean vs_gpu_alive(const VsGpu *gpu, GError **error)
{
    return !gpu->lost || vs_fail(error, VS_ERROR_DEVICE,
                                 _("The GPU was lost (%s). All that was saved is intact: start "
                                   "Verisim again to go on."),
                                 gpu->lost->message);
}

gboolean vs_gpu_conclude(VsGpu *gpu, GError *cause, GError **error)
{
    if (gpu->lost)
        g_clear_error(&cause);
    else
        gpu->lost = cause;
    return vs_gpu_alive(gpu, error);
}
