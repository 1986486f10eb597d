/* Asks for a run's name, method, preset and settings, and starts it. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_NEW_RUN_DIALOG (vs_new_run_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsNewRunDialog, vs_new_run_dialog, VS, NEW_RUN_DIALOG, AdwDialog)

/* The signal "started" says that the study now trains it. */
AdwDialog *vs_new_run_dialog_new(VsStudy *study);
