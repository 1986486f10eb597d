#include "ui/train/comparison-view.h"

#include <glib/gi18n-lib.h>

#include "ui/shortcuts.h"
#include "ui/train/curve-view.h"
#include "ui/train/difference-table.h"
#include "ui/train/frame-row.h"
#include "ui/widgets.h"

struct _VsComparisonView {
    GtkBox parent_instance;
    GtkWidget *empty, *content;
    VsDifferenceTable *differences;
    GtkLabel *frame_number;
    VsFrameRow *frames;
    VsCurveView *curves;

    VsStudy *study;
    guint frame;
};

G_DEFINE_FINAL_TYPE(VsComparisonView, vs_comparison_view, GTK_TYPE_BOX)

static VsRunItem *run_at(VsStudy *study, guint position)
{
    g_autoptr(VsRunItem) item = g_list_model_get_item(G_LIST_MODEL(vs_study_runs(study)), position);
    return item; /* the list keeps it */
}

GPtrArray *vs_compared_runs(VsStudy *study)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; run_at(study, i); i++)
        if (run_at(study, i)->compared && vs_run_item_trained(run_at(study, i)))
            g_ptr_array_add(runs, run_at(study, i)->snapshot);
    return runs;
}

static guint count_frames(const GPtrArray *runs)
{
    guint count = 1;
    for (guint i = 0; i < runs->len; i++)
        count = MAX(count, g_strv_length(((VsRunSnapshot *)runs->pdata[i])->preview_sources));
    return count;
}

static void refresh(GtkWidget *view)
{
    VsComparisonView *self = VS_COMPARISON_VIEW(view);
    g_autoptr(GPtrArray) runs = vs_compared_runs(self->study);
    gtk_widget_set_visible(self->empty, runs->len < 2);
    gtk_widget_set_visible(self->content, runs->len >= 2);
    if (runs->len < 2)
        return;
    self->frame %= count_frames(runs);
    vs_label_printf(self->frame_number, _("Frame %u of %u"), self->frame + 1, count_frames(runs));
    vs_difference_table_show(self->differences, runs);
    vs_curve_view_show(self->curves, runs);
    vs_frame_row_show(self->frames, runs, self->frame, vs_curve_view_step(self->curves));
}

/* Its parent, or else its first fork, or else the nearest that was trained. */
static VsRunItem *find_counterpart(VsStudy *study, guint position)
{
    VsRunItem *item = run_at(study, position), *next = run_at(study, position + 1);
    if (vs_run_item_trained(item->parent))
        return item->parent;
    if (vs_run_item_trained(next) && next->parent == item)
        return next;
    for (guint i = position; i-- > 0;)
        if (vs_run_item_trained(run_at(study, i)))
            return run_at(study, i);
    return vs_run_item_trained(next) ? next : NULL;
}

/* So that the view has something to show at first sight. */
static void on_map(VsComparisonView *self)
{
    g_autoptr(GPtrArray) runs = vs_compared_runs(self->study);
    VsRunItem *item = vs_study_selected_run(self->study);
    if (runs->len >= 2 || !vs_run_item_trained(item))
        return;
    VsRunItem *other = find_counterpart(
        self->study, gtk_single_selection_get_selected(vs_study_runs(self->study)));
    if (other && (runs->len == 0 || item->compared))
        vs_study_compare(self->study, other, TRUE);
    vs_study_compare(self->study, item, TRUE);
}

static void frame_action(VS_ACTION_ARGUMENTS)
{
    VsComparisonView *self = VS_COMPARISON_VIEW(widget);
    g_autoptr(GPtrArray) runs = vs_compared_runs(self->study);
    self->frame += count_frames(runs) + g_variant_get_int32(target);
    refresh(widget);
}

static void tick_action(VS_ACTION_ARGUMENTS)
{
    VsStudy *study = VS_COMPARISON_VIEW(widget)->study;
    VsRunItem *item = vs_study_selected_run(study);
    if (vs_run_item_trained(item))
        vs_study_compare(study, item, !item->compared);
}

static void vs_comparison_view_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_COMPARISON_VIEW);
    G_OBJECT_CLASS(vs_comparison_view_parent_class)->dispose(object);
    g_clear_object(&VS_COMPARISON_VIEW(object)->study);
}

static void vs_comparison_view_class_init(VsComparisonViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_comparison_view_dispose;
    gtk_widget_class_install_action(widget_class, "comparison.frame", "i", frame_action);
    gtk_widget_class_install_action(widget_class, "comparison.tick", NULL, tick_action);
    g_type_ensure(VS_TYPE_CURVE_VIEW);
    g_type_ensure(VS_TYPE_DIFFERENCE_TABLE);
    g_type_ensure(VS_TYPE_FRAME_ROW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("comparison-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, empty);
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, content);
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, differences);
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, frame_number);
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, frames);
    gtk_widget_class_bind_template_child(widget_class, VsComparisonView, curves);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
}

static void vs_comparison_view_init(VsComparisonView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "comparison.");
}

GtkWidget *vs_comparison_view_new(VsStudy *study)
{
    VsComparisonView *self = g_object_new(VS_TYPE_COMPARISON_VIEW, NULL);
    self->study = g_object_ref(study);
    g_signal_connect_after(self, "map", G_CALLBACK(on_map), NULL);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
