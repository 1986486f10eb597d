/* The step axis of one run or several, above their losses, shares or tracked figures.
 *
 *   "moved"   void (VsCurveView *)   the user has chosen another step */
#pragma once

#include "ui/charts/timeline.h"

#define VS_TYPE_CURVE_VIEW (vs_curve_view_get_type())
G_DECLARE_FINAL_TYPE(VsCurveView, vs_curve_view, VS, CURVE_VIEW, GtkBox)

/* `runs` holds the VsRunSnapshot of trained runs, and may be empty. */
void vs_curve_view_show(VsCurveView *self, const GPtrArray *runs);
/* The chosen step, or VS_PRESENT. */
int vs_curve_view_step(VsCurveView *self);
