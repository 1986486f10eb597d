/* Small things that several widgets do alike. Text passed here is never taken as markup. */
#pragma once

#include <adwaita.h>

#define VS_RESOURCE(name) "/org/verisim/Studio/" name

/* A signal of the class `klass` that returns nothing, and carries up to two strings. */
guint vs_signal_new(gpointer klass, const char *name, guint strings);

/* The arguments of a widget's action. */
#define VS_ACTION_ARGUMENTS                                                                        \
    GtkWidget *widget, G_GNUC_UNUSED const char *action, G_GNUC_UNUSED GVariant *target

/* Sets the text, or hides the label if that is NULL. */
void vs_label_show(GtkLabel *label, const char *text);
void vs_label_printf(GtkLabel *label, const char *format, ...) G_GNUC_PRINTF(2, 3);
void vs_widget_set_style(GtkWidget *widget, const char *style_class, gboolean on);
/* Shows or hides a button, whose action belongs to `owner` and works only while it is shown. */
void vs_button_offer(GtkWidget *owner, GtkWidget *button, gboolean shown, gboolean enabled);
/* Of a box or a grid. */
void vs_widget_remove_children(GtkWidget *parent);
void vs_status_page_set_text(AdwStatusPage *page, const char *title, const char *description);
/* `subtitle` may be NULL. */
GtkWidget *vs_text_row_new(const char *title, const char *subtitle);

/* Both appear in the window of `widget`. */
void vs_show_failure(GtkWidget *widget, const char *heading, const char *cause);
void vs_show_toast(GtkWidget *widget, const char *text);

/* A dialog whose responses are "cancel" and "accept". */
AdwAlertDialog *vs_question_new(const char *heading, const char *body, const char *accept_label,
                                AdwResponseAppearance appearance);

/* `path` is a local folder, or whatever else was dropped: the job that reads it says what is wrong.
 */
typedef void (*VsFolderFunc)(GtkWidget *widget, const char *path);
/* Calls `chosen` unless the user declines. `initial` may be NULL. */
void vs_choose_folder(GtkWidget *widget, const char *title, const char *initial,
                      VsFolderFunc chosen);
void vs_choose_file(GtkWidget *widget, const char *title, VsFolderFunc chosen);
void vs_choose_new_file(GtkWidget *widget, const char *title, const char *initial_folder,
                        const char *initial_name, VsFolderFunc chosen);
void vs_accept_folder_drops(GtkWidget *widget, VsFolderFunc dropped);
