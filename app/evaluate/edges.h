#pragma once

#include "engine/base/image.h"

/* Pearson's correlation between the edge strengths of two pictures of one size: 1 if they differ
 * only in brightness and contrast, and 0 if one is flat. */
double vs_edge_correlation(const VsImage *first, const VsImage *second);
