/* Averages over the team, from GPU to GPU. */
#include "engine/backends/cuda/gpu.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <nccl.h>

#define NCCL(error, function, ...) check(function(__VA_ARGS__), #function, error)

/* NCCL does not notice every peer that has gone. A healthy one at worst writes a checkpoint. */
enum { PATIENCE_MINUTES = 10 };

static gboolean check(ncclResult_t status, const char *call, GError **error)
{
    return status == ncclSuccess || vs_fail(error, VS_ERROR_DEVICE, _("%s failed: %s %s"), call,
                                            ncclGetErrorString(status), ncclGetLastError(NULL));
}

/* Every rank comes here in its first step, so this waits for nobody who will not come. */
static gboolean join_peers(VsGpu *gpu, GError **error)
{
    const VsTeam *team = gpu->backend.team;
    ncclUniqueId id = {0};
    ncclComm_t peers = NULL;

    if ((team->rank == 0 && !NCCL(error, ncclGetUniqueId, &id)) ||
        !team->broadcast(team, &id, sizeof id, error) ||
        !NCCL(error, ncclCommInitRank, &peers, team->size, id, team->rank))
        return FALSE;
    gpu->peers = peers;
    return TRUE;
}

gboolean vs_gpu_average(VsGpu *gpu, float *values, gsize count, GError **error)
{
    return (gpu->peers || join_peers(gpu, error)) &&
           NCCL(error, ncclAllReduce, values, values, count, ncclFloat32, ncclAvg, gpu->peers,
                gpu->stream);
}

gboolean vs_gpu_wait(VsGpu *gpu, GError **error)
{
    const gint64 deadline = g_get_monotonic_time() + (PATIENCE_MINUTES * G_TIME_SPAN_MINUTE);
    cudaError_t status;

    if (!gpu->peers)
        return VS_CUDA(error, cudaStreamSynchronize, gpu->stream);
    while ((status = cudaStreamQuery(gpu->stream)) == cudaErrorNotReady) {
        ncclResult_t of_peers = ncclSuccess;

        cudaGetLastError(); /* being busy is no error for a later call to find */
        if (!NCCL(error, ncclCommGetAsyncError, gpu->peers, &of_peers) ||
            !check(of_peers, "ncclAllReduce", error))
            return FALSE;
        if (g_get_monotonic_time() > deadline)
            return vs_fail(error, VS_ERROR_DEVICE,
                           _("The other ranks have not answered for %d minutes"), PATIENCE_MINUTES);
        g_thread_yield();
    }
    return vs_cuda_check(status, "cudaStreamQuery", error);
}

/* All results have been read by now, and unlike ncclCommDestroy() this ends work that is stuck. */
void vs_gpu_leave_peers(VsGpu *gpu)
{
    g_clear_pointer(&gpu->peers, ncclCommAbort);
}
