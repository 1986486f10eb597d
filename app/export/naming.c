#include "app/export/naming.h"

#include "app/datasets/names.h"
#include "app/export/format.h"
#include "app/project/document.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <sys/random.h>

#define KEYS "keys"

enum { SECRET_BYTES = 32, SECRET_FILE_LIMIT = 1024, CODE_DIGITS = 12 };

char *vs_export_secret(const char *project_folder, GError **error)
{
    g_autofree char *folder = g_build_filename(project_folder, KEYS, NULL);
    g_autofree char *path = g_build_filename(folder, "secret", NULL);
    guint8 random[SECRET_BYTES];

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (getentropy(random, sizeof random) != 0) {
            vs_fail(error, VS_ERROR_FAILED, "getentropy: %s", g_strerror(errno));
            return NULL;
        }
        if (!vs_file_make_folder(folder, error) ||
            !vs_file_write(path, random, sizeof random, error))
            return NULL;
    }

    g_autoptr(GBytes) secret = vs_file_read(path, SECRET_FILE_LIMIT, error);

    return secret ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, secret) : NULL;
}

static char *code_of(const char *secret, const char *text)
{
    char *code = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret,
                                           strlen(secret), text, -1);

    code[CODE_DIGITS] = '\0';
    return code;
}

/* Frames are counted through their video, so that they stay in order. */
static char *name_neutrally(VsExportPlan *plan, VsExportItem *item, const char *secret,
                            GHashTable *counts)
{
    g_autofree char *code = code_of(secret, item->frame->group);
    g_autofree char *group = g_strconcat("case", code, NULL);
    char *kept = g_string_chunk_insert_const(plan->names, group);
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, kept)) + 1;

    g_hash_table_insert(counts, kept, GUINT_TO_POINTER(number));
    item->group = kept;
    return g_strdup_printf("%s_%06u", group, number);
}

/* Readers of a list trim its lines, and take some for comments. */
static char *fit_for_list(const char *name)
{
    char *fit = g_strdup(name);
    char *last = fit + strlen(fit) - 1;

    if (*fit == '#' || *fit == ' ')
        *fit = '_';
    if (*last == ' ')
        *last = '_';
    return g_strdelimit(fit, "\"", '_');
}

void vs_export_name_items(VsExportPlan *plan, const char *secret)
{
    g_autoptr(GHashTable) taken = vs_name_set_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) translations = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < plan->items->len; i++) {
        VsExportItem *item = vs_export_plan_item(plan, i);
        const VsExportItem *twin = g_hash_table_lookup(translations, item->frame);
        g_autofree char *wanted = NULL;

        item->group = twin ? twin->group : item->frame->group;
        if (twin)
            wanted = g_strconcat(twin->name, "_recorded", NULL);
        else if (item->real)
            wanted = name_neutrally(plan, item, secret, counts);
        else
            wanted = plan->options.format->lists_names ? fit_for_list(item->frame->name)
                                                       : g_strdup(item->frame->name);

        g_autofree char *name = vs_name_set_claim(taken, wanted);

        item->name = g_string_chunk_insert(plan->names, name);
        if (item->real && item->translated)
            g_hash_table_insert(translations, (gpointer)item->frame, item);
    }
}

char *vs_export_write_key(const VsExportPlan *plan, const char *secret, const char *project_folder,
                          GError **error)
{
    g_autoptr(JsonObject) key = vs_document_new("verisim-key");
    JsonArray *frames = vs_json_add_array(key, "frames");

    for (guint i = 0; i < plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(plan, i);

        if (!item->real)
            continue;

        JsonObject *entry = vs_json_add_element(frames);

        json_object_set_string_member(entry, "name", item->name);
        json_object_set_string_member(entry, "group", item->group);
        json_object_set_string_member(entry, "source", vs_file_label(item->frame->image_path));
        json_object_set_string_member(entry, "source_name", item->frame->name);
        json_object_set_string_member(entry, "source_group", item->frame->group);
    }

    /* Named by its content, so that the key to an earlier export is never replaced by another. */
    g_autofree char *text = vs_json_print(key);
    g_autofree char *code = code_of(secret, text);
    g_autofree char *path = g_strconcat(project_folder, "/" KEYS "/", code, ".json", NULL);

    return vs_file_write(path, text, strlen(text), error) ? g_steal_pointer(&path) : NULL;
}
