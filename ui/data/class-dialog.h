/* Renames, recolours, merges, ignores or matches one class. */
#pragma once

#include <adwaita.h>

#include "app/project/project.h"

#define VS_TYPE_CLASS_DIALOG (vs_class_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsClassDialog, vs_class_dialog, VS, CLASS_DIALOG, AdwDialog)

/* `place` is among the domain's classes. It has the signal "edited": see editing.h. */
AdwDialog *vs_class_dialog_new(VsProjectSnapshot *snapshot, VsDomainKind domain, guint place);
