#include "ui/navigate/path-map.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/charts/marks.h"
#include "ui/charts/series-style.h"

enum { AXES = 3, HEIGHT = 190, MARGIN = 10, LINE = 18, RADIUS = 5 };
enum { RETRIEVED_STYLE, TRUE_STYLE };

struct _VsPathMap {
    GtkDrawingArea parent_instance;
    VsJob *job; /* keeps `sight` alive */
    const VsSight *sight;
    gboolean has_places;
};

G_DEFINE_FINAL_TYPE(VsPathMap, vs_path_map, GTK_TYPE_DRAWING_AREA)

typedef struct {
    int across, up; /* axes of the mesh */
    double middle[AXES];
    double scale; /* pixels in a mm */
    graphene_point_t centre;
} Projection;

static double position(const double *pose, int axis)
{
    return pose[4 * axis + 3];
}

static Projection fit(const GPtrArray *posed, VsSize room)
{
    Projection view = {.centre = {(float)room.width / 2, (float)room.height / 2}};
    double extents[AXES];
    int flattest = 0;
    for (int axis = 0; axis < AXES; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (guint i = 0; i < posed->len; i++) {
            const double at = position(((const VsFrame *)posed->pdata[i])->pose, axis);
            low = fmin(low, at);
            high = fmax(high, at);
        }
        view.middle[axis] = (low + high) / 2;
        extents[axis] = high - low + 2 * VS_REGISTERED_MM;
        flattest = extents[axis] < extents[flattest] ? axis : flattest;
    }
    view.across = flattest == 0 ? 1 : 0;
    view.up = flattest == 2 ? 1 : 2;
    view.scale = fmax(fmin((room.width - MARGIN) / extents[view.across],
                           (room.height - MARGIN) / extents[view.up]),
                      1e-6);
    return view;
}

static graphene_point_t project(const Projection *view, const double *pose)
{
    const double x = (position(pose, view->across) - view->middle[view->across]) * view->scale;
    const double y = (position(pose, view->up) - view->middle[view->up]) * view->scale;
    return GRAPHENE_POINT_INIT(view->centre.x + (float)x, view->centre.y - (float)y);
}

static void trace_paths(cairo_t *cr, const Projection *view, const GPtrArray *posed)
{
    const VsFrame *last = NULL;
    for (guint i = 0; i < posed->len; i++) {
        const VsFrame *frame = posed->pdata[i];
        const graphene_point_t at = project(view, frame->pose);
        if (!last || last->dataset != frame->dataset || !g_str_equal(last->group, frame->group))
            cairo_move_to(cr, at.x, at.y);
        cairo_line_to(cr, at.x, at.y);
        last = frame;
    }
}

/* Returns its width. */
static int write_at(cairo_t *cr, PangoLayout *layout, const char *text, double x, double y)
{
    const int width = vs_layout_set(layout, text);
    cairo_move_to(cr, x, y);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
    return width;
}

/* A bar of 1, 2 or 5 times a power of ten, and which way the axes run. */
static void draw_scale(cairo_t *cr, PangoLayout *layout, const Projection *view, VsSize room)
{
    const double most = room.width / 4.0 / view->scale;
    const double power = pow(10, floor(log10(most)));
    const double mm = power * (most >= 5 * power ? 5 : MIN(floor(most / power), 2));
    g_autofree char *text =
        g_strdup_printf(_("%g mm · %c →  %c ↑"), mm, 'x' + view->across, 'x' + view->up);
    cairo_rectangle(cr, 0, room.height + LINE / 2.0 - 1, mm * view->scale, 2);
    cairo_fill(cr);
    write_at(cr, layout, text, mm * view->scale + RADIUS, room.height);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    const VsPathMap *self = VS_PATH_MAP(area);
    if (!self->sight)
        return;
    const VsSize room = {width, height - 2 * LINE};
    const Projection view = fit(self->sight->posed, room);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(area), NULL);
    GdkRGBA ink;
    gtk_widget_get_color(GTK_WIDGET(area), &ink);
    gdk_cairo_set_source_rgba(cr, &ink);
    draw_scale(cr, layout, &view, room);
    cairo_set_source_rgba(cr, ink.red, ink.green, ink.blue, 0.45);
    cairo_set_line_width(cr, 1.5);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    trace_paths(cr, &view, self->sight->posed);
    cairo_stroke(cr);

    const double *poses[] = {self->sight->match.frame ? self->sight->match.pose : NULL,
                             self->sight->true_pose};
    const char *names[] = {_("Retrieved"), _("True")};
    for (int style = TRUE_STYLE, x = RADIUS; style >= RETRIEVED_STYLE; style--) {
        if (!poses[style])
            continue;
        const graphene_point_t at = project(&view, poses[style]);
        /* The true one is larger, so that it shows from under a match. */
        if (self->has_places)
            vs_series_draw_symbol(cr, style, at.x, at.y, RADIUS + 2 * style);
        vs_series_draw_symbol(cr, style, x, height - LINE / 2.0, RADIUS);
        gdk_cairo_set_source_rgba(cr, &ink);
        x += write_at(cr, layout, names[style], x + MARGIN, height - LINE) + 3 * MARGIN;
    }
}

static void vs_path_map_finalize(GObject *object)
{
    g_clear_object(&VS_PATH_MAP(object)->job);
    G_OBJECT_CLASS(vs_path_map_parent_class)->finalize(object);
}

static void vs_path_map_class_init(VsPathMapClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_path_map_finalize;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void vs_path_map_init(VsPathMap *self)
{
    g_object_set(self, "content-height", HEIGHT, "visible", FALSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "caption");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("The retrieved place on the paths"), -1);
}

void vs_path_map_show(VsPathMap *self, const VsFedSight *fed)
{
    self->has_places = fed != NULL;
    if (fed) {
        g_set_object(&self->job, fed->job);
        self->sight = fed->sight && fed->sight->posed ? fed->sight : NULL;
    }
    gtk_widget_set_visible(GTK_WIDGET(self), self->sight != NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
