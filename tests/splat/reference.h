/* Splatting as its formulas have it: in f64, a pixel at a time, and with no tiles. */
#pragma once

#include "engine/splat/gaussians.h"

/* `numbers` are those of `view->count` VsGaussian. Writes the picture's red, green and blue. */
void vs_reference_splat(const double *numbers, const VsSplatView *view, VsSize size,
                        double *picture);
