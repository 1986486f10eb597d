/* The selected run: its controls, warnings, previews, curves and live settings. */
#pragma once

#include <gtk/gtk.h>

#include "ui/model/study.h"

#define VS_TYPE_RUN_VIEW (vs_run_view_get_type())
G_DECLARE_FINAL_TYPE(VsRunView, vs_run_view, VS, RUN_VIEW, GtkBox)

GtkWidget *vs_run_view_new(VsStudy *study);
