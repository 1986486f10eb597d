/* The legend of the masks, with each class's share of both domains. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/project.h"

#define VS_TYPE_CLASS_TABLE (vs_class_table_get_type())
G_DECLARE_FINAL_TYPE(VsClassTable, vs_class_table, VS, CLASS_TABLE, GtkBox)

void vs_class_table_show(VsClassTable *self, const VsProjectSnapshot *snapshot);
