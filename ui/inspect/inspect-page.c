#include "ui/inspect/inspect-page.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/inspect.h"
#include "ui/inspect/class-bar.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/pictures/frame-tile.h"
#include "ui/pictures/texture.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsInspectPage {
    AdwBin parent_instance;
    GtkWidget *toolbar, *tools, *content;
    GtkDropDown *run_chooser;
    AdwStatusPage *empty;
    VsCompareView *view;
    VsClassBar *class_bar;
    GtkLabel *model_note, *status;
    GtkListView *filmstrip;
    GtkSingleSelection *frames;

    VsStudy *study;
    VsInspector *inspector;
    char *layout, *mask;
    const VsDomainContent *listed; /* what the filmstrip holds */
    VsRunSnapshot *model;          /* the run as it was when a translation was last asked for */
    VsFrameLayers layers;
    char *failure;
    GCancellable *reading, *converting;
    VsJob *translating;
};

G_DEFINE_FINAL_TYPE(VsInspectPage, vs_inspect_page, ADW_TYPE_BIN)

enum { PROP_LAYOUT = 1, PROP_MASK };

static void show_status(VsInspectPage *self)
{
    g_autoptr(GString) text = g_string_new(self->failure);
    const VsFrameItem *item = gtk_single_selection_get_selected_item(self->frames);
    if (item && !self->failure) {
        vs_append_part(text, "%s", item->frame->name);
        vs_append_part(text, _("%u of %u"), gtk_single_selection_get_selected(self->frames) + 1,
                       g_list_model_get_n_items(G_LIST_MODEL(self->frames)));
        vs_append_part(text, "%d × %d", item->frame->size.width, item->frame->size.height);
        if (self->reading || self->translating)
            vs_append_part(text, "%s", _("translating…"));
    }
    vs_label_show(self->status, text->str);
    vs_widget_set_style(GTK_WIDGET(self->status), "error", self->failure != NULL);
}

static void show_overlay(VsInspectPage *self)
{
    GdkTexture *overlay = NULL;
    if (g_str_equal(self->mask, "fill"))
        overlay = self->layers.overlays[VS_OVERLAY_FILL];
    else if (g_str_equal(self->mask, "outline"))
        overlay = self->layers.overlays[VS_OVERLAY_OUTLINE];
    vs_compare_view_set_overlays(self->view, overlay, overlay);
}

typedef struct {
    VsImage *image;
    GdkTexture *texture;
} Conversion;

static gboolean convert(gpointer request, G_GNUC_UNUSED GError **error)
{
    Conversion *conversion = request;
    conversion->texture = vs_texture_from_image(conversion->image);
    return TRUE;
}

static void on_converted(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    vs_compare_view_set_translation(VS_INSPECT_PAGE(owner)->view, ((Conversion *)request)->texture);
}

static void clear_conversion(gpointer request)
{
    Conversion *conversion = request;
    vs_image_unref(conversion->image);
    g_clear_object(&conversion->texture);
}

static void on_translated(gpointer owner, VsJob *job)
{
    static const VsWorkKind work = {convert, on_converted, clear_conversion, FALSE};
    VsInspectPage *self = owner;
    if (vs_job_error(job)) {
        g_set_str(&self->failure, vs_job_error(job)->message);
        vs_compare_view_set_translation(self->view, NULL);
    } else {
        Conversion *conversion = g_new0(Conversion, 1);
        conversion->image = vs_image_ref(vs_inspect_job_result(job));
        vs_work_start(&work, self, &self->converting, conversion);
    }
    show_status(self);
}

static void translate(VsInspectPage *self)
{
    if (self->model && self->layers.image)
        vs_job_slot_start(
            &self->translating,
            vs_inspect_job_new(self->inspector, self->model->folder, self->layers.image),
            on_translated, self);
    show_status(self);
}

/* A translation must never stand beside another frame, or under another run's name. */
static void drop_translation(VsInspectPage *self)
{
    vs_job_slot_abandon(&self->translating);
    vs_work_cancel(&self->converting);
    vs_compare_view_set_translation(self->view, NULL);
}

static void on_frame_read(gpointer owner, gpointer request, const GError *error)
{
    VsInspectPage *self = owner;
    vs_frame_layers_clear(&self->layers);
    self->layers = *(VsFrameLayers *)request;
    *(VsFrameLayers *)request = (VsFrameLayers){0};

    g_set_str(&self->failure, error ? error->message : NULL);
    drop_translation(self);
    vs_class_bar_show(self->class_bar, &self->layers);
    vs_compare_view_set_source(self->view, self->layers.picture);
    show_overlay(self);
    translate(self);
}

static void load_frame(VsInspectPage *self)
{
    static const VsWorkKind work = {vs_frame_layers_read, on_frame_read, vs_frame_layers_clear,
                                    FALSE};
    VsFrameItem *item = self->study ? gtk_single_selection_get_selected_item(self->frames) : NULL;
    if (!item)
        return;
    VsFrameLayers *layers = g_new0(VsFrameLayers, 1);
    layers->item = g_object_ref(item);
    vs_work_start(&work, self, &self->reading, layers);
    show_status(self);
}

static int newest_preview_step(const VsRunSnapshot *run)
{
    guint count = run->previews->len;
    return count ? ((const VsPreview *)g_ptr_array_index(run->previews, count - 1))->step : 0;
}

/* A run writes its model with every preview, and whenever it pauses or ends. */
static void follow_model(VsInspectPage *self, VsRunSnapshot *run)
{
    g_autoptr(VsRunSnapshot) old = self->model;
    self->model = vs_run_snapshot_ref(run);
    gboolean same_run = old && g_str_equal(old->folder, run->folder);
    if (same_run && old->state == run->state &&
        newest_preview_step(old) == newest_preview_step(run))
        return;
    if (!same_run)
        drop_translation(self);
    if (self->failure)
        load_frame(self);
    else
        translate(self);
}

static void refresh(GtkWidget *page)
{
    VsInspectPage *self = VS_INSPECT_PAGE(page);
    VsRunItem *item = vs_study_selected_run(self->study);
    VsRunSnapshot *run = vs_run_item_usable(item);
    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    gboolean ready = run && snapshot->domains[VS_SYNTHETIC].frames->len > 0;
    gtk_widget_set_visible(self->toolbar, item != NULL);
    gtk_widget_set_visible(self->tools, ready);
    gtk_widget_set_visible(self->content, ready);
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !ready);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspect.layout", ready);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspect.mask", ready);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspect.step", ready);
    g_autofree char *note = ready ? vs_run_item_model_text(item) : NULL;
    vs_label_show(self->model_note, note);
    if (!ready) {
        vs_status_page_set_text(self->empty, _("Nothing to Inspect Yet"), vs_run_item_lack(item));
        return;
    }
    if (self->listed != &snapshot->domains[VS_SYNTHETIC]) {
        self->listed = &snapshot->domains[VS_SYNTHETIC];
        g_autoptr(VsFrameList) list =
            vs_frame_list_new(vs_study_project(self->study), snapshot, VS_SYNTHETIC);
        gtk_single_selection_set_model(self->frames, G_LIST_MODEL(list));
    }
    follow_model(self, run);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    VsInspectPage *self = VS_INSPECT_PAGE(widget);
    gint64 position =
        (gint64)gtk_single_selection_get_selected(self->frames) + g_variant_get_int32(target);
    if (position >= 0 && position < g_list_model_get_n_items(G_LIST_MODEL(self->frames)))
        gtk_list_view_scroll_to(self->filmstrip, position,
                                GTK_LIST_SCROLL_SELECT | GTK_LIST_SCROLL_FOCUS, NULL);
}

/* The toolbar is outside the view, so its buttons cannot reach the view's actions themselves. */
static void on_zoom_clicked(VsInspectPage *self, GtkActionable *button)
{
    gtk_widget_activate_action_variant(GTK_WIDGET(self->view), "view.zoom",
                                       gtk_actionable_get_action_target_value(button));
}

static void vs_inspect_page_get_property(GObject *object, guint id, GValue *value,
                                         G_GNUC_UNUSED GParamSpec *pspec)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    g_value_set_string(value, id == PROP_LAYOUT ? self->layout : self->mask);
}

static void vs_inspect_page_set_property(GObject *object, guint id, const GValue *value,
                                         G_GNUC_UNUSED GParamSpec *pspec)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    g_set_str(id == PROP_LAYOUT ? &self->layout : &self->mask, g_value_get_string(value));
    vs_compare_view_set_wipe(self->view, g_str_equal(self->layout, "wipe"));
    show_overlay(self);
}

static void vs_inspect_page_dispose(GObject *object)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    g_clear_object(&self->study);
    vs_job_slot_abandon(&self->translating);
    vs_work_cancel(&self->converting);
    vs_work_cancel(&self->reading);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_INSPECT_PAGE);
    G_OBJECT_CLASS(vs_inspect_page_parent_class)->dispose(object);
    vs_frame_layers_clear(&self->layers);
    g_clear_pointer(&self->model, vs_run_snapshot_unref);
    g_clear_object(&self->inspector);
    g_clear_pointer(&self->failure, g_free);
    g_clear_pointer(&self->layout, g_free);
    g_clear_pointer(&self->mask, g_free);
}

static void vs_inspect_page_class_init(VsInspectPageClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = vs_inspect_page_get_property;
    object_class->set_property = vs_inspect_page_set_property;
    object_class->dispose = vs_inspect_page_dispose;
    g_object_class_install_property(
        object_class, PROP_LAYOUT,
        g_param_spec_string("layout", NULL, NULL, NULL, G_PARAM_READWRITE));
    g_object_class_install_property(
        object_class, PROP_MASK, g_param_spec_string("mask", NULL, NULL, NULL, G_PARAM_READWRITE));

    gtk_widget_class_install_property_action(widget_class, "inspect.layout", "layout");
    gtk_widget_class_install_property_action(widget_class, "inspect.mask", "mask");
    gtk_widget_class_install_action(widget_class, "inspect.step", "i", step_action);

    g_type_ensure(VS_TYPE_COMPARE_VIEW);
    g_type_ensure(VS_TYPE_CLASS_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("inspect-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, toolbar);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, run_chooser);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, empty);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, content);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, view);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, status);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, class_bar);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, model_note);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, tools);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, filmstrip);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, frames);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_clicked);
    gtk_widget_class_bind_template_callback(widget_class, load_frame);
}

static void vs_inspect_page_init(VsInspectPage *self)
{
    self->layout = g_strdup("side");
    self->mask = g_strdup("outline");
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "inspect.");
    vs_compare_view_set_titles(self->view, _("Source"), _("Translation"));
    vs_class_bar_follow(self->class_bar, self->view);
    g_autoptr(GtkListItemFactory) factory = vs_frame_tile_factory_new(NULL);
    gtk_list_view_set_factory(self->filmstrip, factory);
}

GtkWidget *vs_inspect_page_new(VsStudy *study)
{
    VsInspectPage *self = g_object_new(VS_TYPE_INSPECT_PAGE, NULL);
    self->study = g_object_ref(study);
    self->inspector = vs_inspector_new(vs_study_engine(study));
    vs_study_bind_chooser(study, self->run_chooser);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
