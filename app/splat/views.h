/* Reading the frames that one model learns from, as a pinhole of the working size sees them. */
#pragma once

#include "app/jobs/job.h"
#include "engine/splat/gaussians.h"

/* A VsPosedFrame for each VsFrame of a stretch. `least` is the options' size. */
GPtrArray *vs_read_posed_frames(VsJob *job, const GPtrArray *stretch, VsSize least, VsLens *pinhole,
                                GError **error);
/* A VsImage of `size` from the middle of each VsFrame's field of view. */
GPtrArray *vs_read_style_frames(VsJob *job, const GPtrArray *frames, VsSize size, GError **error);
