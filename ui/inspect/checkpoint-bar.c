#include "ui/inspect/checkpoint-bar.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/translations.h"
#include "ui/shortcuts.h"
#include "ui/train/run-history.h"
#include "ui/widgets.h"

struct _VsCheckpointBar {
    GtkBox parent_instance;
    GtkDropDown *chooser;
    GArray *steps; /* int, the newest last */
    int best;
    gboolean building;
};

G_DEFINE_FINAL_TYPE(VsCheckpointBar, vs_checkpoint_bar, GTK_TYPE_BOX)

static guint changed_signal;

static void show_ends(VsCheckpointBar *self)
{
    guint chosen = gtk_drop_down_get_selected(self->chooser);
    gtk_widget_set_sensitive(gtk_widget_get_first_child(GTK_WIDGET(self)), chosen > 0);
    gtk_widget_set_sensitive(gtk_widget_get_last_child(GTK_WIDGET(self)),
                             chosen + 1 < self->steps->len);
}

static void on_chosen(VsCheckpointBar *self)
{
    if (self->building)
        return;
    show_ends(self);
    g_signal_emit(self, changed_signal, 0);
}

static void move(VsCheckpointBar *self, int places)
{
    guint index = gtk_drop_down_get_selected(self->chooser) + places;
    if (index < self->steps->len)
        gtk_drop_down_set_selected(self->chooser, index);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    move(VS_CHECKPOINT_BAR(widget), g_variant_get_int32(target));
}

static void on_arrow_clicked(VsCheckpointBar *self, GtkWidget *arrow)
{
    move(self, gtk_widget_get_prev_sibling(arrow) ? 1 : -1);
}

static void add_arrow(VsCheckpointBar *self, const char *icon, const char *tip)
{
    GtkWidget *arrow = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tip, NULL);
    g_signal_connect_swapped(arrow, "clicked", G_CALLBACK(on_arrow_clicked), self);
    gtk_box_append(GTK_BOX(self), arrow);
}

static void vs_checkpoint_bar_finalize(GObject *object)
{
    g_array_unref(VS_CHECKPOINT_BAR(object)->steps);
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
    self->steps = g_array_new(FALSE, FALSE, sizeof(int));
    self->chooser = GTK_DROP_DOWN(gtk_drop_down_new(NULL, NULL));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->chooser), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("The checkpoint that translates"), -1);
    g_signal_connect_swapped(self->chooser, "notify::selected", G_CALLBACK(on_chosen), self);
    add_arrow(self, "go-previous-symbolic", _("Earlier Checkpoint ([)"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->chooser));
    add_arrow(self, "go-next-symbolic", _("Later Checkpoint (])"));
    gtk_widget_add_css_class(GTK_WIDGET(self), "linked");
    vs_shortcuts_install(GTK_WIDGET(self), "checkpoint.");
    vs_checkpoint_bar_set_steps(self, NULL, 0, 0);
}

void vs_checkpoint_bar_set_steps(VsCheckpointBar *self, const GArray *steps, int newest, int best)
{
    g_autoptr(GArray) offered = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; steps && i < steps->len; i++)
        if (g_array_index(steps, int, i) != VS_NEWEST_MODEL &&
            g_array_index(steps, int, i) < newest)
            g_array_append_val(offered, g_array_index(steps, int, i));
    g_array_append_vals(offered, &(int){VS_NEWEST_MODEL}, 1);
    if (best == self->best && offered->len == self->steps->len &&
        memcmp(offered->data, self->steps->data, offered->len * sizeof(int)) == 0)
        return;

    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    guint chosen = offered->len - 1;
    for (guint i = 0; i + 1 < offered->len; i++) {
        int step = g_array_index(offered, int, i);
        gtk_string_list_take(titles, vs_checkpoint_text(step, best));
        if (step == vs_checkpoint_bar_get_step(self))
            chosen = i;
    }
    gtk_string_list_append(titles, _("Newest"));
    g_array_unref(self->steps);
    self->steps = g_steal_pointer(&offered);
    self->best = best;
    self->building = TRUE;
    gtk_drop_down_set_model(self->chooser, G_LIST_MODEL(titles));
    gtk_drop_down_set_selected(self->chooser, chosen);
    self->building = FALSE;
    show_ends(self);
    gtk_widget_set_visible(GTK_WIDGET(self), self->steps->len > 1);
}

int vs_checkpoint_bar_get_step(VsCheckpointBar *self)
{
    guint chosen = gtk_drop_down_get_selected(self->chooser);
    return chosen < self->steps->len ? g_array_index(self->steps, int, chosen) : VS_NEWEST_MODEL;
}
