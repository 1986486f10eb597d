/* Cutting a path into stretches. The light moves with the camera, which Gaussians can follow only
 * for a short way, so each stretch has a model of its own. */
#pragma once

#include "app/datasets/dataset.h"
#include "app/splat/options.h"

/* Those of the VsFrame `frames` that may be learned from. */
GPtrArray *vs_usable_frames(const GPtrArray *frames);

/* A GPtrArray of consecutive VsFrame for each stretch that gets a model. Fails with
 * VS_ERROR_BAD_INPUT, naming the cause, unless all usable frames have a pose and a calibration, and
 * some follow each other closely. It reads no file. */
GPtrArray *vs_find_stretches(const GPtrArray *frames, const VsSplatOptions *options,
                             GError **error);
