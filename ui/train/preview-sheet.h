/* A run's fixed frames in a row, each above its translation. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/run-watch.h"

#define VS_TYPE_PREVIEW_SHEET (vs_preview_sheet_get_type())
G_DECLARE_FINAL_TYPE(VsPreviewSheet, vs_preview_sheet, VS, PREVIEW_SHEET, GtkWidget)

/* Shows the last preview up to `latest_step`, or else the first. `run` may be NULL. An earlier
 * preview of the same run stays until this one is read. */
void vs_preview_sheet_show(VsPreviewSheet *self, const VsRunSnapshot *run, int latest_step);
/* What is shown next has that term's pushes of that step on its translations. NULL shows none. */
void vs_preview_sheet_set_push(VsPreviewSheet *self, const char *term, int step);
/* How many translations it shows. */
guint vs_preview_sheet_count(VsPreviewSheet *self);
