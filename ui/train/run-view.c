#include "ui/train/run-view.h"

#include <glib/gi18n-lib.h>

#include "ui/shortcuts.h"
#include "ui/train/add-run-dialog.h"
#include "ui/train/curve-view.h"
#include "ui/train/new-run-dialog.h"
#include "ui/train/preview-view.h"
#include "ui/train/run-history.h"
#include "ui/train/run-questions.h"
#include "ui/train/tuning-panel.h"
#include "ui/train/warning-banner.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsRunView {
    GtkBox parent_instance;
    GtkLabel *name, *recipe, *failure, *verdict, *preset_note, *device_note;
    GtkWidget *pause_button, *resume_button, *stop_button, *extend_button, *renew_button;
    GtkWidget *fork_button, *inspect_button, *more_button, *tuning_side;
    AdwStatusPage *imported;
    GtkProgressBar *progress;
    GtkInscription *pace;
    GtkBox *warnings;
    VsPreviewView *previews;
    VsCurveView *curves;
    VsTuningPanel *tuning;

    VsWarningBanner *banners[VS_TROUBLE_COUNT];
    VsStudy *study;
};

G_DEFINE_FINAL_TYPE(VsRunView, vs_run_view, GTK_TYPE_BOX)

static VsRunItem *shown_run(gpointer view)
{
    return vs_study_selected_run(VS_RUN_VIEW(view)->study);
}

static gboolean is_imported(const VsRunItem *item)
{
    return item->snapshot && item->snapshot->imported;
}

/* The last checkpoint up to that step, or else the first. 0 if there is none. */
static int checkpoint_before(const VsRunSnapshot *run, int step)
{
    int found = 0;
    for (guint i = 0; i < run->checkpoints->len; i++)
        if (found == 0 || g_array_index(run->checkpoints, int, i) <= step)
            found = g_array_index(run->checkpoints, int, i);
    return found;
}

static void show_controls(VsRunView *self, VsRunItem *item)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const VsRunSnapshot *run = vs_run_item_trained(item);
    VsRunPhase phase = vs_run_item_phase(item);
    gboolean held = phase == VS_PHASE_PAUSING || phase == VS_PHASE_PAUSED;
    gboolean halted = phase > VS_PHASE_STOPPING && phase != VS_PHASE_FINISHED;
    gboolean saved = run && run->checkpoints->len > 0;
    vs_button_offer(widget, self->pause_button, phase <= VS_PHASE_STOPPING && !held,
                    phase == VS_PHASE_TRAINING);
    vs_button_offer(widget, self->resume_button, held || halted, run != NULL);
    vs_button_offer(widget, self->stop_button, phase <= VS_PHASE_STOPPING,
                    phase != VS_PHASE_STOPPING);
    vs_button_offer(widget, self->extend_button, phase == VS_PHASE_FINISHED && run, TRUE);
    vs_button_offer(widget, self->fork_button, !is_imported(item),
                    saved || (run && run->steps_done > 0 && vs_run_item_is_live(item)));
    vs_button_offer(widget, self->renew_button,
                    is_imported(item) || (run && run->record->added_from),
                    phase > VS_PHASE_STOPPING);
    gtk_widget_action_set_enabled(widget, "run.replay", saved);
    gtk_widget_action_set_enabled(widget, "run.keep", saved);
    gtk_widget_set_visible(self->more_button, !is_imported(item));
    gtk_widget_set_visible(self->inspect_button, phase == VS_PHASE_FINISHED);
}

static char *recipe_text(VsRunView *self, VsRunItem *item)
{
    GString *text = g_string_new(NULL);
    const VsRunSnapshot *run = vs_run_item_trained(item);
    if (run) {
        g_autofree char *method = vs_settings_method_title(run->settings);
        vs_append_part(text, "%s", method);
        vs_append_part(text, "%s", vs_settings_preset(run->settings));
    }
    if (!is_imported(item) && vs_study_snapshot(self->study)->domains[VS_REAL].simulated)
        vs_append_part(text, "%s", _("simulated “real” frames"));
    g_autofree char *origin = vs_origin_text(&item->lineage);
    if (origin)
        vs_append_part(text, "%s", origin);
    return g_string_free(text, FALSE);
}

static char *pace_text(VsRunItem *item)
{
    g_autofree char *status = vs_run_item_status(item);
    GString *text = g_string_new(status);
    const VsRunSnapshot *run = vs_run_item_trained(item);
    if (run) {
        vs_append_part(text, _("step %d of %d"), run->steps_done, run->steps);
        double seconds = run->curves->seconds_per_step;
        if (seconds > 0)
            vs_append_part(text, _("%.3g steps per second"), 1 / seconds);
        if (run->seconds_left >= 0 && run->steps_done < run->steps) {
            g_autofree char *duration = vs_duration_text(run->seconds_left);
            vs_append_part(text, _("%s left"), duration);
        }
    }
    return g_string_free(text, FALSE);
}

static void show_machine(VsRunView *self, VsRunItem *item)
{
    const VsRunSnapshot *run = vs_run_item_trained(item);
    const VsDoctorReport *machine = vs_study_machine(self->study);
    g_autofree char *note =
        run ? vs_preset_text(vs_settings_preset(run->settings), vs_study_paper_seconds(self->study))
            : NULL;
    g_autofree char *why = vs_machine_text(machine);
    g_autofree char *device = machine && item->job ? vs_device_text(machine->backend) : NULL;
    g_autofree char *both = g_strjoin("\n", why, device, NULL);
    vs_label_show(self->preset_note, note);
    vs_label_show(self->device_note,
                  vs_run_item_is_elsewhere(item)
                      ? _("It is trained by the queue or another program, and steered from here.")
                      : both);
}

/* Another tool's run has no training to show. */
static void show_kind(VsRunView *self, VsRunItem *item)
{
    GtkWidget *const of_training[] = {GTK_WIDGET(self->progress), GTK_WIDGET(self->pace),
                                      GTK_WIDGET(self->previews), GTK_WIDGET(self->curves),
                                      self->tuning_side};
    for (gsize i = 0; i < G_N_ELEMENTS(of_training); i++)
        gtk_widget_set_visible(of_training[i], !is_imported(item));
    gtk_widget_set_visible(GTK_WIDGET(self->imported), is_imported(item));
    if (!is_imported(item))
        return;
    g_autofree char *description =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u picture in %s", "%u pictures in %s",
                                    item->snapshot->imported_pictures),
                        item->snapshot->imported_pictures, item->snapshot->imported_from);
    vs_status_page_set_text(self->imported, _("Made by Another Tool"), description);
}

static void show_alerts(VsRunView *self, VsRunItem *item)
{
    vs_label_show(self->failure, item->snapshot && !item->job ? item->snapshot->message : NULL);
    const VsRunRecord *record = item->snapshot ? item->snapshot->record : NULL;
    gboolean same = record && record->replay_verdict == VS_REPLAY_SAME;
    vs_label_show(self->verdict, record ? record->replay_summary : NULL);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "success", same);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "alarm", !same);
    gboolean warned = FALSE;
    for (VsTrouble trouble = 0; trouble < VS_TROUBLE_COUNT; trouble++) {
        vs_warning_banner_show(self->banners[trouble], item, trouble);
        warned |= gtk_widget_get_visible(GTK_WIDGET(self->banners[trouble]));
    }
    gtk_widget_set_visible(GTK_WIDGET(self->warnings), warned);
}

static void show_moment(VsRunView *self)
{
    VsRunSnapshot *run = vs_run_item_trained(shown_run(self));
    int step = vs_curve_view_step(self->curves);
    int checkpoint = run && step != VS_PRESENT ? checkpoint_before(run, step) : 0;
    g_autofree char *label = checkpoint > 0 ? g_strdup_printf(_("Fork from Step %d…"), checkpoint)
                                            : g_strdup(_("Fork…"));
    if (g_strcmp0(label, gtk_button_get_label(GTK_BUTTON(self->fork_button))) != 0)
        gtk_button_set_label(GTK_BUTTON(self->fork_button), label);
    vs_preview_view_show(self->previews, run, step);
}

static void refresh(GtkWidget *view)
{
    VsRunView *self = VS_RUN_VIEW(view);
    VsRunItem *item = shown_run(self);
    if (!item)
        return;
    VsRunSnapshot *run = vs_run_item_trained(item);
    g_autofree char *name = g_filename_display_name(item->name);
    g_autofree char *recipe = recipe_text(self, item);
    g_autofree char *pace = pace_text(item);
    vs_label_show(self->name, name);
    vs_label_show(self->recipe, recipe);
    gtk_inscription_set_text(self->pace, pace);
    gtk_progress_bar_set_fraction(self->progress,
                                  run ? (double)run->steps_done / MAX(run->steps, 1) : 0);

    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    if (run)
        g_ptr_array_add(runs, run);
    vs_curve_view_show(self->curves, runs);
    show_moment(self);
    vs_tuning_panel_show(self->tuning, item);
    show_controls(self, item);
    show_alerts(self, item);
    show_machine(self, item);
    show_kind(self, item);
}

static void pause_action(VS_ACTION_ARGUMENTS)
{
    vs_study_steer(VS_RUN_VIEW(widget)->study, shown_run(widget), VS_WISH_PAUSE);
}

static void stop_action(VS_ACTION_ARGUMENTS)
{
    vs_study_steer(VS_RUN_VIEW(widget)->study, shown_run(widget), VS_WISH_STOP);
}

static void resume_action(VS_ACTION_ARGUMENTS)
{
    VsStudy *study = VS_RUN_VIEW(widget)->study;
    VsRunItem *item = shown_run(widget);
    if (vs_run_item_is_live(item))
        vs_study_steer(study, item, VS_WISH_TRAIN);
    else
        vs_study_train(study, (VsTrainRequest){.run = item->name, .resume = TRUE});
}

static void extend_action(VS_ACTION_ARGUMENTS)
{
    vs_ask_to_extend(widget, VS_RUN_VIEW(widget)->study, shown_run(widget)->snapshot);
}

static void replay_action(VS_ACTION_ARGUMENTS)
{
    vs_ask_to_replay(widget, VS_RUN_VIEW(widget)->study, shown_run(widget)->snapshot);
}

/* The checkpoint that the user has gone back to, or else the best. */
static void keep_action(VS_ACTION_ARGUMENTS)
{
    VsRunSnapshot *run = shown_run(widget)->snapshot;
    int step = vs_curve_view_step(VS_RUN_VIEW(widget)->curves);
    int best = run->measured->monitor->best_step;
    vs_ask_to_keep(widget, VS_RUN_VIEW(widget)->study, run,
                   checkpoint_before(run, step == VS_PRESENT && best > 0 ? best : step));
}

static void ask_to_fork(VsRunView *self, int step, const char *setting, const char *value)
{
    VsRunItem *item = shown_run(self);
    gboolean now = step == VS_PRESENT && vs_run_item_is_live(item);
    VsForkStart start = {item, now ? VS_FORK_NOW : checkpoint_before(item->snapshot, step), setting,
                         value};
    adw_dialog_present(vs_fork_dialog_new(self->study, start), GTK_WIDGET(self));
}

static void fork_action(VS_ACTION_ARGUMENTS)
{
    ask_to_fork(VS_RUN_VIEW(widget), vs_curve_view_step(VS_RUN_VIEW(widget)->curves), NULL, NULL);
}

static void renew_action(VS_ACTION_ARGUMENTS)
{
    adw_dialog_present(
        vs_add_run_dialog_new_for_run(VS_RUN_VIEW(widget)->study, shown_run(widget)->snapshot),
        widget);
}

static void on_change_requested(VsRunView *self, const char *setting, const char *value)
{
    vs_study_change(self->study, vs_tuning_panel_run(self->tuning), setting, value);
}

/* A fork begins from before the trouble, if a checkpoint of that time is left. */
static void on_advice_taken(VsRunView *self, const char *setting, const char *value,
                            VsWarningBanner *banner)
{
    VsRunItem *item = shown_run(self);
    VsTrouble trouble = 0;
    while (self->banners[trouble] != banner)
        trouble++;
    const VsWarning *warning = vs_run_monitor_warning(item->snapshot->measured->monitor, trouble);
    if (vs_advice_takes_fork(item, warning))
        ask_to_fork(self, warning->step - 1, setting, value);
    else
        on_change_requested(self, setting, value);
}

static void vs_run_view_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_RUN_VIEW);
    G_OBJECT_CLASS(vs_run_view_parent_class)->dispose(object);
    g_clear_object(&VS_RUN_VIEW(object)->study);
}

static void vs_run_view_class_init(VsRunViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_run_view_dispose;
    gtk_widget_class_install_action(widget_class, "run.pause", NULL, pause_action);
    gtk_widget_class_install_action(widget_class, "run.resume", NULL, resume_action);
    gtk_widget_class_install_action(widget_class, "run.stop", NULL, stop_action);
    gtk_widget_class_install_action(widget_class, "run.extend", NULL, extend_action);
    gtk_widget_class_install_action(widget_class, "run.fork", NULL, fork_action);
    gtk_widget_class_install_action(widget_class, "run.replay", NULL, replay_action);
    gtk_widget_class_install_action(widget_class, "run.keep", NULL, keep_action);
    gtk_widget_class_install_action(widget_class, "run.renew", NULL, renew_action);

    g_type_ensure(VS_TYPE_CURVE_VIEW);
    g_type_ensure(VS_TYPE_PREVIEW_VIEW);
    g_type_ensure(VS_TYPE_TUNING_PANEL);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("run-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsRunView, name);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, recipe);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, failure);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, preset_note);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, device_note);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, pause_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, resume_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, stop_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, extend_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, renew_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, fork_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, inspect_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, more_button);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, tuning_side);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, imported);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, progress);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, pace);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, warnings);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, previews);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, curves);
    gtk_widget_class_bind_template_child(widget_class, VsRunView, tuning);
    gtk_widget_class_bind_template_callback(widget_class, show_moment);
    gtk_widget_class_bind_template_callback(widget_class, on_change_requested);
}

static void vs_run_view_init(VsRunView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (VsTrouble trouble = 0; trouble < VS_TROUBLE_COUNT; trouble++) {
        self->banners[trouble] = g_object_new(VS_TYPE_WARNING_BANNER, NULL);
        g_signal_connect_swapped(self->banners[trouble], "advice-taken",
                                 G_CALLBACK(on_advice_taken), self);
        gtk_box_append(self->warnings, GTK_WIDGET(self->banners[trouble]));
    }
    vs_shortcuts_install(GTK_WIDGET(self), "run.");
}

GtkWidget *vs_run_view_new(VsStudy *study)
{
    VsRunView *self = g_object_new(VS_TYPE_RUN_VIEW, NULL);
    self->study = g_object_ref(study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
