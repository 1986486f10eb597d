#include "ui/train/new-run-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/default-method.h"
#include "app/jobs/train-settings.h"
#include "app/project/class-balance.h"
#include "engine/base/error.h"
#include "engine/methods/method.h"
#include "ui/common/folder-row.h"
#include "ui/model/job-slot.h"
#include "ui/queue/queue-model.h"
#include "ui/train/fork-group.h"
#include "ui/train/run-history.h"
#include "ui/train/setting-row.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { ESTIMATE_DELAY_MS = 400 };

static const char *const presets[] = {"quick", "paper", NULL};
static const char *const main_settings[] = {"steps", "size", NULL};

struct _VsNewRunDialog {
    AdwDialog parent_instance;
    VsForkGroup *fork_group;
    AdwPreferencesGroup *main_group;
    GtkEditable *name_row;
    AdwComboRow *direction_row; /* its choices are the source domains */
    AdwComboRow *method_row, *preset_row;
    VsFolderRow *clean_row;
    AdwExpanderRow *terms_row, *settings_row;
    GtkLabel *balance_warning, *verdict;
    GtkWidget *start_button, *queue_button;

    VsStudy *study;
    gboolean forks, knows_machine, decided;
    gboolean suggesting, terms_are_chosen; /* by the dialog, and by the user */
    GPtrArray *term_rows;                  /* AdwSwitchRow, in the order of their table */
    GPtrArray *rows;                       /* VsSettingRow, likewise */
    guint row_source, next_setting;
    VsSettings *settings; /* NULL while they are not valid */
    guint estimate_timer;
    VsJob *estimating;
    double seconds; /* 0 while it is unknown */
};

G_DEFINE_FINAL_TYPE(VsNewRunDialog, vs_new_run_dialog, ADW_TYPE_DIALOG)

static guint started_signal;

static const VsMethodPart *chosen_method(VsNewRunDialog *self)
{
    gsize count = 0;
    return &vs_method_table(&count)[adw_combo_row_get_selected(self->method_row)].about;
}

static gboolean to_virtual(VsNewRunDialog *self)
{
    return adw_combo_row_get_selected(self->direction_row) == VS_REAL;
}

/* As --method takes it. */
static char *chosen_method_with_terms(VsNewRunDialog *self)
{
    gsize count = 0;
    const VsTerm *terms = vs_term_table(&count);
    GString *name = g_string_new(chosen_method(self)->name);
    for (guint i = 0; i < self->term_rows->len; i++)
        if (adw_switch_row_get_active(g_ptr_array_index(self->term_rows, i)))
            g_string_append_printf(name, "+%s", terms[i].about.name);
    return g_string_free(name, FALSE);
}

static const char *chosen_preset(VsNewRunDialog *self)
{
    return presets[adw_combo_row_get_selected(self->preset_row)];
}

static char *chosen_name(VsNewRunDialog *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
}

static gboolean check_name(VsNewRunDialog *self, GError **error)
{
    g_autofree char *name = chosen_name(self);
    if (vs_study_find_run(self->study, name))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("There is a run named “%s” already."),
                       name);
    if (vs_queue_model_has(vs_queue_model_of(self->study), name))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("A run named “%s” is in the queue."),
                       name);
    return vs_run_name_check(name, error);
}

/* What the run would have if the user changed nothing. */
static VsSettings *base_settings(VsNewRunDialog *self)
{
    if (self->forks)
        return vs_fork_group_inherited(self->fork_group);
    g_autofree char *method = chosen_method_with_terms(self);
    return vs_settings_new(method, chosen_preset(self), NULL);
}

/* Only what differs from `base`, as on the command line. */
static GStrv changed_settings(const VsSettings *base, const VsSettings *settings)
{
    g_autoptr(GArray) differences = vs_settings_differences(base, settings);
    g_autoptr(GStrvBuilder) changed = g_strv_builder_new();
    for (guint i = 0; i < differences->len; i++) {
        const VsDifference *difference = &g_array_index(differences, VsDifference, i);
        g_autofree char *assignment = g_strconcat(difference->name, "=", difference->second, NULL);
        g_strv_builder_add(changed, assignment);
    }
    return g_strv_builder_end(changed);
}

static gboolean check_fork(VsNewRunDialog *self, const VsSettings *settings, GError **error)
{
    int step = vs_fork_group_step(self->fork_group);
    if (step == 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("The run has no checkpoint yet."));
    if (vs_settings_integer(settings, "steps") < step)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("“Steps” is the total, and %d have been taken already."), step);
    g_autoptr(VsSettings) base = base_settings(self);
    g_auto(GStrv) changed = changed_settings(base, settings);
    g_autoptr(VsSettings) accepted = vs_train_request_settings(
        &(VsTrainRequest){.settings = (const char *const *)changed}, base, error);
    return accepted != NULL;
}

static gboolean has_poses(const VsProjectSnapshot *snapshot)
{
    const GPtrArray *frames = snapshot->domains[VS_SYNTHETIC].frames;
    for (guint i = 0; i < frames->len; i++)
        if (((const VsFrame *)frames->pdata[i])->pose)
            return TRUE;
    return FALSE;
}

/* Shows the row only where the run would use it. */
static gboolean check_clean_frames(VsNewRunDialog *self, const VsSettings *settings, GError **error)
{
    gboolean used = !self->forks && vs_settings_need_clean_frames(settings);
    gtk_widget_set_visible(GTK_WIDGET(self->clean_row), used);
    return !used || vs_folder_row_get_path(self->clean_row) ||
           has_poses(vs_study_snapshot(self->study)) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The virtual frames have no poses to make pseudo-labels from. Choose clean "
                     "frames, or set “Stages” to global."));
}

static VsSettings *read_settings(VsNewRunDialog *self, GError **error)
{
    g_autoptr(VsSettings) settings =
        self->forks ? vs_fork_group_proposed(self->fork_group) : base_settings(self);
    const char *wrong = NULL;
    if (!self->forks && to_virtual(self))
        vs_settings_set(settings, "direction", "to-virtual", NULL);
    for (guint i = 0; i < self->rows->len; i++)
        if (!vs_setting_row_apply(g_ptr_array_index(self->rows, i), settings))
            wrong = adw_preferences_row_get_title(g_ptr_array_index(self->rows, i));
    if (wrong)
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("Correct the setting “%s”."), wrong);
    return check_clean_frames(self, settings, wrong ? NULL : error) && !wrong &&
                   vs_settings_check(settings, error) &&
                   (!self->forks || check_fork(self, settings, error))
               ? g_steal_pointer(&settings)
               : NULL;
}

static char *fork_text(VsNewRunDialog *self)
{
    g_autoptr(VsSettings) base = base_settings(self);
    g_autofree char *changes = vs_changes_text(base, self->settings, ", ", 3);
    g_autofree char *duration =
        vs_duration_text(vs_fork_group_seconds(self->fork_group, self->settings));
    return g_strdup_printf(_("%s\nAbout %s, at its parent’s pace"),
                           *changes ? changes : _("Nothing is changed"), duration);
}

static char *estimate_text(VsNewRunDialog *self)
{
    const VsDoctorReport *machine = vs_study_machine(self->study);
    if (self->forks)
        return fork_text(self);
    if (!machine || self->seconds <= 0)
        return g_strdup(self->estimating || self->estimate_timer ? _("Estimating the time…") : "");
    g_autofree char *duration = vs_duration_text(self->seconds);
    g_autofree char *device = vs_device_text(machine->backend);
    return g_strdup_printf(_("About %s on this machine (%s)"), duration, device);
}

static void check(VsNewRunDialog *self)
{
    if (!self->study || self->decided)
        return;
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&self->settings, vs_settings_free);
    self->settings = read_settings(self, &error);
    gboolean name_is_valid = check_name(self, error ? NULL : &error);
    vs_widget_set_style(GTK_WIDGET(self->name_row), "error", !name_is_valid);

    g_autofree char *verdict = error ? g_strdup(error->message) : estimate_text(self);
    vs_label_show(self->verdict, verdict);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "error", error != NULL);
    gtk_widget_set_sensitive(self->start_button, !error);
    /* This moment would be long past by the time that its turn came. */
    gtk_widget_set_sensitive(self->queue_button, !error && !vs_fork_group_is_now(self->fork_group));

    g_autofree char *note =
        vs_preset_text(chosen_preset(self), vs_study_paper_seconds(self->study));
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->preset_row), note);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->method_row), _(chosen_method(self)->summary));
    g_autofree char *title = self->settings ? vs_settings_method_title(self->settings) : NULL;
    gboolean says_more = title && !g_str_equal(title, chosen_method(self)->title);
    adw_expander_row_set_subtitle(self->terms_row, says_more ? title : "");
}

static void on_estimated(gpointer owner, VsJob *job)
{
    VsNewRunDialog *self = owner;
    self->seconds = vs_job_error(job) ? 0 : vs_estimate_job_result(job);
    check(self);
}

static void estimate(gpointer data)
{
    VsNewRunDialog *self = data;
    self->estimate_timer = 0;
    if (self->settings && !self->forks)
        vs_job_slot_start(&self->estimating,
                          vs_estimate_job_new(vs_study_engine(self->study), self->settings),
                          on_estimated, self);
}

static void stop_estimating(VsNewRunDialog *self)
{
    g_clear_handle_id(&self->estimate_timer, g_source_remove);
    vs_job_slot_abandon(&self->estimating);
    self->seconds = 0;
}

static void on_recipe_changed(VsNewRunDialog *self)
{
    stop_estimating(self);
    self->estimate_timer = g_timeout_add_once(ESTIMATE_DELAY_MS, estimate, self);
    check(self);
}

static const char *default_method(VsNewRunDialog *self)
{
    return to_virtual(self)
               ? VS_DEFAULT_TO_VIRTUAL
               : vs_default_method(vs_study_snapshot(self->study), chosen_preset(self));
}

static gboolean method_needs_virtual(VsNewRunDialog *self)
{
    g_autoptr(VsSettings) settings =
        vs_settings_new(chosen_method(self)->name, chosen_preset(self), NULL);
    return vs_settings_to_virtual(settings);
}

/* Until the user chooses terms, the default method has its own and every other has none. */
static void on_method_changed(VsNewRunDialog *self)
{
    if (!self->study)
        return;
    if (method_needs_virtual(self))
        adw_combo_row_set_selected(self->direction_row, VS_REAL);
    adw_action_row_set_subtitle(
        ADW_ACTION_ROW(self->direction_row),
        to_virtual(self) ? _("Gives real frames the clean virtual look, for depth and position")
                         : _("Makes renders look real, for labelled data"));
    gtk_widget_set_visible(GTK_WIDGET(self->balance_warning),
                           !to_virtual(self) && *gtk_label_get_text(self->balance_warning));
    g_auto(GStrv) names = g_strsplit(default_method(self), "+", -1);
    const gboolean is_default = g_str_equal(names[0], chosen_method(self)->name);
    self->suggesting = TRUE;
    for (guint i = 0; !self->terms_are_chosen && i < self->term_rows->len; i++) {
        AdwSwitchRow *row = g_ptr_array_index(self->term_rows, i);
        const char *term = gtk_widget_get_name(GTK_WIDGET(row));
        adw_switch_row_set_active(row,
                                  is_default && g_strv_contains((const char *const *)names, term));
    }
    self->suggesting = FALSE;
    on_recipe_changed(self);
}

static void on_direction_changed(VsNewRunDialog *self)
{
    if (!self->study)
        return;
    g_auto(GStrv) names = g_strsplit(default_method(self), "+", -1);
    gsize count = 0;
    const VsMethod *table = vs_method_table(&count);
    for (guint i = 0; i < count; i++)
        if (g_str_equal(table[i].about.name, names[0]))
            adw_combo_row_set_selected(self->method_row, i);
    on_method_changed(self);
}

static void on_term_switched(VsNewRunDialog *self)
{
    self->terms_are_chosen |= !self->suggesting;
    on_recipe_changed(self);
}

static void add_row(VsNewRunDialog *self, const VsSetting *setting)
{
    VsSettingRow *row = vs_setting_row_new(setting);
    g_signal_connect_swapped(row, "edited", G_CALLBACK(on_recipe_changed), self);
    if (self->forks ? vs_fork_group_features(self->fork_group, setting)
                    : g_strv_contains(main_settings, setting->name))
        adw_preferences_group_add(self->main_group, GTK_WIDGET(row));
    else
        adw_expander_row_add_row(self->settings_row, GTK_WIDGET(row));
    g_ptr_array_add(self->rows, row);
    check(self);
}

/* One row at a time, since making them all at once would stall the window. */
static gboolean add_next_row(gpointer data)
{
    VsNewRunDialog *self = data;
    gsize count = 0;
    const VsSetting *setting = &vs_setting_table(&count)[self->next_setting++];
    g_autoptr(VsSettings) base = base_settings(self);
    if (self->forks ? vs_fork_may_change(base, setting->name)
                    : !g_str_equal(setting->name, "direction"))
        add_row(self, setting);
    if (self->next_setting < count)
        return G_SOURCE_CONTINUE;
    self->row_source = 0;
    return G_SOURCE_REMOVE;
}

static void decide(VsNewRunDialog *self, const GtkWidget *button)
{
    /* The button can still be clicked while the dialog fades out. */
    if (self->decided)
        return;
    self->decided = TRUE;
    stop_estimating(self);
    g_autofree char *name = chosen_name(self);
    g_autoptr(VsSettings) base = base_settings(self);
    g_auto(GStrv) settings = changed_settings(base, self->settings);
    VsTrainRequest request = {.run = name,
                              .method = vs_settings_method(base),
                              .preset = vs_settings_preset(base),
                              .settings = (const char *const *)settings};
    if (gtk_widget_get_visible(GTK_WIDGET(self->clean_row)))
        request.clean = vs_folder_row_get_path(self->clean_row);
    if (self->forks)
        vs_fork_group_fill(self->fork_group, &request);
    else if (!to_virtual(self) && !self->terms_are_chosen &&
             g_str_equal(request.method, default_method(self)))
        request.method = NULL; /* so that it gives way where its weights cannot be had */
    if (button == self->queue_button) {
        vs_queue_model_add(vs_queue_model_of(self->study), request, GTK_WIDGET(self));
    } else {
        vs_fork_group_settle_parent(self->fork_group, self->study);
        vs_study_train(self->study, request);
        g_signal_emit(self, started_signal, 0);
    }
    adw_dialog_close(ADW_DIALOG(self));
}

static void vs_new_run_dialog_dispose(GObject *object)
{
    VsNewRunDialog *self = VS_NEW_RUN_DIALOG(object);
    g_clear_object(&self->study);
    g_clear_handle_id(&self->row_source, g_source_remove);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_NEW_RUN_DIALOG);
    G_OBJECT_CLASS(vs_new_run_dialog_parent_class)->dispose(object);
    stop_estimating(self);
    g_clear_pointer(&self->term_rows, g_ptr_array_unref);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    g_clear_pointer(&self->settings, vs_settings_free);
}

static void vs_new_run_dialog_class_init(VsNewRunDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_new_run_dialog_dispose;
    started_signal = vs_signal_new(klass, "started", 0);
    g_type_ensure(VS_TYPE_FORK_GROUP);
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("new-run-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, fork_group);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, main_group);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, method_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, direction_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, clean_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, terms_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, preset_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, balance_warning);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, settings_row);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, start_button);
    gtk_widget_class_bind_template_child(widget_class, VsNewRunDialog, queue_button);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_method_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_direction_changed);
    gtk_widget_class_bind_template_callback(widget_class, decide);
}

static void add_term_rows(VsNewRunDialog *self)
{
    gsize count = 0;
    const VsTerm *terms = vs_term_table(&count);
    for (gsize i = 0; i < count; i++) {
        const VsMethodPart *term = &terms[i].about;
        GtkWidget *row = g_object_new(ADW_TYPE_SWITCH_ROW, "use-markup", FALSE, "name", term->name,
                                      "title", term->title, "subtitle", _(term->summary), NULL);
        g_signal_connect_swapped(row, "notify::active", G_CALLBACK(on_term_switched), self);
        adw_expander_row_add_row(self->terms_row, row);
        g_ptr_array_add(self->term_rows, row);
    }
}

static void vs_new_run_dialog_init(VsNewRunDialog *self)
{
    self->term_rows = g_ptr_array_new();
    self->rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    add_term_rows(self);
    vs_folder_row_make_optional(self->clean_row,
                                _("Real frames without artifacts. If none are given, pseudo-labels "
                                  "are made from the virtual frames"));

    g_autoptr(GtkStringList) methods = gtk_string_list_new(NULL);
    gsize count = 0;
    const VsMethod *table = vs_method_table(&count);
    for (gsize i = 0; i < count; i++)
        gtk_string_list_append(methods, table[i].about.title);
    adw_combo_row_set_model(self->method_row, G_LIST_MODEL(methods));
    g_autoptr(GtkStringList) preset_list = gtk_string_list_new(presets);
    adw_combo_row_set_model(self->preset_row, G_LIST_MODEL(preset_list));
}

/* A GPU takes a moment to start, so the dialog may open before the default preset is known. */
static void follow_study(VsNewRunDialog *self)
{
    const VsDoctorReport *machine = self->study ? vs_study_machine(self->study) : NULL;
    if (machine && !self->knows_machine && adw_combo_row_get_selected(self->preset_row) == 0)
        for (guint i = 0; presets[i]; i++)
            if (g_str_equal(presets[i], machine->default_preset))
                adw_combo_row_set_selected(self->preset_row, i);
    self->knows_machine = machine != NULL;
    check(self);
}

static AdwDialog *begin(VsNewRunDialog *self, VsStudy *study, const char *stem)
{
    g_autofree char *name = vs_study_free_run_name(study, stem);
    gtk_editable_set_text(self->name_row, name);
    self->study = g_object_ref(study);
    g_signal_connect_object(study, "runs-changed", G_CALLBACK(follow_study), self,
                            G_CONNECT_SWAPPED);
    self->row_source = g_idle_add(add_next_row, self);
    follow_study(self);
    on_method_changed(self);
    return ADW_DIALOG(self);
}

AdwDialog *vs_new_run_dialog_new(VsStudy *study)
{
    VsNewRunDialog *self = g_object_new(VS_TYPE_NEW_RUN_DIALOG, NULL);
    g_autofree char *warning = vs_class_balance_warning(vs_study_snapshot(study));
    vs_label_show(self->balance_warning, warning);
    begin(self, study, NULL);
    adw_combo_row_set_selected(self->direction_row,
                               vs_run_item_source(vs_study_selected_run(study)));
    return ADW_DIALOG(self);
}

AdwDialog *vs_fork_dialog_new(VsStudy *study, VsForkStart start)
{
    g_autofree char *title = g_strdup_printf(_("Fork “%s”"), start.parent->name);
    g_autofree char *stem = g_strconcat(start.parent->name, "-fork", NULL);
    VsNewRunDialog *self =
        g_object_new(VS_TYPE_NEW_RUN_DIALOG, "title", title, "content-height", 700, NULL);
    gpointer const inherited[] = {self->direction_row, self->method_row, self->terms_row,
                                  self->preset_row, self->balance_warning};
    for (gsize i = 0; i < G_N_ELEMENTS(inherited); i++)
        gtk_widget_set_visible(inherited[i], FALSE);
    self->forks = TRUE;
    vs_fork_group_set_start(self->fork_group, start);
    return begin(self, study, start.parent->lineage.origin == VS_ORIGIN_FORK ? "fork" : stem);
}
