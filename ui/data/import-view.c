#include "ui/data/import-view.h"

#include <glib/gi18n-lib.h>

#include "engine/media/image-file.h"
#include "ui/common/job-view.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"
#include "ui/video/frames-dialog.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { GLIMPSES = 6, GLIMPSE_SIDE = 120 };

struct _VsImportView {
    GtkBox parent_instance;
    GtkBox *first_frames;
    VsJobView *job_view;

    VsJob *job;
    char *first_path; /* of the frames shown */
    GCancellable *glimpsing[GLIMPSES];

    /* The request, which is made again after each answer. */
    VsImportJobNew new_job;
    GStringChunk *texts;
    const char *project;
    VsDatasetSource sources[VS_DOMAIN_COUNT];
    VsSelection *selections[VS_DOMAIN_COUNT];
    guint count, asked;
    GStrv choices;
};

G_DEFINE_FINAL_TYPE(VsImportView, vs_import_view, GTK_TYPE_BOX)

enum { CHANGED, NOTE, FINISHED, N_SIGNALS };
static guint signals[N_SIGNALS];

typedef struct {
    char *path;
    GdkTexture *picture;
} Glimpse;

static gboolean read_glimpse(gpointer request, GError **error)
{
    Glimpse *glimpse = request;
    g_autoptr(VsImage) image = vs_image_read_reduced(glimpse->path, GLIMPSE_SIDE, error);
    glimpse->picture = image ? vs_texture_from_image(image) : NULL;
    return image != NULL;
}

/* A file that cannot be read is the scan's to report. */
static void show_glimpse(gpointer owner, gpointer request, const GError *error)
{
    VsImportView *self = owner;
    const Glimpse *glimpse = request;
    if (error)
        return;
    g_autofree char *name = g_filename_display_basename(glimpse->path);
    gtk_box_append(self->first_frames,
                   g_object_new(GTK_TYPE_PICTURE, "paintable", glimpse->picture, "alternative-text",
                                name, "can-shrink", FALSE, "content-fit",
                                GTK_CONTENT_FIT_SCALE_DOWN, NULL));
    gtk_widget_set_visible(GTK_WIDGET(self->first_frames), TRUE);
}

static void clear_glimpse(gpointer request)
{
    Glimpse *glimpse = request;
    g_free(glimpse->path);
    g_clear_object(&glimpse->picture);
}

static void stop_glimpsing(VsImportView *self)
{
    g_clear_pointer(&self->first_path, g_free);
    for (int i = 0; i < GLIMPSES; i++)
        vs_work_cancel(&self->glimpsing[i]);
}

static void clear_first_frames(VsImportView *self)
{
    GtkWidget *box = GTK_WIDGET(self->first_frames);
    stop_glimpsing(self);
    while (gtk_widget_get_first_child(box))
        gtk_box_remove(self->first_frames, gtk_widget_get_first_child(box));
    gtk_widget_set_visible(box, FALSE);
}

static void on_progress(VsImportView *self)
{
    static const VsWorkKind work = {read_glimpse, show_glimpse, clear_glimpse, FALSE};
    g_auto(GStrv) paths = self->job ? vs_import_job_first_frames(self->job) : NULL;
    if (!paths || g_strcmp0(paths[0], self->first_path) == 0)
        return;
    clear_first_frames(self);
    self->first_path = g_strdup(paths[0]);
    for (int i = 0; i < GLIMPSES && paths[i]; i++) {
        Glimpse *glimpse = g_new0(Glimpse, 1);
        glimpse->path = g_strdup(paths[i]);
        vs_work_start(&work, self, &self->glimpsing[i], glimpse);
    }
}

static void on_note(VsImportView *self, const char *text)
{
    g_signal_emit(self, signals[NOTE], 0, text);
}

static void show_state(VsImportView *self)
{
    clear_first_frames(self);
    vs_job_view_set_job(self->job_view, self->job);
    gtk_widget_set_visible(GTK_WIDGET(self), self->job != NULL);
    g_signal_emit(self, signals[CHANGED], 0);
}

static const char *keep_text(VsImportView *self, const char *text)
{
    return text ? g_string_chunk_insert_const(self->texts, text) : NULL;
}

static void make_request(VsImportView *self)
{
    VsJob *job = self->new_job(self->project, self->sources, self->count);
    vs_import_job_insist_on_selection(job);
    for (guint i = 0; i < self->count; i++)
        if (self->selections[i])
            vs_import_job_select(job, i, self->selections[i]);
    vs_import_view_run(self, job);
}

static void forget_selections(VsImportView *self)
{
    for (int i = 0; i < VS_DOMAIN_COUNT; i++)
        g_clear_pointer(&self->selections[i], vs_selection_free);
}

/* The dialog that asks is modal, so the view is still there. */
static void on_frames_chosen(const VsSelection *selection, gpointer data)
{
    VsImportView *self = data;
    self->selections[self->asked] = vs_selection_copy(selection);
    make_request(self);
}

static void on_masks_chosen(VsImportView *self, G_GNUC_UNUSED const char *response,
                            AdwAlertDialog *question)
{
    GtkDropDown *chooser = GTK_DROP_DOWN(adw_alert_dialog_get_extra_child(question));
    self->sources[self->asked].mask_folder =
        keep_text(self, self->choices[gtk_drop_down_get_selected(chooser)]);
    make_request(self);
}

static void ask_for_masks(VsImportView *self, const char *const *choices)
{
    const char *folder = self->sources[self->asked].folder;
    g_autofree char *path = vs_path_text(folder);
    g_autofree char *body = g_strdup_printf(
        _("“%s” holds several sets of masks. Choose the one that marks the classes."), path);
    AdwAlertDialog *question = vs_question_new(_("Which Masks Are the Labels?"), body,
                                               _("_Use These"), ADW_RESPONSE_SUGGESTED);
    GtkStringList *titles = gtk_string_list_new(NULL);
    g_strfreev(self->choices);
    self->choices = g_strdupv((GStrv)choices);
    for (; *choices; choices++) {
        gboolean inside = g_str_has_prefix(*choices, folder) && (*choices)[strlen(folder)] == '/';
        gtk_string_list_take(titles, vs_path_text(*choices + (inside ? strlen(folder) + 1 : 0)));
    }
    GtkWidget *chooser = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(chooser), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Masks"), -1);
    adw_alert_dialog_set_extra_child(question, chooser);
    g_signal_connect_object(question, "response::accept", G_CALLBACK(on_masks_chosen), self,
                            G_CONNECT_SWAPPED);
    adw_dialog_present(ADW_DIALOG(question), GTK_WIDGET(self));
}

static void on_finished(gpointer owner, VsJob *job)
{
    VsImportView *self = owner;
    const char *const *choices = vs_import_job_choices(job, &self->asked);
    show_state(self);
    if (choices)
        ask_for_masks(self, choices);
    else if (vs_import_job_lacks_selection(job, &self->asked))
        vs_frames_dialog_ask(GTK_WIDGET(self), self->sources[self->asked].folder, on_frames_chosen,
                             self);
    else
        g_signal_emit(self, signals[FINISHED], 0, job);
}

static void vs_import_view_dispose(GObject *object)
{
    VsImportView *self = VS_IMPORT_VIEW(object);
    vs_job_slot_abandon(&self->job);
    stop_glimpsing(self);
    forget_selections(self);
    g_clear_pointer(&self->texts, g_string_chunk_free);
    g_clear_pointer(&self->choices, g_strfreev);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_IMPORT_VIEW);
    G_OBJECT_CLASS(vs_import_view_parent_class)->dispose(object);
}

static void vs_import_view_class_init(VsImportViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_import_view_dispose;
    signals[CHANGED] = vs_signal_new(klass, "changed", 0);
    signals[NOTE] = vs_signal_new(klass, "note", 1);
    signals[FINISHED] = g_signal_new("finished", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 1, VS_TYPE_JOB);
    g_type_ensure(VS_TYPE_JOB_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("import-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsImportView, first_frames);
    gtk_widget_class_bind_template_child(widget_class, VsImportView, job_view);
}

static void vs_import_view_init(VsImportView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->texts = g_string_chunk_new(256);
}

void vs_import_view_read(VsImportView *self, VsImportJobNew new_job, const char *project,
                         const VsDatasetSource *sources, guint count)
{
    g_return_if_fail(count <= VS_DOMAIN_COUNT);

    forget_selections(self);
    self->new_job = new_job;
    self->project = keep_text(self, project);
    self->count = count;
    for (guint i = 0; i < count; i++) {
        self->sources[i] = sources[i];
        self->sources[i].folder = keep_text(self, sources[i].folder);
        self->sources[i].mask_folder = keep_text(self, sources[i].mask_folder);
    }
    make_request(self);
}

void vs_import_view_run(VsImportView *self, VsJob *job)
{
    g_signal_connect_object(job, "progress", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->job, job, on_finished, self);
    show_state(self);
}

gboolean vs_import_view_is_busy(VsImportView *self)
{
    return self->job != NULL;
}
