/* Device memory, and copies through pinned slots. The slots take turns, so that the host fills one
 * while the other is still being read. */
#include "engine/backends/cuda/gpu.h"
#include "engine/base/memory.h"

gboolean vs_gpu_open_slots(VsGpu *gpu, GError **error)
{
    for (int i = 0; i < VS_PINNED_SLOTS; i++) {
        VsPinnedSlot *slot = &gpu->slots[i];

        if (!VS_CUDA(error, cudaHostAlloc, &slot->memory, VS_PINNED_BYTES, cudaHostAllocDefault) ||
            !VS_CUDA(error, cudaEventCreateWithFlags, &slot->copied, cudaEventDisableTiming))
            return FALSE;
    }
    return TRUE;
}

void vs_gpu_close_slots(VsGpu *gpu)
{
    for (int i = 0; i < VS_PINNED_SLOTS; i++) {
        g_clear_pointer(&gpu->slots[i].copied, cudaEventDestroy);
        g_clear_pointer(&gpu->slots[i].memory, cudaFreeHost);
    }
}

/* For what the libraries take later: the code of kernels, graphs and NCCL's buffers. */
enum { RESERVE_BYTES = 512 << 20 };

/* A failure is kept for the allocation that follows to report. */
guint64 vs_gpu_available(VsBackend *backend)
{
    GError *cause = NULL;
    size_t free_bytes = 0;
    size_t total_bytes = 0;

    VS_CUDA(&cause, cudaMemGetInfo, &free_bytes, &total_bytes);
    return vs_gpu_conclude((VsGpu *)backend, cause, NULL)
               ? free_bytes - MIN(free_bytes, RESERVE_BYTES)
               : G_MAXUINT64;
}

void *vs_gpu_allocate(VsBackend *backend, gsize bytes, GError **error)
{
    void *memory = NULL;

    if (!vs_memory_check(bytes, vs_gpu_available(backend), error) ||
        !vs_gpu_alive((VsGpu *)backend, error) || !VS_CUDA(error, cudaMalloc, &memory, bytes))
        return NULL;
    return memory;
}

void vs_gpu_release(VsBackend *backend, void *memory, G_GNUC_UNUSED gsize bytes)
{
    VsGpu *gpu = (VsGpu *)backend;
    GError *cause = NULL;

    /* Freeing waits for the device, which after a failure may be waiting for its peers. */
    if (gpu->lost)
        vs_gpu_leave_peers(gpu);
    VS_CUDA(&cause, cudaFree, memory);
    vs_gpu_conclude(gpu, cause, NULL);
}

static gboolean upload_part(VsGpu *gpu, void *device, const void *host, gsize bytes, GError **error)
{
    const VsPinnedSlot *slot = &gpu->slots[gpu->next_slot++ % VS_PINNED_SLOTS];

    if (!VS_CUDA(error, cudaEventSynchronize, slot->copied))
        return FALSE;
    memcpy(slot->memory, host, bytes);
    return VS_CUDA(error, cudaMemcpyAsync, device, slot->memory, bytes, cudaMemcpyHostToDevice,
                   gpu->stream) &&
           VS_CUDA(error, cudaEventRecord, slot->copied, gpu->stream);
}

/* The stream's own order keeps this behind any upload from the same slot. */
static gboolean download_part(VsGpu *gpu, void *host, const void *device, gsize bytes,
                              GError **error)
{
    void *pinned = gpu->slots[0].memory;

    if (!VS_CUDA(error, cudaMemcpyAsync, pinned, device, bytes, cudaMemcpyDeviceToHost,
                 gpu->stream) ||
        !vs_gpu_wait(gpu, error))
        return FALSE;
    memcpy(host, pinned, bytes);
    return TRUE;
}

static gboolean copy(VsGpu *gpu,
                     gboolean (*copy_part)(VsGpu *, void *, const void *, gsize, GError **),
                     guint8 *to, const guint8 *from, gsize bytes, GError **error)
{
    GError *cause = NULL;

    for (gsize done = 0; done < bytes && !gpu->lost && !cause; done += VS_PINNED_BYTES)
        copy_part(gpu, to + done, from + done, MIN(bytes - done, VS_PINNED_BYTES), &cause);
    return vs_gpu_conclude(gpu, cause, error);
}

gboolean vs_gpu_upload(VsBackend *backend, void *device, const void *host, gsize bytes,
                       GError **error)
{
    return copy((VsGpu *)backend, upload_part, device, host, bytes, error);
}

gboolean vs_gpu_download(VsBackend *backend, void *host, const void *device, gsize bytes,
                         GError **error)
{
    return copy((VsGpu *)backend, download_part, host, device, bytes, error);
}
