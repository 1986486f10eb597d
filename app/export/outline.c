#include "app/export/outline.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* From a pixel's centre to a vertex, along either axis. */
#define REACH 0.45

/* A walk goes clockwise around a region, along one side of one of its pixels at a time. */
typedef enum { TOP, RIGHT, BOTTOM, LEFT } Side;
enum { SEEN_TOP = 1 << TOP, SEEN_BOTTOM = 1 << BOTTOM, SLIT_ON_LEFT = 1 << 4 };

typedef struct {
    int x, y;
} Point;

static const Point outwards[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

typedef struct {
    const VsMask *mask;
    guint8 *marks;           /* one for each pixel */
    GArray *regions, *holes; /* Point: where the walk around each begins */
    GArray *ring;
} Tracer;

static gsize index_of(const Tracer *tracer, Point pixel)
{
    return (gsize)pixel.y * tracer->mask->width + pixel.x;
}

static Point beyond(Point pixel, Side side)
{
    return (Point){pixel.x + outwards[side].x, pixel.y + outwards[side].y};
}

/* Whether the region goes on past that side. */
static inline gboolean is_open(const Tracer *tracer, Point pixel, Side side)
{
    const VsMask *mask = tracer->mask;
    const Point next = beyond(pixel, side);

    if (next.x < 0 || next.y < 0 || next.x >= mask->width || next.y >= mask->height)
        return FALSE;

    const gsize from = index_of(tracer, pixel), to = index_of(tracer, next);

    return mask->values[from] == mask->values[to] &&
           (pixel.y != next.y || !(tracer->marks[MAX(from, to)] & SLIT_ON_LEFT));
}

static void add_corner(GArray *ring, Point pixel, Side first, Side second)
{
    const VsVertex vertex = {pixel.x + 0.5 + REACH * (outwards[first].x + outwards[second].x),
                             pixel.y + 0.5 + REACH * (outwards[first].y + outwards[second].y)};

    g_array_append_val(ring, vertex);
}

static void walk(const Tracer *tracer, Point start, Side start_side)
{
    GArray *ring = tracer->ring;
    Point pixel = start;
    Side side = start_side;

    g_array_set_size(ring, 0);
    do {
        const Side ahead = (side + 1) % 4, behind = (side + 3) % 4;

        tracer->marks[index_of(tracer, pixel)] |= 1 << side;
        if (!is_open(tracer, pixel, ahead)) {
            add_corner(ring, pixel, side, ahead);
            side = ahead;
            continue;
        }
        pixel = beyond(pixel, ahead);
        if (is_open(tracer, pixel, side)) {
            add_corner(ring, pixel, side, behind);
            pixel = beyond(pixel, side);
            side = behind;
        }
    } while (pixel.x != start.x || pixel.y != start.y || side != start_side);
}

/* From above a hole's first pixel up to the next edge, of the region or of a higher hole. */
static void slit_upwards(const Tracer *tracer, Point pixel)
{
    for (gboolean inside = TRUE; inside && is_open(tracer, pixel, LEFT); pixel.y--) {
        tracer->marks[index_of(tracer, pixel)] |= SLIT_ON_LEFT;
        inside = is_open(tracer, pixel, TOP);
    }
}

/* Rows meet every ring first at its highest edge: the top of a region, or the roof of a hole. */
static void meet_edge(int x, int y, G_GNUC_UNUSED guint32 index, gpointer data)
{
    const Tracer *tracer = data;
    const Point pixel = {x, y}, above = {x, y - 1};

    if (!(tracer->marks[index_of(tracer, pixel)] & SEEN_TOP)) {
        g_array_append_val(tracer->regions, pixel);
        walk(tracer, pixel, TOP);
    }
    if (y > 0 && !(tracer->marks[index_of(tracer, above)] & SEEN_BOTTOM)) {
        g_array_append_val(tracer->holes, above);
        walk(tracer, above, BOTTOM);
    }
}

gboolean vs_mask_outline(const VsLegendMask *mask, VsOutlineFunc found, gpointer data,
                         GError **error)
{
    const VsMask *values = mask->values;
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Point));
    g_autoptr(GArray) holes = g_array_new(FALSE, FALSE, sizeof(Point));
    g_autoptr(GArray) ring = g_array_new(FALSE, FALSE, sizeof(VsVertex));
    Tracer tracer = {values, g_try_malloc0_n(values->width, values->height), regions, holes, ring};

    if (!tracer.marks)
        return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));
    for (int x = 0; x < values->width; x++)
        meet_edge(x, 0, 0, &tracer);
    vs_legend_mask_find_steps(mask, meet_edge, &tracer);
    for (guint i = 0; i < holes->len; i++)
        slit_upwards(&tracer, g_array_index(holes, Point, i));
    for (guint i = 0; i < regions->len; i++) {
        const Point start = g_array_index(regions, Point, i);

        walk(&tracer, start, TOP);
        found(values->values[index_of(&tracer, start)], ring, data);
    }
    g_free(tracer.marks);
    return TRUE;
}
