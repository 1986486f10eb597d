#include "ui/train/train-page.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/export-record.h"
#include "ui/model/job-slot.h"
#include "ui/queue/queue-view.h"
#include "ui/shortcuts.h"
#include "ui/train/add-run-dialog.h"
#include "ui/train/comparison-view.h"
#include "ui/train/run-view.h"
#include "ui/train/tree-view.h"
#include "ui/widgets.h"
#include "ui/wording.h"

typedef enum { RUN, COMPARISON, QUEUE, N_VIEWS } View;

static const struct {
    const char *name;
    GtkWidget *(*create)(VsStudy *study);
} view_table[N_VIEWS] = {
    {"run", vs_run_view_new},
    {"compare", vs_comparison_view_new},
    {"queue", vs_queue_view_new},
};

struct _VsTrainPage {
    AdwBin parent_instance;
    VsTreeView *tree;
    GtkStack *stack;
    AdwStatusPage *empty;

    VsStudy *study;
    View view;
    GtkWidget *views[N_VIEWS]; /* each is made when it is first shown */
    VsJob *exporting;
    char *export_path;
};

G_DEFINE_FINAL_TYPE(VsTrainPage, vs_train_page, ADW_TYPE_BIN)

enum { PROP_VIEW = 1 };

static void show_empty(VsTrainPage *self)
{
    const VsDoctorReport *machine = vs_study_machine(self->study);
    g_autofree char *presets = vs_preset_text(machine ? machine->default_preset : "quick",
                                              vs_study_paper_seconds(self->study));
    g_autofree char *device = vs_machine_text(machine);
    g_autofree char *description =
        g_strjoin("\n", _("A run learns to give the synthetic pictures the look of the real ones."),
                  presets, device, NULL);
    if (vs_study_has_both_domains(self->study))
        vs_status_page_set_text(self->empty, _("No Runs Yet"), description);
    else
        vs_status_page_set_text(self->empty, _("Nothing to Learn From Yet"),
                                _("Add synthetic pictures and real frames on the Data page."));
}

/* The VsRunSnapshot of the trained runs in view. */
static GPtrArray *shown_runs(VsTrainPage *self)
{
    if (self->view == COMPARISON)
        return vs_compared_runs(self->study);
    GPtrArray *runs = g_ptr_array_new();
    VsRunSnapshot *run = vs_run_item_trained(vs_study_selected_run(self->study));
    if (run && self->view == RUN)
        g_ptr_array_add(runs, run);
    return runs;
}

static void show_run_view(VsTrainPage *self)
{
    g_object_set(self, "view", view_table[RUN].name, NULL);
}

static GtkWidget *present_view(VsTrainPage *self)
{
    if (self->view == RUN && !vs_study_selected_run(self->study)) {
        show_empty(self);
        return GTK_WIDGET(self->empty);
    }
    if (!self->views[self->view]) {
        self->views[self->view] = view_table[self->view].create(self->study);
        gtk_stack_add_child(self->stack, self->views[self->view]);
    }
    return self->views[self->view];
}

static void refresh(GtkWidget *page)
{
    VsTrainPage *self = VS_TRAIN_PAGE(page);
    gtk_stack_set_visible_child(self->stack, present_view(self));
    g_autoptr(GPtrArray) runs = shown_runs(self);
    gboolean exports = runs->len > 0 && !self->exporting;
    gtk_widget_action_set_enabled(page, "train.export-csv", exports);
    gtk_widget_action_set_enabled(page, "train.export-tensorboard", exports);
    gtk_widget_action_set_enabled(page, "train.export-record", exports && self->view == RUN);
    gtk_widget_action_set_enabled(
        page, "train.add-translated",
        vs_study_snapshot(self->study)->domains[VS_SYNTHETIC].frames->len > 0);
}

static void add_run(GtkWidget *page, VsRunSource source, const char *folder)
{
    show_run_view(VS_TRAIN_PAGE(page));
    adw_dialog_present(vs_add_run_dialog_new(VS_TRAIN_PAGE(page)->study, source, folder), page);
}

static void add_translated_action(VS_ACTION_ARGUMENTS)
{
    add_run(widget, VS_FROM_TRANSLATIONS, NULL);
}

static void add_folder_action(VS_ACTION_ARGUMENTS)
{
    add_run(widget, VS_FROM_RUN_FOLDER, NULL);
}

static void on_folder_dropped(GtkWidget *page, const char *folder)
{
    add_run(page, VS_FROM_RUN_FOLDER, folder);
}

static void on_exported(gpointer owner, VsJob *job)
{
    g_autofree char *path = vs_path_text(VS_TRAIN_PAGE(owner)->export_path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), path);
    if (vs_job_error(job))
        vs_show_failure(owner, _("Could Not Export"), vs_job_error(job)->message);
    else
        vs_show_toast(owner, text);
    refresh(owner);
}

static void export(VsTrainPage *self, VsJob *job, const char *path)
{
    g_set_str(&self->export_path, path);
    vs_job_slot_start(&self->exporting, job, on_exported, self);
    refresh(GTK_WIDGET(self));
}

void vs_train_page_export_record(GtkWidget *page, const char *location)
{
    VsTrainPage *self = VS_TRAIN_PAGE(page);
    const VsRunItem *item = vs_study_selected_run(self->study);
    if (!item)
        return;
    g_autofree char *name = g_strconcat(item->name, "-record", NULL);
    g_autofree char *path = g_build_filename(location, name, NULL);
    export(self, vs_export_record_job_new(vs_study_folder(self->study), item->name, path), path);
}

void vs_train_page_export(VsTrainPage *self, VsCurveFormat format, const char *path)
{
    g_autoptr(GPtrArray) runs = shown_runs(self);
    if (runs->len == 0) /* gone while the user chose; the job would take that for all runs */
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < runs->len; i++)
        g_strv_builder_add(builder, ((VsRunSnapshot *)runs->pdata[i])->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    export(self,
           vs_export_curves_job_new(vs_study_folder(self->study), (const char *const *)names,
                                    format, path),
           path);
}

static void on_file_chosen(GtkWidget *page, const char *path)
{
    vs_train_page_export(VS_TRAIN_PAGE(page), VS_CURVES_CSV, path);
}

static void on_log_folder_chosen(GtkWidget *page, const char *path)
{
    vs_train_page_export(VS_TRAIN_PAGE(page), VS_CURVES_TENSORBOARD, path);
}

static void export_csv_action(VS_ACTION_ARGUMENTS)
{
    g_autofree char *beside = g_path_get_dirname(vs_study_folder(VS_TRAIN_PAGE(widget)->study));
    vs_choose_new_file(widget, _("Export the Curves"), beside, "curves.csv", on_file_chosen);
}

static void export_tensorboard_action(VS_ACTION_ARGUMENTS)
{
    g_autofree char *beside = g_path_get_dirname(vs_study_folder(VS_TRAIN_PAGE(widget)->study));
    vs_choose_folder(widget, _("Choose TensorBoard’s Log Folder"), beside, on_log_folder_chosen);
}

static void export_record_action(VS_ACTION_ARGUMENTS)
{
    g_autofree char *beside = g_path_get_dirname(vs_study_folder(VS_TRAIN_PAGE(widget)->study));
    vs_choose_folder(widget, _("Choose Where the Record Goes"), beside,
                     vs_train_page_export_record);
}

static void vs_train_page_get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                                       G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_static_string(value, view_table[VS_TRAIN_PAGE(object)->view].name);
}

static void vs_train_page_set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                                       G_GNUC_UNUSED GParamSpec *pspec)
{
    VsTrainPage *self = VS_TRAIN_PAGE(object);
    for (View view = 0; view < N_VIEWS; view++)
        if (g_strcmp0(view_table[view].name, g_value_get_string(value)) == 0)
            self->view = view;
    vs_tree_view_set_ticking(self->tree, self->view == COMPARISON);
    refresh(GTK_WIDGET(self));
}

static void vs_train_page_dispose(GObject *object)
{
    VsTrainPage *self = VS_TRAIN_PAGE(object);
    vs_job_slot_abandon(&self->exporting);
    g_clear_pointer(&self->export_path, g_free);
    adw_bin_set_child(ADW_BIN(object), NULL); /* or both would unparent it */
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_TRAIN_PAGE);
    G_OBJECT_CLASS(vs_train_page_parent_class)->dispose(object);
    g_clear_object(&self->study);
}

static void vs_train_page_class_init(VsTrainPageClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->dispose = vs_train_page_dispose;
    object_class->get_property = vs_train_page_get_property;
    object_class->set_property = vs_train_page_set_property;
    g_object_class_install_property(
        object_class, PROP_VIEW,
        g_param_spec_string("view", NULL, NULL, "run", G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_install_property_action(widget_class, "train.view", "view");
    gtk_widget_class_install_action(widget_class, "train.add-translated", NULL,
                                    add_translated_action);
    gtk_widget_class_install_action(widget_class, "train.add-folder", NULL, add_folder_action);
    gtk_widget_class_install_action(widget_class, "train.export-record", NULL,
                                    export_record_action);
    gtk_widget_class_install_action(widget_class, "train.export-csv", NULL, export_csv_action);
    gtk_widget_class_install_action(widget_class, "train.export-tensorboard", NULL,
                                    export_tensorboard_action);

    g_type_ensure(VS_TYPE_TREE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("train-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsTrainPage, tree);
    gtk_widget_class_bind_template_child(widget_class, VsTrainPage, stack);
    gtk_widget_class_bind_template_child(widget_class, VsTrainPage, empty);
    gtk_widget_class_bind_template_callback(widget_class, show_run_view);
}

static void vs_train_page_init(VsTrainPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "train.");
    vs_accept_folder_drops(GTK_WIDGET(self), on_folder_dropped);
}

GtkWidget *vs_train_page_new(VsStudy *study)
{
    VsTrainPage *self = g_object_new(VS_TYPE_TRAIN_PAGE, NULL);
    self->study = g_object_ref(study);
    vs_tree_view_set_study(self->tree, study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}

gboolean vs_train_page_shows_note(VsTrainPage *self, const char *text)
{
    const VsRunItem *item = vs_study_selected_run(self->study);
    return self->view == RUN && item && item->notes->len > 0 &&
           g_str_equal(item->notes->pdata[0], text);
}
