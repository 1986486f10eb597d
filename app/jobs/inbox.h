/* The orders that wait for a training job, from its own process and from the run's control/. A
 * thread of its own watches that folder, so a slow disk never holds up a step. */
#pragma once

#include "app/project/run-control.h"

typedef struct VsInbox VsInbox;

VsInbox *vs_inbox_new(void);
void vs_inbox_free(VsInbox *inbox);

/* From any thread, without waiting. */
void vs_inbox_act(VsInbox *inbox, VsAction action);
gboolean vs_inbox_change(VsInbox *inbox, const char *name, const char *text, GError **error);

/* Only for the holder of the run's lock. */
void vs_inbox_listen(VsInbox *inbox, const char *run_folder);
/* Ends that, and refuses the requests that are left. */
void vs_inbox_close(VsInbox *inbox);

/* The next order, or NULL. A training that is `idle` waits a moment for one. An order to save is
 * held back until there is something to save. */
VsOrder *vs_inbox_take(VsInbox *inbox, gboolean idle, gboolean has_state);
