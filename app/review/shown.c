#include "app/review/shown.h"

#include "app/export/legend.h"
#include "engine/base/resize.h"
#include "engine/media/field-of-view.h"

#include <math.h>

enum { MOST_CLASSES = 255, GAPS_PER_SIDE = 64 };

/* Of a picture, below which its field of view is taken for a dark scene and not for a border. */
enum { SMALLEST_VIEW_SHARE = 4 };

static VsSize scaled(VsSize size, double factor)
{
    return (VsSize){MAX(1, (int)round(size.width * factor)),
                    MAX(1, (int)round(size.height * factor))};
}

static double factor_into(VsSize shape, VsSize room)
{
    return MIN((double)room.width / shape.width, (double)room.height / shape.height);
}

VsSize vs_shown_size(VsSize size)
{
    return scaled(size, MIN(1, factor_into(size, (VsSize){VS_SHOWN_SIDE, VS_SHOWN_SIDE})));
}

static int compare_shapes(gconstpointer first, gconstpointer second)
{
    const VsSize *a = first, *b = second;

    return a->width * b->height - b->width * a->height;
}

VsSize vs_shown_common_size(const GArray *sizes)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)sizes);
    double factor = 1;

    g_array_sort(sorted, compare_shapes);

    const VsSize shape = g_array_index(sorted, VsSize, sorted->len / 2);

    for (guint i = 0; i < sorted->len; i++)
        factor = MIN(factor, factor_into(shape, g_array_index(sorted, VsSize, i)));
    return vs_shown_size(scaled(shape, factor));
}

VsBox vs_shown_view(const VsImage *image)
{
    const VsBox view = vs_field_of_view(image);

    return view.width * view.height >= image->width * image->height / SMALLEST_VIEW_SHARE
               ? view
               : (VsBox){0, 0, image->width, image->height};
}

VsImage *vs_shown_crop(const VsImage *image, VsBox view, VsSize size, GError **error)
{
    const VsSize part = scaled(size, factor_into(size, (VsSize){view.width, view.height}));
    const VsBox box = {view.x + (view.width - part.width) / 2,
                       view.y + (view.height - part.height) / 2, part.width, part.height};

    return vs_image_resize(image, &box, size, error);
}

/* Between the halves of a pair. */
static int gap_of(int side)
{
    return MAX(side / GAPS_PER_SIDE, 1);
}

VsImage *vs_shown_pair(const VsImage *first, const VsImage *second, gboolean across, GError **error)
{
    const int right = across ? first->width + gap_of(first->width) : 0;
    const int down = across ? 0 : first->height + gap_of(first->height);
    const gsize row = (gsize)3 * first->width;
    VsImage *pair = vs_image_new(first->width + right, first->height + down, error);

    for (gsize y = 0; pair && y < (gsize)first->height; y++) {
        memcpy(pair->pixels + 3 * y * pair->width, first->pixels + y * row, row);
        memcpy(pair->pixels + 3 * ((y + down) * pair->width + right), second->pixels + y * row,
               row);
    }
    return pair;
}

VsMask *vs_shown_pair_label(const VsMask *label, GArray *classes, GError **error)
{
    const int right = label->width + gap_of(label->width);
    VsMask *pair = vs_mask_new(label->width + right, label->height, error);

    for (gsize y = 0; pair && y < (gsize)label->height; y++)
        for (gsize half = 0; half < 2; half++)
            memcpy(pair->values + y * pair->width + half * right, label->values + y * label->width,
                   label->width * sizeof *label->values);
    for (guint i = 0; pair && i < classes->len; i++) {
        VsShownClass *class = &g_array_index(classes, VsShownClass, i);

        class->x = (right + class->x * label->width) / pair->width;
    }
    return pair;
}

static void number_classes(VsMask *label, const VsNumbering *numbering, GArray *classes)
{
    const gsize area = (gsize)label->width * label->height;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

    for (gsize i = 0; i < area; i++)
        if (i == 0 || label->values[i] != label->values[i - 1])
            g_hash_table_insert(numbers, GUINT_TO_POINTER(label->values[i]), NULL);
    for (guint i = 0; i < numbering->classes->len && classes->len < MOST_CLASSES; i++) {
        const VsClass *class = numbering->classes->pdata[i];

        /* The background's outline would only double all others. */
        if (class->ignored || vs_class_is_named_background(class) ||
            !g_hash_table_contains(numbers, GUINT_TO_POINTER(class->value)))
            continue;
        g_array_append_vals(
            classes, &(VsShownClass){.name = g_strdup(class->name), .color = class->color}, 1);
        g_hash_table_insert(numbers, GUINT_TO_POINTER(class->value),
                            GUINT_TO_POINTER(classes->len));
    }
    for (gsize i = 0; i < area;) {
        const guint32 value = label->values[i];
        const guint32 number =
            GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(value)));

        while (i < area && label->values[i] == value)
            label->values[i++] = number;
    }
}

/* The depth that a pixel has by way of one neighbour. Depths count steps to a region's edge. */
static guint32 depth_by(const VsMask *label, const VsMask *depths, int x, int y, int dx, int dy)
{
    if (x + dx < 0 || y + dy < 0 || x + dx >= label->width || y + dy >= label->height)
        return 1;

    const gsize own = (gsize)y * label->width + x, next = (gsize)(y + dy) * label->width + x + dx;

    return label->values[own] == label->values[next] ? depths->values[next] + 1 : 1;
}

/* Each name goes where its class is farthest from any edge. */
static gboolean place_names(const VsMask *label, GArray *classes, GError **error)
{
    g_autoptr(VsMask) depths = vs_mask_new(label->width, label->height, error);
    guint32 deepest[MOST_CLASSES + 1] = {0};

    if (!depths)
        return FALSE;
    for (int y = 0; y < label->height; y++)
        for (int x = 0; x < label->width; x++)
            depths->values[(gsize)y * label->width + x] =
                MIN(depth_by(label, depths, x, y, -1, 0), depth_by(label, depths, x, y, 0, -1));
    for (int y = label->height; y-- > 0;) {
        for (int x = label->width; x-- > 0;) {
            const gsize at = (gsize)y * label->width + x;
            const guint32 number = label->values[at];
            const guint32 back =
                MIN(depth_by(label, depths, x, y, 1, 0), depth_by(label, depths, x, y, 0, 1));

            depths->values[at] = MIN(depths->values[at], back);
            if (number == 0 || depths->values[at] <= deepest[number])
                continue;
            deepest[number] = depths->values[at];
            g_array_index(classes, VsShownClass, number - 1).x = (x + 0.5) / label->width;
            g_array_index(classes, VsShownClass, number - 1).y = (y + 0.5) / label->height;
        }
    }
    return TRUE;
}

VsMask *vs_shown_label(const VsMask *mask, const VsNumbering *numbering, VsSize size,
                       GArray *classes, GError **error)
{
    g_autoptr(VsMask) label = vs_mask_resize(mask, NULL, size, error);

    if (!label)
        return NULL;
    number_classes(label, numbering, classes);
    return place_names(label, classes, error) ? g_steal_pointer(&label) : NULL;
}
