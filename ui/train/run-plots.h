/* The plots of one trained run, or of several laid over each other. */
#pragma once

#include "app/project/run-watch.h"
#include "ui/charts/plot.h"

typedef enum { VS_PLOT_LOSSES, VS_PLOT_SHARES, VS_PLOT_TRACKED, VS_PLOT_KINDS } VsPlotKind;

/* `runs` holds VsRunSnapshot, whose places there are their styles. Returns VsPlot, which the caller
 * must take out and free. `note` gets what is to be said beside them, or of their absence. */
GPtrArray *vs_run_plots(const GPtrArray *runs, VsPlotKind kind, GArray *marks, GString *note);

/* How far the longest of them has come. */
int vs_runs_steps(const GPtrArray *runs);
/* The newest share of the terms that this setting weighs, or NaN. */
double vs_run_share_of_weight(const VsRunSnapshot *run, const char *setting);
