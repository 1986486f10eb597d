/* A scope's calibration, as people save it. */
#pragma once

#include "engine/base/lens.h"

/* Reads a camera.json (such as a VsDataset's `camera`), the YAML, XML or JSON of OpenCV or ROS, or
 * a bare 3x3 matrix. Its size is 0x0 if the text names none. Fails with VS_ERROR_BAD_INPUT. */
gboolean vs_lens_parse(const char *text, VsLens *lens, GError **error);
/* The same for a file, which an error names. */
gboolean vs_lens_read(const char *path, VsLens *lens, GError **error);
