/* Which part of a frame shows anything. */
#pragma once

#include "engine/base/image.h"

/* The largest box that holds none of the scope's border: the whole frame if it has none. */
VsBox vs_field_of_view(const VsImage *image);
/* Whether the frame is one flat colour, give or take noise. */
gboolean vs_image_is_blank(const VsImage *image);
