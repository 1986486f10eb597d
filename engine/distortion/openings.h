/* Whether a virtual view has the openings of the real frame that it was made from. */
#pragma once

#include "engine/distortion/distortion.h"

/* In the `labels` and `looks` of its maps. Only `looks` has the last. */
enum { VS_LUMEN_WALL, VS_LUMEN_OPENING, VS_LUMEN_MOVED, VS_LUMEN_CLASSES };

/* Both pictures have one size, and `view` holds none of the scope's border. The result has the
 * combined map, and the same as that of structure. */
VsDistortion *vs_compare_openings(const VsImage *source, VsBox view, const VsImage *translation,
                                  GError **error);
