#include "app/datasets/shapes.h"

#include "app/datasets/classes.h"
#include "engine/base/error.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
    FINE = 5,                  /* COCO traces outlines on a grid this much finer than the pixels */
    LEEWAY = 4096,             /* how far outside the picture a corner may lie */
    LONGEST_OUTLINE = 1 << 24, /* in pixels, which bounds the time and memory of one polygon */
};

typedef struct {
    double x, y;
} Point;

static gboolean malformed(GError **error)
{
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("A shape is malformed"));
}

static gboolean check_outline(const VsMask *mask, const GArray *outline, GError **error)
{
    const Point *points = (const Point *)outline->data;
    double length = 0;

    for (guint i = 0; i < outline->len; i++) {
        Point point = points[i], next = points[(i + 1) % outline->len];

        if (isnan(point.x) || isnan(point.y))
            return malformed(error);
        if (point.x < -LEEWAY || point.x > mask->width + LEEWAY || point.y < -LEEWAY ||
            point.y > mask->height + LEEWAY)
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("A shape lies far outside the frame"));
        length += fmax(fabs(next.x - point.x), fabs(next.y - point.y));
    }
    return length <= LONGEST_OUTLINE ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("An outline is longer than %d pixels"),
                   LONGEST_OUTLINE);
}

/* COCO counts pixels down the columns. */
static void paint_run(VsMask *mask, gint64 start, gint64 end, guint32 value)
{
    gint64 x = start / mask->height, y = start % mask->height;

    for (gint64 i = start; i < end; i++) {
        mask->values[y * mask->width + x] = value;
        if (++y == mask->height) {
            y = 0;
            x++;
        }
    }
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    gint64 a = *(const gint64 *)first, b = *(const gint64 *)second;

    return (a > b) - (a < b);
}

/* Adds the place in its column at which the edge crosses each column's middle. The roundings are
 * those of pycocotools, which decide the pixels along an outline. */
static void add_crossings(const VsMask *mask, Point from, Point to, GArray *crossings)
{
    int start[2] = {(int)(FINE * from.x + 0.5), (int)(FINE * from.y + 0.5)};
    int end[2] = {(int)(FINE * to.x + 0.5), (int)(FINE * to.y + 0.5)};
    int along = abs(end[0] - start[0]) < abs(end[1] - start[1]), across = !along;
    const int *low = start[along] <= end[along] ? start : end, *high = low == start ? end : start;
    int steps = high[along] - low[along], last[2] = {0};
    double slope = steps ? (double)(high[across] - low[across]) / steps : 0;

    for (int step = 0; step <= steps; step++) {
        int now[2];

        now[along] = low[along] + step;
        now[across] = (int)(low[across] + slope * step + 0.5);

        int left = MIN(now[0], last[0]);

        if (step > 0 && now[0] != last[0] && left % FINE == FINE / 2 && left / FINE < mask->width) {
            double y = ceil((MIN(now[1], last[1]) + 0.5) / FINE - 0.5);
            gint64 place = (gint64)(left / FINE) * mask->height + (int)CLAMP(y, 0, mask->height);

            g_array_append_val(crossings, place);
        }
        memcpy(last, now, sizeof last);
    }
}

/* (0, 0) is the top left corner of the first pixel. */
static gboolean paint_between_corners(VsMask *mask, const GArray *outline, guint32 value,
                                      GError **error)
{
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(gint64));

    if (!check_outline(mask, outline, error))
        return FALSE;
    for (guint i = 0; i < outline->len; i++)
        add_crossings(mask, g_array_index(outline, Point, i),
                      g_array_index(outline, Point, (i + 1) % outline->len), crossings);
    g_array_sort(crossings, compare_places);
    for (guint i = 0; i + 1 < crossings->len; i += 2)
        paint_run(mask, g_array_index(crossings, gint64, i),
                  g_array_index(crossings, gint64, i + 1), value);
    return TRUE;
}

static gboolean paint_flat_polygon(VsMask *mask, JsonNode *numbers, guint32 value, GError **error)
{
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(Point));

    if (!JSON_NODE_HOLDS_ARRAY(numbers))
        return malformed(error);
    for (guint i = 0; i < vs_node_length(numbers); i += 2) {
        Point point = {vs_node_number(vs_node_element(numbers, i)),
                       vs_node_number(vs_node_element(numbers, i + 1))};

        g_array_append_val(outline, point);
    }
    return paint_between_corners(mask, outline, value, error);
}

/* Each character has five bits of a signed number and one that says that more follow. From the
 * fourth on, numbers are differences from the one before the last. */
static gboolean unpack_runs(const char *text, GArray *runs)
{
    while (*text) {
        gint64 run = 0, weight = 1;
        int digit;

        do {
            digit = *text++ - '0';
            if (digit < 0 || digit > 63 || weight > G_MAXUINT32)
                return FALSE;
            run += (digit & 31) * weight;
            weight *= 32;
        } while (digit & 32);
        run -= digit & 16 ? weight : 0;
        run += runs->len > 2 ? g_array_index(runs, gint64, runs->len - 2) : 0;
        if (run < 0 || run > VS_IMAGE_MAX_PIXELS)
            return FALSE;
        g_array_append_val(runs, run);
    }
    return TRUE;
}

static gboolean paint_runs(VsMask *mask, JsonNode *code, guint32 value, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(gint64));
    JsonNode *size = vs_node_member(code, "size"), *counts = vs_node_member(code, "counts");
    const char *packed = vs_node_text(code, "counts");
    gint64 done = 0, area = (gint64)mask->width * mask->height;
    guint32 height, width, run;

    if (!vs_node_whole(vs_node_element(size, 0), G_MAXINT, &height) ||
        !vs_node_whole(vs_node_element(size, 1), G_MAXINT, &width) ||
        (packed && !unpack_runs(packed, runs)))
        return malformed(error);
    if (!vs_mask_check_size((VsSize){(int)width, (int)height}, (VsSize){mask->width, mask->height},
                            error))
        return FALSE;
    for (guint i = 0; i < vs_node_length(counts); i++) {
        if (!vs_node_whole(vs_node_element(counts, i), VS_IMAGE_MAX_PIXELS, &run))
            return malformed(error);
        g_array_append_vals(runs, &(gint64){run}, 1);
    }
    for (guint i = 0; i < runs->len && done <= area; i++) {
        gint64 end = done + g_array_index(runs, gint64, i);

        if (i % 2)
            paint_run(mask, done, MIN(end, area), value);
        done = end;
    }
    return done == area || vs_fail(error, VS_ERROR_BAD_INPUT,
                                   _("A shape’s run lengths do not add up to the frame’s size"));
}

gboolean vs_paint_coco(VsMask *mask, JsonNode *segmentation, guint32 value, GError **error)
{
    if (!segmentation || !JSON_NODE_HOLDS_ARRAY(segmentation))
        return paint_runs(mask, segmentation, value, error);
    /* Some tools leave out the list around a single polygon. */
    if (!isnan(vs_node_number(vs_node_element(segmentation, 0))))
        return paint_flat_polygon(mask, segmentation, value, error);
    for (guint i = 0; i < vs_node_length(segmentation); i++)
        if (!paint_flat_polygon(mask, vs_node_element(segmentation, i), value, error))
            return FALSE;
    return TRUE;
}

static gboolean paint_yolo_line(VsMask *mask, const char *line, GError **error)
{
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(Point));
    char *next;
    double class = g_ascii_strtod(line, &next);

    if (next == line || !(class >= 0 && class < VS_MAX_CLASSES && class == floor(class)))
        return malformed(error);
    while (*next) {
        char *middle;
        Point point;

        point.x = g_ascii_strtod(next, &middle) * mask->width;
        point.y = g_ascii_strtod(middle, &next) * mask->height;
        if (next == middle)
            return malformed(error);
        g_array_append_val(outline, point);
    }
    if (outline->len < 3)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("It holds boxes, not outlines"));
    return paint_between_corners(mask, outline, (guint32)class + 1, error);
}

gboolean vs_paint_yolo(VsMask *mask, GStrv lines, GError **error)
{
    for (char **line = lines; *line; line++)
        if (!paint_yolo_line(mask, *line, error))
            return FALSE;
    return TRUE;
}

static void paint_row(VsMask *mask, double y, double left, double right, guint32 value)
{
    for (int x = (int)MAX(left, 0); y >= 0 && y < mask->height && x <= right && x < mask->width;
         x++)
        mask->values[(gsize)y * mask->width + x] = value;
}

static int compare_rows(gconstpointer first, gconstpointer second)
{
    const Point *a = first, *b = second;

    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* Corners are pixels, and the outline itself is part of the shape. */
static void paint_through_pixels(VsMask *mask, const GArray *outline, guint32 value)
{
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(Point));

    for (guint i = 0; i < outline->len; i++) {
        Point a = g_array_index(outline, Point, i);
        Point b = g_array_index(outline, Point, (i + 1) % outline->len);

        if (a.y == b.y)
            paint_row(mask, a.y, MIN(a.x, b.x), MAX(a.x, b.x), value);
        paint_row(mask, a.y, a.x, a.x, value);
        for (int y = (int)MIN(a.y, b.y); y < MAX(a.y, b.y); y++)
            g_array_append_vals(crossings,
                                (&(Point){a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y), y}), 1);
    }
    g_array_sort(crossings, compare_rows);
    for (guint i = 0; i + 1 < crossings->len; i += 2) {
        const Point *pair = &g_array_index(crossings, Point, i);

        paint_row(mask, pair->y, floor(pair[0].x + 0.5), ceil(pair[1].x - 0.5), value);
    }
}

static void paint_circle(VsMask *mask, Point centre, Point rim, guint32 value)
{
    double radius = hypot(rim.x - centre.x, rim.y - centre.y) + 0.5;

    for (int y = 0; y < mask->height; y++) {
        double reach = sqrt(radius * radius - (y - centre.y) * (y - centre.y));

        if (!isnan(reach))
            paint_row(mask, y, ceil(centre.x - reach), floor(centre.x + reach), value);
    }
}

/* `text` is a PNG in Base64, whose top left pixel lies at `corner`. */
static gboolean paint_patch(VsMask *mask, const char *text, Point corner, guint32 value,
                            GError **error)
{
    gsize size = 0;
    guchar *data = g_base64_decode(text ? text : "", &size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    g_auto(VsRaster) patch = {0};

    if (size == 0)
        return malformed(error);
    if (!vs_png_decode(bytes, (VsRasterRequest){.exact = TRUE}, &patch, error))
        return FALSE;
    for (int y = 0; y < patch.size.height; y++)
        for (int x = 0; x < patch.size.width; x++)
            if (vs_raster_get(&patch, ((gsize)y * patch.size.width + x) * patch.channels))
                paint_row(mask, corner.y + y, corner.x + x, corner.x + x, value);
    return TRUE;
}

gboolean vs_paint_labelme(VsMask *mask, JsonNode *shape, guint32 value, GError **error)
{
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(Point));
    JsonNode *list = vs_node_member(shape, "points");
    const char *type = vs_node_text(shape, "shape_type");

    type = type ? type : "polygon";
    if (g_str_has_prefix(type, "line") || g_str_has_prefix(type, "point"))
        return TRUE;
    for (guint i = 0; i < vs_node_length(list); i++) {
        JsonNode *pair = vs_node_element(list, i);
        Point point = {trunc(vs_node_number(vs_node_element(pair, 0))),
                       trunc(vs_node_number(vs_node_element(pair, 1)))};

        g_array_append_val(outline, point);
    }
    if (!check_outline(mask, outline, error))
        return FALSE;
    if (outline->len < 2)
        return malformed(error);

    Point a = g_array_index(outline, Point, 0), b = g_array_index(outline, Point, 1);

    if (g_str_equal(type, "mask"))
        return paint_patch(mask, vs_node_text(shape, "mask"), (Point){MIN(a.x, b.x), MIN(a.y, b.y)},
                           value, error);
    if (g_str_equal(type, "circle")) {
        paint_circle(mask, a, b, value);
    } else if (g_str_equal(type, "rectangle") && outline->len == 2) {
        for (int y = (int)MIN(a.y, b.y); y <= MAX(a.y, b.y); y++)
            paint_row(mask, y, MIN(a.x, b.x), MAX(a.x, b.x), value);
    } else if (g_str_equal(type, "polygon") || g_str_has_suffix(type, "rectangle")) {
        paint_through_pixels(mask, outline, value);
    } else {
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Shapes of the type “%s” are not read"), type);
    }
    return TRUE;
}
