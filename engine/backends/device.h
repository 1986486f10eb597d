/* Choosing what computes. Open, use and free a back end, and all that was made with it, on one
 * thread. */
#pragma once

#include "engine/backends/team.h"

typedef struct VsBackend VsBackend;

/* `device` is "auto", "cpu" or "cuda"; `precision` is "auto", "f32" or "bf16"; NULL means "auto".
 * Other words fail with VS_ERROR_INVALID_SETTING, a device that cannot be used with
 * VS_ERROR_DEVICE. "auto" falls back to the CPU, unless the job was allotted a GPU. `team` must
 * outlive the back end. */
VsBackend *vs_backend_open(const char *device, const char *precision, const VsTeam *team,
                           GError **error);
void vs_backend_free(VsBackend *backend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsBackend, vs_backend_free)

typedef struct {
    const char *device;       /* "cpu" or "cuda" */
    const char *precision;    /* "f32" or "bf16" */
    const char *details;      /* instruction set or card, and library versions */
    const char *why_not_cuda; /* NULL on a GPU */
    int threads;
    gboolean native_bf16; /* otherwise bf16 works, but is slower than f32 */
} VsBackendInfo;

const VsBackendInfo *vs_backend_info(const VsBackend *backend);

gboolean vs_cuda_built(void);
