#include "app/datasets/classes.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>
#include <math.h>

enum {
    MOST_COLORS = 256, /* in one mask */
    MOST_NUMBERS = 4096,
    UNSURE = 255,       /* the customary value of pixels without a class */
    SMALL_NUMBERS = 32, /* classes start below this where values are numbers, not shades of grey */
    LARGEST_NAMES_FILE = 1 << 20,
};

#define NO_COLOR G_MAXUINT32

GArray *vs_mask_tally(const VsMask *mask, const VsMaskFormat *format, GError **error)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(VsTally));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    guint most = format->kind == VS_MASK_COLOR ? MOST_COLORS : MOST_NUMBERS;
    gsize area = (gsize)mask->width * mask->height;

    for (gsize start = 0, end = 0; start < area; start = end) {
        guint32 value = mask->values[start];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(value)));

        while (end < area && mask->values[end] == value)
            end++;
        if (!place && tallies->len == most) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("It has more than %u different values, too many for classes. Was it "
                      "smoothed, or is it a picture?"),
                    most);
            return NULL;
        }
        if (!place) {
            VsTally tally = {value, vs_mask_color(format, value), 0};

            place = g_array_append_val(tallies, tally)->len;
            g_hash_table_insert(places, GUINT_TO_POINTER(value), GUINT_TO_POINTER(place));
        }
        g_array_index(tallies, VsTally, place - 1).pixels += end - start;
    }
    return g_steal_pointer(&tallies);
}

int vs_class_compare(gconstpointer first, gconstpointer second)
{
    guint32 a = ((const VsClass *)first)->value, b = ((const VsClass *)second)->value;

    return (a > b) - (a < b);
}

static VsClass *need_class(VsDataset *dataset, guint32 value)
{
    VsClass *class = (VsClass *)vs_dataset_class(dataset, value);
    guint place = dataset->classes->len;

    if (class)
        return class;
    class = g_new(VsClass, 1);
    *class = (VsClass){.value = value, .color = NO_COLOR, .shared = -1};
    while (place > 0 && vs_class_compare(dataset->classes->pdata[place - 1], class) > 0)
        place--;
    g_ptr_array_insert(dataset->classes, (int)place, class);
    return class;
}

void vs_classes_count(VsDataset *dataset, const GArray *tallies, VsMaskKind kind, gboolean blank)
{
    for (guint i = 0; i < tallies->len; i++) {
        const VsTally *tally = &g_array_index(tallies, VsTally, i);
        VsClass *class = need_class(dataset, dataset->color_masks ? tally->color : tally->value);

        /* Palettes of greys, as some tools write, would make a legend of black. */
        if (dataset->color_masks ||
            (kind == VS_MASK_PALETTE && tally->color != (tally->color & 255) * 0x010101))
            class->color = tally->color;
        class->pixels += blank ? 0 : tally->pixels;
        class->frames += !blank;
    }
}

static gboolean parse_color(const char *text, guint32 *color)
{
    guint64 number;

    if (strlen(text) != 7 || text[0] != '#' ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, 0xffffff, &number, NULL))
        return FALSE;
    *color = (guint32)number;
    return TRUE;
}

static JsonNode *member_of_type(JsonObject *object, const char *key, GType type)
{
    JsonNode *node = json_object_get_member(object, key);

    return node && json_node_get_value_type(node) == type ? node : NULL;
}

/* `class->name` stays the node's. */
static gboolean parse_entry(JsonNode *node, VsClass *class)
{
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return FALSE;

    JsonObject *entry = json_node_get_object(node);
    JsonNode *name = member_of_type(entry, "name", G_TYPE_STRING);
    JsonNode *color = member_of_type(entry, "color", G_TYPE_STRING);
    JsonNode *number = member_of_type(entry, "value", G_TYPE_INT64);
    JsonNode *ignored = member_of_type(entry, "ignored", G_TYPE_BOOLEAN);

    *class = (VsClass){.color = NO_COLOR, .ignored = ignored && json_node_get_boolean(ignored)};
    if (!name || (color && !parse_color(json_node_get_string(color), &class->color)))
        return FALSE;

    gint64 value = number ? json_node_get_int(number) : class->color;

    class->value = (guint32)value;
    class->name = (char *)json_node_get_string(name);
    return value >= 0 && value <= 0xffffff && *class->name;
}

static JsonArray *find_entries(JsonNode *root)
{
    JsonNode *list = root && JSON_NODE_HOLDS_OBJECT(root)
                         ? member_of_type(json_node_get_object(root), "classes", JSON_TYPE_ARRAY)
                         : NULL;
    JsonArray *entries = list ? json_node_get_array(list) : NULL;
    VsClass entry;

    for (guint i = 0; entries && i < json_array_get_length(entries); i++)
        if (!parse_entry(json_array_get_element(entries, i), &entry))
            return NULL;
    return entries;
}

static gboolean read_names(VsDataset *dataset, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, LARGEST_NAMES_FILE, error);
    g_autoptr(JsonParser) parser = json_parser_new();

    if (!bytes)
        return FALSE;

    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    gsize mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    gboolean parsed =
        size > mark && json_parser_load_from_data(parser, text + mark, (gssize)(size - mark), NULL);
    JsonArray *entries = parsed ? find_entries(json_parser_get_root(parser)) : NULL;

    if (!entries)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The classes go unnamed, since it is not UTF-8 "
                         "JSON of the form %s"),
                       "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}]}");
    for (guint i = 0; i < json_array_get_length(entries); i++) {
        VsClass entry = {0};

        parse_entry(json_array_get_element(entries, i), &entry);

        VsClass *class = need_class(dataset, entry.value);

        g_free(class->name);
        class->name = g_utf8_make_valid(entry.name, -1);
        class->named = TRUE;
        class->ignored = entry.ignored;
        if (entry.color != NO_COLOR)
            class->color = entry.color;
    }
    return TRUE;
}

/* 255 is a class in masks of black and white, or of evenly spread greys. */
static gboolean has_small_numbers(const VsDataset *dataset)
{
    for (guint i = 0; !dataset->color_masks && i < dataset->classes->len; i++) {
        const VsClass *class = dataset->classes->pdata[i];

        if (class->value > 0)
            return class->value < SMALL_NUMBERS;
    }
    return FALSE;
}

/* The same for a value in every dataset: grey, Okabe and Ito's colours, then well-spread hues. */
static guint32 legend_color(guint32 value)
{
    static const guint32 first[] = {0x999999, 0xe69f00, 0xcc79a7, 0xd55e00,
                                    0xf0e442, 0x009e73, 0x56b4e9, 0x0072b2};
    double hue = value * G_PI * (3 - sqrt(5));
    guint32 color = 0;

    if (value < G_N_ELEMENTS(first))
        return first[value];
    for (int channel = 0; channel < 3; channel++)
        color = color << 8 | (guint32)(150 + 100 * cos(hue - channel * 2 * G_PI / 3));
    return color;
}

char *vs_class_plain_name(const VsDataset *dataset, guint32 value)
{
    return dataset->color_masks ? g_strdup_printf("#%06x", value)
                                : g_strdup_printf(_("class %u"), value);
}

void vs_classes_set_shares(GPtrArray *classes)
{
    guint64 total = 0;

    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = classes->pdata[i];

        total += class->ignored ? 0 : class->pixels;
    }
    for (guint i = 0; i < classes->len; i++) {
        VsClass *class = classes->pdata[i];

        class->share = class->ignored || total == 0 ? 0 : (double)class->pixels / (double)total;
    }
}

void vs_classes_describe(VsDataset *dataset, const char *names)
{
    g_autoptr(GError) error = NULL;

    if (names && !read_names(dataset, names, &error))
        vs_dataset_add_problem(dataset, VS_PROBLEM_UNREADABLE, names,
                               g_strdup(vs_file_cause(names, error)));
    for (guint i = 0; i < dataset->classes->len; i++) {
        VsClass *class = dataset->classes->pdata[i];

        if (!class->named) {
            class->name = vs_class_plain_name(dataset, class->value);
            class->ignored = class->value == UNSURE && has_small_numbers(dataset);
        }
        if (class->color == NO_COLOR)
            class->color = legend_color(class->value);
    }
    vs_classes_set_shares(dataset->classes);
}
