/* Makes or extends a sweep. The signal "queued" then has its name. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_SWEEP_DIALOG (vs_sweep_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsSweepDialog, vs_sweep_dialog, VS, SWEEP_DIALOG, AdwDialog)

AdwDialog *vs_sweep_dialog_new(VsStudy *study);
