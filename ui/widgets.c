#include "ui/widgets.h"

#include <glib/gi18n-lib.h>

enum { TOAST_CHARACTERS = 80, CHARACTERS_READ_PER_SECOND = 15 };

guint vs_signal_new(gpointer klass, const char *name, guint strings)
{
    return g_signal_new(name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, strings, G_TYPE_STRING, G_TYPE_STRING);
}

void vs_label_show(GtkLabel *label, const char *text)
{
    if (text && !g_str_equal(text, gtk_label_get_text(label)))
        gtk_label_set_text(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

void vs_label_printf(GtkLabel *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    vs_label_show(label, text);
}

void vs_widget_set_style(GtkWidget *widget, const char *style_class, gboolean on)
{
    if (on)
        gtk_widget_add_css_class(widget, style_class);
    else
        gtk_widget_remove_css_class(widget, style_class);
}

void vs_button_offer(GtkWidget *owner, GtkWidget *button, gboolean shown, gboolean enabled)
{
    gtk_widget_set_visible(button, shown);
    gtk_widget_action_set_enabled(owner, gtk_actionable_get_action_name(GTK_ACTIONABLE(button)),
                                  shown && enabled);
}

void vs_widget_remove_children(GtkWidget *parent)
{
    while (gtk_widget_get_last_child(parent))
        gtk_widget_unparent(gtk_widget_get_last_child(parent));
}

void vs_status_page_set_text(AdwStatusPage *page, const char *title, const char *description)
{
    g_autofree char *markup = g_markup_escape_text(description, -1);
    adw_status_page_set_title(page, title);
    adw_status_page_set_description(page, markup);
}

GtkWidget *vs_text_row_new(const char *title, const char *subtitle)
{
    /* Properties given at construction would reach the labels before markup is switched off. */
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
    g_object_set(row, "title", title, "subtitle", subtitle ? subtitle : "", NULL);
    return row;
}

void vs_show_failure(GtkWidget *widget, const char *heading, const char *cause)
{
    AdwDialog *dialog = adw_alert_dialog_new(heading, cause);
    adw_alert_dialog_add_response(ADW_ALERT_DIALOG(dialog), "close", _("_Close"));
    adw_alert_dialog_set_default_response(ADW_ALERT_DIALOG(dialog), "close");
    adw_dialog_present(dialog, widget);
}

void vs_show_toast(GtkWidget *widget, const char *text)
{
    /* A toast's own title is cut off after one line. */
    GtkWidget *title =
        g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                     "max-width-chars", TOAST_CHARACTERS, "natural-wrap-mode",
                     GTK_NATURAL_WRAP_NONE, "xalign", 0.0, NULL);
    gtk_widget_add_css_class(title, "heading");
    AdwToast *toast = g_object_new(ADW_TYPE_TOAST, "custom-title", title, NULL);
    adw_toast_set_timeout(toast, MAX(adw_toast_get_timeout(toast),
                                     g_utf8_strlen(text, -1) / CHARACTERS_READ_PER_SECOND));
    GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
    gtk_accessible_announce(GTK_ACCESSIBLE(overlay), text,
                            GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
}

AdwAlertDialog *vs_question_new(const char *heading, const char *body, const char *accept_label,
                                AdwResponseAppearance appearance)
{
    AdwAlertDialog *dialog = ADW_ALERT_DIALOG(adw_alert_dialog_new(heading, body));
    adw_alert_dialog_add_responses(dialog, "cancel", _("_Cancel"), "accept", accept_label, NULL);
    adw_alert_dialog_set_response_appearance(dialog, "accept", appearance);
    adw_alert_dialog_set_close_response(dialog, "cancel");
    adw_alert_dialog_set_default_response(
        dialog, appearance == ADW_RESPONSE_DESTRUCTIVE ? "cancel" : "accept");
    return dialog;
}

static void hand_over_folder(GtkWidget *widget, GFile *folder, VsFolderFunc take)
{
    g_autofree char *path = g_file_get_path(folder);
    if (path)
        take(widget, path);
    else
        vs_show_failure(widget, _("Cannot Use This Folder"),
                        _("It is not on this computer. Mount or copy it first."));
}

typedef struct {
    GtkWidget *widget;
    VsFolderFunc chosen;
    GFile *(*finish)(GtkFileDialog *dialog, GAsyncResult *result, GError **error);
} Choice;

static void on_chosen(GObject *dialog, GAsyncResult *result, gpointer data)
{
    g_autofree Choice *choice = data;
    g_autoptr(GtkWidget) widget = choice->widget;
    g_autoptr(GFile) folder = choice->finish(GTK_FILE_DIALOG(dialog), result, NULL);
    if (folder && gtk_widget_get_root(widget))
        hand_over_folder(widget, folder, choice->chosen);
}

void vs_choose_folder(GtkWidget *widget, const char *title, const char *initial,
                      VsFolderFunc chosen)
{
    g_autoptr(GtkFileDialog) dialog = gtk_file_dialog_new();
    g_autoptr(GFile) folder = initial ? g_file_new_for_path(initial) : NULL;
    gtk_file_dialog_set_title(dialog, title);
    gtk_file_dialog_set_initial_folder(dialog, folder);
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){g_object_ref(widget), chosen, gtk_file_dialog_select_folder_finish};
    gtk_file_dialog_select_folder(dialog, GTK_WINDOW(gtk_widget_get_root(widget)), NULL, on_chosen,
                                  choice);
}

void vs_choose_file(GtkWidget *widget, const char *title, VsFolderFunc chosen)
{
    g_autoptr(GtkFileDialog) dialog = gtk_file_dialog_new();
    gtk_file_dialog_set_title(dialog, title);
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){g_object_ref(widget), chosen, gtk_file_dialog_open_finish};
    gtk_file_dialog_open(dialog, GTK_WINDOW(gtk_widget_get_root(widget)), NULL, on_chosen, choice);
}

void vs_choose_new_file(GtkWidget *widget, const char *title, const char *initial_folder,
                        const char *initial_name, VsFolderFunc chosen)
{
    g_autoptr(GFile) folder = initial_folder ? g_file_new_for_path(initial_folder) : NULL;
    g_autoptr(GtkFileDialog) dialog =
        g_object_new(GTK_TYPE_FILE_DIALOG, "title", title, "initial-folder", folder, "initial-name",
                     initial_name, NULL);
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){g_object_ref(widget), chosen, gtk_file_dialog_save_finish};
    gtk_file_dialog_save(dialog, GTK_WINDOW(gtk_widget_get_root(widget)), NULL, on_chosen, choice);
}

static gboolean on_drop(GtkEventController *target, const GValue *value, G_GNUC_UNUSED double x,
                        G_GNUC_UNUSED double y, gpointer dropped)
{
    GtkWidget *widget = gtk_event_controller_get_widget(target);
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    if (g_slist_length(files) == 1)
        hand_over_folder(widget, files->data, (VsFolderFunc)dropped);
    else
        vs_show_failure(widget, _("Drop One Folder"),
                        _("Drop the folder that holds the pictures, one folder at a time."));
    return TRUE;
}

void vs_accept_folder_drops(GtkWidget *widget, VsFolderFunc dropped)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect(target, "drop", G_CALLBACK(on_drop), (gpointer)dropped);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(target));
}
