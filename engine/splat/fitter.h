/* Fits Gaussians to posed frames, one frame a step. */
#pragma once

#include "engine/splat/stage.h"

enum { VS_PAPER_FIT_STEPS = 30000 };

typedef struct {
    int steps; /* that the schedules are laid out for */
    guint most_gaussians;
    guint64 seed;
} VsFitPlan;

typedef struct VsFitter VsFitter;

/* `frames` are VsPosedFrame of one size, with sides of VS_SSIM_WINDOW or more. */
VsFitter *vs_fitter_new(VsBackend *backend, const GArray *start, GPtrArray *frames, VsFitPlan plan,
                        GError **error);
void vs_fitter_free(VsFitter *fitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsFitter, vs_fitter_free)

gboolean vs_fitter_step(VsFitter *fitter, float *loss, GError **error);
GArray *vs_fitter_gaussians(VsFitter *fitter, GError **error);
