/* Paints the plot that app/queue/plot.h lays out. Pointing at a mark names it. */
#pragma once

#include <adwaita.h>

#include "app/queue/results.h"

#define VS_TYPE_SWEEP_PLOT (vs_sweep_plot_get_type())
G_DECLARE_FINAL_TYPE(VsSweepPlot, vs_sweep_plot, VS, SWEEP_PLOT, GtkDrawingArea)

void vs_sweep_plot_show(VsSweepPlot *self, VsSweepResults *results);
