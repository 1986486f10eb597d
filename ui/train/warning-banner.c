#include "ui/train/warning-banner.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/train-settings.h"
#include "ui/shortcuts.h"
#include "ui/train/run-history.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsWarningBanner {
    GtkBox parent_instance;
    GtkLabel *message, *done;
    GtkButton *advice_button;
    char *setting, *value;
};

G_DEFINE_FINAL_TYPE(VsWarningBanner, vs_warning_banner, GTK_TYPE_BOX)

static guint advice_taken_signal;

/* A rate that is lowered after a collapse does not bring back what was lost. */
gboolean vs_advice_takes_fork(VsRunItem *item, const VsWarning *warning)
{
    return !vs_run_item_is_live(item) || !vs_setting_find(warning->setting)->live ||
           (warning->trouble == VS_TROUBLE_COLLAPSE && !warning->raise);
}

static gboolean is_followed(const VsWarning *warning, const VsSettings *settings)
{
    const char *present = vs_settings_text(settings, warning->setting);
    double beyond = g_ascii_strtod(present, NULL) - g_ascii_strtod(warning->suggested, NULL);
    return g_str_equal(present, warning->suggested) || (warning->raise ? beyond > 0 : beyond < 0);
}

void vs_warning_banner_show(VsWarningBanner *self, VsRunItem *item, VsTrouble trouble)
{
    const VsRunSnapshot *run = vs_run_item_trained(item);
    const VsWarning *warning = run ? vs_run_monitor_warning(run->measured->monitor, trouble) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self), warning != NULL);
    if (!warning)
        return;
    vs_label_show(self->message, warning->message);

    g_autoptr(VsSettings) settings = vs_run_present_settings(run);
    /* Another seed helps only from the first step: a fork keeps the weights that went wrong. */
    gboolean advises =
        vs_fork_may_change(settings, warning->setting) && !g_str_equal(warning->setting, "seed");
    gboolean followed = advises && is_followed(warning, settings);
    vs_button_offer(GTK_WIDGET(self), GTK_WIDGET(self->advice_button), advises && !followed, TRUE);
    vs_label_show(self->done, NULL);
    if (!advises)
        return;
    g_set_str(&self->setting, warning->setting);
    g_set_str(&self->value, warning->suggested);
    const char *title = vs_setting_title(warning->setting);
    g_autofree char *offer = g_strdup_printf(
        vs_advice_takes_fork(item, warning) ? _("Fork with %s %s…") : _("Set %s to %s"), title,
        warning->suggested);
    gtk_button_set_label(self->advice_button, offer);
    if (followed)
        vs_label_printf(self->done, _("%s is now %s"), title,
                        vs_settings_text(settings, warning->setting));
}

static void follow_action(VS_ACTION_ARGUMENTS)
{
    VsWarningBanner *self = VS_WARNING_BANNER(widget);
    g_signal_emit(self, advice_taken_signal, 0, self->setting, self->value);
}

static void vs_warning_banner_dispose(GObject *object)
{
    g_clear_pointer(&VS_WARNING_BANNER(object)->setting, g_free);
    g_clear_pointer(&VS_WARNING_BANNER(object)->value, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_WARNING_BANNER);
    G_OBJECT_CLASS(vs_warning_banner_parent_class)->dispose(object);
}

static void vs_warning_banner_class_init(VsWarningBannerClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_warning_banner_dispose;
    advice_taken_signal = vs_signal_new(klass, "advice-taken", 2);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
    gtk_widget_class_install_action(widget_class, "warning.follow", NULL, follow_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("warning-banner.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsWarningBanner, message);
    gtk_widget_class_bind_template_child(widget_class, VsWarningBanner, done);
    gtk_widget_class_bind_template_child(widget_class, VsWarningBanner, advice_button);
}

static void vs_warning_banner_init(VsWarningBanner *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "warning.");
}
