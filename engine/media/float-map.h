/* Maps of floats, such as depth, which no PNG can hold. */
#pragma once

#include <glib.h>

/* If `path` is an OpenEXR file or a TIFF of floats, sets `bare` to such a file with the same
 * numbers and no metadata, and `extension` to "exr" or "tiff". Any other file leaves both as they
 * are. */
gboolean vs_float_map_read_bare(const char *path, GBytes **bare, const char **extension,
                                GError **error);
