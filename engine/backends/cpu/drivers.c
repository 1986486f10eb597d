/* Compiled for each instruction set and precision, which VS_DRIVERS names. */
#include "engine/backends/cpu/vectors.h"
#include "engine/ops/bodies.h"

/* The copy tells the compiler that no store into a tensor can change the arguments. */
#define DEFINE_DRIVER(name)                                                                        \
    static void drive_##name(const VsKernelArgs *shared, VsSpan span, int row_end)                 \
    {                                                                                              \
        const VsKernelArgs args = *shared;                                                         \
                                                                                                   \
        for (; span.row < row_end; span.row++)                                                     \
            vs_body_##name(&args, span);                                                           \
    }
VS_KERNELS(DEFINE_DRIVER)

#define LIST_DRIVER(name) drive_##name,
const VsDriver VS_DRIVERS[VS_KERNEL_COUNT] = {VS_KERNELS(LIST_DRIVER)};
