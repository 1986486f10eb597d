#include "app/project/run-control.h"

#include "app/datasets/text.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

/* A request goes through these names. Renaming it settles a race between taking and withdrawing. */
#define REQUEST ".request"
#define TAKEN ".taken"
#define WITHDRAWN ".withdrawn"
#define ANSWER ".answer"

enum { MAX_REQUEST_BYTES = 16 << 10, LOOKS_AT_UNFINISHED = 10 };

static const char *const action_words[] = {
    [VS_ACTION_PAUSE] = "pause",
    [VS_ACTION_CONTINUE] = "continue",
    [VS_ACTION_SAVE] = "save",
    [VS_ACTION_STOP] = "stop",
};

VsOrder *vs_order_new(VsAction action)
{
    VsOrder *order = g_new0(VsOrder, 1);

    order->changes = g_ptr_array_new_with_free_func(vs_change_free);
    order->action = action;
    return order;
}

void vs_order_free(VsOrder *order)
{
    g_ptr_array_unref(order->changes);
    g_free(order->id);
    g_free(order);
}

static VsChange *find_change(const VsOrder *order, const char *name)
{
    for (guint i = 0; i < order->changes->len; i++)
        if (g_str_equal(((VsChange *)order->changes->pdata[i])->name, name))
            return order->changes->pdata[i];
    return NULL;
}

gboolean vs_order_set(VsOrder *order, const char *name, const char *text, GError **error)
{
    g_autofree char *value = g_strstrip(g_strdup(text));

    if (!vs_setting_check(name, value, error))
        return FALSE;
    if (!vs_setting_find(name)->live)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s cannot change during a run"), name);
    g_ptr_array_remove(order->changes, find_change(order, name));
    g_ptr_array_add(order->changes, vs_change_new(0, name, value));
    return TRUE;
}

gboolean vs_order_assign(VsOrder *order, const char *assignment, GError **error)
{
    g_auto(GStrv) parts = vs_assignment_split(assignment, error);

    return parts && vs_order_set(order, parts[0], parts[1], error);
}

gboolean vs_orders_add_change(GQueue *orders, const char *name, const char *text, GError **error)
{
    for (const GList *link = orders->tail; link; link = link->prev) {
        VsOrder *waiting = link->data;

        if (waiting->action != VS_ACTION_NONE || waiting->id)
            break;
        if (find_change(waiting, name))
            return vs_order_set(waiting, name, text, error);
    }

    g_autoptr(VsOrder) order = vs_order_new(VS_ACTION_NONE);
    if (!vs_order_set(order, name, text, error))
        return FALSE;
    g_queue_push_tail(orders, g_steal_pointer(&order));
    return TRUE;
}

char *vs_order_print(const VsOrder *order)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < order->changes->len; i++) {
        const VsChange *change = order->changes->pdata[i];
        g_string_append_printf(text, "%s=%s\n", change->name, change->text);
    }
    if (order->action != VS_ACTION_NONE)
        g_string_append_printf(text, "%s\n", action_words[order->action]);
    return g_string_free(text, FALSE);
}

static gboolean parse_action(VsOrder *order, const char *line, GError **error)
{
    if (order->action != VS_ACTION_NONE)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("“%s” follows “%s”, but a request has one action at most"), line,
                       action_words[order->action]);
    for (VsAction action = VS_ACTION_PAUSE; action <= VS_ACTION_STOP; action++)
        if (g_ascii_strcasecmp(line, action_words[action]) == 0)
            order->action = action;
    return order->action != VS_ACTION_NONE ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not KEY=VALUE, pause, continue, save or stop"), line);
}

static gboolean parse_lines(VsOrder *order, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && !(strchr(*line, '=') ? vs_order_assign(order, *line, error)
                                                       : parse_action(order, *line, error)))
            return FALSE;
    return order->changes->len > 0 || order->action != VS_ACTION_NONE ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("The request is empty"));
}

VsOrder *vs_order_parse(const char *text, GError **error)
{
    VsOrder *order = vs_order_new(VS_ACTION_NONE);

    if (parse_lines(order, text, error))
        return order;
    vs_order_free(order);
    return NULL;
}

static char *path_of(const char *run_folder, const char *id, const char *suffix)
{
    return g_strconcat(run_folder, "/" VS_RUN_CONTROL "/", id, suffix, NULL);
}

static gboolean move(const char *run_folder, const char *id, const char *suffix)
{
    g_autofree char *from = path_of(run_folder, id, REQUEST);
    g_autofree char *to = path_of(run_folder, id, suffix);

    /* It may have moved although its folder could not be synced. */
    return vs_file_rename(from, to, NULL) || g_file_test(to, G_FILE_TEST_EXISTS);
}

static gboolean discard(const char *run_folder, const char *id, const char *suffix, GError **error)
{
    g_autofree char *path = path_of(run_folder, id, suffix);

    return vs_file_remove(path, error);
}

gboolean vs_control_open(const char *run_folder, GError **error)
{
    g_autofree char *folder = path_of(run_folder, "", "");
    g_auto(GStrv) names = vs_folder_names(folder);

    for (char **name = names; *name; name++)
        if (!discard(run_folder, *name, "", error))
            return FALSE;
    return vs_file_make_folder(folder, error);
}

/* "lambda_ss=1" may be the start of "lambda_ss=10", so only a line break shows that it is whole. */
static gboolean is_finished(GBytes *bytes)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);

    /* In UTF-16, a zero byte follows. */
    size -= size % 2 == 0 && size > 0 && text[size - 1] == '\0';
    return size > 0 && (text[size - 1] == '\n' || text[size - 1] == '\r');
}

static VsOrder *parse_request(GBytes *bytes, GError **error)
{
    gboolean finished = is_finished(bytes);
    g_autofree char *text = finished ? vs_span_decode(vs_span_of(bytes)) : NULL;

    if (!finished)
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("The request does not end with a line break, so it may be half written"));
    else if (!text)
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("The request is not text"));
    else
        return vs_order_parse(text, error);
    return NULL;
}

static VsOrder *take(const char *run_folder, const char *id, GHashTable *unfinished)
{
    g_autofree char *path = path_of(run_folder, id, REQUEST);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = vs_file_read(path, MAX_REQUEST_BYTES, &error);
    guint looks = GPOINTER_TO_UINT(g_hash_table_lookup(unfinished, id)) + 1;

    if (bytes && !is_finished(bytes) && looks < LOOKS_AT_UNFINISHED) {
        g_hash_table_insert(unfinished, g_strdup(id), GUINT_TO_POINTER(looks));
        return NULL;
    }
    g_hash_table_remove(unfinished, id);
    if (!move(run_folder, id, TAKEN))
        return NULL;

    VsOrder *order = bytes ? parse_request(bytes, &error) : NULL;
    if (order)
        order->id = g_strdup(id);
    else
        vs_control_answer(run_folder, id, &(VsOrderAnswer){.refusal = error->message});
    return order;
}

GPtrArray *vs_control_take(const char *run_folder, GHashTable *unfinished)
{
    g_autofree char *folder = path_of(run_folder, "", "");
    g_auto(GStrv) names = vs_folder_names(folder);
    GPtrArray *orders = g_ptr_array_new_with_free_func((GDestroyNotify)vs_order_free);

    for (char **name = names; *name; name++) {
        if (**name == '.' || !g_str_has_suffix(*name, REQUEST))
            continue;
        (*name)[strlen(*name) - strlen(REQUEST)] = '\0';

        VsOrder *order = take(run_folder, *name, unfinished);
        if (order)
            g_ptr_array_add(orders, order);
    }
    return orders;
}

/* An answer that cannot be written is no reason to end training. */
void vs_control_answer(const char *run_folder, const char *id, const VsOrderAnswer *answer)
{
    g_autoptr(JsonObject) document = vs_document_new("verisim-answer");
    g_autofree char *name = path_of("", id, ANSWER);

    if (answer->refusal)
        json_object_set_string_member(document, "refused", vs_file_label(answer->refusal));
    else
        json_object_set_int_member(document, "step", answer->step);
    vs_document_write(document, run_folder, name, NULL);
    discard(run_folder, id, TAKEN, NULL);
}

char *vs_control_send(const char *run_folder, const VsOrder *order, GError **error)
{
    g_autofree char *id =
        g_strdup_printf("%" G_GINT64_FORMAT "-%08x", g_get_real_time(), g_random_int());
    g_autofree char *path = path_of(run_folder, id, REQUEST);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = vs_order_print(order);

    return vs_file_make_folder(folder, error) && vs_file_write(path, text, strlen(text), error)
               ? g_steal_pointer(&id)
               : NULL;
}

gboolean vs_control_is_open(const char *run_folder, const char *id)
{
    g_autofree char *waiting = path_of(run_folder, id, REQUEST);
    g_autofree char *taken = path_of(run_folder, id, TAKEN);

    return g_file_test(waiting, G_FILE_TEST_EXISTS) || g_file_test(taken, G_FILE_TEST_EXISTS);
}

gboolean vs_control_withdraw(const char *run_folder, const char *id)
{
    return move(run_folder, id, WITHDRAWN) && discard(run_folder, id, WITHDRAWN, NULL);
}

gboolean vs_control_collect(const char *run_folder, const char *id, VsOrderAnswer *answer)
{
    g_autofree char *name = path_of("", id, ANSWER);
    g_autoptr(JsonObject) document = vs_document_read(run_folder, name, NULL);

    if (!document)
        return FALSE;
    answer->step = (int)CLAMP(vs_json_count(document, "step"), 0, G_MAXINT);
    answer->refusal = g_strdup(vs_json_text(document, "refused"));
    discard(run_folder, id, ANSWER, NULL);
    return TRUE;
}
