#include "ui/queue/sweep-plot.h"

#include <math.h>

#include "app/queue/plot.h"
#include "ui/charts/series-style.h"

enum { POINTER_REACH = 10 };

struct _VsSweepPlot {
    GtkDrawingArea parent_instance;
    VsSweepResults *results;
    GArray *marks; /* as they were last drawn */
};

G_DEFINE_FINAL_TYPE(VsSweepPlot, vs_sweep_plot, GTK_TYPE_DRAWING_AREA)

static void draw_text(GtkWidget *widget, cairo_t *cr, const VsMark *mark)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, mark->text);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_size_new_absolute((int)mark->size * PANGO_SCALE));
    pango_layout_set_attributes(layout, attributes);
    int width = 0, height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_save(cr);
    cairo_translate(cr, round(mark->x), round(mark->y));
    cairo_rotate(cr, mark->upright ? -G_PI_2 : 0);
    cairo_move_to(cr, round(-width * mark->align), round(-height / 2.0));
    pango_cairo_show_layout(cr, layout);
    cairo_restore(cr);
}

static void draw_mark(GtkWidget *widget, cairo_t *cr, const VsMark *mark)
{
    GdkRGBA color;
    if (mark->style == VS_STYLE_INK)
        gtk_widget_get_color(widget, &color);
    else
        color = vs_series_color(mark->style);
    color.alpha *= (float)mark->opacity;
    gdk_cairo_set_source_rgba(cr, &color);
    cairo_new_path(cr);
    if (mark->kind == VS_MARK_TEXT) {
        draw_text(widget, cr, mark);
    } else if (mark->kind == VS_MARK_SYMBOL) {
        vs_series_draw_symbol(cr, mark->style, mark->x, mark->y, mark->size);
    } else {
        cairo_move_to(cr, mark->x, mark->y);
        cairo_line_to(cr, mark->to_x, mark->to_y);
        cairo_set_line_width(cr, mark->size);
        cairo_stroke(cr);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    VsSweepPlot *self = VS_SWEEP_PLOT(area);
    g_clear_pointer(&self->marks, g_array_unref);
    if (!self->results)
        return;
    self->marks = vs_plot_lay_out(self->results, width, height);
    for (guint i = 0; i < self->marks->len; i++)
        draw_mark(GTK_WIDGET(self), cr, &g_array_index(self->marks, VsMark, i));
}

static gboolean vs_sweep_plot_query_tooltip(GtkWidget *widget, int x, int y,
                                            G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
    const GArray *marks = VS_SWEEP_PLOT(widget)->marks;
    double nearest = POINTER_REACH;
    const char *text = NULL;
    for (guint i = 0; marks && i < marks->len; i++) {
        const VsMark *mark = &g_array_index(marks, VsMark, i);
        double distance = hypot(mark->x - x, mark->y - y);
        if (mark->kind == VS_MARK_SYMBOL && distance < nearest) {
            nearest = distance;
            text = mark->text;
        }
    }
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

static void vs_sweep_plot_finalize(GObject *object)
{
    VsSweepPlot *self = VS_SWEEP_PLOT(object);
    g_clear_pointer(&self->results, vs_sweep_results_unref);
    g_clear_pointer(&self->marks, g_array_unref);
    G_OBJECT_CLASS(vs_sweep_plot_parent_class)->finalize(object);
}

static void vs_sweep_plot_class_init(VsSweepPlotClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_sweep_plot_finalize;
    GTK_WIDGET_CLASS(klass)->query_tooltip = vs_sweep_plot_query_tooltip;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void vs_sweep_plot_init(VsSweepPlot *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

void vs_sweep_plot_show(VsSweepPlot *self, VsSweepResults *results)
{
    g_autoptr(VsSweepResults) older = self->results;
    self->results = vs_sweep_results_ref(results);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
