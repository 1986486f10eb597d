/* Whatever may wait on the disk is done on a worker thread, and handed back to the main one. */
#pragma once

#include <gio/gio.h>

typedef struct {
    /* On a worker. It may use only `request`, which also takes the result. */
    gboolean (*run)(gpointer request, GError **error);
    /* On the main thread, unless the work was cancelled. `error` is NULL after success. */
    void (*finish)(gpointer owner, gpointer request, const GError *error);
    /* Frees what `request` points to. */
    GDestroyNotify clear;
    /* Thumbnails come in hundreds, so they queue, and hold up nothing else. */
    gboolean queued;
} VsWorkKind;

/* Takes `request`, which came from g_new0(). `slot` is a member of `owner` that is not NULL while
 * the work is under way; what it held before is cancelled. The owner must cancel it on dispose. */
void vs_work_start(const VsWorkKind *kind, gpointer owner, GCancellable **slot, gpointer request);
void vs_work_cancel(GCancellable **slot);

/* Lowers the calling thread's priority below the window's, for good. */
void vs_work_give_way(void);
