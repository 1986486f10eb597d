/* Device memory is mapped only while the stream runs, and ends at a page that never is. */
#include "tests/gpu/double/double.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    guint8 *pages, *start;
    gsize mapped_bytes, bytes;
    gboolean pinned;
} Allocation;

static GList *allocations;
static gsize device_bytes;

static Allocation *find(const void *address, gsize bytes, gboolean pinned)
{
    const guint8 *first = address;

    for (GList *link = allocations; link; link = link->next) {
        Allocation *each = link->data;

        if (each->pinned == pinned && first >= each->start &&
            first + bytes <= each->start + each->bytes)
            return each;
    }
    return NULL;
}

gboolean vs_double_on_device(const void *address, gsize bytes)
{
    return find(address, bytes, FALSE) != NULL;
}

gboolean vs_double_is_pinned(const void *address, gsize bytes)
{
    return find(address, bytes, TRUE) != NULL;
}

void vs_double_expose_memory(gboolean exposed)
{
    for (GList *link = allocations; link; link = link->next) {
        const Allocation *each = link->data;

        if (!each->pinned)
            mprotect(each->pages, each->mapped_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
}

static void *allocate(gsize bytes, gboolean pinned)
{
    /* Only the first part of a large allocation is made dirty, which keeps a sweep quick. */
    const gsize dirty_bytes = pinned || bytes >= 32 << 20 ? 256 : bytes;
    const gsize page = (gsize)sysconf(_SC_PAGESIZE);
    Allocation *made = vs_double_new("allocation", sizeof *made);

    VS_RULE(bytes > 0 && !vs_double_is_capturing());
    *made = (Allocation){
        .mapped_bytes = (bytes + page - 1) / page * page, .bytes = bytes, .pinned = pinned};
    made->pages =
        mmap(NULL, made->mapped_bytes + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    made->start = made->pages + ((made->mapped_bytes - bytes) / 256 * 256);
    mprotect(made->pages, made->mapped_bytes, PROT_READ | PROT_WRITE);
    memset(made->start, 0xff, dirty_bytes);
    device_bytes += pinned ? 0 : bytes;
    allocations = g_list_prepend(allocations, made);
    vs_double_expose_memory(FALSE);
    return made->start;
}

static void release(void *address, gboolean pinned)
{
    Allocation *found = find(address, 1, pinned);

    VS_RULE(found && found->start == address && !vs_double_is_capturing());
    vs_double_drain();
    munmap(found->pages, found->mapped_bytes + (gsize)sysconf(_SC_PAGESIZE));
    device_bytes -= pinned ? 0 : found->bytes;
    allocations = g_list_remove(allocations, found);
    vs_double_free(found, "allocation");
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    VS_MAY_FAIL(cudaErrorUnknown);
    *total = vs_double.memory_bytes;
    *free = *total - device_bytes;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    VS_MAY_FAIL(cudaErrorMemoryAllocation);
    if (device_bytes + size > vs_double.memory_bytes)
        return cudaErrorMemoryAllocation;
    *devPtr = allocate(size, FALSE);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    release(devPtr, FALSE);
    VS_MAY_FAIL(cudaErrorUnknown);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, G_GNUC_UNUSED unsigned int flags)
{
    VS_MAY_FAIL(cudaErrorMemoryAllocation);
    *pHost = allocate(size, TRUE);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr)
{
    release(ptr, TRUE);
    return cudaSuccess;
}

typedef struct {
    void *to;
    const void *from;
    gsize bytes;
} Copy;

static void run_copy(const void *data)
{
    const Copy *copy = data;

    memcpy(copy->to, copy->from, copy->bytes);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    const gboolean upward = kind == cudaMemcpyHostToDevice;

    VS_RULE(!vs_double_is_capturing() && (upward || kind == cudaMemcpyDeviceToHost));
    VS_RULE(vs_double_on_device(upward ? dst : src, count));
    VS_RULE(vs_double_is_pinned(upward ? src : dst, count));
    VS_MAY_FAIL(cudaErrorIllegalAddress);
    vs_double_enqueue(stream, run_copy, &(Copy){dst, src, count}, sizeof(Copy));
    return cudaSuccess;
}
