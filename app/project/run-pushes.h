/* A run's pushes/: where on the preview frames each term pushes, at a few steps. */
#pragma once

#include "engine/base/planes.h"

#define VS_RUN_PUSHES "pushes"

/* As int, rising. Old ones are thinned out as previews are. */
GArray *vs_push_steps(const char *run_folder);

/* How hard a term that has a map pushes on each part of a preview frame's translation, in one plane
 * that stretches over the whole picture. 1 is the term's own hardest push in any frame of that
 * step, so a map says where and the term's share says how much. It is NaN outside the part that was
 * measured, which has the training size's shape. Fails with VS_ERROR_BAD_INPUT if it is gone. */
VsPlanes *vs_push_read(const char *run_folder, int step, const char *term, guint frame,
                       GError **error);

typedef struct {
    const char *term;
    guint frame;
    VsPlanes *map;
} VsPush;

/* `pushes` holds VsPush. */
gboolean vs_pushes_write(const char *run_folder, int step, const GArray *pushes, GError **error);
gboolean vs_pushes_remove_after(const char *run_folder, int step, GError **error);
