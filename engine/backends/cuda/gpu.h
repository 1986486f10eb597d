/* The CUDA back end: one stream, cuDNN for convolutions and cuBLAS for products. */
#pragma once

#include "engine/backends/backend.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

enum { VS_PINNED_SLOTS = 2, VS_PINNED_BYTES = 8 << 20 };

typedef struct {
    void *memory;
    cudaEvent_t copied; /* the last copy out of it has run */
} VsPinnedSlot;

typedef struct {
    VsBackend backend;
    char *details;
    cudaStream_t stream;
    cudnnHandle_t cudnn;
    cublasHandle_t cublas;
    void *cublas_workspace;
    VsPinnedSlot slots[VS_PINNED_SLOTS];
    guint next_slot;
    struct ncclComm *peers; /* from the first average on */
    gboolean one_at_a_time; /* no replay, and a wait after each command, to place a fault */
    GError *lost;
} VsGpu;

typedef struct {
    VsPlan plan;
    gboolean (*run)(VsGpu *gpu, const VsCommand *command, GError **error);
} VsGpuPlan;

/* errors.c */
#define VS_CUDA(error, function, ...) vs_cuda_check(function(__VA_ARGS__), #function, error)
#define VS_CUBLAS(error, function, ...) vs_cublas_check(function(__VA_ARGS__), #function, error)
gboolean vs_cuda_check(cudaError_t status, const char *call, GError **error);
gboolean vs_cublas_check(cublasStatus_t status, const char *call, GError **error);
/* Whether the device may still be used. */
gboolean vs_gpu_alive(const VsGpu *gpu, GError **error);
/* Takes `cause`, which may be NULL. Work that stopped half way leaves state that must never be
 * saved, so after any such failure the device counts as lost. */
gboolean vs_gpu_conclude(VsGpu *gpu, GError *cause, GError **error);

/* transfer.c */
gboolean vs_gpu_open_slots(VsGpu *gpu, GError **error);
void vs_gpu_close_slots(VsGpu *gpu);
guint64 vs_gpu_available(VsBackend *backend);
void *vs_gpu_allocate(VsBackend *backend, gsize bytes, GError **error);
void vs_gpu_release(VsBackend *backend, void *memory, gsize bytes);
gboolean vs_gpu_upload(VsBackend *backend, void *device, const void *host, gsize bytes,
                       GError **error);
gboolean vs_gpu_download(VsBackend *backend, void *host, const void *device, gsize bytes,
                         GError **error);

/* replay.c */
gboolean vs_gpu_launch(VsGpu *gpu, VsKernel kernel, gboolean bf16, VsGrid grid,
                       const VsKernelArgs *args, GError **error);
gboolean vs_gpu_run(VsBackend *backend, VsCommandList *list, GError **error);
void vs_gpu_free_recording(VsBackend *backend, gpointer recording);

/* convolution.c */
VsPlan *vs_gpu_plan_convolution(VsBackend *backend, const VsConvolution *convolution,
                                VsDirection direction, gboolean plain, GError **error);
/* Rounds a filter to bf16. */
gboolean vs_gpu_pack(VsGpu *gpu, const VsCommand *command, GError **error);

/* product.c */
gboolean vs_gpu_open_cublas(VsGpu *gpu, GError **error);
VsPlan *vs_gpu_plan_product(VsBackend *backend, const VsProduct *product, GError **error);

/* nccl.c, or without that library through-host.c */
gboolean vs_gpu_average(VsGpu *gpu, float *values, gsize count, GError **error);
/* Waits for the stream, but not for ever on a rank that has gone. */
gboolean vs_gpu_wait(VsGpu *gpu, GError **error);
void vs_gpu_leave_peers(VsGpu *gpu);
