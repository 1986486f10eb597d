/* A run's preview at some step, and where on it a chosen term pushes. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/run-watch.h"

#define VS_TYPE_PREVIEW_VIEW (vs_preview_view_get_type())
G_DECLARE_FINAL_TYPE(VsPreviewView, vs_preview_view, VS, PREVIEW_VIEW, GtkBox)

/* Shows the last preview up to `step`. `run` may be NULL. */
void vs_preview_view_show(VsPreviewView *self, VsRunSnapshot *run, int step);
