/* Gives fitted Gaussians the look of real frames. Only their colours change. */
#pragma once

#include "engine/splat/stage.h"

enum { VS_PAPER_STYLE_STEPS = 3000 };

typedef struct {
    const char *network;        /* "vgg19" or "resnet18" */
    const VsTensorSet *weights; /* of that; they must outlive the restyler */
    int steps;                  /* that the rates are laid out for */
    guint64 seed;
} VsStylePlan;

typedef struct VsRestyler VsRestyler;

/* The shortest side that both networks take. */
enum { VS_STYLE_MIN_SIDE = 16 };

/* `frames` are VsPosedFrame, and `real` are VsImage of their size. */
VsRestyler *vs_restyler_new(VsBackend *backend, const GArray *fitted, GPtrArray *frames,
                            GPtrArray *real, VsStylePlan plan, GError **error);
void vs_restyler_free(VsRestyler *restyler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRestyler, vs_restyler_free)

gboolean vs_restyler_step(VsRestyler *restyler, float *loss, GError **error);
GArray *vs_restyler_gaussians(VsRestyler *restyler, GError **error);
