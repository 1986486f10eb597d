#include "engine/backends/device.h"

#include "engine/backends/cpu/cpu.h"
#include "engine/backends/cuda/module.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

const VsTeam vs_alone = {.size = 1, .local_size = 1};

static const char *cuda_module_path(void)
{
    const char *chosen = g_getenv("VERISIM_CUDA_MODULE");

    return chosen ? chosen : VS_CUDA_MODULE;
}

gboolean vs_cuda_built(void)
{
    return *cuda_module_path() != '\0';
}

static VsBackend *open_cuda(const char *precision, const VsTeam *team, GError **error)
{
    if (!vs_cuda_built()) {
        vs_fail(error, VS_ERROR_DEVICE, _("This build has no CUDA back end"));
        return NULL;
    }

    GModule *module = g_module_open(cuda_module_path(), G_MODULE_BIND_LOCAL);
    VsCudaOpen *open = NULL;

    if (!module || !g_module_symbol(module, "vs_cuda_open", (gpointer *)&open)) {
        vs_fail(error, VS_ERROR_DEVICE, _("The CUDA back end cannot be loaded: %s"),
                g_module_error());
        return NULL;
    }
    /* NVIDIA's libraries start threads of their own, and must never be unloaded. */
    g_module_make_resident(module);
    return open(precision, team, error);
}

/* The variable by which a scheduler, or the user, has given this process a GPU; NULL if none has.
 */
static const char *gpu_allotment(void)
{
    static const char *const names[] = {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS",
                                        "CUDA_VISIBLE_DEVICES"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = g_getenv(names[i]);

        if (value && (g_ascii_isdigit(*value) || g_str_has_prefix(value, "GPU-") ||
                      g_str_has_prefix(value, "MIG-")))
            return names[i];
    }
    return NULL;
}

static gboolean check_words(const char *device, const char *precision, GError **error)
{
    if (!g_strv_contains((const char *[]){"auto", "cpu", "cuda", NULL}, device))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Unknown device “%s”: choose auto, cpu or cuda"), device);
    if (!g_strv_contains((const char *[]){"auto", "f32", "bf16", NULL}, precision))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Unknown precision “%s”: choose auto, f32 or bf16"), precision);
    return TRUE;
}

VsBackend *vs_backend_open(const char *device, const char *precision, const VsTeam *team,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;

    device = device ? device : "auto";
    precision = precision ? precision : "auto";
    if (!check_words(device, precision, error))
        return NULL;
    if (g_str_equal(device, "cpu"))
        return vs_cpu_open(precision, team, _("The CPU was asked for"), error);

    VsBackend *backend = open_cuda(precision, team, &cause);
    const char *allotment = gpu_allotment();

    if (backend)
        return backend;
    if (g_str_equal(device, "cuda"))
        vs_fail(error, VS_ERROR_DEVICE, _("Cannot use the device “cuda”: %s"), cause->message);
    else if (allotment)
        vs_fail(error, VS_ERROR_DEVICE,
                _("%s gives this job a GPU, but it cannot be used: %s. With --device cpu it runs "
                  "without."),
                allotment, cause->message);
    else
        backend = vs_cpu_open(precision, team, cause->message, error);
    return backend;
}

void vs_backend_free(VsBackend *backend)
{
    backend->free(backend);
}

const VsBackendInfo *vs_backend_info(const VsBackend *backend)
{
    return &backend->info;
}
