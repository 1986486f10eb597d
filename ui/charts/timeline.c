#include "ui/charts/timeline.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/charts/series-style.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

/* Changes are told above the track, and other marks below it. */
enum { MARGIN = 10, ABOVE = 8, TRACK = 25, BELOW = 42, HEIGHT = 50, HANDLE = 9, GAP = 10 };

struct _VsTimeline {
    GtkDrawingArea parent_instance;
    char *subject;
    int steps, chosen;
    GArray *marks;
    GArray *stops, *checkpoints; /* int, in any order */
    int best;                    /* or 0 */
};

G_DEFINE_FINAL_TYPE(VsTimeline, vs_timeline, GTK_TYPE_DRAWING_AREA)

static guint moved_signal;

static double steps_per_pixel(VsTimeline *self)
{
    return (double)MAX(self->steps, 1) /
           MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * MARGIN, 1);
}

static float step_x(VsTimeline *self, int step)
{
    return (float)round(MARGIN + MIN(step, self->steps) / steps_per_pixel(self));
}

static void show_handle(VsTimeline *self)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, 0.0,
                                   GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, (double)self->steps,
                                   GTK_ACCESSIBLE_PROPERTY_VALUE_NOW,
                                   (double)MIN(self->chosen, self->steps), -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void choose(VsTimeline *self, int step)
{
    step = step < self->steps ? step : VS_PRESENT;
    if (step == self->chosen)
        return;
    self->chosen = step;
    show_handle(self);
    g_signal_emit(self, moved_signal, 0);
}

/* To the nearest of `stops` in that direction. Beyond the last comes the present. */
static void move(VsTimeline *self, const GArray *stops, int direction)
{
    int from = MIN(self->chosen, self->steps);
    int to = direction > 0 ? VS_PRESENT : 0;
    for (guint i = 0; i < stops->len; i++) {
        int stop = g_array_index(stops, int, i);
        if (direction > 0 ? from < stop && stop < to : to < stop && stop < from)
            to = stop;
    }
    if (to > 0)
        choose(self, to);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    move(VS_TIMELINE(widget), VS_TIMELINE(widget)->stops, g_variant_get_int32(target));
}

static void checkpoint_action(VS_ACTION_ARGUMENTS)
{
    move(VS_TIMELINE(widget), VS_TIMELINE(widget)->checkpoints, g_variant_get_int32(target));
}

static void best_action(VS_ACTION_ARGUMENTS)
{
    choose(VS_TIMELINE(widget), VS_TIMELINE(widget)->best);
}

static void present_action(VS_ACTION_ARGUMENTS)
{
    choose(VS_TIMELINE(widget), VS_PRESENT);
}

static void on_dragged(VsTimeline *self, G_GNUC_UNUSED double dx, G_GNUC_UNUSED double dy,
                       GtkGesture *drag)
{
    double x = 0;
    gtk_gesture_get_point(drag, gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(drag)),
                          &x, NULL);
    double step = (x - MARGIN) * steps_per_pixel(self);
    int nearest = self->steps;
    for (guint i = 0; i < self->stops->len; i++)
        if (fabs(g_array_index(self->stops, int, i) - step) < fabs(nearest - step))
            nearest = g_array_index(self->stops, int, i);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    choose(self, nearest);
}

static gboolean vs_timeline_query_tooltip(GtkWidget *widget, int x, G_GNUC_UNUSED int y,
                                          G_GNUC_UNUSED gboolean by_key, GtkTooltip *tooltip)
{
    VsTimeline *self = VS_TIMELINE(widget);
    double unit = steps_per_pixel(self);
    g_autofree char *text = vs_marks_text(self->marks, (x - MARGIN - VS_MARK_REACH) * unit,
                                          (x - MARGIN + VS_MARK_REACH) * unit);
    gtk_tooltip_set_text(tooltip, text ? text : _("Drag to go back to a preview or a checkpoint"));
    return TRUE;
}

/* Takes that stretch of a lane, unless some of it is taken. `lane` holds pairs of ends. */
static gboolean claim(GArray *lane, float left, float right)
{
    for (guint i = 0; i < lane->len; i += 2)
        if (left < g_array_index(lane, float, i + 1) && right > g_array_index(lane, float, i))
            return FALSE;
    g_array_append_vals(lane, (const float[]){left, right}, 2);
    return TRUE;
}

/* A label that finds no room is left to the tooltip. */
static void draw_label(VsTimeline *self, cairo_t *cr, PangoLayout *layout, const VsMark *mark,
                       GArray *lane)
{
    float width = (float)vs_layout_set(layout, mark->label), x = step_x(self, mark->step);
    float end = (float)gtk_widget_get_width(GTK_WIDGET(self)) - width;
    float start = MAX(0, MIN(x - floorf(width / 2), end));
    gboolean above = mark->kind == VS_MARK_CHANGE;
    if (!above && !claim(lane, start - GAP / 2.0F, start + width + GAP / 2.0F))
        return;
    if (above) {
        start = x + GAP + 2;
        if (start > end || !claim(lane, start, start + width + GAP))
            start = x - GAP - 2 - width;
        if (start < x && (start < 0 || !claim(lane, start - GAP, start + width)))
            return;
    }
    int height = 0;
    pango_layout_get_pixel_size(layout, NULL, &height);
    cairo_move_to(cr, start, floor((above ? ABOVE : BELOW) - height / 2.0));
    pango_cairo_show_layout(cr, layout);
}

/* Where room is short, the newer marks get it, and plain checkpoints come last. */
static void draw_labels(VsTimeline *self, cairo_t *cr, PangoLayout *layout)
{
    g_autoptr(GArray) above = g_array_new(FALSE, FALSE, sizeof(float));
    g_autoptr(GArray) below = g_array_new(FALSE, FALSE, sizeof(float));
    const VsMark *marks = (const VsMark *)self->marks->data;
    for (guint i = 0; i < self->marks->len; i++) {
        float x = step_x(self, marks[i].step);
        if (marks[i].kind == VS_MARK_CHANGE && marks[i].step <= self->steps)
            g_array_append_vals(above, (const float[]){x - GAP, x + GAP}, 2);
    }
    for (int kind = VS_MARK_CHANGE; kind >= VS_MARK_CHECKPOINT; kind--)
        for (guint i = self->marks->len; i-- > 0;)
            if ((int)marks[i].kind == kind && marks[i].step <= self->steps)
                draw_label(self, cr, layout, &marks[i], kind == VS_MARK_CHANGE ? above : below);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, G_GNUC_UNUSED int height,
                 G_GNUC_UNUSED gpointer data)
{
    VsTimeline *self = VS_TIMELINE(area);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(area), NULL);
    GdkRGBA ink;
    gtk_widget_get_color(GTK_WIDGET(area), &ink);
    cairo_set_source_rgba(cr, ink.red, ink.green, ink.blue, 0.3);
    cairo_rectangle(cr, MARGIN, TRACK - 1, width - 2 * MARGIN, 2);
    for (guint i = 0; i < self->stops->len; i++)
        cairo_rectangle(cr, step_x(self, g_array_index(self->stops, int, i)), TRACK - 4, 1, 8);
    cairo_fill(cr);

    float free_from = 0;
    gdk_cairo_set_source_rgba(cr, &ink);
    for (guint i = 0; i < self->marks->len; i++) {
        const VsMark *mark = &g_array_index(self->marks, VsMark, i);
        gboolean above = mark->kind == VS_MARK_CHANGE;
        if (mark->step > self->steps)
            continue;
        if (above) {
            cairo_rectangle(cr, step_x(self, mark->step), ABOVE + 7, 1, TRACK - ABOVE - 7);
            cairo_fill(cr);
        }
        float x = step_x(self, mark->step);
        if (!above || vs_mark_claim(mark, x, &free_from))
            vs_mark_draw(mark, cr, layout, &ink, GRAPHENE_POINT_INIT(x, above ? ABOVE : TRACK));
    }
    draw_labels(self, cr, layout);
    cairo_new_path(cr);
    cairo_arc(cr, step_x(self, self->chosen), TRACK, HANDLE - 1, 0, 2 * G_PI);
    vs_series_stroke(cr, 0);
}

static void vs_timeline_finalize(GObject *object)
{
    VsTimeline *self = VS_TIMELINE(object);
    g_free(self->subject);
    g_array_unref(self->marks);
    g_array_unref(self->stops);
    g_array_unref(self->checkpoints);
    G_OBJECT_CLASS(vs_timeline_parent_class)->finalize(object);
}

static void vs_timeline_class_init(VsTimelineClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = vs_timeline_finalize;
    widget_class->query_tooltip = vs_timeline_query_tooltip;
    moved_signal = vs_signal_new(klass, "moved", 0);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_SLIDER);
    gtk_widget_class_set_css_name(widget_class, "timeline");
    gtk_widget_class_install_action(widget_class, "timeline.step", "i", step_action);
    gtk_widget_class_install_action(widget_class, "timeline.checkpoint", "i", checkpoint_action);
    gtk_widget_class_install_action(widget_class, "timeline.best", NULL, best_action);
    gtk_widget_class_install_action(widget_class, "timeline.present", NULL, present_action);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Left, 0, "timeline.step", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Right, 0, "timeline.step", "i", 1);
}

static void vs_timeline_init(VsTimeline *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->chosen = VS_PRESENT;
    self->marks = vs_step_marks_new();
    self->stops = g_array_new(FALSE, FALSE, sizeof(int));
    self->checkpoints = g_array_new(FALSE, FALSE, sizeof(int));
    g_object_set(self, "content-height", HEIGHT, "focusable", TRUE, "has-tooltip", TRUE, NULL);
    gtk_widget_add_css_class(widget, "caption");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("The step that is shown"), -1);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_dragged), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_dragged), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
    vs_shortcuts_install(widget, "timeline.");
}

void vs_timeline_show(VsTimeline *self, const char *subject, int steps, GArray *marks,
                      const GArray *previews)
{
    if (g_set_str(&self->subject, subject) || self->chosen >= steps)
        self->chosen = VS_PRESENT;
    self->steps = steps;
    self->best = 0;
    g_array_unref(self->marks);
    self->marks = g_array_ref(marks);
    g_array_set_size(self->checkpoints, 0);
    for (guint i = 0; i < marks->len; i++) {
        const VsMark *mark = &g_array_index(marks, VsMark, i);
        if (mark->kind == VS_MARK_BEST)
            self->best = mark->step;
        if (mark->kind != VS_MARK_CHANGE)
            g_array_append_val(self->checkpoints, mark->step);
    }
    g_array_set_size(self->stops, 0);
    g_array_append_vals(self->stops, previews->data, previews->len);
    g_array_append_vals(self->stops, self->checkpoints->data, self->checkpoints->len);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.best", self->best > 0);
    show_handle(self);
}

int vs_timeline_step(VsTimeline *self)
{
    return self->chosen;
}
