/* Changing the size of pictures and label maps, with pixel centres aligned so that a picture and
 * its mask still fit. `box` is the part of the source to use, or NULL for all of it. */
#pragma once

#include "engine/base/image.h"

/* Antialiased bicubic, as Pillow's. */
VsImage *vs_image_resize(const VsImage *image, const VsBox *box, VsSize size, GError **error);
/* Nearest neighbour, so that no class is invented. */
VsMask *vs_mask_resize(const VsMask *mask, const VsBox *box, VsSize size, GError **error);
