#include "app/queue/entry.h"

#include "app/evaluate/report-json.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static const struct {
    const char *name, *title;
} states[VS_ENTRY_STATE_COUNT] = {
    {"waiting", N_("Waiting")}, {"running", N_("Running")}, {"interrupted", N_("Interrupted")},
    {"stopped", N_("Stopped")}, {"failed", N_("Failed")},   {"finished", N_("Finished")},
};

static const struct {
    const char *key;
    glong offset;
    gboolean is_path;
} texts[] = {
    {"run", offsetof(VsEntry, run), FALSE},       {"ticket", offsetof(VsEntry, ticket), FALSE},
    {"sweep", offsetof(VsEntry, sweep), FALSE},   {"method", offsetof(VsEntry, method), FALSE},
    {"preset", offsetof(VsEntry, preset), FALSE}, {"from", offsetof(VsEntry, from), TRUE},
    {"at", offsetof(VsEntry, at), FALSE},         {"replay", offsetof(VsEntry, replay), TRUE},
    {"cause", offsetof(VsEntry, cause), FALSE},   {"worker", offsetof(VsEntry, worker), FALSE},
    {"clean", offsetof(VsEntry, clean), TRUE},
};

VsEntry *vs_entry_new(const VsTrainRequest *request)
{
    VsEntry *entry = g_new(VsEntry, 1);

    *entry = (VsEntry){
        .ticket = request->ticket ? g_strdup(request->ticket) : g_uuid_string_random(),
        .run = g_strdup(request->run),
        .method = g_strdup(request->method),
        .preset = g_strdup(request->preset),
        /* The worker may have another working folder. */
        .clean = request->clean ? g_canonicalize_filename(request->clean, NULL) : NULL,
        .from = g_strdup(request->from),
        .at = g_strdup(request->at),
        .replay = g_strdup(request->replay),
        .settings = request->settings ? g_strdupv((GStrv)request->settings) : g_new0(char *, 1),
        .resume = request->resume,
    };
    return entry;
}

void vs_entry_free(VsEntry *entry)
{
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(G_STRUCT_MEMBER(char *, entry, texts[i].offset));
    g_strfreev(entry->settings);
    g_free(entry);
}

VsTrainRequest vs_entry_request(const VsEntry *entry, const char *project_folder)
{
    return (VsTrainRequest){.project = project_folder,
                            .run = entry->run,
                            .ticket = entry->ticket,
                            .resume = entry->resume,
                            .method = entry->method,
                            .preset = entry->preset,
                            .settings = (const char *const *)entry->settings,
                            .clean = entry->clean,
                            .from = entry->from,
                            .at = entry->at,
                            .replay = entry->replay};
}

const char *vs_entry_origin(const VsEntry *entry)
{
    return entry->from ? entry->from : entry->replay;
}

gboolean vs_entry_is_pending(const VsEntry *entry)
{
    return entry->state <= VS_ENTRY_INTERRUPTED;
}

const char *vs_entry_state_name(VsEntryState state)
{
    return states[state].name;
}

const char *vs_entry_state_title(VsEntryState state)
{
    return _(states[state].title);
}

static void append_part(GString *text, const char *part)
{
    if (part)
        g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", part);
}

char *vs_entry_summary(const VsEntry *entry)
{
    GString *text = g_string_new(NULL);

    if (entry->resume)
        g_string_append(text, _("resumed"));
    else if (entry->replay)
        g_string_printf(text, _("replay of %s"), vs_file_label(entry->replay));
    else if (entry->from)
        g_string_printf(text, _("fork of %s"), vs_file_label(entry->from));
    append_part(text, entry->method);
    append_part(text, entry->preset);
    for (char **setting = entry->settings; *setting; setting++)
        append_part(text, *setting);
    return g_string_free(text, FALSE);
}

void vs_entry_describe(const VsEntry *entry, JsonObject *json)
{
    json_object_set_int_member(json, "number", entry->number);
    json_object_set_string_member(json, "state", states[entry->state].name);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *text = G_STRUCT_MEMBER(char *, entry, texts[i].offset);

        if (text && texts[i].is_path)
            vs_json_put_path(json, texts[i].key, text);
        else
            json_object_set_string_member(json, texts[i].key, text);
    }
    vs_json_put_texts(json, "settings", entry->settings, g_strv_length(entry->settings));
    json_object_set_boolean_member(json, "resume", entry->resume);
    json_object_set_int_member(json, "resumed_at", entry->resumed_at);
    json_object_set_boolean_member(json, "awaits_origin", entry->awaits_origin);
    json_object_set_boolean_member(json, "abandoned", entry->abandoned);
    json_object_set_int_member(json, "deaths", entry->deaths);
    json_object_set_int_member(json, "checkpoint", entry->checkpoint);
}

VsEntry *vs_entry_parse(JsonObject *json)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(VsEntry) entry = g_new0(VsEntry, 1);
    const char *state = vs_json_text(json, "state");

    while (entry->state < VS_ENTRY_STATE_COUNT && g_strcmp0(state, states[entry->state].name) != 0)
        entry->state++;
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        G_STRUCT_MEMBER(char *, entry, texts[i].offset) =
            texts[i].is_path ? vs_json_path(json, texts[i].key)
                             : g_strdup(vs_json_text(json, texts[i].key));
    entry->number = vs_json_count(json, "number");
    entry->resume = vs_json_is_true(json, "resume");
    entry->resumed_at = (int)vs_json_count(json, "resumed_at");
    entry->awaits_origin = vs_json_is_true(json, "awaits_origin");
    entry->abandoned = vs_json_is_true(json, "abandoned");
    entry->deaths = (guint8)vs_json_count(json, "deaths");
    entry->checkpoint = (int)vs_json_count(json, "checkpoint");
    if (entry->state == VS_ENTRY_STATE_COUNT || entry->number < 0 || entry->number > G_MAXINT ||
        !entry->ticket || !entry->run || !vs_run_name_check(entry->run, NULL) ||
        (entry->sweep && !vs_run_name_check(entry->sweep, NULL)) ||
        !vs_json_read_texts(json, "settings", settings))
        return NULL;
    entry->settings = g_strdupv((GStrv)settings->pdata);
    return g_steal_pointer(&entry);
}

gboolean vs_run_check_not_foreign(const char *project_folder, const char *run, const char *ticket,
                                  GError **error)
{
    g_autofree char *folder = vs_run_folder(project_folder, run);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

    /* One that cannot be read is left to training, which says what is wrong and touches nothing. */
    return !record || g_strcmp0(record->ticket, ticket) == 0 ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The project has another run named %s, which is never overwritten. "
                     "Rename its folder, or choose another name"),
                   run);
}

char *vs_origin_folder(const char *project_folder, const char *origin)
{
    return g_path_is_absolute(origin) ? g_strdup(origin) : vs_run_folder(project_folder, origin);
}
