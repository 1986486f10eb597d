/* How the distortion overlay is drawn: whether, from which signal, from which level on, and how
 * opaque. The threshold's slider is also the legend.
 *
 *   "changed"   void (VsOverlayControls *) */
#pragma once

#include <gtk/gtk.h>

#include "app/distortion/scores.h"

#define VS_TYPE_OVERLAY_CONTROLS (vs_overlay_controls_get_type())
G_DECLARE_FINAL_TYPE(VsOverlayControls, vs_overlay_controls, VS, OVERLAY_CONTROLS, GtkBox)

/* Offers the signals that `scores` have, and hides itself for NULL. It emits nothing. */
void vs_overlay_controls_set_scores(VsOverlayControls *self, const VsScores *scores);

gboolean vs_overlay_controls_is_on(VsOverlayControls *self);
/* Its signal is one that the scores have. */
VsReading vs_overlay_controls_reading(VsOverlayControls *self);
float vs_overlay_controls_opacity(VsOverlayControls *self);
