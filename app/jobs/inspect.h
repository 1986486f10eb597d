/* Translates single frames for someone who is looking at them. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "engine/base/image.h"

/* Keeps the last model loaded, from one frame to the next. */
#define VS_TYPE_INSPECTOR (vs_inspector_get_type())
G_DECLARE_FINAL_TYPE(VsInspector, vs_inspector, VS, INSPECTOR, GObject)

VsInspector *vs_inspector_new(VsEngine *engine);

/* Uses the run's newest model, which a run that is training renews with every preview and pause.
 * Cancel a job whose frame is no longer wanted: if its turn has not come, it costs nothing. */
VsJob *vs_inspect_job_new(VsInspector *inspector, const char *run_folder, VsImage *image);
/* Of the size of `image`. Take a reference to keep it beyond the job. */
VsImage *vs_inspect_job_result(VsJob *job);
