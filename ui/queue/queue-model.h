/* A project's queue and sweeps as the window knows them, and the window's own worker. It follows
 * what other processes do too. Nothing here waits.
 *
 *   "changed"   void (VsQueueModel *)   the queue, a sweep or the worker has
 *
 * When the worker ends, the study emits "runs-changed" and "training-ended". */
#pragma once

#include "app/queue/queue-job.h"
#include "ui/model/study.h"

#define VS_TYPE_QUEUE_MODEL (vs_queue_model_get_type())
G_DECLARE_FINAL_TYPE(VsQueueModel, vs_queue_model, VS, QUEUE_MODEL, GObject)

/* The study keeps it. */
VsQueueModel *vs_queue_model_of(VsStudy *study);

/* These last until the next "changed". The queue is NULL until it has been read, or if it cannot
 * be: then there is a failure. */
const VsQueue *vs_queue_model_queue(VsQueueModel *self);
const char *vs_queue_model_failure(VsQueueModel *self);
const char *const *vs_queue_model_sweeps(VsQueueModel *self);
/* Differs once that sweep has been extended or measured. */
const char *vs_queue_model_sweep_stamp(VsQueueModel *self, const char *sweep);
/* Whether an entry that is still to be trained has that name. */
gboolean vs_queue_model_has(VsQueueModel *self, const char *run);

/* Both show a failure in the window of `asker`. The request needs no `project`. */
void vs_queue_model_add(VsQueueModel *self, VsTrainRequest request, GtkWidget *asker);
void vs_queue_model_edit(VsQueueModel *self, VsQueueAction action, const char *run, guint place,
                         GtkWidget *asker);

/* Works the queue off, as soon as the window trains nothing else. */
void vs_queue_model_start(VsQueueModel *self);
/* Saves the run, which the next worker resumes. */
void vs_queue_model_stop(VsQueueModel *self);
gboolean vs_queue_model_is_working(VsQueueModel *self);
/* It has been started, and waits for the window's other runs to end. */
gboolean vs_queue_model_is_waiting(VsQueueModel *self);
/* Such as "Queue: Training, 40%"; NULL unless it is working. */
char *vs_queue_model_status(VsQueueModel *self);
/* What the worker said last, or NULL. */
const char *vs_queue_model_note(VsQueueModel *self);
