/* Makes a run of a folder from elsewhere, or reads it afresh. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_ADD_RUN_DIALOG (vs_add_run_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsAddRunDialog, vs_add_run_dialog, VS, ADD_RUN_DIALOG, AdwDialog)

typedef enum { VS_FROM_TRANSLATIONS, VS_FROM_RUN_FOLDER } VsRunSource;

/* `folder` may be NULL. */
AdwDialog *vs_add_run_dialog_new(VsStudy *study, VsRunSource source, const char *folder);
/* Filled in for a run that was added before. */
AdwDialog *vs_add_run_dialog_new_for_run(VsStudy *study, const VsRunSnapshot *run);
