#include "ui/data/domain-view.h"

#include <glib/gi18n-lib.h>

#include "ui/pictures/frame-tile.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsDomainView {
    GtkBox parent_instance;
    GtkLabel *title, *summary;
    GtkActionable *add_button;
    GtkStack *stack;
    GtkWidget *scroller;
    GtkGridView *grid;
    AdwStatusPage *empty;
    GtkWidget *none_shown;
    VsFrameList *frames; /* the grid keeps it */
    VsDomainKind domain;
};

G_DEFINE_FINAL_TYPE(VsDomainView, vs_domain_view, GTK_TYPE_BOX)

static guint folder_dropped_signal, frame_activated_signal;

static void offer_folder(GtkWidget *widget, const char *path)
{
    g_signal_emit(widget, folder_dropped_signal, 0, path);
}

static void on_frame_activated(GtkGridView *grid, guint position, VsDomainView *self)
{
    g_autoptr(VsFrameItem) item =
        g_list_model_get_item(G_LIST_MODEL(gtk_grid_view_get_model(grid)), position);
    g_signal_emit(self, frame_activated_signal, 0, item);
}

static void vs_domain_view_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_DOMAIN_VIEW);
    G_OBJECT_CLASS(vs_domain_view_parent_class)->dispose(object);
}

static void vs_domain_view_class_init(VsDomainViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_domain_view_dispose;
    folder_dropped_signal = vs_signal_new(klass, "folder-dropped", 1);
    frame_activated_signal =
        g_signal_new("frame-activated", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                     NULL, G_TYPE_NONE, 1, VS_TYPE_FRAME_ITEM);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("domain-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, title);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, summary);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, add_button);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, stack);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, scroller);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, grid);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, empty);
    gtk_widget_class_bind_template_child(widget_class, VsDomainView, none_shown);
    gtk_widget_class_bind_template_callback(widget_class, on_frame_activated);
}

static void vs_domain_view_init(VsDomainView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_accept_folder_drops(GTK_WIDGET(self), offer_folder);
}

VsDomainView *vs_domain_view_new(VsDomainKind domain, GObject *options)
{
    VsDomainView *self = g_object_new(VS_TYPE_DOMAIN_VIEW, NULL);
    self->domain = domain;
    gtk_label_set_text(self->title, vs_domain_title(domain));
    gtk_actionable_set_action_target(self->add_button, "i", domain);
    gtk_actionable_set_action_name(self->add_button, "data.add");
    if (domain == VS_SYNTHETIC)
        vs_status_page_set_text(self->empty, _("No Synthetic Pictures"),
                                _("Drop a folder of renders with their masks here."));
    else
        vs_status_page_set_text(
            self->empty, _("No Real Frames"),
            _("Drop a folder of surgical frames or a video here. They need no masks."));
    g_autoptr(GtkListItemFactory) factory = vs_frame_tile_factory_new(options);
    gtk_grid_view_set_factory(self->grid, factory);
    return self;
}

void vs_domain_view_show(VsDomainView *self, VsStudy *study, GPtrArray *frames)
{
    VsProjectSnapshot *snapshot = vs_study_snapshot(study);
    const VsDomainContent *content = &snapshot->domains[self->domain];
    g_autofree char *count = vs_frame_count_text(content->frames->len, content->masks);
    g_autoptr(GString) summary = g_string_new(count);
    guint problems = content->problems->len;
    if (problems > 0)
        vs_append_part(summary, g_dngettext(GETTEXT_PACKAGE, "%u problem", "%u problems", problems),
                       problems);
    if (content->left_out > 0)
        vs_append_part(summary, _("%u left out"), content->left_out);
    gtk_label_set_text(self->summary, summary->str);

    if (!self->frames) {
        self->frames = vs_frame_list_new(vs_study_project(study), snapshot, self->domain);
        g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(self->frames));
        vs_frame_list_replace(self->frames, snapshot, frames);
        gtk_grid_view_set_model(self->grid, GTK_SELECTION_MODEL(model));
    } else {
        vs_frame_list_replace(self->frames, snapshot, frames);
    }
    GtkWidget *nothing = content->frames->len ? self->none_shown : GTK_WIDGET(self->empty);
    gtk_stack_set_visible_child(self->stack, frames->len ? self->scroller : nothing);
}

VsFrameItem *vs_domain_view_get_focus(VsDomainView *self)
{
    GtkWidget *cell = gtk_widget_get_focus_child(GTK_WIDGET(self->grid));
    return cell ? vs_frame_tile_get_item(VS_FRAME_TILE(gtk_widget_get_first_child(cell))) : NULL;
}
