/* Turns the surfaces that a raster found into a picture, lit from the camera. */
#pragma once

#include "engine/simulate/anatomy.h"

/* Pixels that `mask` marks as outside the scope stay dark. */
VsImage *vs_shade(const VsRaster *raster, const VsMask *mask, VsLook look, const VsAnatomy *anatomy,
                  VsRandom *random, GError **error);
