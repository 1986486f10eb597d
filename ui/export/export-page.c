#include "ui/export/export-page.h"

#include <glib/gi18n-lib.h>

#include "app/export/reviewed.h"
#include "app/jobs/export.h"
#include "ui/common/destination-group.h"
#include "ui/common/job-view.h"
#include "ui/common/problem-list.h"
#include "ui/export/distortion-group.h"
#include "ui/export/model-group.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/shortcuts.h"
#include "ui/train/preview-sheet.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsExportPage {
    AdwBin parent_instance;
    AdwStatusPage *empty;
    GtkWidget *content, *start_button, *open_button, *outcome;
    AdwActionRow *reviews_row, *run_row, *pictures_row, *masks_row, *splits_row, *outcome_row;
    AdwComboRow *format_row, *taking_row;
    AdwSwitchRow *real_row, *outside_row, *earlier_row;
    VsDistortionGroup *distortion;
    VsModelGroup *model_group;
    VsProblemList *left_out;
    VsDestinationGroup *destination;
    VsJobView *job_view;
    VsPreviewSheet *previews;

    VsStudy *study;
    VsProjectSnapshot *planned; /* of which a plan is shown or being made */
    char *planned_run;          /* tells when that plan's run is another, or has another model */
    GCancellable *planning;
    guint frames; /* in that plan */
    VsJob *exporting;
    char *folder; /* of the last export */
};

G_DEFINE_FINAL_TYPE(VsExportPage, vs_export_page, ADW_TYPE_BIN)

static VsExportOptions chosen_options(VsExportPage *self)
{
    return (VsExportOptions){vs_export_formats[adw_combo_row_get_selected(self->format_row)],
                             adw_switch_row_get_active(self->real_row),
                             adw_switch_row_get_active(self->outside_row),
                             vs_distortion_group_filter(self->distortion),
                             {adw_combo_row_get_selected(self->taking_row),
                              !adw_switch_row_get_active(self->earlier_row)}};
}

static void show_controls(VsExportPage *self)
{
    if (!self->study)
        return;
    g_autofree char *folder = vs_destination_group_dup_path(self->destination);
    gboolean ready = folder && vs_run_item_usable(vs_study_selected_run(self->study)) &&
                     self->frames > 0 &&
                     (vs_distortion_group_scores(self->distortion) ||
                      !vs_filter_is_on(vs_distortion_group_filter(self->distortion)));
    gpointer choices[] = {self->destination, self->run_row,    self->format_row, self->real_row,
                          self->outside_row, self->distortion, self->taking_row, self->earlier_row};
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.start", ready && !self->exporting);
    gtk_widget_set_visible(self->start_button, !self->exporting);
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
        gtk_widget_set_sensitive(choices[i], !self->exporting);
    vs_job_view_set_job(self->job_view, self->exporting);
}

static void show_counts(VsExportPage *self, const VsExportPlan *plan, VsExportCounts counts)
{
    guint translated = counts.translated, recorded = counts.frames - translated;
    guint classes = plan->numbering->classes->len;
    g_autoptr(GString) pictures = g_string_new(NULL);
    g_autoptr(GString) labels = g_string_new(NULL);
    g_autofree char *splits =
        g_strdup_printf(_("%u train, %u validation, %u test"), counts.splits[VS_SPLIT_TRAIN],
                        counts.splits[VS_SPLIT_VALIDATION], counts.splits[VS_SPLIT_TEST]);
    vs_append_part(pictures,
                   g_dngettext(GETTEXT_PACKAGE, "%u translation, of its source’s size",
                               "%u translations, each of its source’s size", translated),
                   translated);
    if (plan->options.with_real)
        vs_append_part(pictures,
                       g_dngettext(GETTEXT_PACKAGE, "%u real frame", "%u real frames", recorded),
                       recorded);
    if (plan->source == VS_REAL)
        vs_append_part(pictures, "%s", _("all from patients, under neutral names"));
    vs_append_part(labels, g_dngettext(GETTEXT_PACKAGE, "%u mask", "%u masks", counts.masks),
                   counts.masks);
    vs_append_part(labels, g_dngettext(GETTEXT_PACKAGE, "%u class", "%u classes", classes),
                   classes);
    if (counts.edits > 0)
        vs_append_part(labels, _("%u edited"), counts.edits);
    if (counts.depths > 0)
        vs_append_part(labels,
                       g_dngettext(GETTEXT_PACKAGE, "%u depth map", "%u depth maps", counts.depths),
                       counts.depths);
    if (counts.poses > 0)
        vs_append_part(labels, g_dngettext(GETTEXT_PACKAGE, "%u pose", "%u poses", counts.poses),
                       counts.poses);
    adw_action_row_set_subtitle(self->pictures_row, pictures->str);
    adw_action_row_set_subtitle(self->masks_row, labels->str);
    adw_action_row_set_subtitle(self->splits_row, splits);
    vs_widget_set_style(GTK_WIDGET(self->masks_row), "warning", counts.masks < counts.frames);
    vs_widget_set_style(GTK_WIDGET(self->splits_row), "warning",
                        plan->options.format->needs_validation &&
                            counts.splits[VS_SPLIT_VALIDATION] == 0);
}

static void show_reviews(VsExportPage *self, const VsExportPlan *plan)
{
    g_autoptr(GString) text = g_string_new(NULL);
    vs_export_tell_reviews(plan, text);
    adw_action_row_set_subtitle(self->reviews_row, g_strchomp(text->str));
    gtk_widget_set_visible(GTK_WIDGET(self->earlier_row),
                           plan->options.review.newest_only ||
                               vs_export_plan_count(plan).earlier > 0);
}

static void show_plan(VsExportPage *self, const VsExportPlan *plan)
{
    gboolean has_outside = vs_export_plan_takes_real(plan) && plan->options.with_out_of_body;
    show_counts(self, plan, vs_export_plan_count(plan));
    show_reviews(self, plan);
    vs_problem_list_clear(self->left_out);
    for (guint i = 0; i < plan->left_out->len; i++) {
        const VsExportOmission *file = g_ptr_array_index(plan->left_out, i);
        has_outside |= g_str_equal(file->reason, vs_problem_kind_name(VS_PROBLEM_OUT_OF_BODY));
        vs_problem_list_add(self->left_out, file->reason,
                            file->real ? vs_domain_title(VS_REAL) : NULL, file->name, file->cause);
    }
    vs_problem_list_show(self->left_out, _("Nothing"));
    gtk_widget_set_visible(GTK_WIDGET(self->outside_row), has_outside);
}

typedef struct {
    char *project, *run;
    VsDomainKind source;
    VsProjectSnapshot *snapshot;
    VsExportOptions options;
    VsScores *scores;
    VsExportPlan *plan;
} Planning;

static gboolean run_planning(gpointer request, G_GNUC_UNUSED GError **error)
{
    Planning *planning = request;
    /* If the run cannot be read, the export itself says why. */
    g_autoptr(VsPicks) picks = planning->run ? vs_picks_read(planning->project, planning->snapshot,
                                                             planning->run, NULL, NULL)
                                             : NULL;
    planning->plan = vs_export_plan_new(planning->snapshot, planning->run, planning->source,
                                        planning->options, picks, planning->scores);
    return TRUE;
}

static void finish_planning(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    VsExportPage *self = owner;
    const VsExportPlan *plan = ((Planning *)request)->plan;
    self->frames = plan->items->len;
    show_plan(self, plan);
    show_controls(self);
}

static void clear_planning(gpointer request)
{
    Planning *planning = request;
    g_clear_pointer(&planning->plan, vs_export_plan_free);
    g_clear_pointer(&planning->scores, vs_scores_unref);
    vs_project_snapshot_unref(planning->snapshot);
    g_free(planning->project);
    g_free(planning->run);
}

static void make_plan(VsExportPage *self)
{
    static const VsWorkKind kind = {run_planning, finish_planning, clear_planning, FALSE};
    if (!self->planned)
        return;
    Planning *planning = g_new0(Planning, 1);
    VsRunItem *run = vs_study_selected_run(self->study);
    planning->project = g_strdup(vs_study_folder(self->study));
    planning->run = run ? g_strdup(run->name) : NULL;
    planning->source = vs_run_item_source(run);
    planning->snapshot = vs_project_snapshot_ref(self->planned);
    planning->options = chosen_options(self);
    VsScores *scores = vs_distortion_group_scores(self->distortion);
    if (scores && vs_scores_basis(scores)->snapshot == self->planned &&
        vs_scores_basis(scores)->source == planning->source)
        planning->scores = vs_scores_ref(scores);
    else
        planning->options.filter = (VsDistortionFilter){0};
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->format_row),
                                _(planning->options.format->summary));
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->real_row),
                                self->planned->domains[VS_REAL].masks > 0
                                    ? _("Those with a label, under neutral names")
                                    : _("No real frame has a label"));
    vs_work_start(&kind, self, &self->planning, planning);
}

static char *run_state(VsRunItem *item)
{
    const VsRunSnapshot *run = vs_run_item_usable(item);
    return run ? g_strdup_printf("%s %d %u %u", run->name, run->state, run->previews->len,
                                 run->imported_pictures)
               : NULL;
}

/* Verdicts may be given while the page is away. */
static void vs_export_page_unmap(GtkWidget *widget)
{
    g_clear_pointer(&VS_EXPORT_PAGE(widget)->planned_run, g_free);
    GTK_WIDGET_CLASS(vs_export_page_parent_class)->unmap(widget);
}

static void refresh(GtkWidget *page)
{
    VsExportPage *self = VS_EXPORT_PAGE(page);
    VsRunItem *item = vs_study_selected_run(self->study);
    gtk_widget_set_visible(self->content, item != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !item);

    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    g_autofree char *state = run_state(item);
    if (g_set_str(&self->planned_run, state) || self->planned != snapshot) {
        g_clear_pointer(&self->planned, vs_project_snapshot_unref);
        self->planned = vs_project_snapshot_ref(snapshot);
        make_plan(self);
    }
    if (item && !self->exporting) {
        g_autofree char *project = g_filename_display_basename(vs_study_folder(self->study));
        g_autofree char *run = g_filename_display_name(item->name);
        g_autofree char *name = g_strjoin("-", project, run, NULL);
        vs_destination_group_suggest_name(self->destination, name);
        g_autofree char *model = vs_run_item_model_text(item);
        adw_action_row_set_subtitle(self->run_row, model);
    }

    VsRunSnapshot *usable = vs_run_item_usable(item);
    gboolean imported = usable && usable->imported;
    gtk_widget_set_visible(GTK_WIDGET(self->model_group), !imported);
    gtk_widget_set_visible(GTK_WIDGET(self->previews), !imported);
    vs_preview_sheet_show(self->previews, usable, G_MAXINT);
    show_controls(self);
}

static void show_outcome(VsExportPage *self, const char *style_class, const char *title,
                         const char *details)
{
    gboolean success = g_str_equal(style_class, "success");
    g_object_set(self->outcome_row, "title", title, "subtitle", details, NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->outcome_row), (const char *[]){style_class, NULL});
    gtk_widget_set_visible(self->outcome, TRUE);
    gtk_widget_set_visible(self->open_button, success);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.open", success);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        vs_show_toast(GTK_WIDGET(self), title);
}

static void show_result(VsExportPage *self, const VsExportResult *result)
{
    VsExportCounts counts = vs_export_plan_count(result->plan);
    g_autofree char *count = vs_frame_count_text(counts.frames, counts.masks);
    g_autofree char *title = g_strdup_printf(_("Exported %s"), count);
    g_autofree char *path = vs_path_text(self->folder);
    g_autofree char *remarks = vs_export_result_remarks(result);
    g_autofree char *details = g_strjoin("\n", path, remarks, NULL);
    show_plan(self, result->plan);
    show_outcome(self, "success", title, details);
}

static void start_export(VsExportPage *self, gboolean confirmed);

static void on_confirmed(VsExportPage *self)
{
    if (vs_run_item_usable(vs_study_selected_run(self->study)))
        start_export(self, TRUE);
}

static void ask_consent(VsExportPage *self, VsJob *job)
{
    g_autofree char *text = vs_export_consent_text(job);
    AdwAlertDialog *dialog = vs_question_new(_("Export Real Frames?"), text,
                                             _("_Export Real Frames"), ADW_RESPONSE_DESTRUCTIVE);
    g_signal_connect_object(dialog, "response::accept", G_CALLBACK(on_confirmed), self,
                            G_CONNECT_SWAPPED);
    adw_dialog_present(ADW_DIALOG(dialog), GTK_WIDGET(self));
}

static void on_exported(gpointer owner, VsJob *job)
{
    VsExportPage *self = owner;
    show_controls(self);
    if (vs_job_was_cancelled(job))
        show_outcome(self, "body", _("Export cancelled"), _("Nothing was written."));
    else if (vs_export_job_unconfirmed(job) > 0)
        ask_consent(self, job);
    else if (vs_job_error(job))
        show_outcome(self, "error", _("Could not export"), vs_job_error(job)->message);
    else
        show_result(self, vs_export_job_result(job));
}

static void start_export(VsExportPage *self, gboolean confirmed)
{
    VsExportRequest request = {vs_study_folder(self->study),
                               vs_study_selected_run(self->study)->name, self->folder,
                               chosen_options(self), confirmed};
    vs_job_slot_start(&self->exporting, vs_export_job_new(vs_study_engine(self->study), request),
                      on_exported, self);
    gtk_widget_set_visible(self->outcome, FALSE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.open", FALSE);
    show_controls(self);
}

static void start_action(VS_ACTION_ARGUMENTS)
{
    VsExportPage *self = VS_EXPORT_PAGE(widget);
    g_free(self->folder);
    self->folder = vs_destination_group_dup_path(self->destination);
    start_export(self, FALSE);
}

static void on_opened(GObject *launcher, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) page = data;
    g_autoptr(GError) error = NULL;
    if (!gtk_file_launcher_launch_finish(GTK_FILE_LAUNCHER(launcher), result, &error) &&
        !g_error_matches(error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_DISMISSED) &&
        gtk_widget_get_root(page))
        vs_show_toast(page, error->message);
}

static void open_action(VS_ACTION_ARGUMENTS)
{
    g_autoptr(GFile) folder = g_file_new_for_path(VS_EXPORT_PAGE(widget)->folder);
    g_autoptr(GtkFileLauncher) launcher = gtk_file_launcher_new(folder);
    gtk_file_launcher_launch(launcher, GTK_WINDOW(gtk_widget_get_root(widget)), NULL, on_opened,
                             g_object_ref(widget));
}

static void vs_export_page_dispose(GObject *object)
{
    VsExportPage *self = VS_EXPORT_PAGE(object);
    vs_job_slot_abandon(&self->exporting);
    vs_work_cancel(&self->planning);
    g_clear_pointer(&self->planned, vs_project_snapshot_unref);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_EXPORT_PAGE);
    G_OBJECT_CLASS(vs_export_page_parent_class)->dispose(object);
    g_clear_pointer(&self->folder, g_free);
    g_clear_pointer(&self->planned_run, g_free);
    g_clear_object(&self->study);
}

static void vs_export_page_class_init(VsExportPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_export_page_dispose;
    widget_class->unmap = vs_export_page_unmap;
    gtk_widget_class_install_action(widget_class, "export.start", NULL, start_action);
    gtk_widget_class_install_action(widget_class, "export.open", NULL, open_action);

    g_type_ensure(VS_TYPE_DESTINATION_GROUP);
    g_type_ensure(VS_TYPE_DISTORTION_GROUP);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    g_type_ensure(VS_TYPE_MODEL_GROUP);
    g_type_ensure(VS_TYPE_PREVIEW_SHEET);
    g_type_ensure(VS_TYPE_PROBLEM_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("export-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, empty);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, content);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, previews);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, run_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, format_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, taking_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, earlier_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, reviews_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, real_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, outside_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, distortion);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, model_group);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, pictures_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, masks_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, splits_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, left_out);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, destination);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, start_button);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, outcome);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, outcome_row);
    gtk_widget_class_bind_template_child(widget_class, VsExportPage, open_button);
    gtk_widget_class_bind_template_callback(widget_class, show_controls);
    gtk_widget_class_bind_template_callback(widget_class, make_plan);
}

static void vs_export_page_init(VsExportPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "export.");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.start", FALSE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "export.open", FALSE);
    vs_status_page_set_text(self->empty, _("Nothing to Export Yet"), vs_run_item_lack(NULL));

    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (const VsExportFormat *const *format = vs_export_formats; *format; format++)
        gtk_string_list_append(titles, (*format)->title);
    adw_combo_row_set_model(self->format_row, G_LIST_MODEL(titles));
}

GtkWidget *vs_export_page_new(VsStudy *study)
{
    VsExportPage *self = g_object_new(VS_TYPE_EXPORT_PAGE, NULL);
    self->study = g_object_ref(study);
    g_autofree char *beside_project = g_path_get_dirname(vs_study_folder(study));
    vs_destination_group_set_location(self->destination, beside_project);
    g_autoptr(VsScoreWatch) watch = vs_score_watch_new(study, GTK_WIDGET(self));
    vs_distortion_group_follow(self->distortion, watch);
    vs_model_group_set_study(self->model_group, study);
    vs_study_bind_chooser(study, self->run_row);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
