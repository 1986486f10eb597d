/* The jobs that show and edit a project's queue. An edit takes effect whole or not at all. */
#pragma once

#include "app/queue/queue.h"

typedef enum {
    VS_QUEUE_READ,
    VS_QUEUE_MOVE,
    VS_QUEUE_REMOVE,
    VS_QUEUE_RETRY, /* without `runs`, all that have failed or were stopped */
    VS_QUEUE_CLEAR, /* the finished ones */
} VsQueueAction;

/* `runs` may be NULL. Those that are moved follow each other from `place` on, which counts from 0.
 */
VsJob *vs_queue_job_new(const char *project_folder, VsQueueAction action, const char *const *runs,
                        guint place);
/* Checks a run and adds it. It keeps the preset and method that are the default here and now. */
VsJob *vs_enqueue_job_new(VsEngine *engine, const VsTrainRequest *request);

/* Of either job: the queue as it left it. */
const VsQueue *vs_queue_job_result(VsJob *job);
