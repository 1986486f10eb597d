/* Turns what any lens sees into the view of a plain pinhole, which is all that splatting draws. */
#pragma once

#include "engine/base/lens.h"
#include "engine/base/planes.h"

typedef struct {
    VsLens pinhole;
    VsSize source;
    VsPlanes *places; /* in the source, for a finer grid than the pinhole's; NULL to only scale */
} VsRectifier;

/* The pinhole has `size` and the lens's axis, and the widest view that lies inside `box` of the
 * lens's frames. Fails with VS_ERROR_BAD_INPUT if there is none. */
VsRectifier *vs_rectifier_new(const VsLens *lens, VsBox box, VsSize size, GError **error);
void vs_rectifier_free(VsRectifier *rectifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRectifier, vs_rectifier_free)

/* `image` has the lens's size. */
VsImage *vs_rectify_image(const VsRectifier *rectifier, const VsImage *image, GError **error);
/* By the nearest value, so that no surface is invented at an edge. `depth` may have any size. */
VsPlanes *vs_rectify_depth(const VsRectifier *rectifier, const VsPlanes *depth);
