/* The losses of splatting and of restyling. Each is an f32 scalar. */
#pragma once

#include "engine/ops/ops.h"

/* 0.8 L1 + 0.2 (1 - SSIM), of two f32 pictures in [0, 1]. */
VsValue *vs_fitting_loss(VsValue *render, VsValue *frame);
/* The mean squared difference of two maps of features. */
VsValue *vs_content_loss(VsValue *a, VsValue *b);
/* The same without each channel's mean, which is left to the style. */
VsValue *vs_pattern_loss(VsValue *a, VsValue *b);
/* That of their channels' means, plus that of their standard deviations. */
VsValue *vs_style_loss(VsValue *a, VsValue *b);
