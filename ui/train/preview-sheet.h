/* A run's fixed frames in a row, each above its translation. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/run-watch.h"

#define VS_TYPE_PREVIEW_SHEET (vs_preview_sheet_get_type())
G_DECLARE_FINAL_TYPE(VsPreviewSheet, vs_preview_sheet, VS, PREVIEW_SHEET, GtkWidget)

/* Shows the last preview up to `latest_step`, or else the first, and returns its index: -1 if there
 * is none. `run` may be NULL. An earlier preview of the same run stays until this one is read. */
int vs_preview_sheet_show(VsPreviewSheet *self, const VsRunSnapshot *run, int latest_step);
/* How many translations it shows. */
guint vs_preview_sheet_count(VsPreviewSheet *self);
