/* A job's way to the engine's splatting: a step at a time, with progress, until it is cancelled.
 * Arguments are those of engine/splat. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "engine/splat/fitter.h"
#include "engine/splat/restyler.h"

GArray *vs_splat_fit(VsJob *job, VsEngine *engine, const GArray *start, GPtrArray *frames,
                     VsFitPlan plan, GError **error);
GArray *vs_splat_restyle(VsJob *job, VsEngine *engine, const GArray *fitted, GPtrArray *frames,
                         GPtrArray *real, VsStylePlan plan, GError **error);
/* A VsImage for each of the frames. */
GPtrArray *vs_splat_render(VsJob *job, VsEngine *engine, const GArray *gaussians, GPtrArray *frames,
                           GError **error);
