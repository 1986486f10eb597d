/* How near a picture, or a depth map, is to the true one of the same size. */
#pragma once

#include "engine/base/planes.h"

/* What equal pictures get, so that a mean stays finite. */
#define VS_HIGHEST_PSNR 100.0

/* In dB, over all channels. */
double vs_psnr(const VsImage *a, const VsImage *b);
/* Wang et al.'s, under an 11x11 Gaussian window without padding, as the mean of the channels. NAN
 * if the window does not fit. */
double vs_ssim(const VsImage *a, const VsImage *b);

typedef struct {
    double abs_rel, sq_rel, rmse;
} VsDepthError;

/* Over the pixels whose `truth` is above 0, and without aligning the scales. NAN if there is none.
 */
VsDepthError vs_depth_error(const VsPlanes *estimate, const VsPlanes *truth);

/* One minus the cosine between the two vectors at each place, averaged. */
double vs_feature_shift(const VsPlanes *a, const VsPlanes *b);
