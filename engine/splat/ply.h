/* Gaussians in the PLY files that splatting tools share. */
#pragma once

#include "engine/splat/gaussians.h"

/* Binary, little-endian, with 62 floats for each. */
gboolean vs_ply_write(const GArray *gaussians, const char *path, GError **error);
/* Also takes text and big-endian files, properties in any order among others, doubles, and
 * harmonics of a lower degree. Fails with VS_ERROR_BAD_INPUT, naming the file and the cause. */
GArray *vs_ply_read(const char *path, GError **error);
