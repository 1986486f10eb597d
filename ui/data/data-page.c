#include "ui/data/data-page.h"

#include <glib/gi18n-lib.h>

#include "app/project/project-health.h"
#include "ui/common/problem-list.h"
#include "ui/data/add-dialog.h"
#include "ui/data/class-dialog.h"
#include "ui/data/class-table.h"
#include "ui/data/domain-view.h"
#include "ui/data/editing.h"
#include "ui/data/folder-list.h"
#include "ui/data/frame-dialog.h"
#include "ui/data/import-view.h"
#include "ui/data/split-dialog.h"
#include "ui/model/job-slot.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsDataPage {
    AdwBin parent_instance;
    GtkLabel *simulated_notice, *notes;
    GtkBox *domains;
    VsImportView *import_view;
    GtkDropDown *filter;
    GtkButton *toggle_button;
    VsClassTable *classes;
    VsProblemList *problems;
    GtkListBox *folders;

    VsStudy *study;
    VsDomainView *views[VS_DOMAIN_COUNT];
    gboolean show_masks;
    guint frames_to_toggle;
    const char *failure_heading; /* for the job under way */
    VsDomainKind asked_domain;   /* of the folder that a dialog asks about */
    char *asked_folder;
};

G_DEFINE_FINAL_TYPE(VsDataPage, vs_data_page, ADW_TYPE_BIN)

typedef struct {
    const char *title;
    enum { ALL, OF_SPLIT, LEFT_OUT, WITH_PROBLEM } kind;
    int which;
} Filter;

static const Filter filters[] = {
    {N_("All Frames"), ALL, 0},
    {N_("Train"), OF_SPLIT, VS_SPLIT_TRAIN},
    {N_("Validation"), OF_SPLIT, VS_SPLIT_VALIDATION},
    {N_("Test"), OF_SPLIT, VS_SPLIT_TEST},
    {N_("Left Out"), LEFT_OUT, 0},
    {N_("Likely Out of Body"), WITH_PROBLEM, VS_PROBLEM_OUT_OF_BODY},
    {N_("Duplicates"), WITH_PROBLEM, VS_PROBLEM_DUPLICATE},
    {N_("Without a Mask"), WITH_PROBLEM, VS_PROBLEM_MISSING_MASK},
    {N_("With Stray Values"), WITH_PROBLEM, VS_PROBLEM_STRAY_VALUE},
};

static const Filter *chosen_filter(VsDataPage *self)
{
    return &filters[gtk_drop_down_get_selected(self->filter)];
}

static gboolean is_idle(VsDataPage *self)
{
    return !vs_import_view_is_busy(self->import_view);
}

static void update_actions(VsDataPage *self)
{
    static const char *const edits[] = {"data.add",          "data.remove",       "data.relink",
                                        "data.read-again",   "data.splits",       "data.edit-class",
                                        "data.toggle-frame", "data.apply-classes"};
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), edits[i], is_idle(self));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "data.toggle-shown",
                                  is_idle(self) && self->frames_to_toggle > 0);
}

static GPtrArray *filter_frames(const Filter *filter, const VsDomainContent *content)
{
    if (filter->kind == ALL)
        return g_ptr_array_ref(content->frames);
    if (filter->kind == WITH_PROBLEM)
        return vs_frames_with_problem(content, filter->which);
    GPtrArray *frames = g_ptr_array_new();
    for (guint i = 0; i < content->frames->len; i++) {
        VsFrame *frame = g_ptr_array_index(content->frames, i);
        if (filter->kind == LEFT_OUT ? frame->left_out != VS_LEFT_OUT_NOT
                                     : (int)frame->split == filter->which)
            g_ptr_array_add(frames, frame);
    }
    return frames;
}

static void show_frames(VsDataPage *self)
{
    const Filter *filter = chosen_filter(self);
    gboolean toggles = filter->kind == LEFT_OUT || filter->kind == WITH_PROBLEM;
    self->frames_to_toggle = 0;
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_autoptr(GPtrArray) frames =
            filter_frames(filter, &vs_study_snapshot(self->study)->domains[domain]);
        vs_domain_view_show(self->views[domain], self->study, frames);
        for (guint i = 0; toggles && i < frames->len; i++) {
            const VsFrame *frame = g_ptr_array_index(frames, i);
            self->frames_to_toggle += filter->kind == LEFT_OUT ? !frame->blank : !frame->left_out;
        }
    }
    g_object_set(self->toggle_button, "visible", toggles, "label",
                 filter->kind == LEFT_OUT ? _("Bring All Back") : _("Leave All Out"), NULL);
    update_actions(self);
}

static const char *simulated_text(const VsProjectSnapshot *snapshot)
{
    if (!snapshot->domains[VS_REAL].simulated)
        return NULL;
    return snapshot->domains[VS_SYNTHETIC].simulated
               ? _("Both sides are simulated: the “real” frames come from the simulator too.")
               : _("There are simulated pictures among the real frames.");
}

static void show_notes(VsDataPage *self, const GPtrArray *notes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++)
        g_string_append_printf(text, "%s%s", i ? "\n\n" : "", (char *)g_ptr_array_index(notes, i));
    vs_label_show(self->notes, text->len ? text->str : NULL);
}

static void show_data(VsDataPage *self)
{
    const VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    vs_label_show(self->simulated_notice, simulated_text(snapshot));
    show_notes(self, snapshot->notes);
    show_frames(self);
    vs_class_table_show(self->classes, snapshot);
    vs_problem_list_clear(self->problems);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *problems = snapshot->domains[domain].problems;
        for (guint i = 0; i < problems->len; i++) {
            const VsProblem *problem = g_ptr_array_index(problems, i);
            vs_problem_list_add(self->problems, vs_problem_kind_name(problem->kind),
                                vs_domain_title(domain), problem->path, problem->cause);
        }
    }
    vs_problem_list_show(self->problems, _("None found"));
    vs_folder_list_show(self->folders, snapshot);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "data.show-masks",
                                  snapshot->domains[VS_SYNTHETIC].masks > 0 ||
                                      snapshot->domains[VS_REAL].masks > 0);
}

static void on_finished(VsDataPage *self, VsJob *job)
{
    if (!vs_job_error(job))
        vs_study_set_snapshot(self->study, vs_import_job_result(job)->snapshot);
    else if (!vs_job_was_cancelled(job))
        vs_show_failure(GTK_WIDGET(self), self->failure_heading, vs_job_error(job)->message);
}

static void read_folder(VsDataPage *self, const VsDatasetSource *source)
{
    self->failure_heading = _("Could Not Add the Folder");
    vs_import_view_read(self->import_view, vs_add_job_new, vs_study_folder(self->study), source, 1);
}

/* Takes `edits`. */
static void make_edits(VsDataPage *self, GPtrArray *edits)
{
    VsJob *job = vs_add_job_new(vs_study_folder(self->study), NULL, 0);
    vs_import_job_add_edits(job, edits);
    self->failure_heading = _("Could Not Change the Project");
    vs_import_view_run(self->import_view, job);
}

static void present(GtkWidget *page, gpointer dialog, const char *signal, GCallback handler)
{
    g_signal_connect_object(dialog, signal, handler, page, G_CONNECT_SWAPPED);
    adw_dialog_present(dialog, page);
}

static void on_add_confirmed(VsDataPage *self, VsAddDialog *dialog)
{
    VsDatasetSource source = vs_add_dialog_get_source(dialog);
    read_folder(self, &source);
}

static void add_action(VS_ACTION_ARGUMENTS)
{
    present(widget, vs_add_dialog_new(g_variant_get_int32(target), NULL), "confirmed",
            G_CALLBACK(on_add_confirmed));
}

static void on_folder_dropped(VsDataPage *self, const char *folder, VsDomainView *view)
{
    VsDomainKind domain = view == self->views[VS_REAL] ? VS_REAL : VS_SYNTHETIC;
    if (is_idle(self))
        present(GTK_WIDGET(self), vs_add_dialog_new(domain, folder), "confirmed",
                G_CALLBACK(on_add_confirmed));
}

static void on_frame_activated(VsDataPage *self, VsFrameItem *item)
{
    present(GTK_WIDGET(self), vs_frame_dialog_new(item, is_idle(self)), "edited",
            G_CALLBACK(make_edits));
}

static void toggle_frame_action(VS_ACTION_ARGUMENTS)
{
    VsDataPage *self = VS_DATA_PAGE(widget);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        VsFrameItem *item = vs_domain_view_get_focus(self->views[domain]);
        if (item)
            make_edits(self, vs_edits_new(vs_frame_toggle_edit(item)));
    }
}

static void toggle_shown_action(VS_ACTION_ARGUMENTS)
{
    const Filter *filter = chosen_filter(VS_DATA_PAGE(widget));
    gboolean back = filter->kind == LEFT_OUT;
    const char *problems[] = {back ? NULL : vs_problem_kind_name(filter->which), NULL};
    VsFrameChoice choice = {.domain = VS_ANY_DOMAIN, .problems = (GStrv)problems, .all = back};
    make_edits(VS_DATA_PAGE(widget), vs_edits_new(vs_edit_leave_out(&choice, !back)));
}

static void splits_action(VS_ACTION_ARGUMENTS)
{
    present(widget, vs_split_dialog_new(vs_study_snapshot(VS_DATA_PAGE(widget)->study)), "edited",
            G_CALLBACK(make_edits));
}

/* The target is a domain and a class's place in it, or -1 for the class that has the focus, or else
 * the first. */
static void edit_class_action(VS_ACTION_ARGUMENTS)
{
    VsDataPage *self = VS_DATA_PAGE(widget);
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    int domain = 0;
    int place = 0;
    g_variant_get(target, "(ii)", &domain, &place);
    if (place >= 0)
        present(widget, vs_class_dialog_new(vs_study_snapshot(self->study), domain, (guint)place),
                "edited", G_CALLBACK(make_edits));
    else if (focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(self->classes)))
        gtk_widget_activate(focus);
    else if (vs_study_snapshot(self->study)->domains[domain].classes->len > 0)
        gtk_widget_activate_action(widget, action, "(ii)", domain, 0);
}

static void apply_class_file(GtkWidget *page, const char *path)
{
    if (is_idle(VS_DATA_PAGE(page)))
        make_edits(VS_DATA_PAGE(page), vs_edits_new(vs_edit_classes_from(path)));
}

static void apply_classes_action(VS_ACTION_ARGUMENTS)
{
    vs_choose_file(widget, _("Apply a Class File"), apply_class_file);
}

/* The target is a dataset's id, or 0 for the one whose row has the focus. */
static const VsDataset *ask_about(VsDataPage *self, GVariant *target)
{
    const VsDataset *dataset =
        vs_folder_list_find(self->folders, vs_study_snapshot(self->study),
                            g_variant_get_int64(target), &self->asked_domain);
    g_set_str(&self->asked_folder, dataset ? dataset->folder : NULL);
    return dataset;
}

static void read_again_action(VS_ACTION_ARGUMENTS)
{
    VsDataPage *self = VS_DATA_PAGE(widget);
    if (ask_about(self, target))
        read_folder(self,
                    &(VsDatasetSource){.domain = self->asked_domain, .folder = self->asked_folder});
}

static void on_relink_confirmed(VsDataPage *self, VsAddDialog *dialog)
{
    VsDatasetSource place = vs_add_dialog_get_source(dialog);
    make_edits(self, vs_edits_new(vs_edit_relink(self->asked_domain, self->asked_folder,
                                                 place.folder, place.mask_folder)));
}

static void relink_action(VS_ACTION_ARGUMENTS)
{
    VsDataPage *self = VS_DATA_PAGE(widget);
    const VsDataset *dataset = ask_about(self, target);
    if (dataset)
        present(widget, vs_add_dialog_new_for_move(self->asked_domain, dataset), "confirmed",
                G_CALLBACK(on_relink_confirmed));
}

static void on_remove_confirmed(VsDataPage *self)
{
    make_edits(self, vs_edits_new(vs_edit_remove(self->asked_domain, self->asked_folder)));
}

static void remove_action(VS_ACTION_ARGUMENTS)
{
    if (!ask_about(VS_DATA_PAGE(widget), target))
        return;
    AdwAlertDialog *question = vs_question_new(
        _("Remove the Folder From the Project?"),
        _("Its files stay where they are, but your edits of its classes, splits and frames are "
          "forgotten. Runs that learned from it keep their models."),
        _("_Remove"), ADW_RESPONSE_DESTRUCTIVE);
    present(widget, question, "response::accept", G_CALLBACK(on_remove_confirmed));
}

static void get_show_masks(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                           G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_boolean(value, VS_DATA_PAGE(object)->show_masks);
}

static void set_show_masks(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                           G_GNUC_UNUSED GParamSpec *pspec)
{
    VS_DATA_PAGE(object)->show_masks = g_value_get_boolean(value);
}

static void vs_data_page_dispose(GObject *object)
{
    VsDataPage *self = VS_DATA_PAGE(object);
    g_clear_pointer(&self->asked_folder, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_DATA_PAGE);
    G_OBJECT_CLASS(vs_data_page_parent_class)->dispose(object);
    g_clear_object(&self->study);
}

static void vs_data_page_class_init(VsDataPageClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = get_show_masks;
    object_class->set_property = set_show_masks;
    object_class->dispose = vs_data_page_dispose;
    g_object_class_install_property(
        object_class, 1, g_param_spec_boolean("show-masks", NULL, NULL, FALSE, G_PARAM_READWRITE));

    gtk_widget_class_install_property_action(widget_class, "data.show-masks", "show-masks");
    gtk_widget_class_install_action(widget_class, "data.add", "i", add_action);
    gtk_widget_class_install_action(widget_class, "data.remove", "x", remove_action);
    gtk_widget_class_install_action(widget_class, "data.relink", "x", relink_action);
    gtk_widget_class_install_action(widget_class, "data.read-again", "x", read_again_action);
    gtk_widget_class_install_action(widget_class, "data.edit-class", "(ii)", edit_class_action);
    gtk_widget_class_install_action(widget_class, "data.apply-classes", NULL, apply_classes_action);
    gtk_widget_class_install_action(widget_class, "data.splits", NULL, splits_action);
    gtk_widget_class_install_action(widget_class, "data.toggle-frame", NULL, toggle_frame_action);
    gtk_widget_class_install_action(widget_class, "data.toggle-shown", NULL, toggle_shown_action);

    g_type_ensure(VS_TYPE_CLASS_TABLE);
    g_type_ensure(VS_TYPE_IMPORT_VIEW);
    g_type_ensure(VS_TYPE_PROBLEM_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("data-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, simulated_notice);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, domains);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, import_view);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, notes);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, filter);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, toggle_button);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, classes);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, problems);
    gtk_widget_class_bind_template_child(widget_class, VsDataPage, folders);
    gtk_widget_class_bind_template_callback(widget_class, update_actions);
    gtk_widget_class_bind_template_callback(widget_class, on_finished);
    gtk_widget_class_bind_template_callback(widget_class, vs_show_toast);
}

static void vs_data_page_init(VsDataPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "data.");
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++)
        gtk_string_list_append(titles, _(filters[i].title));
    gtk_drop_down_set_model(self->filter, G_LIST_MODEL(titles));
    g_signal_connect_swapped(self->filter, "notify::selected", G_CALLBACK(show_frames), self);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        self->views[domain] = vs_domain_view_new(domain, G_OBJECT(self));
        g_signal_connect_swapped(self->views[domain], "folder-dropped",
                                 G_CALLBACK(on_folder_dropped), self);
        g_signal_connect_swapped(self->views[domain], "frame-activated",
                                 G_CALLBACK(on_frame_activated), self);
        gtk_box_append(self->domains, GTK_WIDGET(self->views[domain]));
    }
}

GtkWidget *vs_data_page_new(VsStudy *study)
{
    VsDataPage *self = g_object_new(VS_TYPE_DATA_PAGE, NULL);
    self->study = g_object_ref(study);
    g_signal_connect_object(study, "data-changed", G_CALLBACK(show_data), self, G_CONNECT_SWAPPED);
    show_data(self);
    return GTK_WIDGET(self);
}
