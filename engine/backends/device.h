/* Choosing what computes. Open, use and free a back end, and all that was made with it, on one
 * thread. */
#pragma once

#include <glib.h>

typedef struct VsBackend VsBackend;

/* `device` is "auto", "cpu" or "cuda"; `precision` is "auto", "f32" or "bf16"; NULL means "auto".
 * Other words fail with VS_ERROR_INVALID_SETTING, a device that cannot be used with
 * VS_ERROR_DEVICE. */
VsBackend *vs_backend_open(const char *device, const char *precision, GError **error);
void vs_backend_free(VsBackend *backend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsBackend, vs_backend_free)

typedef struct {
    const char *device;    /* "cpu" */
    const char *precision; /* "f32" or "bf16" */
    const char *details;   /* instruction set and library version */
    int threads;
    gboolean native_bf16; /* otherwise bf16 works, but is slower than f32 */
} VsBackendInfo;

const VsBackendInfo *vs_backend_info(const VsBackend *backend);

/* Whether this build has a CUDA back end, and in `reason` why it cannot be used. */
gboolean vs_cuda_built(const char **reason);
