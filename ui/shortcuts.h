/* The one table of keyboard shortcuts, and the dialog that lists it. */
#pragma once

#include <adwaita.h>

#define VS_SHORTCUT_CONTROLLER "verisim-shortcuts"

/* Gives `widget` the shortcuts of the actions that begin with `prefix`. They work anywhere in the
 * window for as long as the widget is on screen, and no dialog covers it. */
void vs_shortcuts_install(GtkWidget *widget, const char *prefix);

AdwDialog *vs_shortcuts_dialog_new(void);
