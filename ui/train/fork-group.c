#include "ui/train/fork-group.h"

#include <glib/gi18n-lib.h>

#include "ui/train/run-history.h"
#include "ui/widgets.h"

struct _VsForkGroup {
    AdwPreferencesGroup parent_instance;
    AdwComboRow *from_row;
    AdwSwitchRow *pause_row;

    VsRunItem *parent;
    VsRunSnapshot *run; /* the parent as it was when the dialog opened */
    GArray *steps;      /* int, one for each choice */
    char *setting, *value, *at;
};

G_DEFINE_FINAL_TYPE(VsForkGroup, vs_fork_group, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

static int chosen_step(VsForkGroup *self)
{
    guint index = adw_combo_row_get_selected(self->from_row);
    return index < self->steps->len ? g_array_index(self->steps, int, index) : 0;
}

static const VsRunSnapshot *newest(VsForkGroup *self)
{
    return vs_run_item_trained(self->parent) ? self->parent->snapshot : self->run;
}

gboolean vs_fork_group_is_now(VsForkGroup *self)
{
    return chosen_step(self) == VS_FORK_NOW;
}

int vs_fork_group_step(VsForkGroup *self)
{
    return vs_fork_group_is_now(self) ? newest(self)->steps_done : chosen_step(self);
}

VsSettings *vs_fork_group_inherited(VsForkGroup *self)
{
    return vs_fork_group_is_now(self) ? vs_run_present_settings(newest(self))
                                      : vs_run_settings_at(newest(self)->record, chosen_step(self));
}

VsSettings *vs_fork_group_proposed(VsForkGroup *self)
{
    VsSettings *settings = vs_fork_group_inherited(self);
    int step = vs_fork_group_step(self);
    g_autofree char *longer = g_strdup_printf("%d", step + (step + 1) / 2);
    if (step >= vs_settings_integer(settings, "steps"))
        vs_settings_set(settings, "steps", longer, NULL);
    if (self->setting)
        vs_settings_set(settings, self->setting, self->value, NULL);
    return settings;
}

gboolean vs_fork_group_features(VsForkGroup *self, const VsSetting *setting)
{
    return setting->slider_maximum > 0 || g_str_equal(setting->name, "steps") ||
           g_strcmp0(setting->name, self->setting) == 0;
}

double vs_fork_group_seconds(VsForkGroup *self, const VsSettings *settings)
{
    return newest(self)->curves->seconds_per_step *
           (vs_settings_integer(settings, "steps") - vs_fork_group_step(self));
}

void vs_fork_group_fill(VsForkGroup *self, VsTrainRequest *request)
{
    g_free(self->at);
    self->at =
        vs_fork_group_is_now(self) ? g_strdup("now") : g_strdup_printf("%d", chosen_step(self));
    request->from = self->run->name;
    request->at = self->at;
}

void vs_fork_group_settle_parent(VsForkGroup *self, VsStudy *study)
{
    if (adw_switch_row_get_active(self->pause_row) &&
        vs_run_item_phase(self->parent) == VS_PHASE_TRAINING)
        vs_study_steer(study, self->parent, VS_WISH_PAUSE);
}

static char *choice_text(VsForkGroup *self, int step)
{
    return step == VS_FORK_NOW ? g_strdup(_("This moment"))
                               : vs_checkpoint_text(step, self->run->measured->monitor->best_step);
}

void vs_fork_group_set_start(VsForkGroup *self, VsForkStart start)
{
    self->parent = g_object_ref(start.parent);
    self->run = vs_run_snapshot_ref(start.parent->snapshot);
    self->setting = g_strdup(start.setting);
    self->value = g_strdup(start.value);
    g_array_append_vals(self->steps, self->run->checkpoints->data, self->run->checkpoints->len);
    if (vs_run_item_is_live(start.parent))
        g_array_append_vals(self->steps, &(int){VS_FORK_NOW}, 1);

    g_autoptr(GtkStringList) choices = gtk_string_list_new(NULL);
    guint chosen = 0;
    for (guint i = 0; i < self->steps->len; i++) {
        gtk_string_list_take(choices, choice_text(self, g_array_index(self->steps, int, i)));
        if (g_array_index(self->steps, int, i) == start.step)
            chosen = i;
    }
    adw_combo_row_set_model(self->from_row, G_LIST_MODEL(choices));
    adw_combo_row_set_selected(self->from_row, chosen);
    gtk_widget_set_visible(GTK_WIDGET(self->pause_row),
                           vs_run_item_phase(start.parent) == VS_PHASE_TRAINING);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

static void on_chosen(VsForkGroup *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void vs_fork_group_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_FORK_GROUP);
    G_OBJECT_CLASS(vs_fork_group_parent_class)->dispose(object);
}

static void vs_fork_group_finalize(GObject *object)
{
    VsForkGroup *self = VS_FORK_GROUP(object);
    g_clear_object(&self->parent);
    g_clear_pointer(&self->run, vs_run_snapshot_unref);
    g_array_unref(self->steps);
    g_free(self->setting);
    g_free(self->value);
    g_free(self->at);
    G_OBJECT_CLASS(vs_fork_group_parent_class)->finalize(object);
}

static void vs_fork_group_class_init(VsForkGroupClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_fork_group_dispose;
    G_OBJECT_CLASS(klass)->finalize = vs_fork_group_finalize;
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("fork-group.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsForkGroup, from_row);
    gtk_widget_class_bind_template_child(widget_class, VsForkGroup, pause_row);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
}

static void vs_fork_group_init(VsForkGroup *self)
{
    self->steps = g_array_new(FALSE, FALSE, sizeof(int));
    gtk_widget_init_template(GTK_WIDGET(self));
}
