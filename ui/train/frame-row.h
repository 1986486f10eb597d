/* One preview frame, and beside it what each of several runs makes of it. */
#pragma once

#include <gtk/gtk.h>

#define VS_TYPE_FRAME_ROW (vs_frame_row_get_type())
G_DECLARE_FINAL_TYPE(VsFrameRow, vs_frame_row, VS, FRAME_ROW, GtkGrid)

/* `runs` holds VsRunSnapshot. Each shows its last preview up to `step`. */
void vs_frame_row_show(VsFrameRow *self, const GPtrArray *runs, guint frame, int step);
