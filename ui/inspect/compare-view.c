#include "ui/inspect/compare-view.h"

#include <math.h>

#include "ui/pictures/texture.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

enum { SOURCE, MIDDLE, TRANSLATION, N_PANES };

static const float LABEL_MARGIN = 8;
static const float HANDLE_RADIUS = 14;
static const float CROSS_ARM = 8;
static const float PIN_RADIUS = 10;
static const double BOX_ROOM = 1.6;
static const double MAX_BOX_ZOOM = 5;
static const double MAX_ZOOM = 64;
static const double SCROLL_ZOOM = 1.2;
static const double KEY_ZOOM = 1.5;
static const double KEY_PAN = 40;
static const double KEY_WIPE = 0.05;

struct _VsCompareView {
    GtkWidget parent_instance;
    GtkWidget *source_label;
    GtkWidget *middle_label;
    GtkWidget *translation_label;
    GtkGestureSingle *drag;

    GdkTexture *pictures[N_PANES];
    GdkTexture *overlays[N_PANES];
    GdkTexture *heat, *outlines;
    GArray *pins;
    VsPainter painter;
    gpointer painter_data;
    gboolean wipe;
    gboolean source_alone;
    double wipe_position;      /* as a share of the pane's width */
    double zoom;               /* 1 where the whole picture just fits */
    double centre_x, centre_y; /* what is in the middle of a pane, as shares of the picture */

    graphene_point_t pointer;
    gboolean has_pointer;
    gboolean dragging_wipe, painting;
    graphene_point_t drag_start, drag_offset;
    double pinch_start_zoom;
};

G_DEFINE_FINAL_TYPE(VsCompareView, vs_compare_view, GTK_TYPE_WIDGET)

static guint pointer_moved_signal;

static graphene_size_t picture_size(VsCompareView *self)
{
    GdkTexture *source = self->pictures[SOURCE];
    if (!source)
        return GRAPHENE_SIZE_INIT(1, 1);
    return GRAPHENE_SIZE_INIT((float)gdk_texture_get_width(source),
                              (float)gdk_texture_get_height(source));
}

static gboolean has_middle(VsCompareView *self)
{
    return gtk_widget_get_visible(self->middle_label) && !self->wipe && !self->source_alone;
}

static graphene_rect_t pane_bounds(VsCompareView *self, int pane)
{
    float width = (float)gtk_widget_get_width(GTK_WIDGET(self));
    float height = (float)gtk_widget_get_height(GTK_WIDGET(self));
    if (self->wipe || self->source_alone)
        return GRAPHENE_RECT_INIT(0, 0, width, height);
    float panes = has_middle(self) ? 3 : 2;
    float each = fmaxf(1, floorf((width - (panes - 1) * VS_COMPARE_VIEW_GAP) / panes));
    return GRAPHENE_RECT_INIT(roundf((width - each) * (float)pane / TRANSLATION), 0, each, height);
}

/* Where the whole picture lies, of which a pane may show only a part. */
static graphene_rect_t picture_bounds(VsCompareView *self, int pane)
{
    graphene_rect_t bounds = pane_bounds(self, pane);
    graphene_size_t size = picture_size(self);
    float scale =
        (float)self->zoom * fminf(bounds.size.width / size.width, bounds.size.height / size.height);
    float width = fmaxf(1, roundf(size.width * scale));
    float height = fmaxf(1, roundf(size.height * scale));
    return GRAPHENE_RECT_INIT(
        roundf(bounds.origin.x + bounds.size.width / 2 - (float)self->centre_x * width),
        roundf(bounds.size.height / 2 - (float)self->centre_y * height), width, height);
}

static graphene_rect_t visible_bounds(VsCompareView *self, int pane)
{
    graphene_rect_t bounds = pane_bounds(self, pane);
    graphene_rect_t picture = picture_bounds(self, pane);
    graphene_rect_intersection(&bounds, &picture, &bounds);
    return bounds;
}

static float wipe_x(VsCompareView *self)
{
    graphene_rect_t visible = visible_bounds(self, SOURCE);
    return roundf(visible.origin.x + (float)self->wipe_position * visible.size.width);
}

static int last_pane(VsCompareView *self)
{
    return self->source_alone ? SOURCE : TRANSLATION;
}

static int pane_at(VsCompareView *self, graphene_point_t point)
{
    float share = point.x / fmaxf(1, (float)gtk_widget_get_width(GTK_WIDGET(self)));
    if (has_middle(self))
        return CLAMP((int)(share * N_PANES), SOURCE, TRANSLATION);
    return share < 0.5F ? SOURCE : TRANSLATION;
}

static double clamp_centre(double centre, double pane_extent, double picture_extent)
{
    double margin = fmin(0.5, pane_extent / picture_extent / 2);
    return CLAMP(centre, margin, 1 - margin);
}

static void keep_picture_in_view(VsCompareView *self)
{
    graphene_size_t pane = pane_bounds(self, SOURCE).size;
    graphene_size_t picture = picture_bounds(self, SOURCE).size;
    self->centre_x = clamp_centre(self->centre_x, pane.width, picture.width);
    self->centre_y = clamp_centre(self->centre_y, pane.height, picture.height);
}

static void view_changed(VsCompareView *self)
{
    gtk_widget_set_child_visible(self->middle_label, has_middle(self));
    keep_picture_in_view(self);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, pointer_moved_signal, 0);
}

static void pan_by(VsCompareView *self, double dx, double dy)
{
    graphene_size_t picture = picture_bounds(self, SOURCE).size;
    self->centre_x -= dx / picture.width;
    self->centre_y -= dy / picture.height;
    view_changed(self);
}

/* Keeps what is under `anchor` in its place. */
static void zoom_around(VsCompareView *self, double zoom, graphene_point_t anchor)
{
    int pane = pane_at(self, anchor);
    graphene_rect_t bounds = pane_bounds(self, pane);
    graphene_point_t middle;
    graphene_rect_get_center(&bounds, &middle);
    double factor = CLAMP(zoom, 1, MAX_ZOOM) / self->zoom;
    self->zoom *= factor;
    pan_by(self, (anchor.x - middle.x) * (1 - factor), (anchor.y - middle.y) * (1 - factor));
}

static void move_wipe(VsCompareView *self, double position)
{
    self->wipe_position = CLAMP(position, 0, 1);
    view_changed(self);
}

/* A picture that cannot be panned has no other use for a drag. */
static gboolean grabs_wipe(VsCompareView *self, double x)
{
    return self->wipe && (self->zoom <= 1 || fabs(x - wipe_x(self)) <= HANDLE_RADIUS);
}

static void on_motion(VsCompareView *self, double x, double y)
{
    self->pointer = GRAPHENE_POINT_INIT((float)x, (float)y);
    self->has_pointer = TRUE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    grabs_wipe(self, x) ? "col-resize" : "crosshair");
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, pointer_moved_signal, 0);
}

static void on_leave(VsCompareView *self)
{
    self->has_pointer = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, pointer_moved_signal, 0);
}

static gboolean on_scroll(VsCompareView *self, G_GNUC_UNUSED double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    static const double PIXELS_PER_NOTCH = 30;
    if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE)
        dy /= PIXELS_PER_NOTCH;
    zoom_around(self, self->zoom * pow(SCROLL_ZOOM, -dy), self->pointer);
    return GDK_EVENT_STOP;
}

static void on_drag_update(VsCompareView *self, double dx, double dy)
{
    if (self->painting)
        return;
    if (self->dragging_wipe) {
        graphene_rect_t visible = visible_bounds(self, SOURCE);
        move_wipe(self, (self->drag_start.x + dx - visible.origin.x) / visible.size.width);
        return;
    }
    pan_by(self, dx - self->drag_offset.x, dy - self->drag_offset.y);
    self->drag_offset = GRAPHENE_POINT_INIT((float)dx, (float)dy);
}

static void on_drag_begin(VsCompareView *self, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->painting =
        self->painter && gtk_gesture_single_get_current_button(self->drag) <= GDK_BUTTON_PRIMARY;
    self->dragging_wipe = grabs_wipe(self, x);
    self->drag_start = GRAPHENE_POINT_INIT((float)x, (float)y);
    self->drag_offset = GRAPHENE_POINT_INIT(0, 0);
    on_drag_update(self, 0, 0);
}

static void on_pinch_begin(VsCompareView *self)
{
    self->pinch_start_zoom = self->zoom;
}

static void on_pinch(VsCompareView *self, double scale, GtkGesture *gesture)
{
    double x = 0;
    double y = 0;
    gtk_gesture_get_bounding_box_center(gesture, &x, &y);
    zoom_around(self, self->pinch_start_zoom * scale, GRAPHENE_POINT_INIT((float)x, (float)y));
}

static void pan_action(VS_ACTION_ARGUMENTS)
{
    int dx = 0;
    int dy = 0;
    g_variant_get(target, "(ii)", &dx, &dy);
    pan_by(VS_COMPARE_VIEW(widget), -KEY_PAN * dx, -KEY_PAN * dy);
}

/* By steps, or for none, out to the whole picture. */
static void zoom_action(VS_ACTION_ARGUMENTS)
{
    VsCompareView *self = VS_COMPARE_VIEW(widget);
    int steps = g_variant_get_int32(target);
    self->zoom = steps ? CLAMP(self->zoom * pow(KEY_ZOOM, steps), 1, MAX_ZOOM) : 1;
    view_changed(self);
}

static void move_wipe_action(VS_ACTION_ARGUMENTS)
{
    VsCompareView *self = VS_COMPARE_VIEW(widget);
    move_wipe(self, self->wipe_position + KEY_WIPE * g_variant_get_int32(target));
}

static void snapshot_pin(GtkWidget *widget, GtkSnapshot *snapshot, guint number,
                         graphene_point_t place)
{
    GskRoundedRect dot;
    gsk_rounded_rect_init_from_rect(
        &dot, &GRAPHENE_RECT_INIT(-PIN_RADIUS, -PIN_RADIUS, 2 * PIN_RADIUS, 2 * PIN_RADIUS),
        PIN_RADIUS);
    g_autofree char *text = g_strdup_printf("%u", number);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width = 0;
    int height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);

    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &place);
    gtk_snapshot_push_rounded_clip(snapshot, &dot);
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){1, 1, 1, 1}, &dot.bounds);
    gtk_snapshot_pop(snapshot);
    gtk_snapshot_translate(snapshot,
                           &GRAPHENE_POINT_INIT(-roundf(width / 2.0F), -roundf(height / 2.0F)));
    gtk_snapshot_append_layout(snapshot, layout, &(GdkRGBA){0, 0, 0, 1});
    gtk_snapshot_restore(snapshot);
}

/* A pin that would cover an earlier one moves towards the middle, sideways. */
static void snapshot_pins(VsCompareView *self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
    const float room = PIN_RADIUS + 1;
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(graphene_point_t));
    for (guint i = 0; self->pins && i < self->pins->len; i++) {
        const VsPin *pin = &g_array_index(self->pins, VsPin, i);
        float x = fmaxf(room, fminf(pin->x * bounds->size.width, bounds->size.width - room));
        float y = fmaxf(room, fminf(pin->y * bounds->size.height, bounds->size.height - room));
        graphene_point_t place = {roundf(bounds->origin.x + x), roundf(bounds->origin.y + y)};
        for (guint other = 0; other < places->len;) {
            const graphene_point_t *taken = &g_array_index(places, graphene_point_t, other++);
            if (graphene_point_distance(&place, taken, NULL, NULL) < 2 * PIN_RADIUS) {
                place.x += pin->x < 0.5F ? 2 : -2;
                other = 0;
            }
        }
        g_array_append_val(places, place);
        snapshot_pin(GTK_WIDGET(self), snapshot, pin->number, place);
    }
}

static void snapshot_pane(VsCompareView *self, GtkSnapshot *snapshot, int pane)
{
    GtkWidget *widget = GTK_WIDGET(self);
    graphene_rect_t clip = visible_bounds(self, pane);
    if (self->wipe) {
        float left = wipe_x(self) - clip.origin.x;
        clip.origin.x += pane == SOURCE ? 0 : left;
        clip.size.width = pane == SOURCE ? left : clip.size.width - left;
    }
    graphene_rect_t bounds = picture_bounds(self, pane);
    gtk_snapshot_push_clip(snapshot, &clip);
    if (!self->pictures[pane])
        vs_snapshot_placeholder(snapshot, &clip);
    GdkTexture *layers[] = {self->pictures[pane], pane == TRANSLATION ? self->heat : NULL,
                            self->pictures[pane] ? self->overlays[pane] : NULL, self->outlines};
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        if (layers[i])
            vs_texture_snapshot(layers[i], widget, snapshot, &bounds);
    if (self->painter && pane == last_pane(self))
        self->painter(self->painter_data, snapshot, &bounds, &clip,
                      self->has_pointer ? &self->pointer : NULL);
    snapshot_pins(self, snapshot, &bounds);
    gtk_snapshot_pop(snapshot);
}

static void snapshot_handle(VsCompareView *self, GtkSnapshot *snapshot)
{
    graphene_rect_t visible = visible_bounds(self, SOURCE);
    float x = wipe_x(self);
    float y = roundf(visible.origin.y + visible.size.height / 2);
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(x - HANDLE_RADIUS, visible.origin.y, 2 * HANDLE_RADIUS,
                                      visible.size.height));
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_rectangle(cr, x - 1, visible.origin.y, 2, visible.size.height);
    cairo_fill(cr);
    cairo_arc(cr, x, y, HANDLE_RADIUS, 0, 2 * G_PI);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.2, 0.2, 0.2);
    for (int side = -1; side <= 1; side += 2) {
        cairo_move_to(cr, x + side * 3.0, y - 5);
        cairo_line_to(cr, x + side * 9.0, y);
        cairo_line_to(cr, x + side * 3.0, y + 5);
        cairo_fill(cr);
    }
    cairo_destroy(cr);
}

/* A cross at the place that is pointed at in another pane. */
static void snapshot_twin_pointer(VsCompareView *self, GtkSnapshot *snapshot, int pane)
{
    int x = 0;
    int y = 0;
    int pointed = pane_at(self, self->pointer);
    if (pointed == pane || !vs_compare_view_get_pixel(self, &x, &y))
        return;
    float shift = pane_bounds(self, pane).origin.x - pane_bounds(self, pointed).origin.x;
    graphene_point_t twin = {floorf(self->pointer.x) + shift, floorf(self->pointer.y)};
    const GdkRGBA inks[] = {{1, 1, 1, 1}, {0, 0, 0, 0.6F}};
    for (int rim = 1; rim >= 0; rim--) {
        graphene_rect_t dot = GRAPHENE_RECT_INIT(twin.x, twin.y, 1, 1);
        graphene_rect_t bar;
        graphene_rect_inset_r(&dot, -CROSS_ARM - rim, -rim, &bar);
        gtk_snapshot_append_color(snapshot, &inks[rim], &bar);
        graphene_rect_inset_r(&dot, -rim, -CROSS_ARM - rim, &bar);
        gtk_snapshot_append_color(snapshot, &inks[rim], &bar);
    }
}

static void vs_compare_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    VsCompareView *self = VS_COMPARE_VIEW(widget);
    if (!self->pictures[SOURCE])
        return;
    snapshot_pane(self, snapshot, SOURCE);
    if (has_middle(self))
        snapshot_pane(self, snapshot, MIDDLE);
    if (!self->source_alone) {
        snapshot_pane(self, snapshot, TRANSLATION);
        if (self->wipe)
            snapshot_handle(self, snapshot);
        for (int pane = 0; !self->wipe && pane < N_PANES; pane++)
            if (pane != MIDDLE || has_middle(self))
                snapshot_twin_pointer(self, snapshot, pane);
    }
    GTK_WIDGET_CLASS(vs_compare_view_parent_class)->snapshot(widget, snapshot);
}

static void place_label(VsCompareView *self, GtkWidget *label, int pane)
{
    GtkRequisition size;
    gtk_widget_get_preferred_size(label, NULL, &size);
    graphene_rect_t visible = visible_bounds(self, pane);
    float x = self->wipe && pane == TRANSLATION
                  ? visible.size.width - (float)size.width - LABEL_MARGIN
                  : LABEL_MARGIN;
    GtkAllocation place = {(int)(visible.origin.x + x), (int)(visible.origin.y + LABEL_MARGIN),
                           size.width, size.height};
    gtk_widget_size_allocate(label, &place, -1);
}

static void vs_compare_view_size_allocate(GtkWidget *widget, G_GNUC_UNUSED int width,
                                          G_GNUC_UNUSED int height, G_GNUC_UNUSED int baseline)
{
    VsCompareView *self = VS_COMPARE_VIEW(widget);
    keep_picture_in_view(self);
    place_label(self, self->source_label, SOURCE);
    if (has_middle(self))
        place_label(self, self->middle_label, MIDDLE);
    if (!self->source_alone)
        place_label(self, self->translation_label, TRANSLATION);
}

static void vs_compare_view_dispose(GObject *object)
{
    VsCompareView *self = VS_COMPARE_VIEW(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_COMPARE_VIEW);
    for (int pane = 0; pane < N_PANES; pane++) {
        g_clear_object(&self->pictures[pane]);
        g_clear_object(&self->overlays[pane]);
    }
    vs_compare_view_set_findings(self, NULL, NULL, NULL);
    G_OBJECT_CLASS(vs_compare_view_parent_class)->dispose(object);
}

static void vs_compare_view_class_init(VsCompareViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_compare_view_dispose;
    widget_class->snapshot = vs_compare_view_snapshot;
    widget_class->size_allocate = vs_compare_view_size_allocate;

    pointer_moved_signal = vs_signal_new(klass, "pointer-moved", 0);
    gtk_widget_class_install_action(widget_class, "view.zoom", "i", zoom_action);
    gtk_widget_class_install_action(widget_class, "view.pan", "(ii)", pan_action);
    gtk_widget_class_install_action(widget_class, "view.move-wipe", "i", move_wipe_action);

    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("compare-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsCompareView, source_label);
    gtk_widget_class_bind_template_child(widget_class, VsCompareView, middle_label);
    gtk_widget_class_bind_template_child(widget_class, VsCompareView, translation_label);
    gtk_widget_class_bind_template_child(widget_class, VsCompareView, drag);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_leave);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_pinch_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_pinch);
}

static void vs_compare_view_init(VsCompareView *self)
{
    self->wipe_position = 0.5;
    self->zoom = 1;
    self->centre_x = 0.5;
    self->centre_y = 0.5;
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "view.");
}

void vs_compare_view_set_source(VsCompareView *self, GdkTexture *source)
{
    g_set_object(&self->pictures[SOURCE], source);
    view_changed(self);
}

void vs_compare_view_set_translation(VsCompareView *self, GdkTexture *translation)
{
    if (g_set_object(&self->pictures[TRANSLATION], translation))
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

void vs_compare_view_set_middle(VsCompareView *self, const char *title, GdkTexture *picture)
{
    vs_label_show(GTK_LABEL(self->middle_label), title);
    g_set_object(&self->pictures[MIDDLE], picture);
    view_changed(self);
}

void vs_compare_view_set_overlays(VsCompareView *self, GdkTexture *left, GdkTexture *right)
{
    g_set_object(&self->overlays[SOURCE], left);
    g_set_object(&self->overlays[TRANSLATION], right);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void vs_compare_view_set_findings(VsCompareView *self, GdkTexture *heat, GdkTexture *outlines,
                                  GArray *pins)
{
    g_set_object(&self->heat, heat);
    g_set_object(&self->outlines, outlines);
    g_clear_pointer(&self->pins, g_array_unref);
    self->pins = pins ? g_array_ref(pins) : NULL;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GdkTexture *vs_compare_view_get_heat(VsCompareView *self)
{
    return self->heat;
}

void vs_compare_view_show_box(VsCompareView *self, VsBox box)
{
    graphene_size_t size = picture_size(self);
    double extent = fmax((double)box.width / size.width, (double)box.height / size.height);
    self->zoom = CLAMP(1 / (BOX_ROOM * extent), 1, MAX_BOX_ZOOM);
    self->centre_x = (box.x + box.width / 2.0) / size.width;
    self->centre_y = (box.y + box.height / 2.0) / size.height;
    view_changed(self);
}

void vs_compare_view_set_titles(VsCompareView *self, const char *left, const char *right)
{
    vs_label_show(GTK_LABEL(self->source_label), left);
    vs_label_show(GTK_LABEL(self->translation_label), right);
    self->source_alone = !right;
    view_changed(self);
}

GdkTexture *vs_compare_view_get_translation(VsCompareView *self)
{
    return self->pictures[TRANSLATION];
}

void vs_compare_view_set_wipe(VsCompareView *self, gboolean wipe)
{
    self->wipe = wipe;
    view_changed(self);
}

gboolean vs_compare_view_pixel_at(VsCompareView *self, graphene_point_t point, int *x, int *y)
{
    int pane = pane_at(self, point);
    graphene_rect_t visible = visible_bounds(self, pane);
    if (!self->pictures[SOURCE] || !graphene_rect_contains_point(&visible, &point))
        return FALSE;
    graphene_rect_t bounds = picture_bounds(self, pane);
    graphene_size_t size = picture_size(self);
    *x = (int)fminf(size.width - 1, (point.x - bounds.origin.x) / bounds.size.width * size.width);
    *y =
        (int)fminf(size.height - 1, (point.y - bounds.origin.y) / bounds.size.height * size.height);
    return TRUE;
}

gboolean vs_compare_view_get_pixel(VsCompareView *self, int *x, int *y)
{
    return self->has_pointer && vs_compare_view_pixel_at(self, self->pointer, x, y);
}

void vs_compare_view_set_painter(VsCompareView *self, VsPainter painter, gpointer data)
{
    self->painter = painter;
    self->painter_data = data;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.move-wipe", !painter);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

gboolean vs_compare_view_locate(VsCompareView *self, graphene_point_t point, double *x, double *y)
{
    graphene_rect_t pane = pane_bounds(self, last_pane(self));
    graphene_rect_t bounds = picture_bounds(self, last_pane(self));
    graphene_size_t size = picture_size(self);
    *x = (double)(point.x - bounds.origin.x) / bounds.size.width * size.width;
    *y = (double)(point.y - bounds.origin.y) / bounds.size.height * size.height;
    return graphene_rect_contains_point(&pane, &point);
}
