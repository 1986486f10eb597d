/* A sweep's plot and table, and the choice among the project's sweeps. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_SWEEP_VIEW (vs_sweep_view_get_type())
G_DECLARE_FINAL_TYPE(VsSweepView, vs_sweep_view, VS, SWEEP_VIEW, GtkBox)

GtkWidget *vs_sweep_view_new(VsStudy *study);
/* Saves the files of the sweep that is shown. */
void vs_sweep_view_save(GtkWidget *view, const char *folder);
