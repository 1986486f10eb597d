/* A run's fixed frames in a row, each above its translation. */
#pragma once

#include <gtk/gtk.h>

#define VS_TYPE_PREVIEW_SHEET (vs_preview_sheet_get_type())
G_DECLARE_FINAL_TYPE(VsPreviewSheet, vs_preview_sheet, VS, PREVIEW_SHEET, GtkWidget)

/* Both are paths of pictures, and `translations` may be NULL. What is shown stays until they have
 * been read. */
void vs_preview_sheet_load(VsPreviewSheet *self, GStrv sources, GStrv translations);
void vs_preview_sheet_clear(VsPreviewSheet *self);
/* How many translations it shows. */
guint vs_preview_sheet_count(VsPreviewSheet *self);
