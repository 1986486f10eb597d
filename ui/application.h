/* The studio as a process: one engine and one window. */
#pragma once

#include <adwaita.h>

#define VS_APPLICATION_ID "org.verisim.Studio"

#define VS_TYPE_APPLICATION (vs_application_get_type())
G_DECLARE_FINAL_TYPE(VsApplication, vs_application, VS, APPLICATION, AdwApplication)

/* Activating it shows the window, and opening a file shows that project in it. */
GApplication *vs_application_new(void);
