/* Training a segmenter on any frames, as a part of a job. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "engine/segment/segmenter.h"

/* Takes the arguments of vs_segmenter_trainer_new(), and gives a model for vs_observe_classes() or
 * to start from. Reports its steps under `activity`, which is static, and ends if cancelled. */
VsTensorSet *vs_segmenter_learn(VsJob *job, VsEngine *engine, const char *activity,
                                const VsSegmenterPlan *plan, const VsTensorSet *start,
                                const VsDomain *frames, GError **error);
