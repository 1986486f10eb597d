#include "ui/inspect/overlay-controls.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/inspect/heat.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsOverlayControls {
    GtkBox parent_instance;
    GtkSwitch *on;
    GtkWidget *signal_buttons;
    GtkDrawingArea *legend;
    GtkRange *threshold, *opacity;
    GtkLabel *threshold_value;

    VsSignal chosen;
    guint signals;
};

G_DEFINE_FINAL_TYPE(VsOverlayControls, vs_overlay_controls, GTK_TYPE_BOX)

enum { PROP_SIGNAL = 1 };
static guint changed_signal;

static void on_changed(VsOverlayControls *self)
{
    vs_label_printf(self->threshold_value, _("threshold %.2f"),
                    vs_overlay_controls_reading(self).threshold);
    gtk_widget_queue_draw(GTK_WIDGET(self->legend));
    g_signal_emit(self, changed_signal, 0);
}

/* What lies below the threshold is not drawn on the frame, and is faint here. */
static void draw_legend(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                        gpointer data)
{
    vs_heat_draw_scale(cr, (VsSize){width, height}, vs_overlay_controls_reading(data).threshold);
}

static void toggle_action(VS_ACTION_ARGUMENTS)
{
    GtkSwitch *on = VS_OVERLAY_CONTROLS(widget)->on;
    gtk_switch_set_active(on, !gtk_switch_get_active(on));
}

static void nudge_action(VS_ACTION_ARGUMENTS)
{
    VsOverlayControls *self = VS_OVERLAY_CONTROLS(widget);
    GtkRange *range = g_str_equal(action, "overlay.threshold") ? self->threshold : self->opacity;
    double step = gtk_adjustment_get_step_increment(gtk_range_get_adjustment(range));
    gtk_range_set_value(range, gtk_range_get_value(range) + step * g_variant_get_int32(target));
}

static void vs_overlay_controls_get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                                             G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_int(value, (int)vs_overlay_controls_reading(VS_OVERLAY_CONTROLS(object)).signal);
}

static void vs_overlay_controls_set_property(GObject *object, G_GNUC_UNUSED guint id,
                                             const GValue *value, G_GNUC_UNUSED GParamSpec *pspec)
{
    VsOverlayControls *self = VS_OVERLAY_CONTROLS(object);
    if (!(self->signals & 1U << g_value_get_int(value)))
        return;
    self->chosen = g_value_get_int(value);
    on_changed(self);
}

static void vs_overlay_controls_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_OVERLAY_CONTROLS);
    G_OBJECT_CLASS(vs_overlay_controls_parent_class)->dispose(object);
}

static void vs_overlay_controls_class_init(VsOverlayControlsClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = vs_overlay_controls_get_property;
    object_class->set_property = vs_overlay_controls_set_property;
    object_class->dispose = vs_overlay_controls_dispose;
    g_object_class_install_property(
        object_class, PROP_SIGNAL,
        g_param_spec_int("signal", NULL, NULL, 0, VS_SIGNAL_COUNT - 1, 0, G_PARAM_READWRITE));
    changed_signal = vs_signal_new(klass, "changed", 0);

    gtk_widget_class_install_property_action(widget_class, "overlay.signal", "signal");
    gtk_widget_class_install_action(widget_class, "overlay.shown", NULL, toggle_action);
    gtk_widget_class_install_action(widget_class, "overlay.threshold", "i", nudge_action);
    gtk_widget_class_install_action(widget_class, "overlay.opacity", "i", nudge_action);

    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("overlay-controls.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, on);
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, signal_buttons);
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, legend);
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, threshold);
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, threshold_value);
    gtk_widget_class_bind_template_child(widget_class, VsOverlayControls, opacity);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
}

static void vs_overlay_controls_init(VsOverlayControls *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "overlay.");
    gtk_drawing_area_set_draw_func(self->legend, draw_legend, self, NULL);
    gtk_range_set_value(self->threshold, VS_DISTORTION_LIMIT);
}

void vs_overlay_controls_set_scores(VsOverlayControls *self, const VsScores *scores)
{
    self->signals = scores ? vs_scores_signals(scores) : 0;
    gtk_widget_set_visible(GTK_WIDGET(self), scores != NULL);
    gtk_widget_set_visible(self->signal_buttons,
                           !scores || vs_basis_judges_labels(vs_scores_basis(scores)));
    guint bit = 1;
    for (GtkWidget *button = gtk_widget_get_first_child(self->signal_buttons); button;
         button = gtk_widget_get_next_sibling(button), bit <<= 1)
        gtk_widget_set_sensitive(button, (self->signals & bit) != 0);
    g_object_notify(G_OBJECT(self), "signal");
}

gboolean vs_overlay_controls_is_on(VsOverlayControls *self)
{
    return gtk_switch_get_active(self->on);
}

VsReading vs_overlay_controls_reading(VsOverlayControls *self)
{
    /* At 0, every pixel of every frame would be one region. */
    double hundredths = fmax(1, round(100 * gtk_range_get_value(self->threshold)));
    return (VsReading){self->signals & 1U << self->chosen ? self->chosen : VS_SIGNAL_COMBINED,
                       (float)(hundredths / 100)};
}

float vs_overlay_controls_opacity(VsOverlayControls *self)
{
    return (float)gtk_range_get_value(self->opacity);
}
