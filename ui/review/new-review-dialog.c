#include "ui/review/new-review-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/review/make.h"
#include "ui/common/job-view.h"
#include "ui/model/job-slot.h"
#include "ui/widgets.h"

enum { SEEDS = 1000000 };

struct _VsNewReviewDialog {
    AdwDialog parent_instance;
    AdwPreferencesGroup *runs;
    AdwComboRow *kind_row, *order_row;
    AdwSpinRow *count_row, *seed_row;
    GtkWidget *form, *start_button;
    GtkLabel *complaint;
    VsJobView *job_view;

    GPtrArray *run_rows; /* AdwSwitchRow, with its run's name as the data "run" */
    VsStudy *study;
    GtkWidget *parent;
    VsReviewMade made;
    VsJob *making;
};

G_DEFINE_FINAL_TYPE(VsNewReviewDialog, vs_new_review_dialog, ADW_TYPE_DIALOG)

/* The request borrows from `names`, which is empty. */
static VsReviewRequest read_request(VsNewReviewDialog *self, GPtrArray *names)
{
    const VsReviewKind kind = adw_combo_row_get_selected(self->kind_row);
    for (guint i = 0; i < self->run_rows->len; i++)
        if (adw_switch_row_get_active(self->run_rows->pdata[i]))
            g_ptr_array_add(names, g_object_get_data(self->run_rows->pdata[i], "run"));
    g_ptr_array_add(names, NULL);
    return (VsReviewRequest){.kind = kind,
                             .runs = (const char *const *)names->pdata,
                             .count = (guint)adw_spin_row_get_value(self->count_row),
                             .repeats = VS_REVIEW_DEFAULT_REPEATS,
                             .worst_first = kind == VS_REVIEW_QUALITY &&
                                            adw_combo_row_get_selected(self->order_row) > 0,
                             .seed = (guint64)adw_spin_row_get_value(self->seed_row)};
}

static void check(VsNewReviewDialog *self)
{
    static const char *const purposes[VS_REVIEW_KIND_COUNT] = {
        N_("Accept or reject each picture with its label. Export leaves the rejected out"),
        N_("Blinded. Half of the pictures are real frames, which show patients"),
        N_("Blinded. Two runs’ pictures of the same scene, side by side"),
    };
    static const char *const virtual_purposes[VS_REVIEW_KIND_COUNT] = {
        N_("Accept or reject each virtual view beside its real frame, which shows a patient"),
        N_("Only for runs that make renders look real"),
        N_("Blinded. Two runs’ virtual views of one real frame, which shows a patient"),
    };
    if (!self->study)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    const VsReviewRequest request = read_request(self, names);
    guint to_virtual = 0;
    for (const char *const *name = request.runs; *name; name++)
        to_virtual += vs_run_item_source(vs_study_find_run(self->study, *name)) == VS_REAL;
    gtk_widget_set_sensitive(self->start_button,
                             vs_review_request_check(&request, &error) &&
                                 vs_review_check_direction(&request, to_virtual, &error));
    vs_label_show(self->complaint, error ? error->message : NULL);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->kind_row),
                                _((to_virtual > 0 ? virtual_purposes : purposes)[request.kind]));
    gtk_widget_set_visible(GTK_WIDGET(self->order_row), request.kind == VS_REVIEW_QUALITY);
}

static void show_job(VsNewReviewDialog *self)
{
    gtk_widget_set_sensitive(self->form, !self->making);
    gtk_widget_set_visible(self->start_button, !self->making);
    vs_job_view_set_job(self->job_view, self->making);
}

static void on_made(gpointer owner, VsJob *job)
{
    g_autoptr(VsNewReviewDialog) self = g_object_ref(owner);
    show_job(self);
    if (vs_job_error(job)) {
        vs_label_show(self->complaint,
                      vs_job_was_cancelled(job) ? NULL : vs_job_error(job)->message);
        gtk_widget_grab_focus(self->start_button);
        return;
    }
    g_autoptr(GtkWidget) parent = g_object_ref(self->parent);
    adw_dialog_close(ADW_DIALOG(self));
    if (gtk_widget_get_root(parent))
        self->made(parent, vs_review_job_result(job));
}

static void on_note(VsNewReviewDialog *self, const char *text)
{
    if (self->making && gtk_widget_get_root(self->parent))
        vs_show_toast(self->parent, text);
}

static void on_start(VsNewReviewDialog *self)
{
    adw_spin_row_update(self->count_row);
    adw_spin_row_update(self->seed_row);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const VsReviewRequest request = read_request(self, names);
    VsJob *job =
        vs_review_job_new(vs_study_engine(self->study), vs_study_project(self->study), &request);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->making, job, on_made, self);
    vs_label_show(self->complaint, NULL);
    show_job(self);
}

static void vs_new_review_dialog_dispose(GObject *object)
{
    VsNewReviewDialog *self = VS_NEW_REVIEW_DIALOG(object);
    vs_job_slot_abandon(&self->making);
    g_clear_object(&self->study);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_NEW_REVIEW_DIALOG);
    G_OBJECT_CLASS(vs_new_review_dialog_parent_class)->dispose(object);
    g_clear_pointer(&self->run_rows, g_ptr_array_unref);
    g_clear_object(&self->parent);
}

static void vs_new_review_dialog_class_init(VsNewReviewDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_new_review_dialog_dispose;
    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("new-review-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, runs);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, kind_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, order_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, count_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, seed_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, form);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, start_button);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, complaint);
    gtk_widget_class_bind_template_child(widget_class, VsNewReviewDialog, job_view);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_start);
}

static void vs_new_review_dialog_init(VsNewReviewDialog *self)
{
    self->run_rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    adw_spin_row_set_range(self->count_row, 1, VS_REVIEW_MOST_ITEMS);
    adw_spin_row_set_value(self->count_row, VS_REVIEW_DEFAULT_COUNT);
    adw_spin_row_set_value(self->seed_row, g_random_int_range(1, SEEDS));
}

static void offer_run(VsNewReviewDialog *self, VsRunItem *item, gboolean chosen)
{
    g_autofree char *name = g_filename_display_name(item->name);
    GtkWidget *row = g_object_new(ADW_TYPE_SWITCH_ROW, "use-markup", FALSE, "active", chosen, NULL);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
    g_object_set_data_full(G_OBJECT(row), "run", g_strdup(item->name), g_free);
    g_signal_connect_swapped(row, "notify::active", G_CALLBACK(check), self);
    g_ptr_array_add(self->run_rows, row);
    adw_preferences_group_add(self->runs, row);
}

void vs_new_review_dialog_ask(GtkWidget *parent, VsStudy *study, VsReviewMade made)
{
    VsNewReviewDialog *self = g_object_new(VS_TYPE_NEW_REVIEW_DIALOG, NULL);
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (vs_run_item_usable(item))
            offer_run(self, item, item == vs_study_selected_run(study));
    }
    self->study = g_object_ref(study);
    self->parent = g_object_ref(parent);
    self->made = made;
    check(self);
    adw_dialog_present(ADW_DIALOG(self), parent);
}
