/* Each type of corruption. They fill `result`, another picture of the same size. */
#pragma once

#include "engine/base/random.h"
#include "engine/corrupt/corrupt.h"

void vs_add_noise(const VsImage *image, int severity, VsRandom *random, VsImage *result);
void vs_darken(const VsImage *image, int severity, VsRandom *random, VsImage *result);
void vs_lower_contrast(const VsImage *image, int severity, VsImage *result);
void vs_defocus(const VsImage *image, int severity, VsImage *result);
void vs_blur_by_motion(const VsImage *image, int severity, double degrees, VsImage *result);
void vs_blur_by_zoom(const VsImage *image, int severity, VsImage *result);
gboolean vs_add_fog(const VsImage *image, int severity, VsRandom *random, VsImage *result,
                    GError **error);
