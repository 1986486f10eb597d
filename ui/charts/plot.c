#include "ui/charts/plot.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void clear_series(gpointer series)
{
    g_free(((VsSeries *)series)->name);
    g_array_unref(((VsSeries *)series)->points);
}

VsPlot *vs_plot_new(const char *title, int steps, GArray *marks)
{
    VsPlot *plot = g_new(VsPlot, 1);
    *plot = (VsPlot){.title = g_strdup(title),
                     .steps = MAX(steps, 1),
                     .series = g_array_new(FALSE, FALSE, sizeof(VsSeries)),
                     .marks = g_array_ref(marks)};
    g_array_set_clear_func(plot->series, clear_series);
    return plot;
}

void vs_plot_free(VsPlot *plot)
{
    g_free(plot->title);
    g_free(plot->value);
    g_array_unref(plot->series);
    g_array_unref(plot->marks);
    g_free(plot);
}

void vs_plot_add_series(VsPlot *plot, const char *name, int style)
{
    VsSeries series = {g_strdup(name), style, g_array_new(FALSE, FALSE, sizeof(graphene_point_t))};
    g_array_append_val(plot->series, series);
}

void vs_plot_add_point(VsPlot *plot, int step, double value)
{
    graphene_point_t point = {(float)step, (float)value};
    if (isfinite(value))
        g_array_append_val(g_array_index(plot->series, VsSeries, plot->series->len - 1).points,
                           point);
}

char *vs_plot_value_text(const VsPlot *plot, double value)
{
    return plot->percent ? g_strdup_printf(_("%.1f%%"), 100 * value)
                         : g_strdup_printf("%#.3g", value);
}

char *vs_plot_text_at(const VsPlot *plot, double step)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < plot->series->len; i++) {
        const VsSeries *series = &g_array_index(plot->series, VsSeries, i);
        const graphene_point_t *points = (const graphene_point_t *)series->points->data;
        if (series->points->len == 0)
            continue;
        guint near = 0;
        for (guint j = 1; j < series->points->len; j++)
            if (fabs(points[j].x - step) < fabs(points[near].x - step))
                near = j;
        g_autofree char *value = vs_plot_value_text(plot, points[near].y);
        g_string_append_printf(text, _("%s: %s at step %.0f"), series->name, value, points[near].x);
        g_string_append_c(text, '\n');
    }
    return text->len > 0 ? g_strdup(g_strchomp(text->str)) : NULL;
}
