#include "ui/export/export-page.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/export.h"
#include "ui/common/destination-group.h"
#include "ui/common/job-view.h"
#include "ui/common/problem-list.h"
#include "ui/model/job-slot.h"
#include "ui/shortcuts.h"
#include "ui/train/preview-sheet.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsExportPage {
    AdwBin parent_instance;
    AdwStatusPage *empty;
    GtkWidget *content, *start_button, *open_button, *outcome;
    AdwActionRow *run_row, *pictures_row, *masks_row, *splits_row, *outcome_row;
    VsProblemList *left_out;
    VsDestinationGroup *destination;
    VsJobView *job_view;
    VsPreviewSheet *previews;

    VsStudy *study;
    VsExportPlan *plan;
    VsJob *exporting;
    char *folder; /* of the last export */
};

G_DEFINE_FINAL_TYPE(VsExportPage, vs_export_page, ADW_TYPE_BIN)

static void show_controls(VsExportPage *self)
{
    if (!self->plan)
        return;
    g_autofree char *folder = vs_destination_group_dup_path(self->destination);
    gboolean ready = folder && vs_run_item_usable(vs_study_selected_run(self->study)) &&
                     self->plan->frames->len > 0;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.start", ready && !self->exporting);
    gtk_widget_set_visible(self->start_button, !self->exporting);
    gtk_widget_set_sensitive(GTK_WIDGET(self->destination), !self->exporting);
    gtk_widget_set_sensitive(GTK_WIDGET(self->run_row), !self->exporting);
    vs_job_view_set_job(self->job_view, self->exporting);
}

static void show_plan(VsExportPage *self, const VsExportPlan *plan)
{
    guint frames = plan->frames->len;
    g_autofree char *pictures =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u PNG file in images/, of its source’s size",
                                    "%u PNG files in images/, each of its source’s size", frames),
                        frames);
    g_autofree char *masks = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u mask in masks/, with its source’s class values",
                    "%u masks in masks/, with their sources’ class values", plan->masks),
        plan->masks);
    g_autofree char *splits = g_strdup_printf(
        _("manifest.json names each frame’s split: %u train, %u validation, %u test"),
        plan->splits[VS_SPLIT_TRAIN], plan->splits[VS_SPLIT_VALIDATION],
        plan->splits[VS_SPLIT_TEST]);
    adw_action_row_set_subtitle(self->pictures_row, pictures);
    adw_action_row_set_subtitle(self->masks_row,
                                plan->masks ? masks : _("None: the sources have no masks"));
    vs_widget_set_style(GTK_WIDGET(self->masks_row), "warning", plan->masks < frames);
    adw_action_row_set_subtitle(self->splits_row, splits);

    vs_problem_list_clear(self->left_out);
    for (guint i = 0; i < plan->left_out->len; i++) {
        const VsLeftOut *file = g_ptr_array_index(plan->left_out, i);
        vs_problem_list_add(self->left_out, file->reason, NULL, file->name, file->cause);
    }
    vs_problem_list_show(self->left_out, _("Nothing"));
}

static void refresh(GtkWidget *page)
{
    VsExportPage *self = VS_EXPORT_PAGE(page);
    VsRunItem *item = vs_study_selected_run(self->study);
    gtk_widget_set_visible(self->content, item != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !item);

    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    if (!self->plan || self->plan->snapshot != snapshot) {
        g_clear_pointer(&self->plan, vs_export_plan_free);
        self->plan = vs_export_plan_new(snapshot);
        show_plan(self, self->plan);
    }
    if (item && !self->exporting) {
        g_autofree char *project = g_filename_display_basename(vs_study_folder(self->study));
        g_autofree char *run = g_filename_display_name(item->name);
        g_autofree char *name = g_strjoin("-", project, run, NULL);
        vs_destination_group_suggest_name(self->destination, name);
        g_autofree char *model = vs_run_item_model_text(item);
        adw_action_row_set_subtitle(self->run_row, model);
    }
    vs_preview_sheet_show(self->previews, vs_run_item_usable(item), G_MAXINT);
    show_controls(self);
}

static void show_outcome(VsExportPage *self, const char *style_class, const char *title,
                         const char *details)
{
    gboolean success = g_str_equal(style_class, "success");
    g_object_set(self->outcome_row, "title", title, "subtitle", details, NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->outcome_row), (const char *[]){style_class, NULL});
    gtk_widget_set_visible(self->outcome, TRUE);
    gtk_widget_set_visible(self->open_button, success);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.open", success);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        vs_show_toast(GTK_WIDGET(self), title);
}

static void on_exported(gpointer owner, VsJob *job)
{
    VsExportPage *self = owner;
    show_controls(self);
    if (vs_job_was_cancelled(job)) {
        show_outcome(self, "body", _("Export cancelled"), _("Nothing was written."));
    } else if (vs_job_error(job)) {
        show_outcome(self, "error", _("Could not export"), vs_job_error(job)->message);
    } else {
        const VsExportPlan *plan = vs_export_job_result(job)->plan;
        g_autofree char *count = vs_frame_count_text(plan->frames->len, plan->masks);
        g_autofree char *title = g_strdup_printf(_("Exported %s"), count);
        g_autofree char *path = vs_path_text(self->folder);
        show_plan(self, plan);
        show_outcome(self, "success", title, path);
    }
}

static void start_action(VS_ACTION_ARGUMENTS)
{
    VsExportPage *self = VS_EXPORT_PAGE(widget);
    g_free(self->folder);
    self->folder = vs_destination_group_dup_path(self->destination);
    VsJob *job = vs_export_job_new(vs_study_engine(self->study), vs_study_folder(self->study),
                                   vs_study_selected_run(self->study)->name, self->folder);
    vs_job_slot_start(&self->exporting, job, on_exported, self);
    gtk_widget_set_visible(self->outcome, FALSE);
    gtk_widget_action_set_enabled(widget, "export.open", FALSE);
    show_controls(self);
}

static void on_opened(GObject *launcher, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) page = data;
    g_autoptr(GError) error = NULL;
    if (!gtk_file_launcher_launch_finish(GTK_FILE_LAUNCHER(launcher), result, &error) &&
        !g_error_matches(error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_DISMISSED) &&
        gtk_widget_get_root(page))
        vs_show_toast(page, error->message);
}

static void open_action(VS_ACTION_ARGUMENTS)
{
    g_autoptr(GFile) folder = g_file_new_for_path(VS_EXPORT_PAGE(widget)->folder);
    g_autoptr(GtkFileLauncher) launcher = gtk_file_launcher_new(folder);
    gtk_file_launcher_launch(launcher, GTK_WINDOW(gtk_widget_get_root(widget)), NULL, on_opened,
                             g_object_ref(widget));
}

static void vs_export_page_dispose(GObject *object)
{
    VsExportPage *self = VS_EXPORT_PAGE(object);
    vs_job_slot_abandon(&self->exporting);
    g_clear_pointer(&self->plan, vs_export_plan_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_EXPORT_PAGE);
    G_OBJECT_CLASS(vs_export_page_parent_class)->dispose(object);
    g_clear_pointer(&self->folder, g_free);
    g_clear_object(&self->study);
}

static void vs_export_page_class_init(VsExportPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_export_page_dispose;
    gtk_widget_class_install_action(widget_class, "export.start", NULL, start_action);
    gtk_widget_class_install_action(widget_class, "export.open", NULL, open_action);

    g_type_ensure(VS_TYPE_DESTINATION_GROUP);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    g_type_ensure(VS_TYPE_PREVIEW_SHEET);
    g_type_ensure(VS_TYPE_PROBLEM_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("export-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, empty);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, content);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, previews);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, run_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, pictures_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, masks_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, splits_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, left_out);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, destination);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, start_button);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, outcome);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, outcome_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, open_button);
    gtk_widget_class_bind_template_callback(widget_class, show_controls);
}

static void vs_export_page_init(VsExportPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "export.");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.start", FALSE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.open", FALSE);
    vs_status_page_set_text(self->empty, _("Nothing to Export Yet"), vs_run_item_lack(NULL));
}

GtkWidget *vs_export_page_new(VsStudy *study)
{
    VsExportPage *self = g_object_new(VS_TYPE_EXPORT_PAGE, NULL);
    self->study = g_object_ref(study);
    g_autofree char *beside_project = g_path_get_dirname(vs_study_folder(study));
    vs_destination_group_set_location(self->destination, beside_project);
    vs_study_bind_chooser(study, self->run_row);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
