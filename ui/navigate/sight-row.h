/* What is read from a translation, in panes: its depth and the error of that, the retrieved frame,
 * and the virtual frame of the same view. */
#pragma once

#include "ui/navigate/sight-feed.h"

#define VS_TYPE_SIGHT_ROW (vs_sight_row_get_type())
G_DECLARE_FINAL_TYPE(VsSightRow, vs_sight_row, VS, SIGHT_ROW, GtkBox)

/* With NULL the panes are empty. */
void vs_sight_row_show(VsSightRow *self, const VsFedSight *fed);
