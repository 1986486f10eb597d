/* The cards, handles and failures. */
#include "tests/gpu/double/double.h"

VsDouble vs_double = {.cards = 1, .capability = 90, .memory_bytes = (gsize)4 << 30};

static GHashTable *kinds; /* of the live objects */

static __attribute__((constructor)) void start(void)
{
    static char function[64];
    const char *fault = g_getenv("VERISIM_DOUBLE_FAULT");
    const char *colon = fault ? strchr(fault, ':') : NULL;

    kinds = g_hash_table_new(NULL, NULL);
    if (colon) {
        g_strlcpy(function, fault, MIN(sizeof function, (gsize)(colon - fault + 1)));
        vs_double.fail_in = function;
        vs_double.fail_at = (int)g_ascii_strtoll(colon + 1, NULL, 10);
        vs_double.failure_lasts = TRUE;
    }
}

gboolean vs_double_fails(const char *function)
{
    if (vs_double.failed && vs_double.failure_lasts)
        return TRUE;
    if ((vs_double.fail_in && !g_str_equal(function, vs_double.fail_in)) ||
        ++vs_double.calls != vs_double.fail_at)
        return FALSE;
    vs_double.failed = TRUE;
    return TRUE;
}

gpointer vs_double_new(const char *kind, gsize bytes)
{
    gpointer object = g_malloc0(bytes);

    g_hash_table_insert(kinds, object, (gpointer)kind);
    vs_double.live_objects++;
    return object;
}

gboolean vs_double_is(gconstpointer object, const char *kind)
{
    return g_strcmp0(g_hash_table_lookup(kinds, object), kind) == 0;
}

void vs_double_free(gpointer object, const char *kind)
{
    VS_RULE(vs_double_is(object, kind));
    g_hash_table_remove(kinds, object);
    vs_double.live_objects--;
    g_free(object);
}

cudaError_t cudaGetLastError(void)
{
    return cudaSuccess;
}

const char *cudaGetErrorString(G_GNUC_UNUSED cudaError_t error)
{
    return "a planted fault";
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    VS_MAY_FAIL(cudaErrorUnknown);
    *count = vs_double.cards;
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    VS_RULE(device >= 0 && device < vs_double.cards);
    VS_MAY_FAIL(cudaErrorUnknown);
    *prop = (struct cudaDeviceProp){.name = "test double",
                                    .major = vs_double.capability / 10,
                                    .minor = vs_double.capability % 10};
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    VS_RULE(device >= 0 && device < vs_double.cards);
    VS_MAY_FAIL(cudaErrorUnknown);
    vs_double.chosen_card = device;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    VS_RULE(attr && func);
    VS_MAY_FAIL(cudaErrorNoKernelImageForDevice);
    return cudaSuccess;
}
