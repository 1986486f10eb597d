#include "ui/train/preview-view.h"

#include <glib/gi18n-lib.h>

#include "ui/shortcuts.h"
#include "ui/train/preview-sheet.h"
#include "ui/widgets.h"

enum { NEWEST = G_MAXINT };

struct _VsPreviewView {
    GtkBox parent_instance;
    GtkLabel *caption;
    GtkRange *timeline;
    VsPreviewSheet *sheet;

    VsRunSnapshot *run;
    int wanted_step;
    gboolean updating;
};

G_DEFINE_FINAL_TYPE(VsPreviewView, vs_preview_view, GTK_TYPE_BOX)

static const VsPreview *preview_at(VsPreviewView *self, int index)
{
    return g_ptr_array_index(self->run->previews, index);
}

static void show_wanted_step(VsPreviewView *self)
{
    int count = self->run ? (int)self->run->previews->len : 0;
    int index = vs_preview_sheet_show(self->sheet, self->run, self->wanted_step);

    self->updating = TRUE;
    gtk_range_set_range(self->timeline, 0, MAX(count - 1, 1));
    gtk_range_set_value(self->timeline, count > 1 ? index : 1);
    gtk_widget_set_sensitive(GTK_WIDGET(self->timeline), count > 1);
    self->updating = FALSE;

    if (count > 0)
        vs_label_printf(self->caption, _("Sources, and Translations After Step %d"),
                        preview_at(self, index)->step);
    else
        vs_label_show(self->caption, _("No Preview Yet"));
}

static void on_timeline_moved(VsPreviewView *self)
{
    if (self->updating || !self->run)
        return;
    int index = (int)gtk_range_get_value(self->timeline);
    gboolean at_end = index + 1 >= (int)self->run->previews->len;
    self->wanted_step = at_end ? NEWEST : preview_at(self, index)->step;
    show_wanted_step(self);
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    GtkRange *timeline = VS_PREVIEW_VIEW(widget)->timeline;
    gtk_range_set_value(timeline, gtk_range_get_value(timeline) + g_variant_get_int32(target));
}

static void vs_preview_view_dispose(GObject *object)
{
    g_clear_pointer(&VS_PREVIEW_VIEW(object)->run, vs_run_snapshot_unref);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_PREVIEW_VIEW);
    G_OBJECT_CLASS(vs_preview_view_parent_class)->dispose(object);
}

static void vs_preview_view_class_init(VsPreviewViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_preview_view_dispose;
    gtk_widget_class_install_action(widget_class, "preview.step", "i", step_action);
    g_type_ensure(VS_TYPE_PREVIEW_SHEET);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("preview-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, caption);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, timeline);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, sheet);
    gtk_widget_class_bind_template_callback(widget_class, on_timeline_moved);
}

static void vs_preview_view_init(VsPreviewView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "preview.");
}

void vs_preview_view_show(VsPreviewView *self, VsRunSnapshot *run)
{
    g_autoptr(VsRunSnapshot) old = self->run;
    self->run = run ? vs_run_snapshot_ref(run) : NULL;
    if (!run || !old || !g_str_equal(run->folder, old->folder))
        self->wanted_step = NEWEST;
    show_wanted_step(self);
}
