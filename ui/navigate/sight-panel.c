#include "ui/navigate/sight-panel.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/navigate/anatomy.h"
#include "app/navigate/depth-job.h"
#include "ui/common/job-view.h"
#include "ui/model/job-slot.h"
#include "ui/navigate/path-map.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsSightPanel {
    GtkBox parent_instance;
    VsPathMap *map;
    GtkLabel *place_text, *depth_text;
    GtkWidget *train_button;
    VsJobView *job_view;

    VsStudy *study;
    VsJob *training;
    gboolean trainable;
};

G_DEFINE_FINAL_TYPE(VsSightPanel, vs_sight_panel, GTK_TYPE_BOX)

static guint trained_signal;

static char *describe_place(const VsSight *sight)
{
    const VsMatch *match = &sight->match;
    if (!match->frame)
        return g_strdup(sight->no_place);
    GString *text = g_string_new(NULL);
    if (sight->true_pose) {
        const double miss = vs_pose_distance(match->pose, sight->true_pose);
        g_string_append_printf(text,
                               miss < VS_REGISTERED_MM ? _("%.1f mm off: within %.0f mm\n")
                                                       : _("%.1f mm off: not within %.0f mm\n"),
                               miss, VS_REGISTERED_MM);
    }
    g_string_append_printf(text, _("At %.1f, %.1f, %.1f mm\nFrame %s\nMatch %.2f, by %s"),
                           match->pose[3], match->pose[7], match->pose[11], match->frame->name,
                           match->score, sight->retrieval);
    return g_string_free(text, FALSE);
}

static char *describe_depth(const VsSight *sight)
{
    if (!sight->depth)
        return g_strdup(sight->no_depth);
    if (!sight->depth_error || isnan(sight->miss.abs_rel))
        return g_strdup(_("This frame has no true depth to compare with."));
    return g_strdup_printf(_("AbsRel %.3f · RMSE %.1f mm"), sight->miss.abs_rel, sight->miss.rmse);
}

static void show_training(VsSightPanel *self)
{
    vs_button_offer(GTK_WIDGET(self), self->train_button, self->trainable && !self->training, TRUE);
    vs_job_view_set_job(self->job_view, self->training);
}

static void on_trained(gpointer owner, VsJob *job)
{
    VsSightPanel *self = owner;
    self->trainable = vs_job_error(job) != NULL;
    show_training(self);
    if (!vs_job_error(job))
        g_signal_emit(self, trained_signal, 0);
    else if (!vs_job_was_cancelled(job))
        vs_show_failure(owner, _("Could Not Train the Depth Network"), vs_job_error(job)->message);
}

static void train_action(VS_ACTION_ARGUMENTS)
{
    VsSightPanel *self = VS_SIGHT_PANEL(widget);
    VsJob *job = vs_depth_job_new(vs_study_engine(self->study), vs_study_folder(self->study),
                                  &(VsSegmentOptions){0});
    g_signal_connect_object(job, "note", G_CALLBACK(vs_show_toast), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->training, job, on_trained, self);
    show_training(self);
}

static void vs_sight_panel_dispose(GObject *object)
{
    VsSightPanel *self = VS_SIGHT_PANEL(object);
    vs_job_slot_abandon(&self->training);
    g_clear_object(&self->study);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SIGHT_PANEL);
    G_OBJECT_CLASS(vs_sight_panel_parent_class)->dispose(object);
}

static void vs_sight_panel_class_init(VsSightPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_sight_panel_dispose;
    trained_signal = vs_signal_new(klass, "trained", 0);
    g_type_ensure(VS_TYPE_PATH_MAP);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_install_action(widget_class, "sight.train", NULL, train_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("sight-panel.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsSightPanel, map);
    gtk_widget_class_bind_template_child(widget_class, VsSightPanel, place_text);
    gtk_widget_class_bind_template_child(widget_class, VsSightPanel, depth_text);
    gtk_widget_class_bind_template_child(widget_class, VsSightPanel, train_button);
    gtk_widget_class_bind_template_child(widget_class, VsSightPanel, job_view);
}

static void vs_sight_panel_init(VsSightPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "sight.");
    show_training(self);
}

void vs_sight_panel_attach(VsSightPanel *self, VsStudy *study)
{
    g_set_object(&self->study, study);
}

void vs_sight_panel_show(VsSightPanel *self, const VsFedSight *fed, const char *activity)
{
    const VsSight *sight = fed ? fed->sight : NULL;
    const GError *error = fed ? vs_job_error(fed->job) : NULL;
    const char *instead = error ? error->message : activity;
    g_autofree char *place = sight ? describe_place(sight) : g_strdup(instead);
    g_autofree char *depth = sight ? describe_depth(sight) : NULL;
    vs_path_map_show(self->map, fed);
    gtk_label_set_text(self->place_text, place ? place : "…");
    vs_widget_set_style(GTK_WIDGET(self->place_text), "error", error != NULL);
    gtk_label_set_text(self->depth_text, depth ? depth : "…");
    self->trainable = sight ? sight->trainable : self->trainable;
    show_training(self);
}
