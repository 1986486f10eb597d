#include "ui/charts/chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/charts/series-style.h"
#include "ui/widgets.h"

enum { PIXELS_PER_POINT = 2, POINTS_PER_REACH = 30, PIXELS_PER_SYMBOL = 70, GAP = 4, MARGIN = 8 };
/* Losses plunge in this first share of a run, which would flatten all that follows. */
static const double PLUNGE = 0.03;

struct _VsChart {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkDrawingArea *canvas;

    VsPlot *plot;
    int cursor;
    double low, high;
    graphene_rect_t area; /* between the labels, as last drawn */
};

G_DEFINE_FINAL_TYPE(VsChart, vs_chart, GTK_TYPE_BOX)

/* The mean of the points in each stretch of that many steps. */
static GArray *reduce(const GArray *curve, double stretch)
{
    const graphene_point_t *points = (const graphene_point_t *)curve->data;
    GArray *line = g_array_new(FALSE, FALSE, sizeof(graphene_point_t));
    for (guint i = 0; i < curve->len;) {
        graphene_point_t mean = {0, 0};
        double end = ceil(points[i].x / stretch) * stretch;
        float count = 0;
        do {
            mean.x = points[i].x;
            mean.y += (points[i].y - mean.y) / ++count;
            i++;
        } while (i < curve->len && points[i].x <= end);
        g_array_append_val(line, mean);
    }
    return line;
}

/* Each point is the mean of those near it, or of fewer at the start, where losses plunge. */
static GArray *smooth(GArray *line)
{
    const graphene_point_t *points = (const graphene_point_t *)line->data;
    GArray *means = g_array_copy(line);
    for (guint i = 0; i < line->len; i++) {
        guint first = i - MIN(line->len / POINTS_PER_REACH, i / 2);
        guint last = MIN(i + (i - first), line->len - 1);
        float sum = 0;
        for (guint j = first; j <= last; j++)
            sum += points[j].y;
        g_array_index(means, graphene_point_t, i).y = sum / (float)(last - first + 1);
    }
    return means;
}

static gboolean fit_range(VsChart *self, const GPtrArray *lines)
{
    double low = INFINITY, high = -INFINITY;
    for (guint i = 0; i < lines->len; i++) {
        const GArray *line = lines->pdata[i];
        for (guint j = self->plot->noisy ? (guint)(PLUNGE * line->len) : 0; j < line->len; j++) {
            low = fmin(low, g_array_index(line, graphene_point_t, j).y);
            high = fmax(high, g_array_index(line, graphene_point_t, j).y);
        }
    }
    if (low > high)
        return FALSE;
    if (self->plot->percent && self->plot->noisy)
        low = 0;
    double span = fmax(high - low, fmax(fabs(high) / 100, self->plot->percent ? 0.02 : 1e-6));
    double unit = pow(10, floor(log10(span / 2)));
    self->low = floor(low / unit) * unit;
    self->high = fmax(ceil(high / unit) * unit, self->low + unit);
    return TRUE;
}

static graphene_point_t place(const VsChart *self, double step, double value)
{
    const graphene_rect_t *area = &self->area;
    double height = CLAMP((self->high - value) / (self->high - self->low), -1, 2);
    return GRAPHENE_POINT_INIT(area->origin.x + area->size.width * step / self->plot->steps,
                               area->origin.y + area->size.height * height);
}

static int set_number(const VsChart *self, PangoLayout *layout, double number)
{
    g_autofree char *text = self->plot->percent ? g_strdup_printf(_("%.4g%%"), 100 * number)
                                                : g_strdup_printf("%.7g", number);
    return vs_layout_set(layout, text);
}

static void set_ink(VsChart *self, cairo_t *cr, double alpha)
{
    GdkRGBA ink;
    gtk_widget_get_color(GTK_WIDGET(self), &ink);
    cairo_set_source_rgba(cr, ink.red, ink.green, ink.blue, alpha);
}

/* Draws the labels and the rules, and leaves the room between them in `area`. */
static void draw_axes(VsChart *self, cairo_t *cr, PangoLayout *layout, int width, int height)
{
    int left = MAX(set_number(self, layout, self->low), set_number(self, layout, self->high)) + GAP;
    int line_height = 0;
    pango_layout_get_pixel_size(layout, NULL, &line_height);
    self->area = GRAPHENE_RECT_INIT(left, MARGIN, MAX(1, width - left - MARGIN),
                                    MAX(1, height - MARGIN - line_height - GAP));

    const double ends[] = {self->low, self->high};
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        double y = roundf(place(self, 0, ends[i]).y);
        set_ink(self, cr, 0.15);
        cairo_rectangle(cr, left, y, self->area.size.width, 1);
        cairo_fill(cr);
        set_ink(self, cr, 0.7);
        cairo_move_to(cr, left - GAP - set_number(self, layout, ends[i]),
                      floor(y - line_height / 2.0));
        pango_cairo_show_layout(cr, layout);
    }
    g_autofree char *last_step = g_strdup_printf(_("step %d"), self->plot->steps);
    int right = width - vs_layout_set(layout, last_step);
    cairo_move_to(cr, right, height - line_height + 1);
    pango_cairo_show_layout(cr, layout);
    g_autofree char *value =
        g_strdup_printf(_("last %s"), self->plot->value ? self->plot->value : "");
    if (self->plot->value && left + vs_layout_set(layout, value) + GAP <= right) {
        set_ink(self, cr, 1);
        cairo_move_to(cr, left, height - line_height + 1);
        pango_cairo_show_layout(cr, layout);
    }
    cairo_new_path(cr);
}

static void draw_rule(VsChart *self, cairo_t *cr, int step, gboolean dashed)
{
    cairo_move_to(cr, floorf(place(self, step, 0).x) + 0.5, self->area.origin.y);
    cairo_rel_line_to(cr, 0, self->area.size.height);
    set_ink(self, cr, dashed ? 0.6 : 0.9);
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, (const double[]){3}, dashed ? 1 : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

/* The height of the line of the run that a mark belongs to, or else that of the axis. */
static double value_at(const VsChart *self, const GPtrArray *lines, const VsMark *mark)
{
    for (guint i = 0; i < lines->len; i++) {
        const GArray *line = lines->pdata[i];
        int style = g_array_index(self->plot->series, VsSeries, i).style;
        if (mark->style == VS_NO_STYLE ? lines->len > 1 : style != mark->style)
            continue;
        for (guint j = 0; j < line->len; j++)
            if (g_array_index(line, graphene_point_t, j).x >= (float)mark->step)
                return CLAMP(g_array_index(line, graphene_point_t, j).y, self->low, self->high);
    }
    return self->low;
}

static void draw_marks(VsChart *self, cairo_t *cr, PangoLayout *layout, const GPtrArray *lines)
{
    GdkRGBA ink;
    gtk_widget_get_color(GTK_WIDGET(self), &ink);
    float free_from = 0;
    for (guint i = 0; i < self->plot->marks->len; i++) {
        const VsMark *mark = &g_array_index(self->plot->marks, VsMark, i);
        graphene_point_t at = place(self, mark->step, self->low);
        if (mark->step > self->plot->steps)
            continue;
        if (mark->kind == VS_MARK_CHECKPOINT) {
            set_ink(self, cr, 0.6);
            cairo_rectangle(cr, floorf(at.x), roundf(at.y), 1, GAP);
            cairo_fill(cr);
        } else if (mark->kind == VS_MARK_BEST) {
            vs_mark_draw(mark, cr, layout, &ink,
                         place(self, mark->step, value_at(self, lines, mark)));
        } else {
            draw_rule(self, cr, mark->step, TRUE);
            if (mark->kind == VS_MARK_FORK || vs_mark_claim(mark, at.x, &free_from))
                vs_mark_draw(mark, cr, layout, &ink,
                             mark->kind == VS_MARK_FORK ? at : place(self, mark->step, self->high));
        }
    }
}

static void trace(const VsChart *self, cairo_t *cr, const GArray *line)
{
    for (guint i = 0; i < line->len; i++) {
        graphene_point_t point = g_array_index(line, graphene_point_t, i);
        point = place(self, point.x, point.y);
        cairo_line_to(cr, point.x, point.y);
    }
}

/* On every point while there is room. Otherwise each series has its own places for them. */
static void draw_symbols(const VsChart *self, cairo_t *cr, const GArray *line, guint index)
{
    gboolean crowded = (float)line->len > self->area.size.width / (2 * MARGIN);
    guint count = self->plot->series->len;
    if ((crowded || self->plot->noisy) && count == 1 && line->len > 1)
        return;
    double next = self->area.origin.x + PIXELS_PER_SYMBOL * (index + 0.5) / count;
    for (guint i = 0; i < line->len; i++) {
        graphene_point_t point = g_array_index(line, graphene_point_t, i);
        point = place(self, point.x, point.y);
        if (crowded && point.x < next)
            continue;
        vs_series_draw_symbol(cr, g_array_index(self->plot->series, VsSeries, index).style, point.x,
                              point.y, 3);
        next += PIXELS_PER_SYMBOL;
    }
}

static void draw_faintly(const VsChart *self, cairo_t *cr, const GArray *line)
{
    GdkRGBA color = vs_series_color(g_array_index(self->plot->series, VsSeries, 0).style);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, 0.35);
    cairo_set_line_width(cr, 1);
    trace(self, cr, line);
    cairo_stroke(cr);
}

static GPtrArray *lines_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    VsChart *self = data;
    const VsPlot *plot = self->plot;
    g_autoptr(GPtrArray) raw = lines_new();
    g_autoptr(GPtrArray) lines = lines_new();
    for (guint i = 0; plot && i < plot->series->len; i++) {
        GArray *line = reduce(g_array_index(plot->series, VsSeries, i).points,
                              (double)plot->steps * PIXELS_PER_POINT / MAX(width, 1));
        g_ptr_array_add(raw, line);
        g_ptr_array_add(lines, plot->noisy ? smooth(line) : g_array_ref(line));
    }
    gboolean shows_noise = plot && plot->noisy && raw->len == 1;
    if (!plot || !fit_range(self, shows_noise ? raw : lines))
        return;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(canvas), NULL);
    draw_axes(self, cr, layout, width, height);

    cairo_save(cr);
    cairo_rectangle(cr, 0, MARGIN - GAP, width, self->area.size.height + 2 * GAP);
    cairo_clip(cr);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    if (shows_noise)
        draw_faintly(self, cr, raw->pdata[0]);
    for (guint i = 0; i < lines->len; i++) {
        trace(self, cr, lines->pdata[i]);
        vs_series_stroke(cr, g_array_index(plot->series, VsSeries, i).style);
        draw_symbols(self, cr, lines->pdata[i], i);
    }
    cairo_restore(cr);
    if (self->cursor < plot->steps)
        draw_rule(self, cr, self->cursor, FALSE);
    draw_marks(self, cr, layout, lines);
}

static gboolean on_tooltip(VsChart *self, int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED gboolean by_key,
                           GtkTooltip *tooltip)
{
    if (!self->plot || self->area.size.width <= 0)
        return FALSE;
    double per_pixel = (double)self->plot->steps / self->area.size.width;
    double step = ((float)x - self->area.origin.x) * per_pixel;
    g_autofree char *marks = vs_marks_text(self->plot->marks, step - VS_MARK_REACH * per_pixel,
                                           step + VS_MARK_REACH * per_pixel);
    g_autofree char *values = vs_plot_text_at(self->plot, step);
    g_autofree char *text = g_strjoin("\n\n", values, marks, NULL);
    gtk_tooltip_set_text(tooltip, text);
    return values != NULL;
}

static void vs_chart_dispose(GObject *object)
{
    g_clear_pointer(&VS_CHART(object)->plot, vs_plot_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_CHART);
    G_OBJECT_CLASS(vs_chart_parent_class)->dispose(object);
}

static void vs_chart_class_init(VsChartClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_chart_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("chart.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsChart, title);
    gtk_widget_class_bind_template_child(widget_class, VsChart, canvas);
    gtk_widget_class_bind_template_callback(widget_class, on_tooltip);
}

static void vs_chart_init(VsChart *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->canvas, draw, self, NULL);
}

void vs_chart_show(VsChart *self, VsPlot *plot, int cursor)
{
    g_clear_pointer(&self->plot, vs_plot_free);
    self->plot = plot;
    self->cursor = cursor;
    vs_label_show(self->title, plot->title);
    g_autofree char *tip = g_strjoin("\n", plot->title, plot->help, NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), tip);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   plot->value ? plot->value : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

const VsPlot *vs_chart_plot(VsChart *self)
{
    return self->plot;
}
