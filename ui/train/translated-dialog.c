#include "ui/train/translated-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/datasets/paths.h"
#include "app/jobs/add-translated.h"
#include "engine/base/file.h"
#include "ui/common/folder-row.h"
#include "ui/common/job-view.h"
#include "ui/model/job-slot.h"
#include "ui/widgets.h"

enum { MOST_LISTED = 50 };

struct _VsTranslatedDialog {
    AdwDialog parent_instance;
    GtkWidget *form, *add_button, *done_button;
    VsFolderRow *folder_row;
    GtkEditable *name_row;
    VsJobView *job_view;
    GtkLabel *verdict, *notes, *details;

    VsStudy *study;
    VsJob *job;
};

G_DEFINE_FINAL_TYPE(VsTranslatedDialog, vs_translated_dialog, ADW_TYPE_DIALOG)

static char *chosen_name(VsTranslatedDialog *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
}

static void show_verdict(VsTranslatedDialog *self, const char *text, gboolean is_error)
{
    vs_label_show(self->verdict, text);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "error", is_error);
}

static void check(VsTranslatedDialog *self)
{
    g_autofree char *name = chosen_name(self);
    g_autoptr(GError) error = NULL;
    gboolean valid = vs_run_name_check(name, &error);
    const VsRunItem *other = valid && self->study ? vs_study_find_run(self->study, name) : NULL;
    gboolean renews = other && other->snapshot && other->snapshot->imported;

    if (other && !renews)
        show_verdict(self, _("A trained run has this name."), TRUE);
    else if (renews)
        show_verdict(self, _("This folder’s pictures replace those of the run."), FALSE);
    else
        show_verdict(self, valid || !*name ? NULL : error->message, TRUE);
    gtk_widget_set_sensitive(self->add_button, valid && (!other || renews) &&
                                                   vs_folder_row_get_path(self->folder_row));
}

static char *details_text(const VsAddTranslatedResult *result)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(result->unmatched->len, MOST_LISTED); i++) {
        const VsProblem *problem = result->unmatched->pdata[i];
        g_string_append_printf(text, "%s: %s\n", vs_file_label(vs_path_name(problem->path)),
                               problem->cause);
    }
    for (guint i = 0; i < MIN(result->missing->len, MOST_LISTED); i++) {
        g_string_append_printf(text, _("%s has no translation"), (char *)result->missing->pdata[i]);
        g_string_append_c(text, '\n');
    }
    if (MAX(result->unmatched->len, result->missing->len) > MOST_LISTED)
        g_string_append(text, "…");
    return g_strchomp(g_string_free(text, FALSE));
}

static void on_note(VsTranslatedDialog *self, const char *note)
{
    g_autofree char *all = g_strjoin("\n", gtk_label_get_text(self->notes), note, NULL);

    vs_label_show(self->notes, g_strchug(all));
}

static void on_finished(gpointer owner, VsJob *job)
{
    VsTranslatedDialog *self = owner;
    const GError *error = vs_job_error(job);

    vs_job_view_set_job(self->job_view, NULL);
    gtk_widget_set_sensitive(self->form, error != NULL);
    gtk_widget_set_visible(error ? self->add_button : self->done_button, TRUE);
    if (error) {
        show_verdict(self, vs_job_was_cancelled(job) ? NULL : error->message, TRUE);
        return;
    }

    g_autofree char *name = chosen_name(self);
    g_autofree char *summary = vs_add_translated_summary(vs_add_translated_job_result(job));
    g_autofree char *details = details_text(vs_add_translated_job_result(job));

    show_verdict(self, summary, FALSE);
    vs_label_show(self->details, *details ? details : NULL);
    gtk_widget_grab_focus(self->done_button);
    vs_study_select_run(self->study, name);
}

static void on_add(VsTranslatedDialog *self)
{
    g_autofree char *name = chosen_name(self);
    VsJob *job = vs_add_translated_job_new(vs_study_folder(self->study), name,
                                           vs_folder_row_get_path(self->folder_row));

    gtk_label_set_text(self->notes, "");
    gtk_widget_set_visible(GTK_WIDGET(self->notes), FALSE);
    show_verdict(self, NULL, FALSE);
    gtk_widget_set_sensitive(self->form, FALSE);
    gtk_widget_set_visible(self->add_button, FALSE);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_view_set_job(self->job_view, job);
    vs_job_slot_start(&self->job, job, on_finished, self);
}

static void vs_translated_dialog_dispose(GObject *object)
{
    VsTranslatedDialog *self = VS_TRANSLATED_DIALOG(object);

    vs_job_slot_abandon(&self->job);
    g_clear_object(&self->study);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_TRANSLATED_DIALOG);
    G_OBJECT_CLASS(vs_translated_dialog_parent_class)->dispose(object);
}

static void vs_translated_dialog_class_init(VsTranslatedDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = vs_translated_dialog_dispose;
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("translated-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, form);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, folder_row);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, notes);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, details);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, add_button);
    gtk_widget_class_bind_template_child(widget_class, VsTranslatedDialog, done_button);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_add);
    gtk_widget_class_bind_template_callback_full(widget_class, "close",
                                                 G_CALLBACK(adw_dialog_close));
}

static void vs_translated_dialog_init(VsTranslatedDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_job_view_set_job(self->job_view, NULL);
}

AdwDialog *vs_translated_dialog_new(VsStudy *study, const VsRunSnapshot *run)
{
    VsTranslatedDialog *self = g_object_new(VS_TYPE_TRANSLATED_DIALOG, NULL);
    g_autofree char *name = run ? g_strdup(run->name) : vs_study_free_run_name(study);

    self->study = g_object_ref(study);
    gtk_editable_set_text(self->name_row, name);
    if (run)
        vs_folder_row_set_path(self->folder_row, run->imported_from);
    return ADW_DIALOG(self);
}
