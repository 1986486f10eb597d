/* The locks in a project's queue/lock, a byte of it for each. Like a run's, they end with their
 * process and work on a cluster's shared disk. A lock is a descriptor, held until it is closed. */
#pragma once

#include <gio/gio.h>
#include <glib/gstdio.h>

enum {
    VS_LOCK_EDITING,   /* the queue or a sweep's grid; held for a moment */
    VS_LOCK_MEASURING, /* of any sweep, since they share the segmenter */
    VS_LOCK_ENTRIES,   /* plus an entry's number: a worker's claim to it */
};

char *vs_queue_folder(const char *project_folder);

/* Waits for it. Returns -1 on failure. `cancellable` may be NULL. */
int vs_queue_lock(const char *project_folder, gint64 which, GCancellable *cancellable,
                  GError **error);
/* The same in the file `lock` of any folder, which it makes. */
int vs_lock_in(const char *folder, gint64 which, GCancellable *cancellable, GError **error);
/* Writes nothing, and never gets in the way. */
gboolean vs_queue_is_locked(const char *project_folder, gint64 which);
