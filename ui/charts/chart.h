/* Draws a plot, and says what is under the pointer. */
#pragma once

#include "ui/charts/plot.h"

#define VS_TYPE_CHART (vs_chart_get_type())
G_DECLARE_FINAL_TYPE(VsChart, vs_chart, VS, CHART, GtkBox)

/* Takes `plot`. A line is drawn at the step `cursor`, if that is before the end. */
void vs_chart_show(VsChart *self, VsPlot *plot, int cursor);
const VsPlot *vs_chart_plot(VsChart *self);
