/* Eight bytes that give the size of a JSON header, the header, and the numbers. */
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/numbers.h"
#include "engine/media/weight-formats.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>

enum { SIZE_FIELD = 8, MAX_HEADER = 16 << 20 };

#define METADATA "__metadata__"

static gboolean holds(JsonNode *node, GType type)
{
    return node && json_node_get_value_type(node) == type;
}

/* Reads a list of at most `capacity` whole numbers, none negative. Returns their count, or -1. */
static int read_counts(JsonNode *node, int capacity, gint64 *counts)
{
    if (!holds(node, JSON_TYPE_ARRAY))
        return -1;

    JsonArray *list = json_node_get_array(node);
    guint length = json_array_get_length(list);

    if (length > (guint)capacity)
        return -1;
    for (guint i = 0; i < length; i++) {
        JsonNode *count = json_array_get_element(list, i);

        if (!holds(count, G_TYPE_INT64) || (counts[i] = json_node_get_int(count)) < 0)
            return -1;
    }
    return (int)length;
}

typedef struct {
    const guint8 *start;
    gsize size;
    gsize claimed; /* by the tensors so far */
} Numbers;

static gboolean read_tensor(const char *name, JsonObject *entry, Numbers *numbers, VsTensorSet *set,
                            GError **error)
{
    JsonNode *type_name = json_object_get_member(entry, "dtype");
    gint64 dims[VS_TENSOR_MAX_RANK], range[2];
    int rank = read_counts(json_object_get_member(entry, "shape"), VS_TENSOR_MAX_RANK, dims);

    if (!holds(type_name, G_TYPE_STRING) || rank < 0 ||
        read_counts(json_object_get_member(entry, "data_offsets"), 2, range) != 2)
        return vs_weights_damaged(error, _("a tensor has no valid type, shape or place"));

    const VsNumberType *type = vs_number_type_find(json_node_get_string(type_name));

    if (!type)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” has the unsupported type %s"),
                       name, json_node_get_string(type_name));

    gsize size = type->size;
    gboolean countable = TRUE;

    for (int axis = 0; axis < rank; axis++)
        countable &= g_size_checked_mul(&size, size, (gsize)dims[axis]);
    if (!countable || range[1] < range[0] || (gsize)(range[1] - range[0]) != size)
        return vs_weights_damaged(error, _("a tensor’s shape does not fit its data"));
    if ((gsize)range[1] > numbers->size || size > numbers->size - numbers->claimed)
        return vs_weights_damaged(error, _("it is cut short"));
    numbers->claimed += size;

    VsTensor *tensor = vs_tensor_set_add(set, name, rank, dims, error);

    if (tensor)
        type->convert(numbers->start + range[0], 1, tensor->count, tensor->data);
    return tensor != NULL;
}

static gboolean read_metadata(JsonObject *metadata, VsTensorSet *set, GError **error)
{
    JsonObjectIter members;
    const char *key;
    JsonNode *text;

    json_object_iter_init(&members, metadata);
    while (json_object_iter_next(&members, &key, &text)) {
        if (!holds(text, G_TYPE_STRING))
            return vs_weights_damaged(error, _("its metadata is not text"));
        vs_tensor_set_put_text(set, key, json_node_get_string(text));
    }
    return TRUE;
}

gboolean vs_safetensors_decode(GBytes *file, VsTensorSet *set, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(file, &size);
    guint64 header_size;

    memcpy(&header_size, data, SIZE_FIELD);
    if (header_size > size - SIZE_FIELD)
        return vs_weights_damaged(error, _("it is cut short"));

    g_autoptr(JsonParser) parser = json_parser_new();

    if (header_size == 0 || header_size > MAX_HEADER ||
        !json_parser_load_from_data(parser, data + SIZE_FIELD, (gssize)header_size, NULL) ||
        !holds(json_parser_get_root(parser), JSON_TYPE_OBJECT))
        return vs_weights_damaged(error, _("its header cannot be read"));

    Numbers numbers = {.start = (const guint8 *)data + SIZE_FIELD + header_size,
                       .size = size - SIZE_FIELD - header_size};
    JsonObjectIter members;
    const char *name;
    JsonNode *entry;

    json_object_iter_init_ordered(&members, json_node_get_object(json_parser_get_root(parser)));
    while (json_object_iter_next_ordered(&members, &name, &entry)) {
        if (!holds(entry, JSON_TYPE_OBJECT))
            return vs_weights_damaged(error, _("its header cannot be read"));
        if (g_str_equal(name, METADATA)
                ? !read_metadata(json_node_get_object(entry), set, error)
                : !read_tensor(name, json_node_get_object(entry), &numbers, set, error))
            return FALSE;
    }
    return numbers.claimed == numbers.size ||
           vs_weights_damaged(error, _("it holds data that belongs to no tensor"));
}

static GPtrArray *sorted_keys(GHashTable *table)
{
    GPtrArray *keys = g_hash_table_get_keys_as_ptr_array(table);

    g_ptr_array_sort_values(keys, (GCompareFunc)strcmp);
    return keys;
}

static void put_counts(JsonObject *entry, const char *key, const gint64 *counts, int length)
{
    JsonArray *list = json_array_new();

    for (int i = 0; i < length; i++)
        json_array_add_int_element(list, counts[i]);
    json_object_set_array_member(entry, key, list);
}

static char *make_header(const VsTensorSet *set, const GPtrArray *names, gsize *data_size)
{
    g_autoptr(GPtrArray) keys = sorted_keys(set->metadata);
    g_autoptr(JsonObject) header = json_object_new();
    JsonObject *metadata = json_object_new();
    gint64 range[2] = {0, 0};

    for (guint i = 0; i < keys->len; i++)
        json_object_set_string_member(metadata, keys->pdata[i],
                                      vs_tensor_set_text(set, keys->pdata[i]));
    json_object_set_object_member(header, METADATA, metadata);
    for (guint i = 0; i < names->len; i++) {
        const VsTensor *tensor = vs_tensor_set_find(set, names->pdata[i]);
        JsonObject *entry = json_object_new();

        range[0] = range[1];
        range[1] += (gint64)(tensor->count * sizeof(float));
        json_object_set_string_member(entry, "dtype", "F32");
        put_counts(entry, "shape", tensor->dims, tensor->rank);
        put_counts(entry, "data_offsets", range, 2);
        json_object_set_object_member(header, tensor->name, entry);
    }
    *data_size = (gsize)range[1];

    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), header);

    return json_to_string(root, FALSE);
}

gboolean vs_weights_write(const VsTensorSet *set, const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = sorted_keys(set->by_name);
    gsize data_size;
    g_autofree char *header = make_header(set, names, &data_size);
    gsize length = strlen(header);
    guint64 header_size = (length + 7) / 8 * 8; /* readers map the numbers in place */
    gsize size = SIZE_FIELD + header_size + data_size;
    g_autofree guint8 *file = g_try_malloc(size);

    if (!file)
        return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory to write “%s”"),
                       vs_file_label(path));

    guint8 *next = mempcpy(file, &header_size, SIZE_FIELD);

    memset(mempcpy(next, header, length), ' ', header_size - length);
    next += header_size;
    for (guint i = 0; i < names->len; i++) {
        const VsTensor *tensor = vs_tensor_set_find(set, names->pdata[i]);

        next = mempcpy(next, tensor->data, tensor->count * sizeof(float));
    }
    return vs_file_write(path, file, size, error);
}
