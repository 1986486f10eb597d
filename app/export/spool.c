#include "app/export/spool.h"

#include "app/project/document.h"
#include "engine/base/file.h"

enum { PIECE_SIZE = 8 << 20 };

VsSpool *vs_spool_new(const char *folder, const char *name)
{
    VsSpool *spool = g_new(VsSpool, 1);

    *spool = (VsSpool){g_build_filename(folder, name, NULL), g_string_new(NULL)};
    return spool;
}

void vs_spool_free(VsSpool *spool)
{
    g_free(spool->path);
    g_string_free(spool->text, TRUE);
    g_free(spool);
}

gboolean vs_spool_flush(VsSpool *spool, GError **error)
{
    gboolean done = vs_file_append(spool->path, spool->text->str, spool->text->len, error);

    g_string_truncate(spool->text, 0);
    return done;
}

gboolean vs_spool_drain(VsSpool *spool, GError **error)
{
    return spool->text->len < PIECE_SIZE || vs_spool_flush(spool, error);
}

void vs_spool_begin_json(VsSpool *spool, JsonObject *head)
{
    g_autofree char *text = vs_json_print(head);

    g_string_append_len(spool->text, text, (gssize)(strlen(text) - strlen("\n}\n")));
}

void vs_spool_begin_list(VsSpool *spool, const char *key)
{
    g_string_append_printf(spool->text, ",\n  \"%s\" : [", key);
}

/* Nothing is drained between the start of a list and its first element. */
void vs_spool_begin_element(VsSpool *spool)
{
    GString *text = spool->text;

    g_string_append(text, text->len > 0 && text->str[text->len - 1] == '[' ? "\n    " : ",\n    ");
}

gboolean vs_spool_add_element(VsSpool *spool, JsonObject *element, GError **error)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), element);
    g_autofree char *line = json_to_string(node, FALSE);

    vs_spool_begin_element(spool);
    g_string_append(spool->text, line);
    return vs_spool_drain(spool, error);
}

void vs_spool_end_list(VsSpool *spool)
{
    g_string_append(spool->text, "\n  ]");
}

gboolean vs_spool_end_json(VsSpool *spool, GError **error)
{
    g_string_append(spool->text, "\n}\n");
    return vs_spool_flush(spool, error);
}
