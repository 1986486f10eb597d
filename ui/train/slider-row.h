/* A live setting of a run, as a slider and an entry. */
#pragma once

#include <gtk/gtk.h>

#include "engine/methods/settings.h"

#define VS_TYPE_SLIDER_ROW (vs_slider_row_get_type())
G_DECLARE_FINAL_TYPE(VsSliderRow, vs_slider_row, VS, SLIDER_ROW, GtkBox)

/* The signal "change-requested" carries the setting's name and a valid new value, both as text. It
 * comes when an entry is confirmed or the slider rests. */
VsSliderRow *vs_slider_row_new(const VsSetting *setting);

/* Shows the run's value, unless the user is in the middle of changing it. */
void vs_slider_row_follow(VsSliderRow *self, const VsSettings *settings, gboolean steerable);
/* Of the generator's gradient, by the terms that the setting weighs. NaN shows none. */
void vs_slider_row_show_share(VsSliderRow *self, double share);
/* Forgets the run, and whatever was being entered for it. */
void vs_slider_row_reset(VsSliderRow *self);
