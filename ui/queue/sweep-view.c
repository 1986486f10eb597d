#include "ui/queue/sweep-view.h"

#include <glib/gi18n-lib.h>

#include "app/queue/sweep-job.h"
#include "ui/common/job-view.h"
#include "ui/evaluate/score-table.h"
#include "ui/model/job-slot.h"
#include "ui/queue/queue-model.h"
#include "ui/queue/sweep-dialog.h"
#include "ui/queue/sweep-plot.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsSweepView {
    GtkBox parent_instance;
    GtkDropDown *chooser;
    GtkStringList *names;
    VsJobView *job_view;
    AdwStatusPage *status;
    GtkWidget *content;
    VsSweepPlot *plot;
    AdwBin *figures;

    VsStudy *study;
    VsQueueModel *model;
    VsJob *reading, *measuring, *saving;
    gboolean listing; /* the chooser moves by itself when its list changes */
    char *wanted;     /* the sweep to choose as soon as it is listed */

    /* What is shown, or being read. A NULL stamp has it read again. */
    char *name, *stamp;
    VsProjectSnapshot *data;
};

G_DEFINE_FINAL_TYPE(VsSweepView, vs_sweep_view, GTK_TYPE_BOX)

static const char *chosen_name(VsSweepView *self)
{
    return gtk_string_list_get_string(self->names, gtk_drop_down_get_selected(self->chooser));
}

static void show_controls(VsSweepView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    guint count = g_list_model_get_n_items(G_LIST_MODEL(self->names));
    gtk_widget_action_set_enabled(widget, "sweep.new", vs_study_has_both_domains(self->study));
    gtk_widget_action_set_enabled(widget, "sweep.next", count > 1);
    gtk_widget_action_set_enabled(widget, "sweep.measure", count > 0 && !self->measuring);
    gtk_widget_action_set_enabled(widget, "sweep.save",
                                  gtk_widget_get_visible(self->content) && !self->saving);
    gtk_widget_set_visible(GTK_WIDGET(self->chooser), count > 0);
    vs_job_view_set_job(self->job_view, self->measuring);
}

static void show_status(VsSweepView *self, const char *title, const char *description)
{
    vs_status_page_set_text(self->status, title, description);
    gtk_widget_set_visible(self->content, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->status), TRUE);
    show_controls(self);
}

static void show_results(VsSweepView *self, VsSweepResults *results)
{
    const VsReport *summary = results->summary;
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 9));
    gtk_box_append(box, vs_score_table_widget_new(summary->tables->pdata[0]));
    for (guint i = 0; i < summary->notes->len; i++)
        gtk_box_append(box, vs_paragraph_new(summary->notes->pdata[i], "caption"));
    adw_bin_set_child(self->figures, GTK_WIDGET(box));
    vs_sweep_plot_show(self->plot, results);
    gtk_widget_set_visible(GTK_WIDGET(self->plot), results->realism != NULL);
    gtk_widget_set_visible(self->content, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self->status), FALSE);
    show_controls(self);
}

static void on_read(gpointer owner, VsJob *job)
{
    VsSweepView *self = owner;
    VsSweepResults *results = vs_sweep_results_job_result(job);
    if (vs_job_error(job))
        show_status(self, _("Measure the Sweep Again"), vs_job_error(job)->message);
    else if (!results->consistency)
        show_status(self, _("Nothing Measured Yet"),
                    _("Each run appears in the plot once the queue has trained it."));
    else
        show_results(self, results);
}

static void list_sweeps(VsSweepView *self)
{
    const char *const *sweeps = vs_queue_model_sweeps(self->model);
    guint listed = g_list_model_get_n_items(G_LIST_MODEL(self->names));
    gboolean same = listed == g_strv_length((GStrv)sweeps);
    for (guint i = 0; same && i < listed; i++)
        same = g_str_equal(sweeps[i], gtk_string_list_get_string(self->names, i));
    g_autofree char *chosen = g_strdup(chosen_name(self));
    if (self->wanted && g_strv_contains(sweeps, self->wanted)) {
        g_free(chosen);
        chosen = g_steal_pointer(&self->wanted);
    }
    self->listing = TRUE;
    if (!same)
        gtk_string_list_splice(self->names, 0, listed, sweeps);
    for (guint i = 0; sweeps[i]; i++)
        if (g_strcmp0(sweeps[i], chosen) == 0)
            gtk_drop_down_set_selected(self->chooser, i);
    self->listing = FALSE;
}

/* Differs once the sweep is measured again, or a finished run goes on or is removed. */
static char *stamp_of(VsSweepView *self, const char *sweep)
{
    GString *stamp = g_string_new(vs_queue_model_sweep_stamp(self->model, sweep));
    GListModel *runs = G_LIST_MODEL(vs_study_runs(self->study));
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (item->snapshot && item->snapshot->state == VS_RUN_FINISHED &&
            g_str_has_prefix(item->name, sweep))
            g_string_append_printf(stamp, "/%s/%d", item->name, item->snapshot->steps);
    }
    return g_string_free(stamp, FALSE);
}

static void refresh(GtkWidget *widget)
{
    VsSweepView *self = VS_SWEEP_VIEW(widget);
    if (!self->study || self->listing || !gtk_widget_get_mapped(widget))
        return;
    list_sweeps(self);
    show_controls(self);
    const char *name = chosen_name(self);
    gboolean is_other = g_set_str(&self->name, name);
    g_autofree char *stamp = name ? stamp_of(self, name) : g_strdup("");
    gboolean has_changed = g_set_str(&self->stamp, stamp);
    if (!is_other && !has_changed && self->data == vs_study_snapshot(self->study))
        return;
    g_clear_pointer(&self->data, vs_project_snapshot_unref);
    self->data = vs_project_snapshot_ref(vs_study_snapshot(self->study));
    vs_job_slot_abandon(&self->reading);
    if (!name) {
        show_status(self, _("No Sweeps Yet"),
                    _("A sweep trains a run for each value of a setting and each seed, and plots "
                      "how real they look against how well they keep their labels."));
        return;
    }
    if (is_other)
        show_status(self, _("Checking…"), _("Figures are shown only while they are current."));
    vs_job_slot_start(&self->reading,
                      vs_sweep_results_job_new(NULL, vs_study_folder(self->study), name, NULL),
                      on_read, self);
}

/* The segmenter and the runs can change while the view is hidden. */
static void forget(VsSweepView *self)
{
    g_clear_pointer(&self->stamp, g_free);
}

static void on_queued(VsSweepView *self, const char *name)
{
    g_set_str(&self->wanted, name);
    refresh(GTK_WIDGET(self));
}

static void new_action(VS_ACTION_ARGUMENTS)
{
    AdwDialog *dialog = vs_sweep_dialog_new(VS_SWEEP_VIEW(widget)->study);
    g_signal_connect_object(dialog, "queued", G_CALLBACK(on_queued), widget, G_CONNECT_SWAPPED);
    adw_dialog_present(dialog, widget);
}

static void next_action(VS_ACTION_ARGUMENTS)
{
    VsSweepView *self = VS_SWEEP_VIEW(widget);
    gtk_drop_down_set_selected(self->chooser,
                               (gtk_drop_down_get_selected(self->chooser) + 1) %
                                   g_list_model_get_n_items(G_LIST_MODEL(self->names)));
}

static void on_measured(gpointer owner, VsJob *job)
{
    if (vs_job_error(job) && !vs_job_was_cancelled(job))
        vs_show_failure(owner, _("Could Not Measure the Sweep"), vs_job_error(job)->message);
    forget(owner);
    refresh(owner);
}

static void measure_action(VS_ACTION_ARGUMENTS)
{
    VsSweepView *self = VS_SWEEP_VIEW(widget);
    vs_job_slot_start(&self->measuring,
                      vs_sweep_results_job_new(vs_study_engine(self->study),
                                               vs_study_folder(self->study), self->name, NULL),
                      on_measured, self);
    show_controls(self);
}

static void on_saved(gpointer owner, VsJob *job)
{
    if (vs_job_error(job))
        vs_show_failure(owner, _("Could Not Save the Results"), vs_job_error(job)->message);
    else
        vs_show_toast(owner, _("Saved the plot and the tables"));
    show_controls(owner);
}

void vs_sweep_view_save(GtkWidget *view, const char *folder)
{
    VsSweepView *self = VS_SWEEP_VIEW(view);
    if (self->name)
        vs_job_slot_start(
            &self->saving,
            vs_sweep_results_job_new(NULL, vs_study_folder(self->study), self->name, folder),
            on_saved, self);
    show_controls(self);
}

static void save_action(VS_ACTION_ARGUMENTS)
{
    vs_choose_folder(widget, _("Choose a Folder for the Results"), NULL, vs_sweep_view_save);
}

static void vs_sweep_view_dispose(GObject *object)
{
    VsSweepView *self = VS_SWEEP_VIEW(object);
    vs_job_slot_abandon(&self->reading);
    vs_job_slot_abandon(&self->measuring);
    vs_job_slot_abandon(&self->saving);
    g_clear_object(&self->study);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SWEEP_VIEW);
    G_OBJECT_CLASS(vs_sweep_view_parent_class)->dispose(object);
    g_clear_pointer(&self->data, vs_project_snapshot_unref);
    g_clear_pointer(&self->wanted, g_free);
    g_clear_pointer(&self->name, g_free);
    forget(self);
}

static void vs_sweep_view_class_init(VsSweepViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_sweep_view_dispose;
    gtk_widget_class_install_action(widget_class, "sweep.new", NULL, new_action);
    gtk_widget_class_install_action(widget_class, "sweep.next", NULL, next_action);
    gtk_widget_class_install_action(widget_class, "sweep.measure", NULL, measure_action);
    gtk_widget_class_install_action(widget_class, "sweep.save", NULL, save_action);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    g_type_ensure(VS_TYPE_SWEEP_PLOT);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("sweep-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, chooser);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, names);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, status);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, content);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, plot);
    gtk_widget_class_bind_template_child(widget_class, VsSweepView, figures);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, forget);
}

static void vs_sweep_view_init(VsSweepView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "sweep.");
}

GtkWidget *vs_sweep_view_new(VsStudy *study)
{
    VsSweepView *self = g_object_new(VS_TYPE_SWEEP_VIEW, NULL);
    self->study = g_object_ref(study);
    self->model = vs_queue_model_of(study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    g_signal_connect_object(self->model, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
