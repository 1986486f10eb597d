/* One entry in the queue's list. */
#pragma once

#include <gtk/gtk.h>

#include "app/queue/entry.h"
#include "ui/model/run-item.h"

#define VS_TYPE_ENTRY_ROW (vs_entry_row_get_type())
G_DECLARE_FINAL_TYPE(VsEntryRow, vs_entry_row, VS, ENTRY_ROW, GtkBox)

/* `run` is NULL until the entry has one. */
void vs_entry_row_show(VsEntryRow *self, const VsEntry *entry, const VsRunSnapshot *run);
