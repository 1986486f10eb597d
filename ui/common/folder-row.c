#include "ui/common/folder-row.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsFolderRow {
    AdwActionRow parent_instance;
    GtkWidget *clear_button, *video_button, *file_button, *folder_button, *icon;
    const char *hint;
    gboolean optional;
    char *path;
};

G_DEFINE_FINAL_TYPE(VsFolderRow, vs_folder_row, ADW_TYPE_ACTION_ROW)

enum { PROP_OPTIONAL = 1, PROP_VIDEOS };

static guint changed_signal;

static void show_path(VsFolderRow *self)
{
    g_autofree char *path = self->path ? vs_path_text(self->path) : NULL;
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self), path ? path : self->hint);
    gtk_widget_set_visible(self->clear_button, self->optional && path);
}

static void take_path(GtkWidget *widget, const char *path)
{
    vs_folder_row_set_path(VS_FOLDER_ROW(widget), path);
}

static void on_choose_folder(VsFolderRow *self)
{
    vs_choose_folder(GTK_WIDGET(self), _("Choose a Folder"), self->path, take_path);
}

static void on_activated(VsFolderRow *self)
{
    if (gtk_widget_get_visible(self->file_button))
        vs_choose_file(GTK_WIDGET(self), _("Choose a File"), take_path);
    else
        on_choose_folder(self);
}

static void on_choose_video(VsFolderRow *self)
{
    vs_choose_file(GTK_WIDGET(self), _("Choose a Video"), take_path);
}

static void on_clear(VsFolderRow *self)
{
    vs_folder_row_set_path(self, NULL);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *pspec)
{
    VsFolderRow *self = VS_FOLDER_ROW(object);
    if (id == PROP_VIDEOS) {
        gtk_widget_set_visible(self->video_button, g_value_get_boolean(value));
    } else if (g_value_get_boolean(value)) {
        self->optional = TRUE;
        self->hint = _("Optional: only if they are kept apart from the pictures");
    }
    show_path(self);
}

static void vs_folder_row_dispose(GObject *object)
{
    g_clear_pointer(&VS_FOLDER_ROW(object)->path, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_FOLDER_ROW);
    G_OBJECT_CLASS(vs_folder_row_parent_class)->dispose(object);
}

static void vs_folder_row_class_init(VsFolderRowClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = set_property;
    object_class->dispose = vs_folder_row_dispose;
    g_object_class_install_property(
        object_class, PROP_OPTIONAL,
        g_param_spec_boolean("optional", NULL, NULL, FALSE, G_PARAM_WRITABLE));
    g_object_class_install_property(
        object_class, PROP_VIDEOS,
        g_param_spec_boolean("videos", NULL, NULL, FALSE, G_PARAM_WRITABLE));
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("folder-row.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsFolderRow, clear_button);
    gtk_widget_class_bind_template_child(widget_class, VsFolderRow, video_button);
    gtk_widget_class_bind_template_child(widget_class, VsFolderRow, file_button);
    gtk_widget_class_bind_template_child(widget_class, VsFolderRow, folder_button);
    gtk_widget_class_bind_template_child(widget_class, VsFolderRow, icon);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_video);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void vs_folder_row_init(VsFolderRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_accept_folder_drops(GTK_WIDGET(self), take_path);
    self->hint = _("Choose a folder, or drop one here");
    show_path(self);
}

void vs_folder_row_make_optional(VsFolderRow *self, const char *hint)
{
    self->optional = TRUE;
    self->hint = hint;
    show_path(self);
}

void vs_folder_row_take_files(VsFolderRow *self, const char *hint, gboolean or_folders)
{
    gtk_widget_set_visible(self->file_button, TRUE);
    gtk_widget_set_visible(self->folder_button, or_folders);
    gtk_widget_set_visible(self->icon, FALSE);
    vs_folder_row_make_optional(self, hint);
}

const char *vs_folder_row_get_path(VsFolderRow *self)
{
    return self->path;
}

void vs_folder_row_set_path(VsFolderRow *self, const char *path)
{
    if (!g_set_str(&self->path, path))
        return;
    show_path(self);
    g_signal_emit(self, changed_signal, 0);
}
