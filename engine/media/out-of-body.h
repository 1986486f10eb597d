/* Telling the operating room from the inside of a patient. */
#pragma once

#include "engine/base/image.h"

/* Whether a real frame is likely to have been filmed outside the body, by its colours alone. Never
 * for a dark or a grey picture, of which they say nothing. See docs/video.md for what it misses. */
gboolean vs_image_is_out_of_body(const VsImage *image);
/* Whether its hue changes from place to place, as that of filmed tissue does. A plain render has
 * one hue for each object, however it is lit. */
gboolean vs_image_is_mottled(const VsImage *image);
