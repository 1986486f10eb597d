#include "ui/train/loss-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/widgets.h"

enum { PIXELS_PER_POINT = 2, POINTS_PER_REACH = 30, LABEL_GAP = 4 };

struct _VsLossChart {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkInscription *value;
    GtkDrawingArea *plot;
    VsRunSnapshot *run;
    int loss;
};

G_DEFINE_FINAL_TYPE(VsLossChart, vs_loss_chart, GTK_TYPE_BOX)

/* At most `limit` points of (step, loss), each the mean of its stretch. Steps with no finite loss
 * are passed over. */
static GArray *reduce_curve(const VsCurves *curves, int loss, guint limit)
{
    GArray *line = g_array_new(FALSE, FALSE, sizeof(graphene_point_t));
    guint count = curves->points->len;
    guint stretch = MAX(1, (count + limit - 1) / limit);
    for (guint first = 0; first < count; first += stretch) {
        graphene_point_t mean = {0, 0};
        int finite = 0;
        for (guint i = first; i < MIN(first + stretch, count); i++) {
            const VsCurvePoint *point = &g_array_index(curves->points, VsCurvePoint, i);
            mean.x = (float)point->step;
            if (isfinite(point->losses[loss]))
                mean.y += (point->losses[loss] - mean.y) / (float)++finite;
        }
        if (finite > 0)
            g_array_append_val(line, mean);
    }
    return line;
}

typedef struct {
    double low, high;
    int steps;
    graphene_rect_t area;
} Axes;

static void fit_range(Axes *axes, const GArray *line)
{
    axes->low = INFINITY;
    axes->high = -INFINITY;
    for (guint i = 0; i < line->len; i++) {
        axes->low = fmin(axes->low, g_array_index(line, graphene_point_t, i).y);
        axes->high = fmax(axes->high, g_array_index(line, graphene_point_t, i).y);
    }
    double span = fmax(axes->high - axes->low, fmax(fabs(axes->high) / 100, 1e-6));
    double unit = pow(10, floor(log10(span / 2)));
    axes->low = floor(axes->low / unit) * unit;
    axes->high = fmax(ceil(axes->high / unit) * unit, axes->low + unit);
}

static double step_x(const Axes *axes, double step)
{
    return axes->area.origin.x + axes->area.size.width * step / MAX(axes->steps, 1);
}

static double value_y(const Axes *axes, double value)
{
    return axes->area.origin.y +
           axes->area.size.height * (axes->high - value) / (axes->high - axes->low);
}

static VsSize set_number(PangoLayout *layout, double number)
{
    g_autofree char *text = g_strdup_printf("%.7g", number);
    pango_layout_set_text(layout, text, -1);
    VsSize size;
    pango_layout_get_pixel_size(layout, &size.width, &size.height);
    return size;
}

/* Draws the labels and the rules, and leaves the room between them in `axes->area`. */
static void draw_axes(VsLossChart *self, cairo_t *cr, Axes *axes, VsSize size)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->plot), NULL);
    VsSize low = set_number(layout, axes->low);
    VsSize high = set_number(layout, axes->high);
    int left = MAX(low.width, high.width) + LABEL_GAP;
    int top = high.height / 2;
    axes->area = GRAPHENE_RECT_INIT(left, top, size.width - left, size.height - top - low.height);

    GdkRGBA ink;
    gtk_widget_get_color(GTK_WIDGET(self), &ink);
    const double ends[] = {axes->low, axes->high};
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        double y = round(value_y(axes, ends[i]));
        cairo_set_source_rgba(cr, ink.red, ink.green, ink.blue, 0.15);
        cairo_rectangle(cr, left, y, axes->area.size.width, 1);
        cairo_fill(cr);
        cairo_set_source_rgba(cr, ink.red, ink.green, ink.blue, 0.6);
        cairo_move_to(cr, left - LABEL_GAP - set_number(layout, ends[i]).width, y - top);
        pango_cairo_show_layout(cr, layout);
    }
    g_autofree char *last_step = g_strdup_printf(_("step %d"), axes->steps);
    pango_layout_set_text(layout, last_step, -1);
    pango_layout_set_width(layout, size.width * PANGO_SCALE);
    pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
    cairo_move_to(cr, 0, size.height - low.height + 1);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

static void draw_changes(const GPtrArray *changes, cairo_t *cr, const Axes *axes)
{
    for (guint i = 0; i < changes->len; i++) {
        const VsChange *change = g_ptr_array_index(changes, i);
        cairo_move_to(cr, floor(step_x(axes, change->step)) - 0.5, axes->area.origin.y);
        cairo_rel_line_to(cr, 0, axes->area.size.height);
    }
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, (const double[]){3}, 1, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

/* Each point is the mean of those within `reach`, or fewer at the start, where losses plunge. */
static void draw_line(const GArray *line, guint reach, cairo_t *cr, const Axes *axes)
{
    const graphene_point_t *points = (const graphene_point_t *)line->data;
    for (guint i = 0; i < line->len; i++) {
        guint first = i - MIN(reach, i / 2);
        guint last = MIN(i + (i - first), line->len - 1);
        double sum = 0;
        for (guint j = first; j <= last; j++)
            sum += points[j].y;
        cairo_line_to(cr, step_x(axes, points[i].x), value_y(axes, sum / (last - first + 1)));
    }
    cairo_stroke(cr);
}

static void draw_plot(GtkDrawingArea *plot, cairo_t *cr, int width, int height, gpointer data)
{
    VsLossChart *self = data;
    if (!self->run)
        return;
    g_autoptr(GArray) line =
        reduce_curve(self->run->curves, self->loss, MAX(1, width / PIXELS_PER_POINT));
    if (line->len == 0)
        return;
    Axes axes = {.steps = self->run->curves->steps};
    fit_range(&axes, line);
    draw_axes(self, cr, &axes, (VsSize){width, height});
    draw_changes(self->run->changes, cr, &axes);

    GdkRGBA accent;
    gtk_widget_get_color(GTK_WIDGET(plot), &accent);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    cairo_set_source_rgba(cr, accent.red, accent.green, accent.blue, 0.35);
    cairo_set_line_width(cr, 1);
    draw_line(line, 0, cr, &axes);
    gdk_cairo_set_source_rgba(cr, &accent);
    cairo_set_line_width(cr, 1.75);
    draw_line(line, line->len / POINTS_PER_REACH, cr, &axes);
}

static void vs_loss_chart_dispose(GObject *object)
{
    g_clear_pointer(&VS_LOSS_CHART(object)->run, vs_run_snapshot_unref);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_LOSS_CHART);
    G_OBJECT_CLASS(vs_loss_chart_parent_class)->dispose(object);
}

static void vs_loss_chart_class_init(VsLossChartClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_loss_chart_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("loss-chart.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsLossChart, title);
    gtk_widget_class_bind_template_child(widget_class, VsLossChart, value);
    gtk_widget_class_bind_template_child(widget_class, VsLossChart, plot);
}

static void vs_loss_chart_init(VsLossChart *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->plot, draw_plot, self, NULL);
}

void vs_loss_chart_show(VsLossChart *self, VsRunSnapshot *run, int loss)
{
    if (self->run == run && self->loss == loss)
        return;
    g_clear_pointer(&self->run, vs_run_snapshot_unref);
    self->run = vs_run_snapshot_ref(run);
    self->loss = loss;
    vs_label_show(self->title, vs_loss_title(run->curves->names[loss]));
    g_autofree char *value = g_strdup_printf("%#.3g", run->curves->last[loss]);
    gtk_inscription_set_text(self->value, value);
    gtk_widget_queue_draw(GTK_WIDGET(self->plot));
}
