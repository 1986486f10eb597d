/* A slider for each corruption of the benchmark.
 *
 *   "changed"   void (VsCorruptionBar *) */
#pragma once

#include <gtk/gtk.h>

#include "engine/corrupt/corrupt.h"

#define VS_TYPE_CORRUPTION_BAR (vs_corruption_bar_get_type())
G_DECLARE_FINAL_TYPE(VsCorruptionBar, vs_corruption_bar, VS, CORRUPTION_BAR, GtkBox)

/* Those that are not at 0, from left to right. */
const VsCorruptions *vs_corruption_bar_get(VsCorruptionBar *self);
