/* A project's queue/queue.json, as docs/project-format.md describes it. All here waits on the disk.
 */
#pragma once

#include "app/queue/entry.h"

enum { VS_QUEUE_MAX_ENTRIES = 2000 };

typedef struct {
    char *project_folder;
    GPtrArray *entries; /* VsEntry, in the order in which they are taken */
    gint64 next_number;
    int lock; /* -1 unless it is being edited */
} VsQueue;

/* Differs once the queue has been saved. */
char *vs_queue_stamp(const char *project_folder);
/* The queue as it is now. It writes nothing. */
VsQueue *vs_queue_read(const char *project_folder, GError **error);
/* The same, and keeps others from editing until it is freed. */
VsQueue *vs_queue_edit(const char *project_folder, GError **error);
/* Makes the edits take effect, all at once. */
gboolean vs_queue_save(const VsQueue *queue, GError **error);
void vs_queue_free(VsQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsQueue, vs_queue_free)

/* NULL if there is none. */
VsEntry *vs_queue_find(const VsQueue *queue, const char *run);
/* How many are in that state. */
guint vs_queue_count(const VsQueue *queue, VsEntryState state);
/* Adds `entries`. */
void vs_queue_describe(const VsQueue *queue, JsonObject *json);

/* These change only `queue`. */

/* Takes the entry, unchecked. It replaces an ended one of the same run. */
gboolean vs_queue_append(VsQueue *queue, VsEntry *entry, GError **error);
/* To a place from 0; one past the end means the last. */
gboolean vs_queue_move(VsQueue *queue, const char *run, guint place, GError **error);
/* Whatever has been trained of the run stays. */
gboolean vs_queue_remove(VsQueue *queue, const char *run, GError **error);
/* Lets a failed or stopped entry wait again, or all of them if `run` is NULL. */
gboolean vs_queue_retry(VsQueue *queue, const char *run, GError **error);
void vs_queue_clear_finished(VsQueue *queue);
