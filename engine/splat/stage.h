/* Gaussians on a device, with a program that draws them. A graph's sizes are fixed, so it has spare
 * room for Gaussians and for their pairs with tiles, and is planned anew when either runs out. */
#pragma once

#include "engine/graph/program.h"
#include "engine/ops/splat.h"
#include "engine/splat/gaussians.h"

typedef struct VsStage VsStage;

/* What is done with the picture. */
typedef struct {
    gboolean (*build)(const VsSplatting *drawn, gpointer data, GError **error);
    void (*feed)(VsProgram *program, gpointer data); /* before each run; may be NULL */
    gpointer data;
} VsStageScript;

/* There must be at least one Gaussian. */
VsStage *vs_stage_new(VsBackend *backend, const GArray *gaussians, VsSize size,
                      VsStageScript script, GError **error);
void vs_stage_free(VsStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsStage, vs_stage_free)

/* Runs the program once, and lends it out for its outputs. */
const VsProgram *vs_stage_run(VsStage *stage, VsSplatView view, GError **error);
guint vs_stage_capacity(const VsStage *stage);

GArray *vs_stage_gaussians(VsStage *stage, GError **error);
/* Goes on with other Gaussians. `origins` has a gint for each: the one whose optimiser's state it
 * inherits, or -1. The parts whose bits are in `forgotten` inherit none. */
gboolean vs_stage_replace(VsStage *stage, const GArray *gaussians, const GArray *origins,
                          guint forgotten, GError **error);

/* For a script's `build`: lowers `loss` by one step of Adam in the parts from `first` to `last`, at
 * the rates that its `feed` then writes to vs_stage_rates(). Returns the loss's gradient in the
 * footprints, or NULL if they are frozen. */
VsValue *vs_stage_lower(const VsSplatting *drawn, VsValue *loss, VsGaussianPart first,
                        VsGaussianPart last);
/* One for each VsGaussianPart. */
float *vs_stage_rates(VsProgram *program);
/* Fails with VS_ERROR_DIVERGED unless that loss was finite in the last run. */
gboolean vs_stage_loss(const VsProgram *program, float *loss, GError **error);

/* A picture that the host supplies, as networks see it. */
VsValue *vs_stage_picture(const VsSplatting *drawn, const char *name);
void vs_stage_feed_picture(VsProgram *program, const char *name, const VsImage *image);

/* A stage that only draws. */
VsStage *vs_stage_new_plain(VsBackend *backend, const GArray *gaussians, VsSize size,
                            GError **error);
VsImage *vs_stage_render(VsStage *plain, VsSplatView view, GError **error);
