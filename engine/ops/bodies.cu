/* Compiles every body as device code, so that none drifts out of what nvcc accepts. */
#include "engine/ops/bodies.h"

#define VS_ONE_CELL_PER_THREAD(name)                                                               \
    __global__ void vs_cuda_##name(const __grid_constant__ VsKernelArgs args)                      \
    {                                                                                              \
        const int x = (int)blockIdx.y;                                                             \
        const int lane = (int)threadIdx.x;                                                         \
                                                                                                   \
        vs_body_##name(&args, VsSpan{(int)blockIdx.x, x, x + 1, lane, lane + 1});                  \
    }

VS_KERNELS(VS_ONE_CELL_PER_THREAD)
