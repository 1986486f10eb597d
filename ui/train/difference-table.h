/* A row for each run, with its line's style and the settings in which the runs differ. */
#pragma once

#include <gtk/gtk.h>

#define VS_TYPE_DIFFERENCE_TABLE (vs_difference_table_get_type())
G_DECLARE_FINAL_TYPE(VsDifferenceTable, vs_difference_table, VS, DIFFERENCE_TABLE, GtkGrid)

/* `runs` holds the VsRunSnapshot of trained runs. The first is the one that the others stand out
 * against. */
void vs_difference_table_show(VsDifferenceTable *self, const GPtrArray *runs);
