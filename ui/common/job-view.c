#include "ui/common/job-view.h"

#include <glib/gi18n-lib.h>

#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsJobView {
    GtkBox parent_instance;
    GtkProgressBar *bar;
    VsJob *job;
    gulong progress_handler;
};

G_DEFINE_FINAL_TYPE(VsJobView, vs_job_view, GTK_TYPE_BOX)

static void show_progress(VsJobView *self)
{
    VsProgress progress = vs_job_progress(self->job);
    g_autoptr(GString) text = g_string_new(progress.activity ? progress.activity : _("Starting…"));
    if (progress.total > 0)
        vs_append_part(text, _("%u of %u"), progress.done, progress.total);
    if (progress.seconds_left >= 0) {
        g_autofree char *duration = vs_duration_text(progress.seconds_left);
        vs_append_part(text, _("%s left"), duration);
    }
    gtk_progress_bar_set_text(self->bar, text->str);
    gtk_progress_bar_set_fraction(self->bar, (double)progress.done / MAX(progress.total, 1));
}

static void cancel_action(VS_ACTION_ARGUMENTS)
{
    vs_job_cancel(VS_JOB_VIEW(widget)->job);
    gtk_widget_action_set_enabled(widget, "job.cancel", FALSE);
}

static void vs_job_view_dispose(GObject *object)
{
    vs_job_view_set_job(VS_JOB_VIEW(object), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_JOB_VIEW);
    G_OBJECT_CLASS(vs_job_view_parent_class)->dispose(object);
}

static void vs_job_view_class_init(VsJobViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_job_view_dispose;
    gtk_widget_class_install_action(widget_class, "job.cancel", NULL, cancel_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("job-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsJobView, bar);
}

static void vs_job_view_init(VsJobView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "job.");
}

void vs_job_view_set_job(VsJobView *self, VsJob *job)
{
    if (self->job == job)
        return;
    g_clear_signal_handler(&self->progress_handler, self->job);
    g_set_object(&self->job, job);
    gtk_widget_set_visible(GTK_WIDGET(self), job != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "job.cancel", job != NULL);
    if (!job)
        return;
    self->progress_handler =
        g_signal_connect_swapped(job, "progress", G_CALLBACK(show_progress), self);
    show_progress(self);
}
