#include "ui/pictures/swatch.h"

enum { DIAMETER = 12 };

struct _VsSwatch {
    GtkDrawingArea parent_instance;
    gboolean filled;
    guint32 color;
};

G_DEFINE_FINAL_TYPE(VsSwatch, vs_swatch, GTK_TYPE_DRAWING_AREA)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    VsSwatch *self = VS_SWATCH(area);
    if (!self->filled)
        return;
    cairo_arc(cr, width / 2.0, height / 2.0, DIAMETER / 2.0 - 0.5, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, (self->color >> 16 & 0xff) / 255.0, (self->color >> 8 & 0xff) / 255.0,
                         (self->color & 0xff) / 255.0);
    cairo_fill_preserve(cr);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.6);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void vs_swatch_class_init(VsSwatchClass *klass)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void vs_swatch_init(VsSwatch *self)
{
    gtk_widget_set_size_request(GTK_WIDGET(self), DIAMETER, DIAMETER);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
}

void vs_swatch_set_class(VsSwatch *self, const VsClass *class)
{
    self->filled = class && !class->ignored;
    self->color = class ? class->color : 0;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
