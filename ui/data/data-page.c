#include "ui/data/data-page.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/import.h"
#include "ui/common/job-view.h"
#include "ui/common/problem-list.h"
#include "ui/data/add-dialog.h"
#include "ui/data/class-table.h"
#include "ui/data/domain-view.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsDataPage {
    AdwBin parent_instance;
    GtkLabel *simulated_notice;
    GtkBox *domains;
    VsJobView *job_view;
    VsClassTable *classes;
    VsProblemList *problems;
    GtkListBox *folders;

    VsStudy *study;
    VsDomainView *views[VS_DOMAIN_COUNT];
    gboolean show_masks;
    VsJob *adding;
    GCancellable *removing;
    gint64 dataset_to_remove;
};

G_DEFINE_FINAL_TYPE(VsDataPage, vs_data_page, ADW_TYPE_BIN)

static const char REMOVE_BUTTON_KEY[] = "vs-remove-button";

static gboolean is_idle(VsDataPage *self)
{
    return !self->adding && !self->removing;
}

static void update_actions(VsDataPage *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "data.add", is_idle(self));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "data.remove", is_idle(self));
    vs_job_view_set_job(self->job_view, self->adding);
}

static GtkWidget *folder_row_new(const VsDataset *dataset, VsDomainKind domain)
{
    g_autofree char *name = g_filename_display_basename(dataset->folder);
    g_autofree char *path = vs_path_text(dataset->folder);
    g_autofree char *count = vs_frame_count_text(dataset->frames->len, dataset->masks);
    g_autofree char *subtitle = g_strjoin(" · ", vs_domain_title(domain),
                                          dataset->missing ? _("no longer there") : count, NULL);
    GtkWidget *row = vs_text_row_new(name, subtitle);
    gtk_widget_set_tooltip_text(row, path);
    vs_widget_set_style(row, "error", dataset->missing);

    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic",
                                     "tooltip-text", _("Remove From Project"), "valign",
                                     GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "x", dataset->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "data.remove");
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    g_object_set_data(G_OBJECT(row), REMOVE_BUTTON_KEY, button);
    return row;
}

static const char *simulated_text(const VsProjectSnapshot *snapshot)
{
    if (!snapshot->domains[VS_REAL].simulated)
        return NULL;
    return snapshot->domains[VS_SYNTHETIC].simulated
               ? _("Both sides are simulated: the “real” frames come from the simulator too.")
               : _("There are simulated pictures among the real frames.");
}

static void show_data(VsDataPage *self)
{
    const VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    vs_label_show(self->simulated_notice, simulated_text(snapshot));
    vs_class_table_show(self->classes, snapshot);
    vs_problem_list_clear(self->problems);
    gtk_list_box_remove_all(self->folders);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const VsDomainContent *content = &snapshot->domains[domain];
        vs_domain_view_show(self->views[domain], self->study);
        for (guint i = 0; i < content->problems->len; i++) {
            const VsProblem *problem = g_ptr_array_index(content->problems, i);
            vs_problem_list_add(self->problems, vs_problem_kind_name(problem->kind),
                                vs_domain_title(domain), problem->path, problem->cause);
        }
        for (guint i = 0; i < content->datasets->len; i++)
            gtk_list_box_append(self->folders,
                                folder_row_new(g_ptr_array_index(content->datasets, i), domain));
    }
    vs_problem_list_show(self->problems, _("None found"));
    gtk_widget_set_visible(GTK_WIDGET(self->folders),
                           gtk_list_box_get_row_at_index(self->folders, 0) != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "data.show-masks",
                                  snapshot->domains[VS_SYNTHETIC].masks > 0 ||
                                      snapshot->domains[VS_REAL].masks > 0);
}

static void on_added(gpointer owner, VsJob *job)
{
    VsDataPage *self = owner;
    update_actions(self);
    if (!vs_job_error(job))
        vs_study_set_snapshot(self->study, vs_import_job_result(job)->snapshot);
    else if (!vs_job_was_cancelled(job))
        vs_show_failure(owner, _("Could Not Add the Folder"), vs_job_error(job)->message);
}

static void on_add_confirmed(VsDataPage *self, VsAddDialog *dialog)
{
    VsDatasetSource source = vs_add_dialog_get_source(dialog);
    vs_job_slot_start(&self->adding, vs_add_job_new(vs_study_folder(self->study), &source, 1),
                      on_added, self);
    update_actions(self);
}

static void ask_to_add(GtkWidget *page, VsDomainKind domain, const char *folder)
{
    VsAddDialog *dialog = vs_add_dialog_new(domain, folder);
    g_signal_connect_object(dialog, "confirmed", G_CALLBACK(on_add_confirmed), page,
                            G_CONNECT_SWAPPED);
    adw_dialog_present(ADW_DIALOG(dialog), page);
}

static void add_action(VS_ACTION_ARGUMENTS)
{
    ask_to_add(widget, g_variant_get_int32(target), NULL);
}

static void on_folder_dropped(VsDataPage *self, const char *folder, VsDomainView *view)
{
    if (is_idle(self))
        ask_to_add(GTK_WIDGET(self), view == self->views[VS_REAL] ? VS_REAL : VS_SYNTHETIC, folder);
}

typedef struct {
    VsProject *project;
    gint64 dataset;
    VsProjectSnapshot *snapshot;
} Removal;

static gboolean remove_dataset(gpointer request, GError **error)
{
    Removal *removal = request;
    if (vs_project_remove(removal->project, removal->dataset, error))
        removal->snapshot = vs_project_snapshot(removal->project, error);
    return removal->snapshot != NULL;
}

static void on_removed(gpointer owner, gpointer request, const GError *error)
{
    VsDataPage *self = owner;
    update_actions(self);
    if (error)
        vs_show_failure(owner, _("Could Not Remove the Folder"), error->message);
    else
        vs_study_set_snapshot(self->study, ((Removal *)request)->snapshot);
}

static void clear_removal(gpointer request)
{
    Removal *removal = request;
    g_clear_pointer(&removal->snapshot, vs_project_snapshot_unref);
    vs_project_unref(removal->project);
}

static void on_remove_confirmed(VsDataPage *self)
{
    static const VsWorkKind work = {remove_dataset, on_removed, clear_removal, FALSE};
    Removal *removal = g_new0(Removal, 1);
    removal->project = vs_project_ref(vs_study_project(self->study));
    removal->dataset = self->dataset_to_remove;
    vs_work_start(&work, self, &self->removing, removal);
    update_actions(self);
}

/* The target is a dataset's id, or 0 for the one whose row has the focus. */
static void remove_action(VS_ACTION_ARGUMENTS)
{
    VsDataPage *self = VS_DATA_PAGE(widget);
    self->dataset_to_remove = g_variant_get_int64(target);
    if (self->dataset_to_remove == 0) {
        GtkWidget *row = gtk_widget_get_focus_child(GTK_WIDGET(self->folders));
        if (row)
            g_signal_emit_by_name(g_object_get_data(G_OBJECT(row), REMOVE_BUTTON_KEY), "clicked");
        return;
    }
    AdwAlertDialog *question = vs_question_new(
        _("Remove the Folder From the Project?"),
        _("Its files stay where they are. Runs that learned from it keep their models."),
        _("_Remove"), ADW_RESPONSE_DESTRUCTIVE);
    g_signal_connect_object(question, "response::accept", G_CALLBACK(on_remove_confirmed), widget,
                            G_CONNECT_SWAPPED);
    adw_dialog_present(ADW_DIALOG(question), widget);
}

static void get_show_masks(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                           G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_boolean(value, VS_DATA_PAGE(object)->show_masks);
}

static void set_show_masks(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                           G_GNUC_UNUSED GParamSpec *pspec)
{
    VS_DATA_PAGE(object)->show_masks = g_value_get_boolean(value);
}

static void vs_data_page_dispose(GObject *object)
{
    VsDataPage *self = VS_DATA_PAGE(object);
    vs_job_slot_abandon(&self->adding);
    vs_work_cancel(&self->removing);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_DATA_PAGE);
    G_OBJECT_CLASS(vs_data_page_parent_class)->dispose(object);
    g_clear_object(&self->study);
}

static void vs_data_page_class_init(VsDataPageClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = get_show_masks;
    object_class->set_property = set_show_masks;
    object_class->dispose = vs_data_page_dispose;
    g_object_class_install_property(
        object_class, 1, g_param_spec_boolean("show-masks", NULL, NULL, FALSE, G_PARAM_READWRITE));

    gtk_widget_class_install_property_action(widget_class, "data.show-masks", "show-masks");
    gtk_widget_class_install_action(widget_class, "data.add", "i", add_action);
    gtk_widget_class_install_action(widget_class, "data.remove", "x", remove_action);

    g_type_ensure(VS_TYPE_CLASS_TABLE);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    g_type_ensure(VS_TYPE_PROBLEM_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("data-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, simulated_notice);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, domains);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, classes);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, problems);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, folders);
}

static void vs_data_page_init(VsDataPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "data.");
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        self->views[domain] = vs_domain_view_new(domain, G_OBJECT(self));
        g_signal_connect_swapped(self->views[domain], "folder-dropped",
                                 G_CALLBACK(on_folder_dropped), self);
        gtk_box_append(self->domains, GTK_WIDGET(self->views[domain]));
    }
}

GtkWidget *vs_data_page_new(VsStudy *study)
{
    VsDataPage *self = g_object_new(VS_TYPE_DATA_PAGE, NULL);
    self->study = g_object_ref(study);
    g_signal_connect_object(study, "data-changed", G_CALLBACK(show_data), self, G_CONNECT_SWAPPED);
    show_data(self);
    return GTK_WIDGET(self);
}
