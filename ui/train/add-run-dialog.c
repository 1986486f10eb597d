#include "ui/train/add-run-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/datasets/paths.h"
#include "app/jobs/add-run.h"
#include "app/jobs/add-translated.h"
#include "engine/base/file.h"
#include "ui/common/folder-row.h"
#include "ui/common/job-view.h"
#include "ui/model/job-slot.h"
#include "ui/widgets.h"

enum { MOST_LISTED = 50 };

struct _VsAddRunDialog {
    AdwDialog parent_instance;
    GtkWidget *form, *add_button, *done_button;
    VsFolderRow *folder_row;
    AdwComboRow *direction_row; /* its choices are the source domains */
    GtkEditable *name_row;
    VsJobView *job_view;
    GtkLabel *verdict, *notes, *details;

    VsStudy *study;
    VsRunSource source;
    char *suggested_name;
    VsJob *job;
};

G_DEFINE_FINAL_TYPE(VsAddRunDialog, vs_add_run_dialog, ADW_TYPE_DIALOG)

static char *chosen_name(VsAddRunDialog *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
}

static void show_verdict(VsAddRunDialog *self, const char *text, gboolean is_error)
{
    vs_label_show(self->verdict, text);
    vs_widget_set_style(GTK_WIDGET(self->verdict), "error", is_error);
}

static void check(VsAddRunDialog *self)
{
    g_autofree char *name = chosen_name(self);
    g_autoptr(GError) error = NULL;
    gboolean valid = vs_run_name_check(name, &error);
    const VsRunItem *other = valid && self->study ? vs_study_find_run(self->study, name) : NULL;
    gboolean translations = self->source == VS_FROM_TRANSLATIONS;
    gboolean renews = other && other->snapshot && other->snapshot->imported == translations;

    if (other && !renews)
        show_verdict(self,
                     translations ? _("A trained run has this name.")
                                  : _("Another run has this name."),
                     TRUE);
    else if (renews)
        show_verdict(self,
                     translations ? _("This folder’s pictures replace those of the run.")
                                  : _("If the folder is a later copy of the run that has this "
                                      "name, it refreshes that run."),
                     FALSE);
    else
        show_verdict(self, valid || !*name ? NULL : error->message, TRUE);
    gtk_widget_set_sensitive(self->add_button, valid && (!other || renews) &&
                                                   vs_folder_row_get_path(self->folder_row));
}

/* A run folder brings its name along, unless the user has typed one. */
static void on_folder_changed(VsAddRunDialog *self)
{
    const char *folder = vs_folder_row_get_path(self->folder_row);
    g_autofree char *name = chosen_name(self);

    if (folder && self->source == VS_FROM_RUN_FOLDER &&
        (!*name || g_strcmp0(name, self->suggested_name) == 0)) {
        g_free(self->suggested_name);
        self->suggested_name = g_filename_display_basename(folder);
        gtk_editable_set_text(self->name_row, self->suggested_name);
    }
    check(self);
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

static void on_note(VsAddRunDialog *self, const char *note)
{
    g_autofree char *all = g_strjoin("\n", gtk_label_get_text(self->notes), note, NULL);

    vs_label_show(self->notes, g_strchug(all));
}

static void show_translations(VsAddRunDialog *self, const VsAddTranslatedResult *result)
{
    g_autofree char *summary = vs_add_translated_summary(result);
    g_autofree char *details = details_text(result);

    show_verdict(self, summary, FALSE);
    vs_label_show(self->details, *details ? details : NULL);
}

static void show_added_run(VsAddRunDialog *self, const VsAddedRun *run)
{
    g_autofree char *summary =
        g_strdup_printf(run->refreshed ? _("Refreshed “%s”, which is at step %d of %d.")
                                       : _("Added “%s”, which is at step %d of %d."),
                        run->name, run->steps_done, run->steps);

    show_verdict(self, summary, FALSE);
}

static void on_finished(gpointer owner, VsJob *job)
{
    VsAddRunDialog *self = owner;
    const GError *error = vs_job_error(job);

    vs_job_view_set_job(self->job_view, NULL);
    gtk_widget_set_sensitive(self->form, error != NULL);
    gtk_widget_set_visible(error ? self->add_button : self->done_button, TRUE);
    if (error) {
        show_verdict(self, vs_job_was_cancelled(job) ? NULL : error->message, TRUE);
        return;
    }

    g_autofree char *name = chosen_name(self);

    if (self->source == VS_FROM_TRANSLATIONS)
        show_translations(self, vs_add_translated_job_result(job));
    else
        show_added_run(self, vs_add_run_job_result(job));
    gtk_widget_grab_focus(self->done_button);
    vs_study_select_run(self->study, name);
}

static void on_add(VsAddRunDialog *self)
{
    g_autofree char *name = chosen_name(self);
    const char *project = vs_study_folder(self->study);
    const char *folder = vs_folder_row_get_path(self->folder_row);
    VsJob *job = self->source == VS_FROM_TRANSLATIONS
                     ? vs_add_translated_job_new(project, name, folder,
                                                 adw_combo_row_get_selected(self->direction_row))
                     : vs_add_run_job_new(project, folder, name);

    gtk_label_set_text(self->notes, "");
    gtk_widget_set_visible(GTK_WIDGET(self->notes), FALSE);
    show_verdict(self, NULL, FALSE);
    gtk_widget_set_sensitive(self->form, FALSE);
    gtk_widget_set_visible(self->add_button, FALSE);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_view_set_job(self->job_view, job);
    vs_job_slot_start(&self->job, job, on_finished, self);
}

static void vs_add_run_dialog_dispose(GObject *object)
{
    VsAddRunDialog *self = VS_ADD_RUN_DIALOG(object);

    vs_job_slot_abandon(&self->job);
    g_clear_object(&self->study);
    g_clear_pointer(&self->suggested_name, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_ADD_RUN_DIALOG);
    G_OBJECT_CLASS(vs_add_run_dialog_parent_class)->dispose(object);
}

static void vs_add_run_dialog_class_init(VsAddRunDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = vs_add_run_dialog_dispose;
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("add-run-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, form);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, folder_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, direction_row);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, notes);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, details);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, add_button);
    gtk_widget_class_bind_template_child(widget_class, VsAddRunDialog, done_button);
    gtk_widget_class_bind_template_callback(widget_class, check);
    gtk_widget_class_bind_template_callback(widget_class, on_folder_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_add);
    gtk_widget_class_bind_template_callback_full(widget_class, "close",
                                                 G_CALLBACK(adw_dialog_close));
}

static void vs_add_run_dialog_init(VsAddRunDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_job_view_set_job(self->job_view, NULL);
}

AdwDialog *vs_add_run_dialog_new(VsStudy *study, VsRunSource source, const char *folder)
{
    static const struct {
        const char *title, *folder, *description;
    } texts[] = {
        [VS_FROM_TRANSLATIONS] = {N_("Add Translations"), N_("_Translations"),
                                  N_("Another tool’s pictures are matched with their source "
                                     "frames by name, and become a run to inspect, evaluate and "
                                     "export. They stay where they are.")},
        [VS_FROM_RUN_FOLDER] = {N_("Add Run Folder"), N_("_Run Folder"),
                                N_("A run from a cluster or another machine is copied into the "
                                   "project, even in the middle of its training. Adding it again "
                                   "refreshes it, and leaves reviews and edits alone.")},
    };
    VsAddRunDialog *self =
        g_object_new(VS_TYPE_ADD_RUN_DIALOG, "title", _(texts[source].title), NULL);
    g_autofree char *name = vs_study_free_run_name(study, NULL);

    self->study = g_object_ref(study);
    self->source = source;
    g_object_set(self->form, "description", _(texts[source].description), NULL);
    g_object_set(self->folder_row, "title", _(texts[source].folder), NULL);
    gtk_editable_set_text(self->name_row, source == VS_FROM_TRANSLATIONS ? name : "");
    gtk_widget_set_visible(GTK_WIDGET(self->direction_row), source == VS_FROM_TRANSLATIONS);
    if (folder)
        vs_folder_row_set_path(self->folder_row, folder);
    return ADW_DIALOG(self);
}

AdwDialog *vs_add_run_dialog_new_for_run(VsStudy *study, const VsRunSnapshot *run)
{
    AdwDialog *dialog =
        run->imported ? vs_add_run_dialog_new(study, VS_FROM_TRANSLATIONS, run->imported_from)
                      : vs_add_run_dialog_new(study, VS_FROM_RUN_FOLDER, run->record->added_from);

    gtk_editable_set_text(VS_ADD_RUN_DIALOG(dialog)->name_row, run->name);
    adw_combo_row_set_selected(VS_ADD_RUN_DIALOG(dialog)->direction_row,
                               vs_run_record_to_virtual(run->record) ? VS_REAL : VS_SYNTHETIC);
    return dialog;
}
