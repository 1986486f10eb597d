#include "engine/backends/cuda/module.h"

#include "engine/backends/cuda/descriptors.h"
#include "engine/backends/cuda/gpu.h"
#include "engine/backends/cuda/launch.h"
#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <glib/gi18n-lib.h>

/* Compute capabilities, times ten. */
enum { OLDEST_CARD = 75, OLDEST_BF16_CARD = 80 };

static void gpu_free(VsBackend *backend)
{
    VsGpu *gpu = (VsGpu *)backend;

    vs_gpu_leave_peers(gpu);
    if (gpu->stream)
        cudaStreamSynchronize(gpu->stream);
    g_clear_pointer(&gpu->cublas, cublasDestroy);
    g_clear_pointer(&gpu->cublas_workspace, cudaFree);
    g_clear_pointer(&gpu->cudnn, cudnnDestroy);
    vs_gpu_close_slots(gpu);
    g_clear_pointer(&gpu->stream, cudaStreamDestroy);
    g_clear_error(&gpu->lost);
    g_free(gpu->details);
    g_free(gpu);
}

/* The ranks on one machine take a card each, unless the launcher shows each rank only its own. */
static gboolean choose_card(const VsTeam *team, struct cudaDeviceProp *card, GError **error)
{
    int count = 0;
    int driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);

    if (status == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess &&
        driver > 0)
        return vs_fail(error, VS_ERROR_DEVICE,
                       _("The NVIDIA driver supports CUDA %d.%d, but this build needs CUDA %d"),
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
        return vs_fail(error, VS_ERROR_DEVICE, _("No NVIDIA driver is installed"));
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
        return vs_fail(error, VS_ERROR_DEVICE, _("No NVIDIA GPU was found"));
    if (!vs_cuda_check(status, "cudaGetDeviceCount", error))
        return FALSE;

    const int index = team->local_rank % count;

    return VS_CUDA(error, cudaGetDeviceProperties, card, index) &&
           VS_CUDA(error, cudaSetDevice, index);
}

static gboolean check_versions(const struct cudaDeviceProp *card, GError **error)
{
    struct cudaFuncAttributes attributes;

    if ((10 * card->major) + card->minor < OLDEST_CARD)
        return vs_fail(error, VS_ERROR_DEVICE,
                       _("The %s has compute capability %d.%d, and 7.5 is needed"), card->name,
                       card->major, card->minor);
    /* cuDNN's builds for different versions of CUDA share one file name. */
    if (cudnnGetCudartVersion() / 1000 != CUDART_VERSION / 1000)
        return vs_fail(error, VS_ERROR_DEVICE,
                       _("The cuDNN that was found is for CUDA %d, but this build needs CUDA %d"),
                       (int)(cudnnGetCudartVersion() / 1000), CUDART_VERSION / 1000);
    /* Finds out now if the module has no code that this card and driver can run. */
    return VS_CUDA(error, cudaFuncGetAttributes, &attributes, vs_cuda_kernels_f32[VS_KERNEL_copy]);
}

static gboolean open_libraries(VsGpu *gpu, GError **error)
{
    return VS_CUDA(error, cudaStreamCreateWithFlags, &gpu->stream, cudaStreamNonBlocking) &&
           vs_gpu_open_slots(gpu, error) && VS_CUDNN(error, cudnnCreate, &gpu->cudnn) &&
           VS_CUDNN(error, cudnnSetStream, gpu->cudnn, gpu->stream) &&
           vs_gpu_open_cublas(gpu, error);
}

VsBackend *vs_cuda_open(const char *precision, const VsTeam *team, GError **error)
{
    struct cudaDeviceProp card = {0};

    if (!choose_card(team, &card, error) || !check_versions(&card, error))
        return NULL;

    const gboolean has_bf16 = (10 * card.major) + card.minor >= OLDEST_BF16_CARD;
    const gboolean bf16 =
        g_str_equal(precision, "auto") ? has_bf16 : g_str_equal(precision, "bf16");
    const int cudnn = (int)cudnnGetVersion();
    VsGpu *gpu = g_new0(VsGpu, 1);

    gpu->one_at_a_time = g_strcmp0(g_getenv("VERISIM_CUDA_SYNC"), "1") == 0;
    gpu->details = g_strdup_printf("%s, CUDA %d.%d, cuDNN %d.%d.%d", card.name,
                                   CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, cudnn / 10000,
                                   cudnn % 10000 / 100, cudnn % 100);
    gpu->backend = (VsBackend){
        .info = {.device = "cuda",
                 .precision = bf16 ? "bf16" : "f32",
                 .details = gpu->details,
                 .threads = 1,
                 .native_bf16 = has_bf16},
        .activations = bf16 ? VS_BF16 : VS_F32,
        .team = team,
        /* A step takes about as long as decoding a frame, and the host has no other use for it. */
        .frame_cache_bytes = vs_memory_left() / 4 / (guint64)team->local_size,
        .available = vs_gpu_available,
        .allocate = vs_gpu_allocate,
        .release = vs_gpu_release,
        .upload = vs_gpu_upload,
        .download = vs_gpu_download,
        .plan_convolution = vs_gpu_plan_convolution,
        .plan_product = vs_gpu_plan_product,
        .run = vs_gpu_run,
        .free_recording = vs_gpu_free_recording,
        .free = gpu_free,
    };
    if (open_libraries(gpu, error))
        return &gpu->backend;
    gpu_free(&gpu->backend);
    return NULL;
}
