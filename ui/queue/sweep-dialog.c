#include "ui/queue/sweep-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/default-method.h"
#include "app/jobs/train-settings.h"
#include "app/project/document.h"
#include "app/queue/plan.h"
#include "app/queue/sweep-job.h"
#include "ui/model/job-slot.h"
#include "ui/queue/queue-model.h"
#include "ui/queue/values-row.h"
#include "ui/widgets.h"

enum { ESTIMATE_DELAY_MS = 400 };

static const char *const presets[] = {"quick", "paper", NULL};

struct _VsSweepDialog {
    AdwDialog parent_instance;
    GtkEditable *name_row, *methods_row, *steps_row, *seeds_row;
    AdwComboRow *origin_row, *preset_row;
    AdwPreferencesGroup *settings_group;
    GtkLabel *verdict;
    GtkWidget *buttons;

    VsStudy *study;
    GPtrArray *rows;   /* VsValuesRow */
    guint runs;        /* 0 while the choices are not valid */
    VsSettings *first; /* of the first of them */
    guint estimate_timer;
    VsJob *estimating, *queueing;
    gboolean starts; /* the queue, once the sweep is in it */
};

G_DEFINE_FINAL_TYPE(VsSweepDialog, vs_sweep_dialog, ADW_TYPE_DIALOG)

static guint queued_signal;

static char *chosen_name(VsSweepDialog *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
}

/* The run to fork, or NULL. */
static const char *chosen_origin(VsSweepDialog *self)
{
    return adw_combo_row_get_selected(self->origin_row) > 0
               ? gtk_string_object_get_string(adw_combo_row_get_selected_item(self->origin_row))
               : NULL;
}

static const char *chosen_preset(VsSweepDialog *self)
{
    return chosen_origin(self) ? NULL : presets[adw_combo_row_get_selected(self->preset_row)];
}

static const char *usual_method(VsSweepDialog *self)
{
    return vs_default_method(vs_study_snapshot(self->study),
                             presets[adw_combo_row_get_selected(self->preset_row)]);
}

static void add_typed(GPtrArray *values, const char *name, GtkEditable *row)
{
    const char *text = gtk_editable_get_text(row);
    if (gtk_widget_get_visible(GTK_WIDGET(row)) && text[strspn(text, " ")])
        g_ptr_array_add(values, g_strconcat(name, "=", text, NULL));
}

/* It ends with NULL. */
static GPtrArray *chosen_values(VsSweepDialog *self)
{
    GPtrArray *values = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    add_typed(values, VS_AXIS_METHOD, self->methods_row);
    for (guint i = 0; i < self->rows->len; i++) {
        char *assignment = vs_values_row_assignment(self->rows->pdata[i]);
        if (assignment)
            g_ptr_array_add(values, assignment);
    }
    add_typed(values, "steps", self->steps_row);
    add_typed(values, VS_AXIS_SEED, self->seeds_row);
    return values;
}

static gboolean try_choices(VsSweepDialog *self, GError **error)
{
    g_autofree char *name = chosen_name(self);
    g_autoptr(GPtrArray) values = chosen_values(self);
    g_autoptr(GPtrArray) grid = vs_grid_new();
    for (guint i = 0; i < values->len; i++)
        if (!vs_grid_read(grid, values->pdata[i], error))
            return FALSE;

    const VsRunSnapshot *origin = vs_run_item_usable(
        chosen_origin(self) ? vs_study_find_run(self->study, chosen_origin(self)) : NULL);
    const VsSettings *parent = origin ? origin->settings : NULL;
    g_autoptr(VsSweep) sweep = vs_sweep_new(name);
    sweep->preset = g_strdup(parent ? vs_settings_preset(parent)
                                    : presets[adw_combo_row_get_selected(self->preset_row)]);
    if (!parent && !vs_grid_find(grid, VS_AXIS_METHOD))
        vs_grid_add(grid, VS_AXIS_METHOD, usual_method(self));
    g_autoptr(GPtrArray) runs =
        vs_sweep_name_check(name, error) ? vs_sweep_extend(sweep, grid, parent, error) : NULL;
    if (!runs)
        return FALSE;

    const VsSweepRun *run = runs->pdata[0];
    g_auto(GStrv) settings = vs_sweep_assignments(sweep, run);
    const VsTrainRequest request = {.method = vs_json_text(run->values, VS_AXIS_METHOD),
                                    .preset = sweep->preset,
                                    .settings = (const char *const *)settings};
    self->first = parent ? NULL : vs_train_request_settings(&request, NULL, NULL);
    self->runs = runs->len;
    return TRUE;
}

static void show_verdict(VsSweepDialog *self, const char *text, gboolean is_error)
{
    vs_label_show(self->verdict, text);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "error", is_error);
    gtk_widget_set_sensitive(self->buttons, self->runs > 0 && !self->queueing);
}

/* `seconds` are one run's, or 0 if they are unknown. */
static void show_size(VsSweepDialog *self, double seconds)
{
    g_autofree char *name = chosen_name(self);
    g_autofree char *duration = vs_duration_text(seconds * self->runs);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, g_dngettext(GETTEXT_PACKAGE, "%u run.", "%u runs.", self->runs),
                    self->runs);
    if (seconds > 0)
        g_string_append_printf(text, _(" About %s on this machine, going by the first."), duration);
    /* The count knows nothing of the values and runs that it has. */
    if (g_strv_contains(vs_queue_model_sweeps(vs_queue_model_of(self->study)), name))
        g_string_assign(text, _("This extends the sweep of that name, and repeats no run. What is "
                                "left empty has all of that sweep’s values."));
    show_verdict(self, text->str, FALSE);
}

static void on_estimated(gpointer owner, VsJob *job)
{
    show_size(owner, vs_job_error(job) ? 0 : vs_estimate_job_result(job));
}

static void estimate(gpointer data)
{
    VsSweepDialog *self = data;
    self->estimate_timer = 0;
    vs_job_slot_start(&self->estimating,
                      vs_estimate_job_new(vs_study_engine(self->study), self->first), on_estimated,
                      self);
}

static void stop_estimating(VsSweepDialog *self)
{
    g_clear_handle_id(&self->estimate_timer, g_source_remove);
    vs_job_slot_abandon(&self->estimating);
    g_clear_pointer(&self->first, vs_settings_free);
}

static void check(VsSweepDialog *self)
{
    if (!self->study)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *title = g_strdup_printf(_("_Methods, if not %s"), usual_method(self));
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->methods_row), title);
    gtk_widget_set_visible(GTK_WIDGET(self->methods_row), !chosen_origin(self));
    gtk_widget_set_visible(GTK_WIDGET(self->preset_row), !chosen_origin(self));
    stop_estimating(self);
    self->runs = 0;
    if (try_choices(self, &error))
        show_size(self, 0);
    else
        show_verdict(self, error->message, TRUE);
    if (self->first)
        self->estimate_timer = g_timeout_add_once(ESTIMATE_DELAY_MS, estimate, self);
}

static void add_row(VsSweepDialog *self, const char *setting, const char *values)
{
    VsValuesRow *row = vs_values_row_new(setting, values);
    g_signal_connect_swapped(row, "edited", G_CALLBACK(check), self);
    adw_preferences_group_add(self->settings_group, GTK_WIDGET(row));
    g_ptr_array_add(self->rows, row);
}

static void on_add_setting(VsSweepDialog *self)
{
    add_row(self, "lambda_gan", "");
    gtk_widget_child_focus(self->rows->pdata[self->rows->len - 1], GTK_DIR_TAB_FORWARD);
}

static void on_queued(gpointer owner, VsJob *job)
{
    VsSweepDialog *self = owner;
    adw_dialog_set_can_close(ADW_DIALOG(self), TRUE);
    if (vs_job_error(job)) {
        show_verdict(self, vs_job_error(job)->message, TRUE);
        return;
    }
    g_autofree char *name = chosen_name(self);
    if (self->starts)
        vs_queue_model_start(vs_queue_model_of(self->study));
    g_signal_emit(self, queued_signal, 0, name);
    adw_dialog_close(ADW_DIALOG(self));
}

static void submit(VsSweepDialog *self, gboolean starts)
{
    g_autofree char *name = chosen_name(self);
    g_autoptr(GPtrArray) values = chosen_values(self);
    const VsSweepRequest request = {.project = vs_study_folder(self->study),
                                    .name = name,
                                    .values = (const char *const *)values->pdata,
                                    .preset = chosen_preset(self),
                                    .from = chosen_origin(self)};
    stop_estimating(self);
    self->starts = starts;
    adw_dialog_set_can_close(ADW_DIALOG(self), FALSE);
    vs_job_slot_start(&self->queueing, vs_sweep_job_new(vs_study_engine(self->study), &request),
                      on_queued, self);
    show_size(self, 0);
}

static void on_queue(VsSweepDialog *self)
{
    submit(self, FALSE);
}

static void on_start(VsSweepDialog *self)
{
    submit(self, TRUE);
}

static void vs_sweep_dialog_dispose(GObject *object)
{
    VsSweepDialog *self = VS_SWEEP_DIALOG(object);
    g_clear_object(&self->study);
    stop_estimating(self);
    vs_job_slot_abandon(&self->queueing);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SWEEP_DIALOG);
    G_OBJECT_CLASS(vs_sweep_dialog_parent_class)->dispose(object);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
}

static void vs_sweep_dialog_class_init(VsSweepDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_sweep_dialog_dispose;
    queued_signal = vs_signal_new(klass, "queued", 1);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("sweep-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, origin_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, methods_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, preset_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, steps_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, seeds_row);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, settings_group);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsSweepDialog, buttons);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_add_setting);
    gtk_widget_class_bind_template_callback(widget_class, on_queue);
    gtk_widget_class_bind_template_callback(widget_class, on_start);
}

static void vs_sweep_dialog_init(VsSweepDialog *self)
{
    self->rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GtkStringList) preset_list = gtk_string_list_new(presets);
    adw_combo_row_set_model(self->preset_row, G_LIST_MODEL(preset_list));

    gsize count = 0;
    const VsMethod *methods = vs_method_table(&count);
    g_autoptr(GString) names = g_string_new(methods[0].about.name);
    for (gsize i = 1; i < count; i++)
        g_string_append_printf(names, ", %s", methods[i].about.name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->methods_row), names->str);
    /* The paper's own sweep. */
    add_row(self, "lambda_ss", "1, 2, 3, 5, 10");
}

static void list_origins(VsSweepDialog *self, VsStudy *study)
{
    g_autoptr(GtkStringList) origins = gtk_string_list_new((const char *[]){_("Nothing"), NULL});
    GListModel *runs = G_LIST_MODEL(vs_study_runs(study));
    for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
        g_autoptr(VsRunItem) item = g_list_model_get_item(runs, i);
        if (vs_run_item_usable(item) && item->snapshot->settings)
            gtk_string_list_append(origins, item->name);
    }
    adw_combo_row_set_model(self->origin_row, G_LIST_MODEL(origins));
    gtk_widget_set_visible(GTK_WIDGET(self->origin_row),
                           g_list_model_get_n_items(G_LIST_MODEL(origins)) > 1);
}

static char *free_name(VsStudy *study)
{
    for (guint number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("sweep-%u", number);
        if (!g_strv_contains(vs_queue_model_sweeps(vs_queue_model_of(study)), name))
            return g_steal_pointer(&name);
    }
}

AdwDialog *vs_sweep_dialog_new(VsStudy *study)
{
    VsSweepDialog *self = g_object_new(VS_TYPE_SWEEP_DIALOG, NULL);
    const VsDoctorReport *machine = vs_study_machine(study);
    g_autofree char *name = free_name(study);
    gtk_editable_set_text(self->name_row, name);
    list_origins(self, study);
    for (guint i = 0; machine && presets[i]; i++)
        if (g_str_equal(presets[i], machine->default_preset))
            adw_combo_row_set_selected(self->preset_row, i);
    self->study = g_object_ref(study);
    check(self);
    return ADW_DIALOG(self);
}
