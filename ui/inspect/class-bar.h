/* The legend of one frame's mask, and the class that is under the pointer. */
#pragma once

#include "ui/inspect/compare-view.h"
#include "ui/inspect/frame-layers.h"

#define VS_TYPE_CLASS_BAR (vs_class_bar_get_type())
G_DECLARE_FINAL_TYPE(VsClassBar, vs_class_bar, VS, CLASS_BAR, GtkBox)

/* Names what the pointer is over in `view` from now on. */
void vs_class_bar_follow(VsClassBar *self, VsCompareView *view);
void vs_class_bar_show(VsClassBar *self, const VsFrameLayers *layers);
