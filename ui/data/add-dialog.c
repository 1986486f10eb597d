#include "ui/data/add-dialog.h"

#include <glib/gi18n-lib.h>

#include "ui/common/folder-row.h"
#include "ui/widgets.h"

struct _VsAddDialog {
    AdwDialog parent_instance;
    VsFolderRow *folder_row, *mask_row;
    AdwComboRow *split_row;
    GtkWidget *add_button;
    VsDomainKind domain;
};

G_DEFINE_FINAL_TYPE(VsAddDialog, vs_add_dialog, ADW_TYPE_DIALOG)

static guint confirmed_signal;

static void on_folder_changed(VsAddDialog *self)
{
    gtk_widget_set_sensitive(self->add_button, vs_folder_row_get_path(self->folder_row) != NULL);
}

static void on_add(VsAddDialog *self)
{
    g_signal_emit(self, confirmed_signal, 0);
    adw_dialog_close(ADW_DIALOG(self));
}

static void vs_add_dialog_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_ADD_DIALOG);
    G_OBJECT_CLASS(vs_add_dialog_parent_class)->dispose(object);
}

static void vs_add_dialog_class_init(VsAddDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_add_dialog_dispose;
    confirmed_signal = vs_signal_new(klass, "confirmed", 0);
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("add-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsAddDialog, folder_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddDialog, mask_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddDialog, split_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddDialog, add_button);
    gtk_widget_class_bind_template_callback(widget_class, on_folder_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_add);
}

static void vs_add_dialog_init(VsAddDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

VsAddDialog *vs_add_dialog_new(VsDomainKind domain, const char *folder)
{
    const char *title = domain == VS_REAL ? _("Add Real Frames") : _("Add Synthetic Pictures");
    VsAddDialog *self = g_object_new(VS_TYPE_ADD_DIALOG, "title", title, NULL);
    self->domain = domain;
    vs_folder_row_set_path(self->folder_row, folder);
    return self;
}

VsAddDialog *vs_add_dialog_new_for_move(VsDomainKind domain, const VsDataset *dataset)
{
    g_autofree char *name = g_filename_display_basename(dataset->folder);
    g_autofree char *title = g_strdup_printf(_("Where Is “%s” Now?"), name);
    VsAddDialog *self = g_object_new(VS_TYPE_ADD_DIALOG, "title", title, NULL);
    self->domain = domain;
    g_object_set(self->folder_row, "videos", FALSE, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->mask_row), dataset->mask_folder != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->split_row), FALSE);
    gtk_button_set_label(GTK_BUTTON(self->add_button), _("_Use This Folder"));
    return self;
}

VsDatasetSource vs_add_dialog_get_source(VsAddDialog *self)
{
    guint choice = adw_combo_row_get_selected(self->split_row);
    return (VsDatasetSource){.domain = self->domain,
                             .folder = vs_folder_row_get_path(self->folder_row),
                             .mask_folder = vs_folder_row_get_path(self->mask_row),
                             .has_split = choice > 0,
                             .split = choice > 0 ? (VsSplit)(choice - 1) : VS_SPLIT_TRAIN};
}
