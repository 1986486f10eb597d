#include "engine/backends/device.h"

#include "engine/backends/cpu/cpu.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

gboolean vs_cuda_built(const char **reason)
{
    *reason = _("This version of Verisim has no CUDA back end");
    return FALSE;
}

VsBackend *vs_backend_open(const char *device, const char *precision, GError **error)
{
    device = device ? device : "auto";
    precision = precision ? precision : "auto";
    if (!g_strv_contains((const char *[]){"auto", "cpu", "cuda", NULL}, device)) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown device “%s”: choose auto, cpu or cuda"),
                device);
        return NULL;
    }
    if (!g_strv_contains((const char *[]){"auto", "f32", "bf16", NULL}, precision)) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("Unknown precision “%s”: choose auto, f32 or bf16"), precision);
        return NULL;
    }
    if (g_str_equal(device, "cuda")) {
        const char *reason;

        vs_cuda_built(&reason);
        vs_fail(error, VS_ERROR_DEVICE, _("Cannot use the device “cuda”: %s"), reason);
        return NULL;
    }
    return vs_cpu_open(precision, error);
}

void vs_backend_free(VsBackend *backend)
{
    backend->free(backend);
}

const VsBackendInfo *vs_backend_info(const VsBackend *backend)
{
    return &backend->info;
}
