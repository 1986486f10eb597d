#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>

const char *vs_fuzz_file(GBytes *input)
{
    static int descriptor = -1;
    static char path[32];
    gsize size;
    const void *data = g_bytes_get_data(input, &size);

    if (descriptor < 0) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    g_assert_no_errno(ftruncate(descriptor, 0));
    g_assert_true(size == 0 || pwrite(descriptor, data, size, 0) == (gssize)size);
    return path;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);

    vs_fuzz(input);
    return 0;
}
