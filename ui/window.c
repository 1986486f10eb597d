#include "ui/window.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/import.h"
#include "app/review/pack.h"
#include "ui/application.h"
#include "ui/common/job-view.h"
#include "ui/data/data-page.h"
#include "ui/export/export-page.h"
#include "ui/inspect/inspect-page.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/queue/queue-model.h"
#include "ui/review/desk-view.h"
#include "ui/review/review-page.h"
#include "ui/shortcuts.h"
#include "ui/start/new-project-dialog.h"
#include "ui/start/welcome-page.h"
#include "ui/train/new-run-dialog.h"
#include "ui/train/train-page.h"
#include "ui/video/frames-dialog.h"
#include "ui/widgets.h"

/* What follows once the open project's run and edits have been saved. */
typedef enum { STAY, GO_TO_WELCOME, GO_TO_PROJECT, GO_TO_SAMPLE, QUIT } Destination;

struct _VsWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *project_title;
    GtkWidget *switcher, *welcome;
    GtkStack *states;
    AdwStatusPage *busy;
    VsJobView *job_view;
    AdwViewStack *pages;
    AdwBin *pack; /* has a child while a pack is open, and then no project is */

    VsEngine *engine;
    VsStudy *study;
    GCancellable *looking; /* at what is to be opened */
    VsJob *opening;
    Destination destination;
    VsJob *next_project; /* the finished import of the project to go to */
};

G_DEFINE_FINAL_TYPE(VsWindow, vs_window, ADW_TYPE_APPLICATION_WINDOW)

static const struct {
    const char *name, *title, *icon;
    GtkWidget *(*create)(VsStudy *study);
} page_table[] = {
    {"data", N_("Data"), "view-grid-symbolic", vs_data_page_new},
    {"train", N_("Train"), "verisim-train-symbolic", vs_train_page_new},
    {"inspect", N_("Inspect"), "view-reveal-symbolic", vs_inspect_page_new},
    {"review", N_("Review"), "object-select-symbolic", vs_review_page_new},
    {"export", N_("Export"), "document-save-symbolic", vs_export_page_new},
};

static VsRunItem *training_run(VsWindow *self)
{
    return self->study ? vs_study_training_run(self->study) : NULL;
}

static char *activity_text(VsWindow *self)
{
    if (training_run(self))
        return vs_run_item_status(training_run(self));
    return self->study ? vs_queue_model_status(vs_queue_model_of(self->study)) : NULL;
}

static void show_title(VsWindow *self)
{
    g_autofree char *project =
        self->study ? g_filename_display_basename(vs_study_folder(self->study)) : NULL;
    g_autofree char *title = project ? g_strdup_printf("%s – Verisim", project) : NULL;
    if (g_strcmp0(title ? title : "Verisim", gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title ? title : "Verisim");
    g_autofree char *status = activity_text(self);
    adw_window_title_set_title(self->project_title, project ? project : "");
    adw_window_title_set_subtitle(self->project_title, status ? status : "");
}

static void refresh(VsWindow *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gboolean idle = !self->looking && !self->opening && self->destination == STAY;
    gboolean open = idle && self->study;
    GtkWidget *resting = self->study ? GTK_WIDGET(self->pages) : self->welcome;
    if (adw_bin_get_child(self->pack))
        resting = GTK_WIDGET(self->pack);
    gtk_stack_set_visible_child(self->states, idle ? resting : GTK_WIDGET(self->busy));
    gtk_widget_set_visible(self->switcher, open);
    vs_job_view_set_job(self->job_view, self->opening);
    show_title(self);

    gtk_widget_action_set_enabled(widget, "win.new-project", idle);
    gtk_widget_action_set_enabled(widget, "win.open-project", idle);
    gtk_widget_action_set_enabled(widget, "win.sample", idle && !self->study);
    gtk_widget_action_set_enabled(widget, "win.open-pack", idle && !self->study);
    gtk_widget_action_set_enabled(widget, "win.close-project", idle && resting != self->welcome);
    gtk_widget_action_set_enabled(widget, "win.page", open);
    gtk_widget_action_set_enabled(widget, "win.step-run", open);
    gtk_widget_action_set_enabled(widget, "win.new-run",
                                  open && vs_study_has_both_domains(self->study));
}

static void close_study(VsWindow *self)
{
    /* GTK would keep whatever is removed with the focus in it. */
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    if (!self->study)
        return;
    g_signal_handlers_disconnect_by_data(self->study, self);
    for (gsize i = G_N_ELEMENTS(page_table); i-- > 0;)
        adw_view_stack_remove(self->pages,
                              adw_view_stack_get_child_by_name(self->pages, page_table[i].name));
    g_clear_object(&self->study);
}

static void show_train_page(VsWindow *self)
{
    adw_view_stack_set_visible_child_name(self->pages, "train");
    gtk_widget_activate_action(adw_view_stack_get_visible_child(self->pages), "train.view", "s",
                               "run");
}

static void on_note(VsWindow *self, const char *text)
{
    /* The Train page keeps its run's notes in view. */
    GtkWidget *page = adw_view_stack_get_visible_child(self->pages);
    if (!VS_IS_TRAIN_PAGE(page) || !vs_train_page_shows_note(VS_TRAIN_PAGE(page), text))
        vs_show_toast(GTK_WIDGET(self->states), text);
}

static void on_saving_ended(VsWindow *self, const char *failure);
static void on_training_ended(VsWindow *self, const char *failure);

static void open_study(VsWindow *self, const VsImportResult *import)
{
    self->study = vs_study_new(self->engine, import->project, import->snapshot);
    for (gsize i = 0; i < G_N_ELEMENTS(page_table); i++)
        adw_view_stack_add_titled_with_icon(self->pages, page_table[i].create(self->study),
                                            page_table[i].name, _(page_table[i].title),
                                            page_table[i].icon);
    g_signal_connect_swapped(self->study, "runs-changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(self->study, "data-changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(self->study, "note", G_CALLBACK(on_note), self);
    g_signal_connect_swapped(self->study, "training-ended", G_CALLBACK(on_training_ended), self);
    g_signal_connect_swapped(self->study, "saving-ended", G_CALLBACK(on_saving_ended), self);
}

/* Leaves the open project, but first has its run and edits saved, which calls this again. */
static void go_to(VsWindow *self, Destination destination)
{
    VsQueueModel *queue = self->study ? vs_queue_model_of(self->study) : NULL;
    if (queue)
        vs_queue_model_stop(queue);
    if (training_run(self) || (queue && vs_queue_model_is_working(queue))) {
        self->destination = destination;
        vs_status_page_set_text(self->busy, _("Saving the Run…"),
                                _("It can be resumed from this very step."));
        vs_study_stop_training(self->study);
        return;
    }
    if (self->study && vs_study_is_saving(self->study)) {
        self->destination = destination;
        vs_status_page_set_text(self->busy, _("Saving the Mask…"), "");
        refresh(self);
        return;
    }
    self->destination = STAY;
    g_autoptr(VsJob) import = g_steal_pointer(&self->next_project);
    if (destination == QUIT) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    close_study(self);
    adw_bin_set_child(self->pack, NULL);
    if (destination != GO_TO_WELCOME)
        open_study(self, vs_import_job_result(import));
    if (destination == GO_TO_SAMPLE) {
        vs_study_train_default(self->study);
        show_train_page(self);
    }
    refresh(self);
}

static void on_saving_ended(VsWindow *self, const char *failure)
{
    if (failure) {
        /* The user must learn of what could not be saved, so the window stays. */
        self->destination = STAY;
        g_clear_object(&self->next_project);
        refresh(self);
    } else if (self->destination != STAY) {
        go_to(self, self->destination);
    }
}

static void on_training_ended(VsWindow *self, const char *failure)
{
    on_saving_ended(self, failure);
    if (failure)
        vs_show_failure(GTK_WIDGET(self), _("Training Failed"), failure);
}

static void take_import(VsWindow *self, VsJob *job, Destination destination)
{
    if (!vs_job_error(job) && self->destination != QUIT) {
        g_set_object(&self->next_project, job);
        go_to(self, destination);
    } else if (vs_job_error(job) && !vs_job_was_cancelled(job)) {
        vs_show_failure(GTK_WIDGET(self), _("Could Not Open the Project"),
                        vs_job_error(job)->message);
    }
    refresh(self);
}

static void on_project_ready(gpointer owner, VsJob *job)
{
    take_import(owner, job, GO_TO_PROJECT);
}

static void on_sample_ready(gpointer owner, VsJob *job)
{
    take_import(owner, job, GO_TO_SAMPLE);
}

typedef struct {
    char *path;
    VsDesk *desk; /* if it is a pack */
} Look;

static gboolean run_look(gpointer request, GError **error)
{
    Look *look = request;
    if (!vs_is_pack(look->path))
        return TRUE;
    look->desk = vs_pack_open_desk(look->path, error);
    return look->desk != NULL;
}

static void finish_look(gpointer owner, gpointer request, const GError *error)
{
    VsWindow *self = owner;
    const Look *look = request;
    if (error)
        vs_show_failure(owner, _("Could Not Open the File"), error->message);
    else if (!look->desk)
        vs_job_slot_start(&self->opening, vs_add_job_new(look->path, NULL, 0), on_project_ready,
                          self);
    else if (!self->study)
        adw_bin_set_child(self->pack, vs_desk_view_new(look->desk, NULL));
    refresh(self);
    if (look->desk && !self->study)
        gtk_widget_grab_focus(adw_bin_get_child(self->pack));
}

static void clear_look(gpointer request)
{
    Look *look = request;
    g_free(look->path);
    g_clear_pointer(&look->desk, vs_desk_unref);
}

void vs_window_open(VsWindow *self, const char *path)
{
    static const VsWorkKind kind = {run_look, finish_look, clear_look, FALSE};
    Look *look = g_new0(Look, 1);
    look->path = g_strdup(path);
    vs_status_page_set_text(self->busy, _("Opening…"), "");
    vs_work_start(&kind, self, &self->looking, look);
    refresh(self);
}

static void open_folder(GtkWidget *widget, const char *folder)
{
    vs_window_open(VS_WINDOW(gtk_widget_get_root(widget)), folder);
}

static void sample_action(VS_ACTION_ARGUMENTS)
{
    VsWindow *self = VS_WINDOW(widget);
    g_autofree char *folder = vs_sample_folder();
    vs_status_page_set_text(self->busy, _("Making the Sample Project…"),
                            _("Both sides are simulated. Training starts when they are ready."));
    vs_job_slot_start(&self->opening, vs_sample_job_new(folder), on_sample_ready, self);
    refresh(self);
}

static void open_project_action(VS_ACTION_ARGUMENTS)
{
    vs_choose_folder(widget, _("Open Project"), NULL, open_folder);
}

static void open_pack_action(VS_ACTION_ARGUMENTS)
{
    vs_choose_file(widget, _("Open Review Pack"), open_folder);
}

static void new_project_action(VS_ACTION_ARGUMENTS)
{
    AdwDialog *dialog = vs_new_project_dialog_new();
    g_signal_connect_swapped(dialog, "created", G_CALLBACK(on_project_ready), widget);
    adw_dialog_present(dialog, widget);
}

static void new_run_action(VS_ACTION_ARGUMENTS)
{
    AdwDialog *dialog = vs_new_run_dialog_new(VS_WINDOW(widget)->study);
    g_signal_connect_swapped(dialog, "started", G_CALLBACK(show_train_page), widget);
    adw_dialog_present(dialog, widget);
}

static void cut_videos_action(VS_ACTION_ARGUMENTS)
{
    adw_dialog_present(vs_frames_dialog_new_for_cutting(), widget);
}

static void translate_action(VS_ACTION_ARGUMENTS)
{
    VsWindow *self = VS_WINDOW(widget);
    VsRunSnapshot *run =
        vs_run_item_usable(self->study ? vs_study_selected_run(self->study) : NULL);
    const char *model = run && !run->imported ? run->folder : NULL;
    adw_dialog_present(vs_frames_dialog_new_for_translating(self->engine, model), widget);
}

static void close_project_action(VS_ACTION_ARGUMENTS)
{
    go_to(VS_WINDOW(widget), GO_TO_WELCOME);
}

static void page_action(VS_ACTION_ARGUMENTS)
{
    adw_view_stack_set_visible_child_name(VS_WINDOW(widget)->pages,
                                          g_variant_get_string(target, NULL));
}

static void step_run_action(VS_ACTION_ARGUMENTS)
{
    GtkSingleSelection *runs = vs_study_runs(VS_WINDOW(widget)->study);
    guint position = gtk_single_selection_get_selected(runs) + g_variant_get_int32(target);
    if (position < g_list_model_get_n_items(G_LIST_MODEL(runs)))
        gtk_single_selection_set_selected(runs, position);
}

static void shortcuts_action(VS_ACTION_ARGUMENTS)
{
    adw_dialog_present(vs_shortcuts_dialog_new(), widget);
}

static void about_action(VS_ACTION_ARGUMENTS)
{
    adw_show_about_dialog(widget, "application-name", "Verisim", "application-icon",
                          VS_APPLICATION_ID, "version", VS_VERSION, "license-type",
                          GTK_LICENSE_APACHE_2_0, "comments",
                          _("Turns simulated surgical pictures into realistic ones, and keeps "
                            "their labels. Nothing leaves this computer."),
                          NULL);
}

static void quit_action(VS_ACTION_ARGUMENTS)
{
    go_to(VS_WINDOW(widget), QUIT);
}

static gboolean vs_window_close_request(GtkWindow *window)
{
    go_to(VS_WINDOW(window), QUIT);
    return GDK_EVENT_STOP;
}

static void vs_window_dispose(GObject *object)
{
    VsWindow *self = VS_WINDOW(object);
    vs_work_cancel(&self->looking);
    vs_job_slot_abandon(&self->opening);
    close_study(self);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_WINDOW);
    G_OBJECT_CLASS(vs_window_parent_class)->dispose(object);
    g_clear_object(&self->next_project);
    g_clear_object(&self->engine);
}

static void vs_window_class_init(VsWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_window_dispose;
    GTK_WINDOW_CLASS(klass)->close_request = vs_window_close_request;

    gtk_widget_class_install_action(widget_class, "win.sample", NULL, sample_action);
    gtk_widget_class_install_action(widget_class, "win.new-project", NULL, new_project_action);
    gtk_widget_class_install_action(widget_class, "win.open-project", NULL, open_project_action);
    gtk_widget_class_install_action(widget_class, "win.open-pack", NULL, open_pack_action);
    gtk_widget_class_install_action(widget_class, "win.close-project", NULL, close_project_action);
    gtk_widget_class_install_action(widget_class, "win.new-run", NULL, new_run_action);
    gtk_widget_class_install_action(widget_class, "win.cut-videos", NULL, cut_videos_action);
    gtk_widget_class_install_action(widget_class, "win.translate", NULL, translate_action);
    gtk_widget_class_install_action(widget_class, "win.page", "s", page_action);
    gtk_widget_class_install_action(widget_class, "win.step-run", "i", step_run_action);
    gtk_widget_class_install_action(widget_class, "win.shortcuts", NULL, shortcuts_action);
    gtk_widget_class_install_action(widget_class, "win.about", NULL, about_action);
    gtk_widget_class_install_action(widget_class, "win.quit", NULL, quit_action);

    g_type_ensure(VS_TYPE_JOB_VIEW);
    g_type_ensure(VS_TYPE_WELCOME_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("window.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsWindow, project_title);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, states);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, welcome);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, busy);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, VsWindow, pack);
}

static void vs_window_init(VsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "win.");
    vs_accept_folder_drops(self->welcome, open_folder);
    refresh(self);
}

VsWindow *vs_window_new(GtkApplication *application, VsEngine *engine)
{
    VsWindow *self = g_object_new(VS_TYPE_WINDOW, "application", application, NULL);
    self->engine = g_object_ref(engine);
    return self;
}

VsStudy *vs_window_get_study(VsWindow *self)
{
    return self->study;
}
