#include "ui/inspect/clean-view.h"

#include <glib/gi18n-lib.h>

#include "app/datasets/paths.h"
#include "app/project/run-frames.h"
#include "app/project/run-places.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "ui/inspect/compare-view.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

enum { CLEAN, VIRTUAL, N_SIDES };

struct _VsCleanView {
    GtkBox parent_instance;
    VsCompareView *view;
    GtkLabel *status;
    GtkRange *place;

    char *run;        /* tells the one that is listed from any other */
    GPtrArray *paths; /* N_SIDES for each frame; a given frame has NULL for its virtual one */
    GCancellable *listing, *reading;
};

G_DEFINE_FINAL_TYPE(VsCleanView, vs_clean_view, GTK_TYPE_BOX)

static void show_status(VsCleanView *self, const char *text, gboolean is_error)
{
    gtk_label_set_text(self->status, text);
    vs_widget_set_style(GTK_WIDGET(self->status), "error", is_error);
}

static void show_nothing(VsCleanView *self, const char *text, gboolean is_error)
{
    vs_compare_view_set_source(self->view, NULL);
    show_status(self, text, is_error);
}

typedef struct {
    GPtrArray *paths;
    gsize index;
    GdkTexture *pictures[N_SIDES];
} Reading;

static gboolean read_files(gpointer request, GError **error)
{
    Reading *reading = request;
    for (int side = 0; side < N_SIDES; side++) {
        const char *path = reading->paths->pdata[N_SIDES * reading->index + side];
        g_autoptr(VsImage) image = path ? vs_image_read(path, side == CLEAN ? error : NULL) : NULL;
        reading->pictures[side] = image ? vs_texture_from_image(image) : NULL;
    }
    return reading->pictures[CLEAN] != NULL;
}

static void on_read(gpointer owner, gpointer request, const GError *error)
{
    VsCleanView *self = owner;
    const Reading *reading = request;
    if (error) {
        show_nothing(self, error->message, TRUE);
        return;
    }
    const char *const *paths =
        (const char *const *)reading->paths->pdata + N_SIDES * reading->index;
    const char *title = paths[VIRTUAL] ? _("Pseudo-Label") : _("Clean Frame");
    gboolean paired = reading->pictures[VIRTUAL] != NULL;
    g_autofree char *text = g_strdup_printf(
        paths[VIRTUAL]
            ? _("%s · %u of %u pseudo-labels: the virtual scene in the look of the real frames, "
                "without their artifacts")
            : _("%s · %u of %u clean frames, which the run was given"),
        vs_file_label(vs_path_name(paths[CLEAN])), (guint)reading->index + 1,
        reading->paths->len / N_SIDES);
    vs_compare_view_set_titles(self->view, paired ? _("Virtual") : title, paired ? title : NULL);
    vs_compare_view_set_source(self->view, reading->pictures[paired ? VIRTUAL : CLEAN]);
    vs_compare_view_set_translation(self->view, reading->pictures[CLEAN]);
    show_status(self, text, FALSE);
}

static void clear_reading(gpointer request)
{
    Reading *reading = request;
    g_ptr_array_unref(reading->paths);
    for (int side = 0; side < N_SIDES; side++)
        g_clear_object(&reading->pictures[side]);
}

static void read_pictures(VsCleanView *self)
{
    static const VsWorkKind work = {read_files, on_read, clear_reading, FALSE};
    if (!self->paths)
        return;
    Reading *reading = g_new0(Reading, 1);
    reading->paths = g_ptr_array_ref(self->paths);
    reading->index = (gsize)gtk_range_get_value(self->place);
    vs_work_start(&work, self, &self->reading, reading);
}

typedef struct {
    char *run, *project;
    VsProjectSnapshot *snapshot;
    GPtrArray *paths;
} Listing;

/* Only the project's own are known to be named after its virtual frames. */
static gboolean is_pseudo_label(const VsFrame *frame, const char *project)
{
    g_autofree char *store = g_build_filename(project, VS_PSEUDO_LABELS, NULL);
    g_autofree char *folder = vs_path_real(store);
    g_autofree char *image = vs_path_real(frame->image_path);
    return vs_path_is_within(image, folder);
}

static gboolean list_files(gpointer request, GError **error)
{
    Listing *listing = request;
    g_autoptr(VsRunFrames) frames =
        vs_run_frames_list(listing->run, listing->project, listing->snapshot, error);
    if (!frames)
        return FALSE;
    const GPtrArray *clean = vs_run_frames_clean(frames);
    if (clean->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This run has no frames without artifacts"));

    const GPtrArray *renders = listing->snapshot->domains[VS_SYNTHETIC].frames;
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const gboolean paired = is_pseudo_label(clean->pdata[0], listing->project);
    for (guint i = 0; paired && i < renders->len; i++) {
        const VsFrame *render = renders->pdata[i];
        g_hash_table_insert(by_file, g_strconcat(render->name, ".png", NULL), render->image_path);
    }
    for (guint i = 0; i < clean->len; i++) {
        const char *path = ((const VsFrame *)clean->pdata[i])->image_path;
        g_ptr_array_add(listing->paths, g_strdup(path));
        g_ptr_array_add(listing->paths, g_strdup(g_hash_table_lookup(by_file, vs_path_name(path))));
    }
    return TRUE;
}

static void on_listed(gpointer owner, gpointer request, const GError *error)
{
    VsCleanView *self = owner;
    GPtrArray *paths = ((Listing *)request)->paths;
    const guint count = paths->len / N_SIDES;
    if (error) {
        show_nothing(self, error->message, TRUE);
        return;
    }
    gtk_range_set_range(self->place, 0, count - 1);
    gtk_widget_set_sensitive(GTK_WIDGET(self->place), count > 1);
    self->paths = g_ptr_array_ref(paths);
    read_pictures(self);
}

static void clear_listing(gpointer request)
{
    Listing *listing = request;
    g_free(listing->run);
    g_free(listing->project);
    vs_project_snapshot_unref(listing->snapshot);
    g_ptr_array_unref(listing->paths);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    GtkRange *place = VS_CLEAN_VIEW(widget)->place;
    gtk_range_set_value(place, gtk_range_get_value(place) + g_variant_get_int32(target));
}

static void forget(VsCleanView *self)
{
    vs_work_cancel(&self->listing);
    vs_work_cancel(&self->reading);
    g_clear_pointer(&self->paths, g_ptr_array_unref);
}

static void vs_clean_view_dispose(GObject *object)
{
    forget(VS_CLEAN_VIEW(object));
    g_clear_pointer(&VS_CLEAN_VIEW(object)->run, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_CLEAN_VIEW);
    G_OBJECT_CLASS(vs_clean_view_parent_class)->dispose(object);
}

static void vs_clean_view_class_init(VsCleanViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_clean_view_dispose;
    g_type_ensure(VS_TYPE_COMPARE_VIEW);
    gtk_widget_class_install_action(widget_class, "clean.step", "i", step_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("clean-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsCleanView, view);
    gtk_widget_class_bind_template_child(widget_class, VsCleanView, status);
    gtk_widget_class_bind_template_child(widget_class, VsCleanView, place);
    gtk_widget_class_bind_template_callback(widget_class, read_pictures);
}

static void vs_clean_view_init(VsCleanView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "clean.");
}

void vs_clean_view_show(VsCleanView *self, VsStudy *study, const VsRunSnapshot *run)
{
    static const VsWorkKind work = {list_files, on_listed, clear_listing, FALSE};
    g_autofree char *identity =
        g_strdup_printf("%" G_GINT64_FORMAT " %s", run->created, run->folder);
    if (!g_set_str(&self->run, identity))
        return;
    forget(self);
    show_nothing(self, _("Reading…"), FALSE);
    Listing *listing = g_new0(Listing, 1);
    *listing = (Listing){g_strdup(run->folder), g_strdup(vs_study_folder(study)),
                         vs_project_snapshot_ref(vs_study_snapshot(study)),
                         g_ptr_array_new_with_free_func(g_free)};
    vs_work_start(&work, self, &self->listing, listing);
}
