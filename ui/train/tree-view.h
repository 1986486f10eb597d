/* The runs as a tree of forks, in which one is selected, or several are ticked for comparing.
 *
 *   "picked"   void (VsTreeView *)   the user has clicked a run while not ticking */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_TREE_VIEW (vs_tree_view_get_type())
G_DECLARE_FINAL_TYPE(VsTreeView, vs_tree_view, VS, TREE_VIEW, AdwBin)

void vs_tree_view_set_study(VsTreeView *self, VsStudy *study);
void vs_tree_view_set_ticking(VsTreeView *self, gboolean ticking);
