/* Chooses one of the checkpoints that a run keeps, or its newest model.
 *
 *   "changed"   void (VsCheckpointBar *)   the user has chosen another */
#pragma once

#include <gtk/gtk.h>

#define VS_TYPE_CHECKPOINT_BAR (vs_checkpoint_bar_get_type())
G_DECLARE_FINAL_TYPE(VsCheckpointBar, vs_checkpoint_bar, VS, CHECKPOINT_BAR, GtkBox)

/* Offers those of `steps`, which may be NULL, that are before `newest`, and hides itself if there
 * is none. If the chosen one is not among them, it goes back to the newest, and emits nothing.
 * The step `best` is named so. */
void vs_checkpoint_bar_set_steps(VsCheckpointBar *self, const GArray *steps, int newest, int best);
/* The chosen checkpoint's, or VS_NEWEST_MODEL. */
int vs_checkpoint_bar_get_step(VsCheckpointBar *self);
