#include "ui/start/new-project-dialog.h"

#include "app/jobs/import.h"
#include "ui/common/destination-group.h"
#include "ui/common/folder-row.h"
#include "ui/data/import-view.h"
#include "ui/model/job-slot.h"
#include "ui/widgets.h"

struct _VsNewProjectDialog {
    AdwDialog parent_instance;
    GtkWidget *form, *create_button;
    VsFolderRow *synthetic_row, *synthetic_masks_row, *real_row, *real_masks_row;
    VsDestinationGroup *destination;
    VsImportView *import_view;
    GtkLabel *failure;
};

G_DEFINE_FINAL_TYPE(VsNewProjectDialog, vs_new_project_dialog, ADW_TYPE_DIALOG)

static guint created_signal;

static void check(VsNewProjectDialog *self)
{
    g_autofree char *folder = vs_destination_group_dup_path(self->destination);
    gboolean creating = vs_import_view_is_busy(self->import_view);
    gtk_widget_set_sensitive(self->create_button, folder && !creating &&
                                                      vs_folder_row_get_path(self->synthetic_row) &&
                                                      vs_folder_row_get_path(self->real_row));
    gtk_widget_set_visible(self->create_button, !creating);
    gtk_widget_set_sensitive(self->form, !creating);
    vs_label_show(self->failure, NULL);
}

static void on_created(VsNewProjectDialog *self, VsJob *job)
{
    if (!vs_job_error(job)) {
        g_signal_emit(self, created_signal, 0, job);
        adw_dialog_close(ADW_DIALOG(self));
    } else if (!vs_job_was_cancelled(job)) {
        vs_label_show(self->failure, vs_job_error(job)->message);
    }
}

static void on_create(VsNewProjectDialog *self)
{
    const VsDatasetSource sources[] = {
        {.domain = VS_SYNTHETIC,
         .folder = vs_folder_row_get_path(self->synthetic_row),
         .mask_folder = vs_folder_row_get_path(self->synthetic_masks_row)},
        {.domain = VS_REAL,
         .folder = vs_folder_row_get_path(self->real_row),
         .mask_folder = vs_folder_row_get_path(self->real_masks_row)},
    };
    g_autofree char *folder = vs_destination_group_dup_path(self->destination);
    vs_import_view_read(self->import_view, vs_new_project_job_new, folder, sources,
                        G_N_ELEMENTS(sources));
}

static void vs_new_project_dialog_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_NEW_PROJECT_DIALOG);
    G_OBJECT_CLASS(vs_new_project_dialog_parent_class)->dispose(object);
}

static void vs_new_project_dialog_class_init(VsNewProjectDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_new_project_dialog_dispose;
    created_signal = g_signal_new("created", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, VS_TYPE_JOB);
    g_type_ensure(VS_TYPE_DESTINATION_GROUP);
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    g_type_ensure(VS_TYPE_IMPORT_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("new-project-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, form);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, synthetic_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, synthetic_masks_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, real_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, real_masks_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, destination);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, import_view);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, failure);
    gtk_widget_class_bind_template_child(widget_class, VsNewProjectDialog, create_button);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_create);
    gtk_widget_class_bind_template_callback(widget_class, on_created);
}

static void vs_new_project_dialog_init(VsNewProjectDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_destination_group_suggest_name(self->destination, "study");
}

AdwDialog *vs_new_project_dialog_new(void)
{
    return g_object_new(VS_TYPE_NEW_PROJECT_DIALOG, NULL);
}
