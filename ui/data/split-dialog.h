/* Moves videos between the splits, deals them at random, or leaves them out. */
#pragma once

#include <adwaita.h>

#include "app/project/project.h"

#define VS_TYPE_SPLIT_DIALOG (vs_split_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsSplitDialog, vs_split_dialog, VS, SPLIT_DIALOG, AdwDialog)

/* It has the signal "edited": see editing.h. */
AdwDialog *vs_split_dialog_new(VsProjectSnapshot *snapshot);
