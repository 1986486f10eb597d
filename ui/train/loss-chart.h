/* One loss through a run, with a marker for each live change. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/run-watch.h"

#define VS_TYPE_LOSS_CHART (vs_loss_chart_get_type())
G_DECLARE_FINAL_TYPE(VsLossChart, vs_loss_chart, VS, LOSS_CHART, GtkBox)

/* `loss` is an index into the run's curves. */
void vs_loss_chart_show(VsLossChart *self, VsRunSnapshot *run, int loss);
