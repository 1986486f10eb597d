/* Text that a recorder has written into the picture. */
#pragma once

#include "engine/base/image.h"

/* Boxes (VsBox) around the lines of text in `image`, with a margin, and none touching another.
 * If the image is the median of a video whose scene moves, `spread` says how far each value varies
 * there, and less is asked of what stays put. Otherwise it is NULL. */
GArray *vs_text_find(const VsImage *image, const VsImage *spread);

/* Fills each box from the pixels around it, so that nothing that was in it is left. */
void vs_text_paint_out(VsImage *image, const GArray *boxes);
