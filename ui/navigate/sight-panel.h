/* The place and the depth of a frame in a map and in words, and a button to train the depth
 * network.
 *
 *   "trained"   void (VsSightPanel *) */
#pragma once

#include "ui/model/study.h"
#include "ui/navigate/sight-feed.h"

#define VS_TYPE_SIGHT_PANEL (vs_sight_panel_get_type())
G_DECLARE_FINAL_TYPE(VsSightPanel, vs_sight_panel, VS, SIGHT_PANEL, GtkBox)

void vs_sight_panel_attach(VsSightPanel *self, VsStudy *study);
/* `activity` stands for `fed` while that is NULL, and may be NULL too. */
void vs_sight_panel_show(VsSightPanel *self, const VsFedSight *fed, const char *activity);
