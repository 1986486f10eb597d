/* Turning frames and labels into what reviewers see. */
#pragma once

#include "app/project/numbering.h"
#include "app/review/review.h"

enum { VS_SHOWN_SIDE = 1280 };

/* The same shape with no side above VS_SHOWN_SIDE. */
VsSize vs_shown_size(VsSize size);
/* The largest size of one shape that can be cut out of each of `sizes` (VsSize, at least one). */
VsSize vs_shown_common_size(const GArray *sizes);
/* The part without a scope's border, which a model may have learned to paint. */
VsBox vs_shown_view(const VsImage *image);
/* The middle of `view` at `size`. */
VsImage *vs_shown_crop(const VsImage *image, VsBox view, VsSize size, GError **error);

/* Two pictures of one size as one, the second to the right of the first or else below it. */
VsImage *vs_shown_pair(const VsImage *first, const VsImage *second, gboolean across,
                       GError **error);
/* A label for both halves of a pair that lies across. Its names go to the second half. */
VsMask *vs_shown_pair_label(const VsMask *label, GArray *classes, GError **error);

/* `mask`, in the numbers of `numbering`, as a VsBlindItem's label of that size. Its classes are
 * added to `classes`. */
VsMask *vs_shown_label(const VsMask *mask, const VsNumbering *numbering, VsSize size,
                       GArray *classes, GError **error);
