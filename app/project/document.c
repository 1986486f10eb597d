#include "app/project/document.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { VERSION = 1, SIZE_LIMIT = 1 << 30 };

JsonObject *vs_document_new(const char *format)
{
    JsonObject *document = json_object_new();

    json_object_set_string_member(document, "format", format);
    json_object_set_int_member(document, "version", VERSION);
    return document;
}

char *vs_json_print(JsonObject *object)
{
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    g_autofree char *text = json_to_string(root, TRUE);

    return g_strconcat(text, "\n", NULL);
}

gboolean vs_document_write(JsonObject *document, const char *folder, const char *name,
                           GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = vs_json_print(document);

    return vs_file_write(path, text, strlen(text), error);
}

gboolean vs_document_damaged(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is damaged"), vs_file_label(path));
}

JsonObject *vs_document_read(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) bytes = vs_file_read(path, SIZE_LIMIT, error);
    g_autoptr(JsonParser) parser = json_parser_new();
    JsonObject *document = NULL;

    if (!bytes)
        return NULL;

    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size > 0 && json_parser_load_from_data(parser, text, (gssize)size, NULL)) {
        JsonNode *root = json_parser_get_root(parser);
        document = root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    }

    gint64 version = vs_json_count(document, "version");
    if (version == VERSION)
        return json_object_ref(document);
    if (version > VERSION)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s was written by a newer version of Verisim"),
                vs_file_label(path));
    else
        vs_document_damaged(folder, name, error);
    return NULL;
}

JsonObject *vs_json_add_object(JsonObject *parent, const char *key)
{
    JsonObject *child = json_object_new();

    json_object_set_object_member(parent, key, child);
    return child;
}

JsonArray *vs_json_add_array(JsonObject *parent, const char *key)
{
    JsonArray *array = json_array_new();

    json_object_set_array_member(parent, key, array);
    return array;
}

JsonObject *vs_json_add_element(JsonArray *array)
{
    JsonObject *object = json_object_new();

    json_array_add_object_element(array, object);
    return object;
}

static JsonNode *member(JsonObject *object, const char *key, GType type)
{
    JsonNode *node = object ? json_object_get_member(object, key) : NULL;

    return node && json_node_get_value_type(node) == type ? node : NULL;
}

const char *vs_json_text(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key, G_TYPE_STRING);

    return node ? json_node_get_string(node) : NULL;
}

void vs_json_put_path(JsonObject *object, const char *key, const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/ ", TRUE);

    json_object_set_string_member(object, key, escaped);
}

char *vs_json_path(JsonObject *object, const char *key)
{
    return g_uri_unescape_string(vs_json_text(object, key), NULL);
}

gint64 vs_json_count(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key, G_TYPE_INT64);

    return node ? json_node_get_int(node) : -1;
}

gboolean vs_json_is_true(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key, G_TYPE_BOOLEAN);

    return node && json_node_get_boolean(node);
}

JsonObject *vs_json_object(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key, JSON_TYPE_OBJECT);

    return node ? json_node_get_object(node) : NULL;
}

GPtrArray *vs_json_objects(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key, JSON_TYPE_ARRAY);

    if (!node)
        return NULL;

    JsonArray *array = json_node_get_array(node);
    GPtrArray *objects = g_ptr_array_new();
    for (guint i = 0; i < json_array_get_length(array); i++) {
        JsonNode *element = json_array_get_element(array, i);
        g_ptr_array_add(objects,
                        JSON_NODE_HOLDS_OBJECT(element) ? json_node_get_object(element) : NULL);
    }
    return objects;
}
