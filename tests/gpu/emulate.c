#include "tests/gpu/emulate.h"

#include <glib.h>

void vs_emulate(const VsEmulatedKernel *kernel, const VsKernelArgs *args, const VsLaunch *launch,
                uint32_t threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(threads);
    uint32_t *waiting = g_new(uint32_t, threads);

    for (uint32_t i = 0; i < threads; i++)
        waiting[i] = i;
    for (uint32_t left = threads; left > 0; left--) {
        const uint32_t pick = g_rand_int(random) % left;

        kernel->run_thread(args, launch, waiting[pick]);
        waiting[pick] = waiting[left - 1];
    }
    g_free(waiting);
}
