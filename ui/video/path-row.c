#include "ui/video/path-row.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsPathRow {
    AdwActionRow parent_instance;
    GtkWidget *clear_button, *folder_button;
    const char *hint;
    char *path;
};

G_DEFINE_FINAL_TYPE(VsPathRow, vs_path_row, ADW_TYPE_ACTION_ROW)

static guint changed_signal;

static void show_choice(VsPathRow *self)
{
    g_autofree char *text = self->path ? vs_path_text(self->path) : g_strdup(self->hint);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self), text);
    gtk_widget_set_visible(self->clear_button, self->path != NULL);
}

static void take_path(GtkWidget *widget, const char *path)
{
    vs_path_row_set_path(VS_PATH_ROW(widget), path);
}

static void on_choose_file(VsPathRow *self)
{
    vs_choose_file(GTK_WIDGET(self), _("Choose a File"), take_path);
}

static void on_choose_folder(VsPathRow *self)
{
    vs_choose_folder(GTK_WIDGET(self), _("Choose a Folder"), NULL, take_path);
}

static void on_forget(VsPathRow *self)
{
    vs_path_row_set_path(self, NULL);
}

static void vs_path_row_dispose(GObject *object)
{
    g_clear_pointer(&VS_PATH_ROW(object)->path, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_PATH_ROW);
    G_OBJECT_CLASS(vs_path_row_parent_class)->dispose(object);
}

static void vs_path_row_class_init(VsPathRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_path_row_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("path-row.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsPathRow, clear_button);
    gtk_widget_class_bind_template_child(widget_class, VsPathRow, folder_button);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_file);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, on_forget);
}

static void vs_path_row_init(VsPathRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_accept_folder_drops(GTK_WIDGET(self), take_path);
}

void vs_path_row_set_up(VsPathRow *self, const char *hint, gboolean takes_folders)
{
    self->hint = hint;
    gtk_widget_set_visible(self->folder_button, takes_folders);
    show_choice(self);
}

const char *vs_path_row_get_path(VsPathRow *self)
{
    return self->path;
}

void vs_path_row_set_path(VsPathRow *self, const char *path)
{
    if (g_set_str(&self->path, path)) {
        show_choice(self);
        g_signal_emit(self, changed_signal, 0);
    }
}
