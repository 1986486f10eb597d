#include "ui/inspect/checkpoint-bar.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/translations.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsCheckpointBar {
    GtkBox parent_instance;
    GPtrArray *buttons; /* by step, the newest last */
    guint chosen;
    gboolean building;
};

G_DEFINE_FINAL_TYPE(VsCheckpointBar, vs_checkpoint_bar, GTK_TYPE_BOX)

static guint changed_signal;
static const char STEP_KEY[] = "vs-step";

static int step_at(VsCheckpointBar *self, guint index)
{
    return GPOINTER_TO_INT(g_object_get_data(self->buttons->pdata[index], STEP_KEY));
}

static void on_toggled(VsCheckpointBar *self, GtkToggleButton *button)
{
    if (gtk_toggle_button_get_active(button) &&
        g_ptr_array_find(self->buttons, button, &self->chosen) && !self->building)
        g_signal_emit(self, changed_signal, 0);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    VsCheckpointBar *self = VS_CHECKPOINT_BAR(widget);
    guint index = self->chosen + g_variant_get_int32(target);
    if (index < self->buttons->len)
        gtk_toggle_button_set_active(self->buttons->pdata[index], TRUE);
}

static void add_button(VsCheckpointBar *self, int step, int best, gboolean active)
{
    gboolean newest = step == VS_NEWEST_MODEL;
    g_autofree char *label =
        newest ? g_strdup(_("Newest"))
               : g_strdup_printf(step == best ? _("★ Step %d") : _("Step %d"), step);
    g_autofree char *tip =
        newest ? g_strdup(_("The Newest Model (])"))
               : g_strdup_printf(step == best ? _("The Best Checkpoint, of Step %d ([)")
                                              : _("The Checkpoint of Step %d ([)"),
                                 step);
    GtkToggleButton *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tip, NULL);
    if (self->buttons->len > 0)
        gtk_toggle_button_set_group(button, self->buttons->pdata[0]);
    g_object_set_data(G_OBJECT(button), STEP_KEY, GINT_TO_POINTER(step));
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    g_ptr_array_add(self->buttons, button);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(button));
    gtk_toggle_button_set_active(button, active);
}

static void vs_checkpoint_bar_finalize(GObject *object)
{
    g_ptr_array_unref(VS_CHECKPOINT_BAR(object)->buttons);
    G_OBJECT_CLASS(vs_checkpoint_bar_parent_class)->finalize(object);
}

static void vs_checkpoint_bar_class_init(VsCheckpointBarClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_checkpoint_bar_finalize;
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "checkpoint.step", "i", step_action);
}

static void vs_checkpoint_bar_init(VsCheckpointBar *self)
{
    self->buttons = g_ptr_array_new();
    gtk_widget_add_css_class(GTK_WIDGET(self), "linked");
    vs_shortcuts_install(GTK_WIDGET(self), "checkpoint.");
    vs_checkpoint_bar_set_steps(self, NULL, 0, 0);
}

void vs_checkpoint_bar_set_steps(VsCheckpointBar *self, const GArray *steps, int newest, int best)
{
    int chosen = vs_checkpoint_bar_get_step(self);
    gboolean kept = FALSE;
    self->building = TRUE;
    while (self->buttons->len > 0)
        gtk_box_remove(GTK_BOX(self), g_ptr_array_steal_index(self->buttons, 0));
    for (guint i = 0; steps && i < steps->len; i++) {
        int step = g_array_index(steps, int, i);
        if (step == VS_NEWEST_MODEL || step >= newest)
            continue;
        add_button(self, step, best, step == chosen);
        kept |= step == chosen;
    }
    add_button(self, VS_NEWEST_MODEL, best, !kept);
    self->building = FALSE;
    gtk_widget_set_visible(GTK_WIDGET(self), self->buttons->len > 1);
}

int vs_checkpoint_bar_get_step(VsCheckpointBar *self)
{
    return self->buttons->len > 0 ? step_at(self, self->chosen) : VS_NEWEST_MODEL;
}
