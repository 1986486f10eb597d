/* A run's previews through time. It follows the newest unless the user has gone back. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/run-watch.h"

#define VS_TYPE_PREVIEW_VIEW (vs_preview_view_get_type())
G_DECLARE_FINAL_TYPE(VsPreviewView, vs_preview_view, VS, PREVIEW_VIEW, GtkBox)

/* `run` may be NULL. */
void vs_preview_view_show(VsPreviewView *self, VsRunSnapshot *run);
