/* JSON files that carry a version, and reading them without trusting them. */
#pragma once

#include <json-glib/json-glib.h>

/* An object that holds `format` and `version`. */
JsonObject *vs_document_new(const char *format);
gboolean vs_document_write(JsonObject *document, const char *folder, const char *name,
                           GError **error);
/* Fails with VS_ERROR_BAD_INPUT if the file is missing, damaged, or of a newer version. */
JsonObject *vs_document_read(const char *folder, const char *name, GError **error);
/* Reports that the file lacks something, and returns FALSE. */
gboolean vs_document_damaged(const char *folder, const char *name, GError **error);

/* Indented, with a newline at the end. */
char *vs_json_print(JsonObject *object);

/* These add an empty member or element, and lend it out. */
JsonObject *vs_json_add_object(JsonObject *parent, const char *key);
JsonArray *vs_json_add_array(JsonObject *parent, const char *key);
JsonObject *vs_json_add_element(JsonArray *array);

/* A path, with escapes that keep one exact that is not UTF-8. */
void vs_json_put_path(JsonObject *object, const char *key, const char *path);
/* NULL if there is none. */
char *vs_json_path(JsonObject *object, const char *key);

/* These give NULL, -1 or FALSE if `object` is NULL or has no such member of that type. */
const char *vs_json_text(JsonObject *object, const char *key);
gint64 vs_json_count(JsonObject *object, const char *key);
gboolean vs_json_is_true(JsonObject *object, const char *key);
JsonObject *vs_json_object(JsonObject *object, const char *key);
/* The elements of an array, each a JsonObject, or NULL where it is something else. */
GPtrArray *vs_json_objects(JsonObject *object, const char *key);
