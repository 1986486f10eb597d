/* Training a segmenter on any frames, as a part of a job. */
#pragma once

#include "app/segment/segment.h"
#include "engine/segment/segmenter.h"

/* `options` have passed their check. */
VsSegmenterPlan vs_segment_plan(const VsLessons *lessons, const VsSegmentOptions *options);

/* Takes the arguments of vs_segmenter_trainer_new(), and gives a model for vs_observe_classes() or
 * to start from. Reports its steps under `activity`, which is static, and ends if cancelled. */
VsTensorSet *vs_segmenter_learn(VsJob *job, VsEngine *engine, const char *activity,
                                const VsSegmenterPlan *plan, const VsTensorSet *start,
                                const VsDomain *frames, GError **error);
