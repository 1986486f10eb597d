/* Asks for a folder to add to one domain, with its masks and its split. */
#pragma once

#include <adwaita.h>

#include "app/project/project.h"

#define VS_TYPE_ADD_DIALOG (vs_add_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsAddDialog, vs_add_dialog, VS, ADD_DIALOG, AdwDialog)

/* `folder` may be NULL. The signal "confirmed" says that the source is complete. */
VsAddDialog *vs_add_dialog_new(VsDomainKind domain, const char *folder);
/* Asks instead where a dataset has moved to. */
VsAddDialog *vs_add_dialog_new_for_move(VsDomainKind domain, const VsDataset *dataset);
/* It points into the dialog. */
VsDatasetSource vs_add_dialog_get_source(VsAddDialog *self);
