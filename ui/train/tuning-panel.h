/* A slider for each live setting of a run, with its record, its notes and its other settings.
 *
 *   "change-requested"   void (VsTuningPanel *, const char *setting, const char *value) */
#pragma once

#include <gtk/gtk.h>

#include "ui/model/run-item.h"

#define VS_TYPE_TUNING_PANEL (vs_tuning_panel_get_type())
G_DECLARE_FINAL_TYPE(VsTuningPanel, vs_tuning_panel, VS, TUNING_PANEL, GtkBox)

void vs_tuning_panel_show(VsTuningPanel *self, VsRunItem *item);
/* The run that was shown last, which a requested change is for. Another may be selected by the time
 * that a slider comes to rest. */
VsRunItem *vs_tuning_panel_run(VsTuningPanel *self);
