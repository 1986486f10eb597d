#include "ui/navigate/sight-row.h"

#include <glib/gi18n-lib.h>

#include "ui/navigate/depth-scale.h"
#include "ui/pictures/texture.h"
#include "ui/widgets.h"

enum { DEPTH, DEPTH_ERROR, RETRIEVED, PARTNER, N_PANES };

static const struct {
    const char *name, *title, *lack;
} kinds[N_PANES] = {
    {"depth", N_("Depth"), N_("No depth")},
    {"depth-error", N_("Depth Error"), N_("This needs both an estimate and a true depth map")},
    {"retrieved", N_("Retrieved"), N_("No frame")},
    {"partner", N_("Paired Render"), NULL},
};

typedef struct {
    GtkWidget *box;
    GtkAspectFrame *frame;
    GtkPicture *picture;
    GtkLabel *lack;
    VsDepthScale scale;
    const VsPlanes *mm; /* of the job, or NULL */
} Pane;

struct _VsSightRow {
    GtkBox parent_instance;
    Pane panes[N_PANES];
    VsJob *job;
};

G_DEFINE_FINAL_TYPE(VsSightRow, vs_sight_row, GTK_TYPE_BOX)

static gboolean tell_value(GtkWidget *picture, int x, int y, G_GNUC_UNUSED gboolean by_keyboard,
                           GtkTooltip *tooltip, const Pane *pane)
{
    const VsPlanes *mm = pane->mm;
    if (!mm)
        return FALSE;
    const graphene_rect_t shown = vs_rect_fit(
        vs_planes_size(mm), &GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(picture),
                                                (float)gtk_widget_get_height(picture)));
    const float column = ((float)x - shown.origin.x) * (float)mm->width / shown.size.width;
    const float row = ((float)y - shown.origin.y) * (float)mm->height / shown.size.height;
    if (!(column >= 0 && row >= 0 && column < (float)mm->width && row < (float)mm->height))
        return FALSE;
    const float value = mm->values[(gsize)row * mm->width + (gsize)column];
    g_autofree char *text = g_strdup_printf(_("%.1f mm"), value);
    gtk_tooltip_set_text(tooltip, text);
    return vs_depth_scale_has(pane->scale, value);
}

/* As overlays, pictures ask for no room, so the row keeps its height whatever their size. */
static GtkWidget *pane_new(Pane *pane, int kind)
{
    const gboolean has_legend = kind == DEPTH || kind == DEPTH_ERROR;
    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, NULL);
    pane->frame = g_object_new(GTK_TYPE_ASPECT_FRAME, "hexpand", TRUE, "obey-child", FALSE,
                               "xalign", has_legend ? 1.0 : 0.5, "child", overlay, NULL);
    GtkWidget *title =
        g_object_new(GTK_TYPE_LABEL, "label", _(kinds[kind].title), "halign", GTK_ALIGN_START,
                     "valign", GTK_ALIGN_START, "ellipsize", PANGO_ELLIPSIZE_END, "can-target",
                     FALSE, "css-classes", (const char *[]){"picture-label", NULL}, NULL);
    pane->picture = g_object_new(GTK_TYPE_PICTURE, "name", kinds[kind].name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(pane->picture), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(kinds[kind].title), -1);
    pane->lack = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                              "css-classes", (const char *[]){"dim-label", "padded", NULL}, NULL);
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(pane->picture));
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(pane->lack));
    gtk_overlay_add_overlay(overlay, title);
    pane->box = g_object_new(GTK_TYPE_BOX, "spacing", 3, NULL);
    gtk_box_append(GTK_BOX(pane->box), GTK_WIDGET(pane->frame));
    if (has_legend) {
        pane->scale = kind == DEPTH ? VS_SCALE_DEPTH : VS_SCALE_ERROR;
        gtk_box_append(GTK_BOX(pane->box), vs_depth_scale_legend_new(pane->scale));
        gtk_widget_set_has_tooltip(GTK_WIDGET(pane->picture), TRUE);
        g_signal_connect(pane->picture, "query-tooltip", G_CALLBACK(tell_value), pane);
    }
    return pane->box;
}

static void vs_sight_row_finalize(GObject *object)
{
    g_clear_object(&VS_SIGHT_ROW(object)->job);
    G_OBJECT_CLASS(vs_sight_row_parent_class)->finalize(object);
}

static void vs_sight_row_class_init(VsSightRowClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_sight_row_finalize;
}

static void vs_sight_row_init(VsSightRow *self)
{
    g_object_set(self, "homogeneous", TRUE, "spacing", 6, NULL);
    for (int kind = 0; kind < N_PANES; kind++)
        gtk_box_append(GTK_BOX(self), pane_new(&self->panes[kind], kind));
    gtk_widget_set_visible(self->panes[PARTNER].box, FALSE);
}

void vs_sight_row_show(VsSightRow *self, const VsFedSight *fed)
{
    static const VsFedSight nothing;
    fed = fed ? fed : &nothing;
    GdkTexture *const textures[] = {fed->depth, fed->depth_error, fed->retrieved, fed->partner};
    g_set_object(&self->job, fed->job);
    self->panes[DEPTH].mm = fed->sight ? fed->sight->depth : NULL;
    self->panes[DEPTH_ERROR].mm = fed->sight ? fed->sight->depth_error : NULL;
    for (int kind = 0; kind < N_PANES; kind++) {
        const char *lack = fed->sight && !textures[kind] ? kinds[kind].lack : NULL;
        GdkPaintable *picture = GDK_PAINTABLE(textures[kind]);
        gtk_picture_set_paintable(self->panes[kind].picture, picture);
        if (picture)
            gtk_aspect_frame_set_ratio(self->panes[kind].frame,
                                       (float)gdk_paintable_get_intrinsic_aspect_ratio(picture));
        vs_label_show(self->panes[kind].lack, lack ? _(lack) : NULL);
    }
    if (fed->sight)
        gtk_widget_set_visible(self->panes[PARTNER].box, fed->partner != NULL);
}
