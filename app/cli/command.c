#include "app/cli/command.h"

#include "app/jobs/teamwork.h"
#include "engine/backends/mpi/launch.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>

/* For how many seconds a rank that has failed waits to be heard, before it ends the others. */
enum { PATIENCE = 30 };

static gboolean wants_json;
static char *device, *precision;

static const GOptionEntry computing_options[] = {
    VS_OPTION("device", &device, "NAME", N_("What computes: auto (the default), cpu or cuda")),
    VS_OPTION("precision", &precision, "NAME",
              N_("The number format: auto (the default), f32 or bf16")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry common_options[] = {
    VS_FLAG("json", &wants_json, N_("Print the result as one JSON object")),
    G_OPTION_ENTRY_NULL,
};

gboolean vs_require(gconstpointer value, const char *option, GError **error)
{
    return value || vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s is missing"), option);
}

gboolean vs_read_number(const char *option, const char *text, guint least, guint64 *number,
                        GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, least, G_MAXINT, number, NULL) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s takes a whole number from %u to %d"),
                   option, least, G_MAXINT);
}

void vs_say(VsCall *call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(call->text, format, arguments);
    va_end(arguments);
    g_string_append_c(call->text, '\n');
}

void vs_put_path(JsonObject *object, const char *key, const char *path)
{
    json_object_set_string_member(object, key, path ? vs_file_label(path) : NULL);
}

static gboolean check_operands(const VsCommand *command, GStrv given, GError **error)
{
    g_auto(GStrv) names = g_strsplit(command->operands, " ", -1);
    guint count = 0;

    for (; names[count]; count++)
        if (!vs_require(given ? given[count] : NULL, names[count], error))
            return FALSE;
    return !given || !given[count] ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("“%s” is one argument too many"),
                   vs_file_label(given[count]));
}

/* An unset shell variable must not come to mean the current folder. */
static gboolean check_none_empty(GStrv words, GError **error)
{
    for (; *words; words++) {
        const char *equals = g_str_has_prefix(*words, "--") ? strchr(*words, '=') : NULL;
        if (!**words || (equals && !equals[1]))
            return vs_fail(error, VS_ERROR_INVALID_SETTING, _("An argument is empty"));
    }
    return TRUE;
}

static gboolean parse(const VsCommand *command, GStrv words, VsCall *call, GError **error)
{
    g_autofree char *usage = g_strjoin(" ", command->operands, command->required, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(g_strstrip(usage));
    g_auto(GStrv) rest = g_strdupv(words);
    const GOptionEntry operands[] = {
        VS_REPEATED_OPTION(G_OPTION_REMAINING, &call->operands, NULL, NULL), G_OPTION_ENTRY_NULL};

    g_option_context_set_summary(context, _(command->summary));
    g_option_context_add_main_entries(context, operands, GETTEXT_PACKAGE);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, GETTEXT_PACKAGE);
    if (command->more_options)
        g_option_context_add_main_entries(context, command->more_options, GETTEXT_PACKAGE);
    if (command->computes)
        g_option_context_add_main_entries(context, computing_options, GETTEXT_PACKAGE);
    g_option_context_add_main_entries(context, common_options, GETTEXT_PACKAGE);
    if (g_option_context_parse_strv(context, &rest, error))
        return check_none_empty(words, error) && check_operands(command, call->operands, error);
    wants_json = g_strv_contains((const char *const *)words, "--json");
    return FALSE;
}

static int report_failure(const GError *error, gboolean aloud)
{
    gboolean is_misuse = error->domain == G_OPTION_ERROR ||
                         g_error_matches(error, VS_ERROR, VS_ERROR_INVALID_SETTING);

    if (aloud)
        g_printerr("verisim: %s\n", error->message);
    if (aloud && is_misuse)
        g_printerr(_("“%s --help” lists the options.\n"), g_get_prgname());
    return is_misuse ? VS_EXIT_USAGE : VS_EXIT_FAILED;
}

static gboolean print_answer(const VsCall *call)
{
    g_autofree char *json = wants_json ? vs_json_print(call->json) : NULL;

    g_print("%s", json ? json : call->text->str);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    if (errno != EPIPE)
        g_printerr(_("verisim: Cannot write to standard output: %s\n"), g_strerror(errno));
    return FALSE;
}

static int conclude(const VsCall *call, const GError *error, gboolean aloud)
{
    if (error)
        json_object_set_string_member(call->json, "error", vs_file_label(error->message));

    gboolean printed = print_answer(call);
    if (error)
        return report_failure(error, aloud);
    return printed ? VS_EXIT_DONE : VS_EXIT_FAILED;
}

static int run(const VsCommand *command, VsCall *call, const VsTeam *team)
{
    g_autoptr(GError) error = NULL;

    call->engine = command->computes ? vs_engine_new_in_team(device, precision, team) : NULL;
    if (command->run(call, &error))
        vs_team_meet(team, &error);

    /* Rank 0 speaks for all whom it has heard. */
    gboolean heard = !error || team->size == 1 || team->give_up(team, error, PATIENCE);
    int status = conclude(call, error, team->rank == 0 || !heard);
    g_clear_object(&call->engine);
    return status;
}

static int run_in_team(const VsCommand *command, VsCall *call)
{
    g_autoptr(GError) error = NULL;
    VsTeam *team = vs_team_join(&error);

    if (!team)
        return conclude(call, error, TRUE);

    int status = run(command, call, team);
    team->leave(team);
    return status;
}

int vs_command_main(const VsCommand *command, GStrv words)
{
    g_autofree char *program = g_strconcat("verisim ", command->name, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(JsonObject) json = json_object_new();
    g_autoptr(GError) error = NULL;
    VsCall call = {.text = text, .json = json};
    VsTask task = vs_launched_task();
    int status = VS_EXIT_DONE;

    /* The other tasks leave without a status, at which a launcher would end rank 0 mid-word. */
    g_set_prgname(program);
    if (!parse(command, words, &call, &error))
        status = task.rank == 0 ? conclude(&call, error, TRUE) : VS_EXIT_DONE;
    else if (command->in_team && task.size > 1)
        status = run_in_team(command, &call);
    else if (task.rank == 0)
        status = run(command, &call, &vs_alone);
    g_strfreev(call.operands);
    return status;
}

int vs_steps_main(const VsCommand *command, const VsCommand *steps, gsize count, GStrv words)
{
    for (gsize i = 0; words[1] && i < count; i++) {
        if (g_str_equal(words[1], steps[i].name + strlen(command->name) + 1))
            return vs_command_main(&steps[i], words + 1);
    }

    /* What follows an unknown step would only hide the mistake. */
    const gboolean as_json = words[1] && g_strv_contains((const char **)words + 2, "--json");

    return vs_command_main(command,
                           (char *[]){words[0], words[1], as_json ? (char *)"--json" : NULL, NULL});
}

void vs_copy_members(JsonObject *object, JsonObject *from, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_set_member(object, *keys, json_object_dup_member(from, *keys));
}
