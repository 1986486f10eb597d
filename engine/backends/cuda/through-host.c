/* Averages over the team in a build without NCCL. */
#include "engine/backends/cuda/gpu.h"

gboolean vs_gpu_average(VsGpu *gpu, float *values, gsize count, GError **error)
{
    VsBackend *backend = &gpu->backend;
    float *host = g_new(float, count);
    const gboolean averaged = vs_gpu_download(backend, host, values, count * sizeof *host, error) &&
                              backend->team->average(backend->team, host, count, error) &&
                              vs_gpu_upload(backend, values, host, count * sizeof *host, error);

    g_free(host);
    return averaged;
}

gboolean vs_gpu_wait(VsGpu *gpu, GError **error)
{
    return VS_CUDA(error, cudaStreamSynchronize, gpu->stream);
}

void vs_gpu_leave_peers(G_GNUC_UNUSED VsGpu *gpu)
{
}
