/* Training a segmenter on any frames, as a part of a job. */
#pragma once

#include "app/segment/segment.h"
#include "engine/segment/segmenter.h"

/* `options` have passed their check. */
VsSegmenterPlan vs_segment_plan(const VsLessons *lessons, const VsSegmentOptions *options);

/* Its parts, for other networks that the segmenter's trainer makes. */
VsSize vs_mean_frame_size(const GPtrArray *frames);
VsSegmenterPlan vs_plan_with_options(VsSegmenterPlan plan, const VsSegmentOptions *options);
const char *vs_segment_encoder(const VsSegmentOptions *options);
void vs_describe_plan(JsonObject *record, const VsSegmenterPlan *plan, const char *encoder);

/* Takes the arguments of vs_segmenter_trainer_new(), and gives a model for vs_observe_classes() or
 * to start from. Reports its steps under `activity`, which is static, and ends if cancelled. */
VsTensorSet *vs_segmenter_learn(VsJob *job, VsEngine *engine, const char *activity,
                                const VsSegmenterPlan *plan, const VsTensorSet *start,
                                const VsDomain *frames, GError **error);
