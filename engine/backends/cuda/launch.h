/* How a kernel's grid is shared among a GPU's threads. Tests run the same division on a CPU. */
#pragma once

#include "engine/ops/kernel.h"

#ifdef __CUDACC__
#define VS_ANYWHERE static inline __host__ __device__
#else
#define VS_ANYWHERE static inline __attribute__((unused))
#endif

enum { VS_BLOCK_THREADS = 256 };
/* Once there are threads enough to fill a large card, each takes several cells, and so works out
 * its rows' addresses less often. */
enum { VS_PLENTY_OF_THREADS = 1 << 18, VS_MAX_CELLS_PER_THREAD = 8 };

typedef struct {
    VsGrid grid;
    int columns_each, lanes_each;
    uint32_t column_slices, lane_slices, threads;
} VsLaunch;

VS_ANYWHERE VsLaunch vs_launch_sliced(VsGrid grid, int cells_each)
{
    /* Neighbouring threads take neighbouring lanes, and at most two, so that their reads join. */
    const int columns_each = grid.columns >= cells_each ? cells_each : 1;
    const int lanes_each = cells_each / columns_each > 1 ? 2 : 1;
    const uint32_t column_slices = (uint32_t)((grid.columns + columns_each - 1) / columns_each);
    const uint32_t lane_slices = (uint32_t)((grid.lanes + lanes_each - 1) / lanes_each);
    const VsLaunch launch = {grid,        columns_each,
                             lanes_each,  column_slices,
                             lane_slices, (uint32_t)grid.rows * column_slices * lane_slices};

    return launch;
}

VS_ANYWHERE VsLaunch vs_launch_for(VsGrid grid)
{
    const int64_t each = (int64_t)grid.rows * grid.columns * grid.lanes / VS_PLENTY_OF_THREADS;

    if (each > VS_MAX_CELLS_PER_THREAD)
        return vs_launch_sliced(grid, VS_MAX_CELLS_PER_THREAD);
    return vs_launch_sliced(grid, each < 1 ? 1 : (int)each);
}

VS_ANYWHERE uint32_t vs_launch_blocks(const VsLaunch *launch)
{
    return (launch->threads + VS_BLOCK_THREADS - 1) / VS_BLOCK_THREADS;
}

/* Returns false for the spare threads of the last block. */
VS_ANYWHERE bool vs_launch_span(const VsLaunch *launch, uint32_t thread, VsSpan *span)
{
    const uint32_t pixel = thread / launch->lane_slices;

    span->row = (int)(pixel / launch->column_slices);
    span->x0 = (int)(pixel % launch->column_slices) * launch->columns_each;
    span->c0 = (int)(thread % launch->lane_slices) * launch->lanes_each;
    span->x1 = span->x0 + launch->columns_each;
    span->c1 = span->c0 + launch->lanes_each;
    if (span->x1 > launch->grid.columns)
        span->x1 = launch->grid.columns;
    if (span->c1 > launch->grid.lanes)
        span->c1 = launch->grid.lanes;
    return thread < launch->threads;
}

#ifdef __CUDACC__
extern "C" {
#endif
/* What cudaLaunchKernel() takes. Each has the parameters VsKernelArgs and VsLaunch. */
extern const void *const vs_cuda_kernels_f32[VS_KERNEL_COUNT];
extern const void *const vs_cuda_kernels_bf16[VS_KERNEL_COUNT];
#ifdef __CUDACC__
}
#endif
