/* Uses the window as a person would: by what it shows, its buttons and its keys. Only widgets that
 * are on screen are ever found. */
#pragma once

#include "ui/window.h"

/* Turns the main loop until `condition` holds. If it never does, fails with the window's text. */
#define VS_WAIT_UNTIL(condition)                                                                   \
    for (gint64 vs_since = g_get_monotonic_time(); !(condition);)                                  \
    vs_ui_turn(vs_since, G_STRLOC ": " #condition)
void vs_ui_turn(gint64 since, const char *awaited);
/* Turns the main loop for that long. */
void vs_ui_rest(guint milliseconds);

/* Opens a window, with that project unless it is NULL. */
void vs_ui_open(const char *project);
/* Asks the window to close, and waits until it has been freed. */
void vs_ui_close(void);
/* NULL once it has been freed. */
GtkWidget *vs_ui_window(void);
/* The dialog in front, or else the window. */
GtkWidget *vs_ui_front(void);
VsStudy *vs_ui_study(void);

/* All that are of `type`, in order. */
GPtrArray *vs_ui_all(GtkWidget *root, GType type);
/* These wait for the first under `root` that has the type, or the name or template id. */
gpointer vs_ui_first(GtkWidget *root, GType type);
gpointer vs_ui_named(GtkWidget *root, const char *name);

/* Whether some text under `root` contains `part`. */
gboolean vs_ui_has_text(GtkWidget *root, const char *part);
/* The same for the whole window. */
gboolean vs_ui_shows(const char *part);
#define VS_WAIT_FOR_TEXT(part) VS_WAIT_UNTIL(vs_ui_shows(part))

/* A button or row in front that has this label or tooltip and can be used, or NULL. */
GtkWidget *vs_ui_button(const char *label);
/* Waits for it, and clicks. */
void vs_ui_click(const char *label);
/* The GtkShortcuts of all that is on screen. The argument of each names its action. */
GPtrArray *vs_ui_shortcuts(void);
/* Whether the keys, such as "<Control>t", did something. */
gboolean vs_ui_try_keys(const char *keys);
/* Waits until they do. */
void vs_ui_press(const char *keys);
/* Replaces the text of the first entry in `widget`. */
void vs_ui_type(GtkWidget *widget, const char *text);
/* The same, and then Enter. */
void vs_ui_enter(GtkWidget *widget, const char *text);
void vs_ui_drag_slider(GtkWidget *widget, double value);
void vs_ui_drop_folder(GtkWidget *widget, const char *path);
/* The event controller of that type on `widget`, for its signals. */
gpointer vs_ui_controller(GtkWidget *widget, GType type);
/* What the widget has drawn there, as 0xRRGGBB. */
guint32 vs_ui_color_at(GtkWidget *widget, int x, int y);
