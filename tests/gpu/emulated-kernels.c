/* Compiled for each precision, which VS_TABLE names. */
#include "engine/ops/bodies.h"
#include "tests/gpu/emulate.h"

#define DEFINE_KERNEL(name)                                                                        \
    static void run_##name(const VsKernelArgs *args, const VsLaunch *launch, uint32_t thread)      \
    {                                                                                              \
        VsSpan span;                                                                               \
                                                                                                   \
        if (vs_launch_span(launch, thread, &span))                                                 \
            vs_body_##name(args, span);                                                            \
    }                                                                                              \
    static const VsEmulatedKernel kernel_##name = {run_##name};
VS_KERNELS(DEFINE_KERNEL)

#define LIST_KERNEL(name) &kernel_##name,
const void *const VS_TABLE[VS_KERNEL_COUNT] = {VS_KERNELS(LIST_KERNEL)};
