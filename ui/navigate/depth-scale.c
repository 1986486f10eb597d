#include "ui/navigate/depth-scale.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/inspect/heat.h"
#include "ui/pictures/texture.h"
#include "ui/widgets.h"

enum { LEVELS = 256, LEGEND_WIDTH = 10 };

/* Depth's is logarithmic. */
static const struct {
    float low, middle, high;
} ranges[] = {[VS_SCALE_DEPTH] = {2, 20, 200}, [VS_SCALE_ERROR] = {0, 5, 10}};

gboolean vs_depth_scale_has(VsDepthScale scale, float mm)
{
    return scale == VS_SCALE_DEPTH ? mm > 0 : !isnan(mm);
}

static float share_of(VsDepthScale scale, float mm)
{
    const float low = ranges[scale].low;
    const float high = ranges[scale].high;
    return fminf(scale == VS_SCALE_DEPTH ? logf(fmaxf(mm / low, 1)) / logf(high / low) : mm / high,
                 1);
}

GdkTexture *vs_depth_scale_paint(VsDepthScale scale, const VsPlanes *mm)
{
    guint32 palette[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        palette[level] = vs_heat_pixel((float)level / (LEVELS - 1), 1);
    guint32 *pixels = g_new0(guint32, vs_planes_pixels(mm));
    for (gsize i = 0; i < vs_planes_pixels(mm); i++)
        if (vs_depth_scale_has(scale, mm->values[i]))
            pixels[i] = palette[lroundf(share_of(scale, mm->values[i]) * (LEVELS - 1))];
    return vs_texture_take_pixels(pixels, vs_planes_size(mm));
}

static void draw_colors(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                        G_GNUC_UNUSED gpointer data)
{
    cairo_translate(cr, 0, height);
    cairo_rotate(cr, -G_PI_2);
    vs_heat_draw_scale(cr, (VsSize){.width = height, .height = width}, 0);
}

static GtkWidget *tick_new(float mm)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "css-classes",
                                   (const char *[]){"caption", "numeric", NULL}, NULL);
    vs_label_printf(label, _("%.0f mm"), mm);
    return GTK_WIDGET(label);
}

GtkWidget *vs_depth_scale_legend_new(VsDepthScale scale)
{
    GtkWidget *colors = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", LEGEND_WIDTH, NULL);
    GtkWidget *ticks =
        g_object_new(GTK_TYPE_CENTER_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "start-widget",
                     tick_new(ranges[scale].high), "center-widget", tick_new(ranges[scale].middle),
                     "end-widget", tick_new(ranges[scale].low), NULL);
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 3, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(colors), draw_colors, NULL, NULL);
    gtk_box_append(box, colors);
    gtk_box_append(box, ticks);
    return GTK_WIDGET(box);
}
