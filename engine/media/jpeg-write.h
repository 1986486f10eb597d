/* Writing JPEG, for formats that take nothing else. */
#pragma once

#include "engine/base/image.h"

/* At quality 95, with full colour resolution. `comment`, which may be NULL, is its only metadata.
 */
GBytes *vs_jpeg_encode(const VsImage *image, const char *comment, GError **error);
