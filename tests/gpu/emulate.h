/* The GPU's kernels on a CPU: the same bodies under the same division, a thread at a time. */
#pragma once

#include "engine/backends/cuda/launch.h"

/* What vs_cuda_kernels_f32 and vs_cuda_kernels_bf16 point to here. */
typedef struct {
    void (*run_thread)(const VsKernelArgs *args, const VsLaunch *launch, uint32_t thread);
} VsEmulatedKernel;

/* Runs `threads` threads in a shuffled order, so that none can count on another. */
void vs_emulate(const VsEmulatedKernel *kernel, const VsKernelArgs *args, const VsLaunch *launch,
                uint32_t threads);
