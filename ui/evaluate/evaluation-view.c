#include "ui/evaluate/evaluation-view.h"

#include <glib/gi18n-lib.h>

#include "app/evaluate/evaluate.h"
#include "ui/common/job-view.h"
#include "ui/evaluate/evaluate-dialog.h"
#include "ui/evaluate/score-table.h"
#include "ui/model/job-slot.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsEvaluationView {
    AdwBin parent_instance;
    GtkLabel *summary;
    VsJobView *job_view;
    AdwStatusPage *status;
    GtkWidget *content;
    AdwClamp *tables;

    VsStudy *study;
    VsJob *evaluating, *checking, *saving;
    gboolean failed; /* the status page says why, until the view is next opened */

    /* The project as it was when what is shown was checked; NULL to check again. */
    VsProjectSnapshot *checked_data;
    char *checked_runs;
};

G_DEFINE_FINAL_TYPE(VsEvaluationView, vs_evaluation_view, ADW_TYPE_BIN)

static gboolean has_usable_run(VsStudy *study)
{
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (vs_run_item_usable(item))
            return TRUE;
    }
    return FALSE;
}

/* Changes whenever a run's translations may have, but not at every step of its training. */
static char *describe_runs(VsStudy *study)
{
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        const VsRunSnapshot *run = vs_run_item_usable(item);
        if (!run)
            continue;
        const int stride = run->state == VS_RUN_TRAINING && run->settings
                               ? MAX(vs_settings_integer(run->settings, "checkpoint_every"), 1)
                               : 1;
        g_string_append_printf(text, "%s %" G_GINT64_FORMAT " %u %d\n", run->name, run->created,
                               run->imported_pictures, run->steps_done / stride);
    }
    return g_string_free(text, FALSE);
}

static void show_controls(VsEvaluationView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_widget_action_set_enabled(widget, "evaluation.start",
                                  !self->evaluating && has_usable_run(self->study));
    gtk_widget_action_set_enabled(widget, "evaluation.save",
                                  gtk_widget_get_visible(self->content) && !self->saving);
    gtk_widget_set_visible(GTK_WIDGET(self->summary), !self->evaluating);
    vs_job_view_set_job(self->job_view, self->evaluating);
}

static void show_status(VsEvaluationView *self, const char *title, const char *description)
{
    vs_status_page_set_text(self->status, title, description);
    gtk_label_set_label(self->summary, "");
    adw_clamp_set_child(self->tables, NULL);
    gtk_widget_set_visible(self->content, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->status), TRUE);
    show_controls(self);
}

static void show_report(VsEvaluationView *self, const VsReport *report)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 24));
    gtk_widget_add_css_class(GTK_WIDGET(box), "form");
    for (guint i = 0; i < report->notes->len; i++)
        gtk_box_append(box, vs_paragraph_new(report->notes->pdata[i], "notice"));
    for (guint i = 0; i < report->tables->len; i++)
        gtk_box_append(box, vs_score_table_widget_new(report->tables->pdata[i]));
    adw_clamp_set_child(self->tables, GTK_WIDGET(box));
    gtk_label_set_label(self->summary, _("Arrows point towards better, and the best of a row is "
                                         "bold. Beside each value is its interval."));
    gtk_widget_set_visible(self->content, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self->status), FALSE);
    show_controls(self);
}

static void on_checked(gpointer owner, VsJob *job)
{
    VsEvaluationView *self = owner;
    const GError *error = vs_job_error(job);
    if (!error)
        show_report(self, vs_evaluation_job_report(job));
    else if (!g_error_matches(error, VS_EVALUATION_ERROR, VS_EVALUATION_ERROR_MISSING))
        show_status(self, _("The Evaluation Is Out of Date"), error->message);
    else if (has_usable_run(self->study))
        show_status(
            self, _("Not Evaluated Yet"),
            vs_run_item_source(vs_study_selected_run(self->study)) == VS_REAL
                ? _("Evaluating puts runs side by side: how virtual they look, and how well "
                    "depth and position can be read from them. It first trains the depth "
                    "network, if the project can have one and has none.")
                : _("Evaluating puts runs side by side: whether their labels hold, how real "
                    "they look, and what they are worth for training."));
    else
        show_status(self, _("Nothing to Evaluate Yet"), vs_run_item_lack(NULL));
}

static void refresh(GtkWidget *widget)
{
    VsEvaluationView *self = VS_EVALUATION_VIEW(widget);
    g_autofree char *runs = describe_runs(self->study);
    show_controls(self);
    if (self->evaluating || self->failed ||
        (self->checked_data == vs_study_snapshot(self->study) &&
         g_str_equal(runs, self->checked_runs)))
        return;
    g_clear_pointer(&self->checked_data, vs_project_snapshot_unref);
    self->checked_data = vs_project_snapshot_ref(vs_study_snapshot(self->study));
    g_set_str(&self->checked_runs, runs);
    show_status(self, _("Checking…"), _("Figures are shown only while they are current."));
    vs_job_slot_start(&self->checking,
                      vs_last_evaluation_job_new(vs_study_folder(self->study), NULL), on_checked,
                      self);
}

static void check_again(VsEvaluationView *self)
{
    g_clear_pointer(&self->checked_data, vs_project_snapshot_unref);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        refresh(GTK_WIDGET(self));
}

/* The segmenter, the scores and the user's files can change while the view is hidden. */
static void on_unmap(VsEvaluationView *self)
{
    self->failed = FALSE;
    g_clear_pointer(&self->checked_data, vs_project_snapshot_unref);
}

static void on_evaluated(gpointer owner, VsJob *job)
{
    VsEvaluationView *self = owner;
    const GError *error = vs_job_error(job);
    self->failed = error && !vs_job_was_cancelled(job);
    if (self->failed)
        show_status(self, _("Could Not Evaluate"), error->message);
    else
        check_again(self); /* the project may have changed meanwhile */
    if (vs_job_was_cancelled(job))
        vs_show_toast(GTK_WIDGET(self), _("Cancelled. The next evaluation goes on from here"));
    else if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        vs_show_toast(GTK_WIDGET(self),
                      error ? _("Could not evaluate") : _("The evaluation is finished"));
}

static void on_note(VsEvaluationView *self, const char *text)
{
    if (self->evaluating)
        vs_status_page_set_text(self->status, _("Evaluating…"), text);
}

static void evaluate(GtkWidget *widget, const char *const *runs, const VsEvaluateOptions *options)
{
    VsEvaluationView *self = VS_EVALUATION_VIEW(widget);
    VsJob *job = vs_evaluate_job_new(vs_study_engine(self->study), vs_study_folder(self->study),
                                     runs, options, NULL);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_slot_abandon(&self->checking);
    vs_job_slot_start(&self->evaluating, job, on_evaluated, self);
    show_status(self, _("Evaluating…"), _("You can go on working meanwhile."));
}

static void start_action(VS_ACTION_ARGUMENTS)
{
    vs_evaluate_dialog_ask(widget, VS_EVALUATION_VIEW(widget)->study, evaluate);
}

static void on_saved(gpointer owner, VsJob *job)
{
    const GError *error = vs_job_error(job);
    if (error)
        vs_show_failure(owner, _("Could Not Save the Report"), error->message);
    else
        vs_show_toast(owner, _("Saved report.html and scores.csv"));
    show_controls(owner);
    if (error && error->domain == VS_EVALUATION_ERROR)
        check_again(owner);
}

void vs_evaluation_view_save(GtkWidget *view, const char *folder)
{
    VsEvaluationView *self = VS_EVALUATION_VIEW(view);
    vs_job_slot_start(&self->saving,
                      vs_last_evaluation_job_new(vs_study_folder(self->study), folder), on_saved,
                      self);
    show_controls(self);
}

static void save_action(VS_ACTION_ARGUMENTS)
{
    vs_choose_folder(widget, _("Choose a Folder for the Report"), NULL, vs_evaluation_view_save);
}

static void vs_evaluation_view_dispose(GObject *object)
{
    VsEvaluationView *self = VS_EVALUATION_VIEW(object);
    vs_job_slot_abandon(&self->evaluating);
    vs_job_slot_abandon(&self->checking);
    vs_job_slot_abandon(&self->saving);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_EVALUATION_VIEW);
    G_OBJECT_CLASS(vs_evaluation_view_parent_class)->dispose(object);
    g_clear_pointer(&self->checked_data, vs_project_snapshot_unref);
    g_clear_pointer(&self->checked_runs, g_free);
    g_clear_object(&self->study);
}

static void vs_evaluation_view_class_init(VsEvaluationViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_evaluation_view_dispose;
    gtk_widget_class_install_action(widget_class, "evaluation.start", NULL, start_action);
    gtk_widget_class_install_action(widget_class, "evaluation.save", NULL, save_action);

    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("evaluation-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsEvaluationView, summary);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluationView, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluationView, status);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluationView, content);
    gtk_widget_class_bind_template_child(widget_class, VsEvaluationView, tables);
}

static void vs_evaluation_view_init(VsEvaluationView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "evaluation.");
    g_signal_connect(self, "unmap", G_CALLBACK(on_unmap), NULL);
}

GtkWidget *vs_evaluation_view_new(VsStudy *study)
{
    VsEvaluationView *self = g_object_new(VS_TYPE_EVALUATION_VIEW, NULL);
    self->study = g_object_ref(study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
