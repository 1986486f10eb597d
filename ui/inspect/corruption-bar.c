#include "ui/inspect/corruption-bar.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsCorruptionBar {
    GtkBox parent_instance;
    GtkRange *sliders[VS_CORRUPTION_TYPE_COUNT];
    GtkLabel *titles[VS_CORRUPTION_TYPE_COUNT];
    VsCorruptions chosen;
};

G_DEFINE_FINAL_TYPE(VsCorruptionBar, vs_corruption_bar, GTK_TYPE_BOX)

static guint changed_signal;

static void on_moved(VsCorruptionBar *self)
{
    self->chosen = (VsCorruptions){0};
    for (VsCorruptionType type = 0; type < VS_CORRUPTION_TYPE_COUNT; type++) {
        const int severity = (int)lround(gtk_range_get_value(self->sliders[type]));
        vs_label_printf(self->titles[type], "%s %d", vs_corruption_title(type), severity);
        vs_widget_set_style(GTK_WIDGET(self->titles[type]), "dim-label", severity == 0);
        if (severity > 0)
            vs_corruptions_add(&self->chosen, (VsCorruption){type, severity});
    }
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "corruptions.reset", self->chosen.count > 0);
    g_signal_emit(self, changed_signal, 0);
}

static void reset_action(VS_ACTION_ARGUMENTS)
{
    for (VsCorruptionType type = 0; type < VS_CORRUPTION_TYPE_COUNT; type++)
        gtk_range_set_value(VS_CORRUPTION_BAR(widget)->sliders[type], 0);
}

static void vs_corruption_bar_class_init(VsCorruptionBarClass *klass)
{
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "corruptions.reset", NULL,
                                    reset_action);
}

static GtkWidget *slider_new(VsCorruptionBar *self, VsCorruptionType type)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "name",
                               vs_corruption_name(type), NULL);
    GtkWidget *slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, VS_SEVERITY_MAX, 1);
    self->sliders[type] = GTK_RANGE(slider);
    self->titles[type] = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->titles[type]),
                               (const char *[]){"caption", "numeric", NULL});
    gtk_range_set_round_digits(self->sliders[type], 0);
    gtk_range_set_increments(self->sliders[type], 1, 1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(slider), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   vs_corruption_title(type), -1);
    g_signal_connect_swapped(slider, "value-changed", G_CALLBACK(on_moved), self);
    gtk_box_append(box, GTK_WIDGET(self->titles[type]));
    gtk_box_append(box, slider);
    return GTK_WIDGET(box);
}

static void vs_corruption_bar_init(VsCorruptionBar *self)
{
    GtkBox *sliders = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "hexpand", TRUE, NULL);
    for (VsCorruptionType type = 0; type < VS_CORRUPTION_TYPE_COUNT; type++)
        gtk_box_append(sliders, slider_new(self, type));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(sliders));
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_BUTTON, "label", _("Reset"), "tooltip-text",
                                               _("Take All Corruptions Away (Z)"), "action-name",
                                               "corruptions.reset", "focus-on-click", FALSE,
                                               "valign", GTK_ALIGN_CENTER, NULL));
    gtk_widget_add_css_class(GTK_WIDGET(self), "corruption-bar");
    vs_shortcuts_install(GTK_WIDGET(self), "corruptions.");
    on_moved(self);
}

const VsCorruptions *vs_corruption_bar_get(VsCorruptionBar *self)
{
    return &self->chosen;
}
