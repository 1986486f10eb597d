#include "ui/charts/series-style.h"

#include <adwaita.h>
#include <math.h>

enum { SAMPLE_WIDTH = 34, SAMPLE_HEIGHT = 12 };

/* The numbers of colours, dashes and symbols have no common factor, so styles repeat late. */
GdkRGBA vs_series_color(int style)
{
    /* Okabe and Ito's hues, made darker where they would be faint on white. */
    static const guint32 on_dark[] = {0x56b4e9, 0xe69f00, 0x2fc49b, 0xe08fbc,
                                      0xf0e442, 0xf07a3c, 0xdedede};
    static const guint32 on_light[] = {0x0072b2, 0xd55e00, 0x00805d, 0xb0568a,
                                       0x8a7500, 0x3a94c9, 0x303030};
    gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    guint32 color = (dark ? on_dark : on_light)[style % G_N_ELEMENTS(on_dark)];
    return (GdkRGBA){(float)(color >> 16) / 255, (float)(color >> 8 & 0xff) / 255,
                     (float)(color & 0xff) / 255, 1};
}

static void set_color(cairo_t *cr, int style)
{
    GdkRGBA color = vs_series_color(style);
    gdk_cairo_set_source_rgba(cr, &color);
}

void vs_series_stroke(cairo_t *cr, int style)
{
    static const double dashes[][4] = {{0}, {6, 3, 6, 3}, {2, 2, 2, 2}, {8, 2, 2, 2}};
    const double *dash = dashes[style % G_N_ELEMENTS(dashes)];
    set_color(cr, style);
    cairo_set_line_width(cr, 1.75);
    cairo_set_dash(cr, dash, dash[0] > 0 ? G_N_ELEMENTS(dashes[0]) : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

void vs_series_draw_symbol(cairo_t *cr, int style, double x, double y, double radius)
{
    /* A disc, a square, triangles pointing up and down, and a diamond. */
    static const struct {
        int corners;
        double turn, size;
    } shapes[] = {{16, 0, 1}, {4, 0.125, 1.25}, {3, 0, 1.35}, {3, 0.5, 1.35}, {4, 0, 1.25}};
    const gsize shape = style % G_N_ELEMENTS(shapes);
    cairo_new_path(cr);
    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * G_PI * (shapes[shape].turn + (double)i / shapes[shape].corners);
        double reach = radius * shapes[shape].size;
        cairo_line_to(cr, x + reach * sin(angle), y - reach * cos(angle));
    }
    set_color(cr, style);
    cairo_fill(cr);
}

static void draw_sample(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                        gpointer style)
{
    cairo_move_to(cr, 0, height / 2.0);
    cairo_rel_line_to(cr, width, 0);
    vs_series_stroke(cr, GPOINTER_TO_INT(style));
    vs_series_draw_symbol(cr, GPOINTER_TO_INT(style), width / 2.0, height / 2.0, 3.5);
}

GtkWidget *vs_series_key_new(int style, const char *name)
{
    GtkBox *key = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
    GtkDrawingArea *sample =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SAMPLE_WIDTH, "content-height",
                     SAMPLE_HEIGHT, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(sample, draw_sample, GINT_TO_POINTER(style), NULL);
    gtk_box_append(key, GTK_WIDGET(sample));
    gtk_box_append(key, g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 32, NULL));
    return GTK_WIDGET(key);
}
