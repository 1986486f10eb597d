#include "ui/evaluate/evaluate-dialog.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"

struct _VsEvaluateDialog {
    AdwDialog parent_instance;
    AdwPreferencesGroup *runs;
    AdwSwitchRow *baseline_row, *paper_row, *realism_row, *downstream_row, *ignore_row;
    AdwSpinRow *frames_row, *steps_row, *limit_row;
    AdwComboRow *class_row;
    GtkWidget *start_button;

    GPtrArray *run_rows; /* AdwSwitchRow, with its run's name as the data "run" */
    GtkWidget *parent;
    VsEvaluationAsked asked;
};

G_DEFINE_FINAL_TYPE(VsEvaluateDialog, vs_evaluate_dialog, ADW_TYPE_DIALOG)

static GStrv chosen_runs(VsEvaluateDialog *self)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < self->run_rows->len; i++)
        if (adw_switch_row_get_active(self->run_rows->pdata[i]))
            g_strv_builder_add(names, g_object_get_data(self->run_rows->pdata[i], "run"));
    return g_strv_builder_end(names);
}

static void check(VsEvaluateDialog *self)
{
    g_auto(GStrv) runs = chosen_runs(self);
    const gboolean paper = adw_switch_row_get_active(self->paper_row);
    if (paper)
        adw_switch_row_set_active(self->downstream_row, TRUE);

    const gboolean downstream = adw_switch_row_get_active(self->downstream_row);
    gtk_widget_set_sensitive(self->start_button, runs[0] != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(self->frames_row), !paper);
    gtk_widget_set_sensitive(GTK_WIDGET(self->downstream_row), !paper);
    gtk_widget_set_visible(GTK_WIDGET(self->steps_row), downstream && !paper);
    gtk_widget_set_visible(GTK_WIDGET(self->class_row), downstream);
    gtk_widget_set_visible(GTK_WIDGET(self->limit_row), downstream);
    gtk_widget_set_visible(GTK_WIDGET(self->ignore_row), downstream);
}

/* The default is left unsaid, since the project's own segmenter has another. */
static int changed_number(AdwSpinRow *row, int usual)
{
    adw_spin_row_update(row);
    const int number = (int)adw_spin_row_get_value(row);
    return number == usual ? 0 : number;
}

static void read_downstream(VsEvaluateDialog *self, VsEvaluateOptions *options)
{
    adw_spin_row_update(self->limit_row);
    const double limit = adw_spin_row_get_value(self->limit_row);
    options->downstream = TRUE;
    options->steps = options->paper ? 0 : changed_number(self->steps_row, VS_EVALUATE_STEPS);
    options->max_distortion = limit < 1 ? (float)limit : 0;
    options->ignore_distorted = adw_switch_row_get_active(self->ignore_row);
    if (adw_combo_row_get_selected(self->class_row) > 0)
        options->class =
            gtk_string_object_get_string(adw_combo_row_get_selected_item(self->class_row));
}

static void on_start(VsEvaluateDialog *self)
{
    g_auto(GStrv) runs = chosen_runs(self);
    VsEvaluateOptions options = {
        .paper = adw_switch_row_get_active(self->paper_row),
        .features = adw_switch_row_get_active(self->realism_row) ? NULL : "none",
        .no_baseline = !adw_switch_row_get_active(self->baseline_row),
    };
    if (!options.paper)
        options.frames = changed_number(self->frames_row, VS_EVALUATE_FRAMES);
    if (adw_switch_row_get_active(self->downstream_row))
        read_downstream(self, &options);
    self->asked(self->parent, (const char *const *)runs, &options);
    adw_dialog_close(ADW_DIALOG(self));
}

static void vs_evaluate_dialog_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_EVALUATE_DIALOG);
    G_OBJECT_CLASS(vs_evaluate_dialog_parent_class)->dispose(object);
    g_clear_pointer(&VS_EVALUATE_DIALOG(object)->run_rows, g_ptr_array_unref);
    g_clear_object(&VS_EVALUATE_DIALOG(object)->parent);
}

static void vs_evaluate_dialog_class_init(VsEvaluateDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_evaluate_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("evaluate-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, runs);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, baseline_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, paper_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, realism_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, frames_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, downstream_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, steps_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, class_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, limit_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, ignore_row);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluateDialog, start_button);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_start);
}

static void vs_evaluate_dialog_init(VsEvaluateDialog *self)
{
    self->run_rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    adw_spin_row_set_value(self->frames_row, VS_EVALUATE_FRAMES);
    adw_spin_row_set_value(self->steps_row, VS_EVALUATE_STEPS);
}

static void add_run(VsEvaluateDialog *self, VsRunItem *item)
{
    g_autofree char *title = g_filename_display_name(item->name);
    g_autofree char *status = vs_run_item_status(item);
    GtkWidget *row = g_object_new(ADW_TYPE_SWITCH_ROW, "use-markup", FALSE, "active", TRUE, NULL);
    g_object_set(row, "title", title, "subtitle", status, NULL);
    g_object_set_data_full(G_OBJECT(row), "run", g_strdup(item->name), g_free);
    g_signal_connect_swapped(row, "notify::active", G_CALLBACK(check), self);
    adw_preferences_group_add(self->runs, row);
    g_ptr_array_add(self->run_rows, row);
}

static void list_classes(VsEvaluateDialog *self, const VsProjectSnapshot *snapshot)
{
    GtkStringList *names = GTK_STRING_LIST(adw_combo_row_get_model(self->class_row));
    for (guint i = 0; i < snapshot->matches->len; i++) {
        const VsClassMatch *match = snapshot->matches->pdata[i];
        if (match->reason != VS_MATCH_NONE)
            gtk_string_list_append(names, match->name);
    }
}

/* That of the selected run if it can be evaluated, or else of the first that can. */
static VsDomainKind source_in_view(VsStudy *study)
{
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    for (guint i = 0;
         !vs_run_item_usable(vs_study_selected_run(study)) && i < g_list_model_get_n_items(runs);
         i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (vs_run_item_usable(item))
            return vs_run_item_source(item);
    }
    return vs_run_item_source(vs_study_selected_run(study));
}

void vs_evaluate_dialog_ask(GtkWidget *parent, VsStudy *study, VsEvaluationAsked asked)
{
    VsEvaluateDialog *self = g_object_new(VS_TYPE_EVALUATE_DIALOG, NULL);
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    const VsDomainKind source = source_in_view(study);
    self->parent = g_object_ref(parent);
    self->asked = asked;
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (vs_run_item_source(item) != source)
            adw_preferences_group_set_description(
                self->runs, _("For the runs of the other direction, select one of them first."));
        else if (vs_run_item_usable(item))
            add_run(self, item);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->paper_row), source == VS_SYNTHETIC);
    gtk_widget_set_visible(GTK_WIDGET(self->downstream_row), source == VS_SYNTHETIC);
    if (source == VS_REAL)
        g_object_set(self->baseline_row, "title", _("_Untranslated Frames"), NULL);
    list_classes(self, vs_study_snapshot(study));
    check(self);
    adw_dialog_present(ADW_DIALOG(self), parent);
}
