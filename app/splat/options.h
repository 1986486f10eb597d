/* How pseudo-labels are made. */
#pragma once

#include "engine/base/image.h"

typedef struct {
    const char *preset; /* static */
    VsSize size;        /* frames are scaled down, in their own shape, until they just cover it */
    int fit_steps, style_steps;
    guint most_gaussians; /* in one model */
    int stretch_mm;       /* the longest way that the camera goes in one model */
    guint stretches;      /* how many of them get a model, or 0 for all */
    const char *features; /* "vgg19", "resnet18", or NULL for the first that can be had; static */
    guint64 seed;
} VsSplatOptions;

/* Both fail with VS_ERROR_INVALID_SETTING. */
gboolean vs_splat_options_init(VsSplatOptions *options, const char *preset, GError **error);
gboolean vs_splat_options_check(const VsSplatOptions *options, GError **error);
