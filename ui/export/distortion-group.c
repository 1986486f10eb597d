#include "ui/export/distortion-group.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/widgets.h"

struct _VsDistortionGroup {
    AdwPreferencesGroup parent_instance;
    AdwActionRow *lack_row, *frames_row, *pixels_row;
    GtkSpinButton *max_score, *ignore_from;
    GtkSwitch *leaves_out, *ignores;
    VsScoreWatch *watch;
};

G_DEFINE_FINAL_TYPE(VsDistortionGroup, vs_distortion_group, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

static float level_of(GtkSpinButton *button)
{
    return (float)(round(100 * gtk_spin_button_get_value(button)) / 100);
}

/* Each row says what it would do, whether it is on or not. */
static void show_effects(VsDistortionGroup *self, const VsScores *scores)
{
    VsDistortionFilter filter = {level_of(self->max_score), level_of(self->ignore_from)};
    VsFilterEffect effect = vs_filter_effect(filter, scores);
    g_autofree char *frames = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u of %u frame", "%u of %u frames", effect.frames),
        effect.above, effect.frames);
    filter.max_score = vs_distortion_group_filter(self).max_score;
    effect = vs_filter_effect(filter, scores);
    g_autofree char *pixels =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%.1f%% of pixels, in %u frame",
                                    "%.1f%% of pixels, in %u frames", effect.marked),
                        100 * effect.marked_share, effect.marked);
    adw_action_row_set_subtitle(self->frames_row, frames);
    adw_action_row_set_subtitle(self->pixels_row, pixels);
}

static void refresh(VsDistortionGroup *self)
{
    if (!self->watch)
        return;
    const VsRunScores *found = vs_score_watch_get(self->watch);
    const VsScores *scores = vs_distortion_group_scores(self);
    gboolean on = vs_filter_is_on(vs_distortion_group_filter(self));
    const char *lack = found->scores ? _("Only some of the run's frames have been scored")
                                     : _("Looking for scores…");
    adw_action_row_set_subtitle(self->lack_row, found->lack ? found->lack->message : lack);
    vs_widget_set_style(GTK_WIDGET(self->lack_row), "warning", on);
    gtk_widget_set_visible(GTK_WIDGET(self->lack_row), !scores);
    gtk_widget_set_visible(GTK_WIDGET(self->frames_row), scores || on);
    gtk_widget_set_visible(GTK_WIDGET(self->pixels_row), scores || on);
    adw_action_row_set_subtitle(self->frames_row, "");
    adw_action_row_set_subtitle(self->pixels_row, "");
    if (scores)
        show_effects(self, scores);
    g_signal_emit(self, changed_signal, 0);
}

static void vs_distortion_group_dispose(GObject *object)
{
    g_clear_object(&VS_DISTORTION_GROUP(object)->watch);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_DISTORTION_GROUP);
    G_OBJECT_CLASS(vs_distortion_group_parent_class)->dispose(object);
}

static void vs_distortion_group_class_init(VsDistortionGroupClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_distortion_group_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("distortion-group.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, lack_row);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, frames_row);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, pixels_row);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, max_score);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, ignore_from);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, leaves_out);
    gtk_widget_class_bind_template_child(widget_class, VsDistortionGroup, ignores);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
}

static void vs_distortion_group_init(VsDistortionGroup *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_value(self->max_score, VS_DISTORTION_LIMIT);
    gtk_spin_button_set_value(self->ignore_from, VS_DISTORTION_LIMIT);
}

void vs_distortion_group_follow(VsDistortionGroup *self, VsScoreWatch *watch)
{
    self->watch = g_object_ref(watch);
    g_signal_connect_object(watch, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
}

VsDistortionFilter vs_distortion_group_filter(VsDistortionGroup *self)
{
    return (VsDistortionFilter){
        gtk_switch_get_active(self->leaves_out) ? level_of(self->max_score) : 0,
        gtk_switch_get_active(self->ignores) ? level_of(self->ignore_from) : 0};
}

VsScores *vs_distortion_group_scores(VsDistortionGroup *self)
{
    VsScores *scores = vs_score_watch_get(self->watch)->scores;
    return scores && vs_scores_are_complete(scores) ? scores : NULL;
}
