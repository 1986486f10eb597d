/* Steering for a window: nothing here waits. Orders reach the run in turn, and the many values of a
 * dragged slider are merged. Those that are waiting are still sent when the remote is let go.
 *
 *   "answered"  void (VsRemote *, int step, const char *failure, gpointer)
 *               for each request; `failure` is NULL if it was carried out, and else a sentence */
#pragma once

#include "app/project/run-control.h"

#include <glib-object.h>

#define VS_TYPE_REMOTE (vs_remote_get_type())
G_DECLARE_FINAL_TYPE(VsRemote, vs_remote, VS, REMOTE, GObject)

VsRemote *vs_remote_new(const char *run_folder);
/* A value that cannot be is refused here and now, with VS_ERROR_INVALID_SETTING. */
gboolean vs_remote_change(VsRemote *self, const char *name, const char *text, GError **error);
void vs_remote_act(VsRemote *self, VsAction action);
/* Whether something has not been answered yet. */
gboolean vs_remote_is_busy(VsRemote *self);
