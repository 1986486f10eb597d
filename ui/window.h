/* The one window: the welcome page, or an open project's pages. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_WINDOW (vs_window_get_type())
G_DECLARE_FINAL_TYPE(VsWindow, vs_window, VS, WINDOW, AdwApplicationWindow)

VsWindow *vs_window_new(GtkApplication *application, VsEngine *engine);
/* Opens the project in the background, and shows its Data page. */
void vs_window_open(VsWindow *self, const char *folder);
/* NULL while no project is open. */
VsStudy *vs_window_get_study(VsWindow *self);
