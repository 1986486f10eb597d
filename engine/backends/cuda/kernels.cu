/* The GPU's one driver, around every body. Compiled for each precision, which VS_PRECISION names.
 */
#include "engine/backends/cuda/launch.h"
#include "engine/ops/bodies.h"

#define JOIN(first, second) first##second
#define NAMED(first, second) JOIN(first, second)

#define DEFINE_KERNEL(name)                                                                        \
    __global__ void __launch_bounds__(VS_BLOCK_THREADS) NAMED(vs_##name##_, VS_PRECISION)(         \
        const __grid_constant__ VsKernelArgs args, const __grid_constant__ VsLaunch launch)        \
    {                                                                                              \
        VsSpan span;                                                                               \
                                                                                                   \
        if (vs_launch_span(&launch, (blockIdx.x * VS_BLOCK_THREADS) + threadIdx.x, &span))         \
            vs_body_##name(&args, span);                                                           \
    }
VS_KERNELS(DEFINE_KERNEL)

#define LIST_KERNEL(name) (const void *)NAMED(vs_##name##_, VS_PRECISION),
const void *const NAMED(vs_cuda_kernels_,
                        VS_PRECISION)[VS_KERNEL_COUNT] = {VS_KERNELS(LIST_KERNEL)};
