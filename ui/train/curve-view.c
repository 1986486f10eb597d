#include "ui/train/curve-view.h"

#include <glib/gi18n-lib.h>

#include "ui/charts/chart.h"
#include "ui/charts/series-style.h"
#include "ui/shortcuts.h"
#include "ui/train/run-history.h"
#include "ui/train/run-plots.h"
#include "ui/widgets.h"

struct _VsCurveView {
    GtkBox parent_instance;
    VsTimeline *timeline;
    GtkWidget *best_button, *present_button;
    GtkLabel *note;
    GtkGrid *charts;
    GtkBox *legend;

    GPtrArray *runs; /* VsRunSnapshot */
    GArray *marks;
    VsPlotKind kind;
    char *legend_names;
};

G_DEFINE_FINAL_TYPE(VsCurveView, vs_curve_view, GTK_TYPE_BOX)

enum { PROP_KIND = 1 };
static guint moved_signal;

/* Only the terms of one run need it. Several runs have theirs in the table of differences. */
static void show_legend(VsCurveView *self, const VsPlot *plot)
{
    guint count =
        plot && self->runs->len == 1 && self->kind == VS_PLOT_SHARES ? plot->series->len : 0;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(names, "%s\n", g_array_index(plot->series, VsSeries, i).name);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), count > 0);
    if (!g_set_str(&self->legend_names, names->str))
        return;
    vs_widget_remove_children(GTK_WIDGET(self->legend));
    for (guint i = 0; i < count; i++) {
        const VsSeries *series = &g_array_index(plot->series, VsSeries, i);
        gtk_box_append(self->legend, vs_series_key_new(series->style, series->name));
    }
}

/* Two rows fit below the pictures, so more charts make more columns, up to a point. */
static int count_columns(int charts)
{
    return charts <= 3 ? MAX(charts, 1) : MIN((charts + 1) / 2, 4);
}

static void show_charts(VsCurveView *self)
{
    g_autoptr(GString) note = g_string_new(NULL);
    g_autoptr(GPtrArray) plots = vs_run_plots(self->runs, self->kind, self->marks, note);
    vs_label_show(self->note, note->len > 0 ? note->str : NULL);
    show_legend(self, plots->len > 0 ? plots->pdata[0] : NULL);

    int count = (int)plots->len, columns = count_columns(count), present = 0;
    GtkWidget *grid = GTK_WIDGET(self->charts);
    for (GtkWidget *chart = gtk_widget_get_first_child(grid); chart;
         chart = gtk_widget_get_next_sibling(chart))
        present++;
    if (present != count) {
        vs_widget_remove_children(grid);
        for (int i = 0; i < count; i++)
            gtk_grid_attach(self->charts, g_object_new(VS_TYPE_CHART, NULL), i % columns,
                            i / columns, 1, 1);
    }
    for (int i = 0; i < count; i++)
        vs_chart_show(VS_CHART(gtk_grid_get_child_at(self->charts, i % columns, i / columns)),
                      plots->pdata[i], vs_timeline_step(self->timeline));

    int best = self->runs->len == 1
                   ? ((VsRunSnapshot *)self->runs->pdata[0])->measured->monitor->best_step
                   : 0;
    int shown = MIN(vs_timeline_step(self->timeline), vs_runs_steps(self->runs));
    gtk_widget_set_visible(self->best_button, best > 0 && best != shown);
    gtk_widget_set_visible(self->present_button, vs_timeline_step(self->timeline) != VS_PRESENT);
}

static void on_moved(VsCurveView *self)
{
    show_charts(self);
    g_signal_emit(self, moved_signal, 0);
}

static void on_best_clicked(VsCurveView *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self->timeline), "timeline.best", NULL);
}

static void on_present_clicked(VsCurveView *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self->timeline), "timeline.present", NULL);
}

static void vs_curve_view_get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                                       G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_int(value, (int)VS_CURVE_VIEW(object)->kind);
}

static void vs_curve_view_set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                                       G_GNUC_UNUSED GParamSpec *pspec)
{
    VS_CURVE_VIEW(object)->kind = g_value_get_int(value);
    show_charts(VS_CURVE_VIEW(object));
}

static void vs_curve_view_dispose(GObject *object)
{
    VsCurveView *self = VS_CURVE_VIEW(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_CURVE_VIEW);
    g_clear_pointer(&self->runs, g_ptr_array_unref);
    g_clear_pointer(&self->marks, g_array_unref);
    g_clear_pointer(&self->legend_names, g_free);
    G_OBJECT_CLASS(vs_curve_view_parent_class)->dispose(object);
}

static void vs_curve_view_class_init(VsCurveViewClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->dispose = vs_curve_view_dispose;
    object_class->get_property = vs_curve_view_get_property;
    object_class->set_property = vs_curve_view_set_property;
    g_object_class_install_property(object_class, PROP_KIND,
                                    g_param_spec_int("kind", NULL, NULL, 0, VS_PLOT_KINDS - 1, 0,
                                                     G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_install_property_action(widget_class, "curves.kind", "kind");
    moved_signal = vs_signal_new(klass, "moved", 0);

    g_type_ensure(VS_TYPE_TIMELINE);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("curve-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, timeline);
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, best_button);
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, present_button);
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, note);
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, charts);
    gtk_widget_class_bind_template_child(widget_class, VsCurveView, legend);
    gtk_widget_class_bind_template_callback(widget_class, on_moved);
    gtk_widget_class_bind_template_callback(widget_class, on_best_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_present_clicked);
}

static void vs_curve_view_init(VsCurveView *self)
{
    self->runs = g_ptr_array_new_with_free_func((GDestroyNotify)vs_run_snapshot_unref);
    self->marks = vs_step_marks_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "curves.");
}

void vs_curve_view_show(VsCurveView *self, const GPtrArray *runs)
{
    if (runs->len > 0 && runs->len == self->runs->len &&
        memcmp(runs->pdata, self->runs->pdata, runs->len * sizeof(gpointer)) == 0)
        return;
    g_ptr_array_set_size(self->runs, 0);
    g_array_unref(self->marks);
    self->marks = vs_runs_marks(runs);
    g_autoptr(GString) subject = g_string_new(NULL);
    g_autoptr(GArray) previews = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < runs->len; i++) {
        VsRunSnapshot *run = runs->pdata[i];
        g_ptr_array_add(self->runs, vs_run_snapshot_ref(run));
        vs_run_add_preview_steps(run, previews);
        g_string_append_printf(subject, "%s/%s/", run->name, run->record->lineage.id);
    }
    vs_timeline_show(self->timeline, subject->str, vs_runs_steps(runs), self->marks, previews);
    show_charts(self);
}

int vs_curve_view_step(VsCurveView *self)
{
    return vs_timeline_step(self->timeline);
}
