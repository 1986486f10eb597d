#include "ui/train/slider-row.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/widgets.h"

/* A drag is recorded as one change, not as every value that it passed. */
enum { REST_MS = 350, SLIDER_STEPS = 100 };

struct _VsSliderRow {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkEditable *entry;
    GtkRange *scale;
    GtkLabel *refusal;
    GtkProgressBar *share;

    const VsSetting *setting;
    double top;           /* of the slider */
    VsSettings *settings; /* the run's, with the last request */
    char *followed;       /* the run's own value when it was last seen */
    guint rest_timer;
    double shown_share;
};

G_DEFINE_FINAL_TYPE(VsSliderRow, vs_slider_row, GTK_TYPE_BOX)

static guint change_requested_signal;

static void show_refusal(VsSliderRow *self, const char *message)
{
    vs_label_show(self->refusal, message);
    vs_widget_set_style(GTK_WIDGET(self->entry), "error", message != NULL);
}

static void show_value(VsSliderRow *self)
{
    gtk_editable_set_text(self->entry, vs_settings_text(self->settings, self->setting->name));
    gtk_range_set_value(self->scale, vs_settings_number(self->settings, self->setting->name));
    show_refusal(self, NULL);
}

static void on_entry_confirmed(VsSliderRow *self)
{
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    if (!self->settings)
        return;
    const char *name = self->setting->name;
    g_autoptr(VsSettings) changed = vs_settings_copy(self->settings);
    g_autoptr(GError) error = NULL;
    if (!vs_settings_set(changed, name, gtk_editable_get_text(self->entry), &error) ||
        !vs_settings_check(changed, &error)) {
        show_refusal(self, error->message);
        return;
    }
    gboolean is_new = vs_settings_number(changed, name) != vs_settings_number(self->settings, name);
    vs_settings_free(self->settings);
    self->settings = g_steal_pointer(&changed);
    show_value(self);
    if (is_new)
        g_signal_emit(self, change_requested_signal, 0, name,
                      vs_settings_text(self->settings, name));
}

/* What was typed and never confirmed may be half a number, so it must not reach the run. */
static void on_entry_left(VsSliderRow *self)
{
    if (self->settings && !self->rest_timer)
        show_value(self);
}

static void on_slider_rested(gpointer data)
{
    VsSliderRow *self = data;
    self->rest_timer = 0;
    on_entry_confirmed(self);
}

static gboolean on_slider_moved(VsSliderRow *self, G_GNUC_UNUSED GtkScrollType scroll, double value)
{
    const VsSetting *setting = self->setting;
    double step = self->top / SLIDER_STEPS;
    value = CLAMP(round(value / step) * step, setting->minimum, self->top);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, setting->type == VS_SETTING_INTEGER ? "%.0f" : "%.4g",
                    value);
    gtk_editable_set_text(self->entry, text);
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    self->rest_timer = g_timeout_add_once(REST_MS, on_slider_rested, self);
    return GDK_EVENT_PROPAGATE;
}

static void vs_slider_row_dispose(GObject *object)
{
    VsSliderRow *self = VS_SLIDER_ROW(object);
    vs_slider_row_reset(self);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SLIDER_ROW);
    G_OBJECT_CLASS(vs_slider_row_parent_class)->dispose(object);
}

static void vs_slider_row_class_init(VsSliderRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_slider_row_dispose;
    change_requested_signal = vs_signal_new(klass, "change-requested", 2);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("slider-row.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsSliderRow, title);
    gtk_widget_class_bind_template_child(widget_class, VsSliderRow, entry);
    gtk_widget_class_bind_template_child(widget_class, VsSliderRow, scale);
    gtk_widget_class_bind_template_child(widget_class, VsSliderRow, refusal);
    gtk_widget_class_bind_template_child(widget_class, VsSliderRow, share);
    gtk_widget_class_bind_template_callback(widget_class, on_entry_confirmed);
    gtk_widget_class_bind_template_callback(widget_class, on_entry_left);
    gtk_widget_class_bind_template_callback(widget_class, on_slider_moved);
}

/* A wheel that scrolls the page must not retune the run when the pointer crosses a slider. */
static void ignore_wheel(GtkWidget *scale)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(scale);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller),
                                                       GTK_PHASE_NONE);
    }
}

static void vs_slider_row_init(VsSliderRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->shown_share = NAN;
    ignore_wheel(GTK_WIDGET(self->scale));
}

static void set_top(VsSliderRow *self, double top)
{
    self->top = top;
    gtk_range_set_range(self->scale, self->setting->minimum, top);
    gtk_range_set_increments(self->scale, top / SLIDER_STEPS, 10 * top / SLIDER_STEPS);
}

/* A method's own default may lie above the range that suits the others. */
static void fit_to_method(VsSliderRow *self, const VsSettings *settings)
{
    g_autoptr(VsSettings) defaults =
        vs_settings_new(vs_settings_method(settings), vs_settings_preset(settings), NULL);
    set_top(self, MAX(self->setting->slider_maximum,
                      2 * vs_settings_number(defaults, self->setting->name)));
}

VsSliderRow *vs_slider_row_new(const VsSetting *setting)
{
    VsSliderRow *self = g_object_new(VS_TYPE_SLIDER_ROW, "name", setting->name, NULL);
    self->setting = setting;
    gtk_label_set_text(self->title, _(setting->title));
    g_autofree char *tip = g_strdup_printf("%s: %s", setting->name, _(setting->help));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), tip);
    set_top(self, setting->slider_maximum);
    return self;
}

void vs_slider_row_follow(VsSliderRow *self, const VsSettings *settings, gboolean steerable)
{
    gtk_widget_set_sensitive(GTK_WIDGET(self->entry), steerable);
    gtk_widget_set_sensitive(GTK_WIDGET(self->scale), steerable);
    gboolean used = vs_settings_uses(settings, self->setting->name);
    gtk_widget_set_visible(GTK_WIDGET(self), used);
    if (!used || self->rest_timer ||
        !g_set_str(&self->followed, vs_settings_text(settings, self->setting->name)))
        return;
    g_clear_pointer(&self->settings, vs_settings_free);
    self->settings = vs_settings_copy(settings);
    fit_to_method(self, settings);
    show_value(self);
}

void vs_slider_row_show_share(VsSliderRow *self, double share)
{
    gtk_widget_set_visible(GTK_WIDGET(self->share), !isnan(share));
    if (isnan(share) || share == self->shown_share)
        return;
    g_autofree char *text = g_strdup_printf(_("%.0f%% of gradient"), 100 * share);
    gtk_progress_bar_set_text(self->share, text);
    gtk_progress_bar_set_fraction(self->share, share);
    self->shown_share = share;
}

void vs_slider_row_reset(VsSliderRow *self)
{
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    g_clear_pointer(&self->settings, vs_settings_free);
    g_clear_pointer(&self->followed, g_free);
}
