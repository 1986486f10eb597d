/* Makes pseudo-labels from two folders. */
#pragma once

#include "app/splat/pseudo-labels.h"

typedef struct {
    const char *virtual_folder, *real_folder, *out;
    const char *from; /* as in a VsSplatRequest */
} VsSplatPaths;

/* What differs from the preset, which by default suits the device. NULL, a size of 0 and a negative
 * number change nothing. */
typedef struct {
    const char *preset, *features;
    VsSize size;
    gint64 fit_steps, style_steps, most_gaussians, stretches, stretch_mm, seed;
} VsSplatChanges;

VsJob *vs_splat_job_new(VsEngine *engine, VsSplatPaths paths, const VsSplatChanges *changes);
/* The record. */
JsonObject *vs_splat_job_result(VsJob *job);
