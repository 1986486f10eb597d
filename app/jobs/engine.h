/* The one thread that owns the back end and runs all graphs. Jobs hand it short tasks, such as one
 * training step or one frame, and it takes them in turn: so a request from the window is answered
 * between two steps. Make one per process. */
#pragma once

#include "engine/backends/device.h"

#include <glib-object.h>

#define VS_TYPE_ENGINE (vs_engine_get_type())
G_DECLARE_FINAL_TYPE(VsEngine, vs_engine, VS, ENGINE, GObject)

/* Takes the words of vs_backend_open(), and returns at once: the first task opens the back end, and
 * is the one that fails if it cannot be. */
VsEngine *vs_engine_new(const char *device, const char *precision);
/* The same for one rank of `team`, which must outlive the engine. The jobs that train, translate
 * and export then work together: every rank runs the same one, and no other at the same time. */
VsEngine *vs_engine_new_in_team(const char *device, const char *precision, const VsTeam *team);
const VsTeam *vs_engine_team(VsEngine *self);
/* Whether the device is left to the machine. */
gboolean vs_engine_chooses_device(VsEngine *self);

/* The rest is for jobs. It waits for the engine, so never call it from a window's thread. */

typedef gboolean (*VsEngineTask)(VsBackend *backend, gpointer data, GError **error);

/* Runs `task` on the engine's thread. If the engine's precision is "auto", `precision` chooses it
 * instead, unless that is NULL. */
gboolean vs_engine_run(VsEngine *self, const char *precision, VsEngineTask task, gpointer data,
                       GError **error);
/* Frees, on the engine's thread and without waiting, something that a task made. */
void vs_engine_release(VsEngine *self, GDestroyNotify destroy, gpointer data);
/* Of the back end that `precision` leads to. It lasts as long as the engine. */
const VsBackendInfo *vs_engine_info(VsEngine *self, const char *precision, GError **error);
