#include "ui/train/tuning-panel.h"

#include <glib/gi18n-lib.h>

#include "ui/train/run-history.h"
#include "ui/train/run-plots.h"
#include "ui/train/slider-row.h"
#include "ui/widgets.h"

struct _VsTuningPanel {
    GtkBox parent_instance;
    GtkLabel *hint;
    GtkWidget *sliders;
    GtkLabel *notes, *changes, *all_settings;
    VsRunItem *item;
    gboolean steerable;
    guint failed_orders;
};

G_DEFINE_FINAL_TYPE(VsTuningPanel, vs_tuning_panel, GTK_TYPE_BOX)

static guint change_requested_signal;

static void on_change_requested(VsTuningPanel *self, const char *name, const char *text)
{
    if (vs_run_item_is_live(self->item))
        g_signal_emit(self, change_requested_signal, 0, name, text);
}

/* Warnings have their banner, and what is tracked is told above its curves. */
static char *notes_text(const VsRunItem *item)
{
    const VsRunMonitor *monitor = item->snapshot ? item->snapshot->measured->monitor : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < item->notes->len; i++) {
        const char *note = item->notes->pdata[i];
        gboolean told = monitor && g_strcmp0(monitor->tracking_note, note) == 0;
        for (guint j = 0; monitor && j < monitor->warnings->len; j++)
            told |= g_str_has_suffix(note, g_array_index(monitor->warnings, VsWarning, j).message);
        if (!told)
            g_string_append_printf(text, "%s\n\n", note);
    }
    return text->len > 0 ? g_strdup(g_strchomp(text->str)) : NULL;
}

static gboolean is_advised(const VsRunSnapshot *run, const char *setting)
{
    for (VsTrouble trouble = 0; trouble < VS_TROUBLE_COUNT; trouble++) {
        const VsWarning *warning = vs_run_monitor_warning(run->measured->monitor, trouble);
        if (warning && g_strcmp0(warning->setting, setting) == 0)
            return TRUE;
    }
    return FALSE;
}

/* As `--set` takes them. */
static char *settings_text(const VsSettings *settings)
{
    GString *text = g_string_new(NULL);
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);
    for (gsize i = 0; settings && i < count; i++)
        if (vs_settings_uses(settings, table[i].name))
            g_string_append_printf(text, "%s=%s\n", table[i].name,
                                   vs_settings_text(settings, table[i].name));
    return g_strchomp(g_string_free(text, FALSE));
}

void vs_tuning_panel_show(VsTuningPanel *self, VsRunItem *item)
{
    const VsRunSnapshot *run = vs_run_item_trained(item);
    g_autoptr(VsSettings) settings = run ? vs_run_present_settings(run) : NULL;
    gboolean steerable = vs_run_item_is_live(item);
    gboolean start_afresh = g_set_object(&self->item, item) || steerable != self->steerable ||
                            item->failed_orders != self->failed_orders;
    self->steerable = steerable;
    self->failed_orders = item->failed_orders;

    for (GtkWidget *row = gtk_widget_get_first_child(self->sliders); row;
         row = gtk_widget_get_next_sibling(row)) {
        if (start_afresh)
            vs_slider_row_reset(VS_SLIDER_ROW(row));
        if (!run)
            continue;
        const char *setting = gtk_widget_get_name(row);
        vs_slider_row_follow(VS_SLIDER_ROW(row), settings, steerable);
        vs_slider_row_show_share(VS_SLIDER_ROW(row), vs_run_share_of_weight(run, setting));
        vs_widget_set_style(row, "alarm", is_advised(run, setting));
    }
    gtk_widget_set_visible(self->sliders, run != NULL);
    vs_label_show(self->hint, steerable || !run
                                  ? _("A change acts from the next step. Confirm a typed value "
                                      "with Enter.")
                                  : _("They change while a run trains. To try other values, "
                                      "fork it."));
    g_autofree char *changes = run ? vs_run_history_text(run) : NULL;
    g_autofree char *notes = notes_text(item);
    g_autofree char *all_settings = settings_text(settings);
    vs_label_show(self->changes, changes);
    vs_label_show(self->notes, notes);
    vs_label_show(self->all_settings, all_settings);
}

VsRunItem *vs_tuning_panel_run(VsTuningPanel *self)
{
    return self->item;
}

static void vs_tuning_panel_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_TUNING_PANEL);
    G_OBJECT_CLASS(vs_tuning_panel_parent_class)->dispose(object);
    g_clear_object(&VS_TUNING_PANEL(object)->item);
}

static void vs_tuning_panel_class_init(VsTuningPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_tuning_panel_dispose;
    change_requested_signal = vs_signal_new(klass, "change-requested", 2);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("tuning-panel.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsTuningPanel, hint);
    gtk_widget_class_bind_template_child(widget_class, VsTuningPanel, sliders);
    gtk_widget_class_bind_template_child(widget_class, VsTuningPanel, notes);
    gtk_widget_class_bind_template_child(widget_class, VsTuningPanel, changes);
    gtk_widget_class_bind_template_child(widget_class, VsTuningPanel, all_settings);
}

static void vs_tuning_panel_init(VsTuningPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);
    for (gsize i = 0; i < count; i++) {
        if (!table[i].live || table[i].slider_maximum <= 0)
            continue;
        VsSliderRow *row = vs_slider_row_new(&table[i]);
        g_signal_connect_swapped(row, "change-requested", G_CALLBACK(on_change_requested), self);
        gtk_box_append(GTK_BOX(self->sliders), GTK_WIDGET(row));
    }
}
