/* Linux grants memory that it does not have, and later kills whoever touches it. So a request is
 * first held against what is left, and then touched at once. */
#include "engine/backends/cpu/cpu.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <glib/gi18n-lib.h>
#include <sys/mman.h>

guint64 vs_cpu_available(G_GNUC_UNUSED VsBackend *backend)
{
    return vs_memory_left();
}

void *vs_cpu_allocate(G_GNUC_UNUSED VsBackend *backend, gsize bytes, GError **error)
{
    if (!vs_memory_check(bytes, vs_memory_left(), error))
        return NULL;

    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED) {
        g_autofree char *needed = g_format_size(bytes);

        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory: the system refused %s"), needed);
        return NULL;
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
#pragma omp parallel for schedule(static)
    for (gsize page = 0; page < bytes; page += 4096)
        memory[page] = 0;
    return memory;
}

void vs_cpu_release(G_GNUC_UNUSED VsBackend *backend, void *memory, gsize bytes)
{
    munmap(memory, bytes);
}
