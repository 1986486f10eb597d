/* The ticked runs: their settings' differences, a frame by each, and their curves overlaid. */
#pragma once

#include <gtk/gtk.h>

#include "ui/model/study.h"

#define VS_TYPE_COMPARISON_VIEW (vs_comparison_view_get_type())
G_DECLARE_FINAL_TYPE(VsComparisonView, vs_comparison_view, VS, COMPARISON_VIEW, GtkBox)

GtkWidget *vs_comparison_view_new(VsStudy *study);

/* The VsRunSnapshot of the trained runs that are ticked, in the order of the tree. */
GPtrArray *vs_compared_runs(VsStudy *study);
