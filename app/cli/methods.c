#include "app/cli/command.h"
#include "engine/methods/method.h"
#include "engine/methods/settings.h"

#include <glib/gi18n-lib.h>

static const char *const type_names[] = {
    [VS_SETTING_INTEGER] = "integer", [VS_SETTING_NUMBER] = "number",
    [VS_SETTING_SWITCH] = "switch",   [VS_SETTING_CHOICE] = "choice",
    [VS_SETTING_SIZE] = "size",       [VS_SETTING_LIST] = "list",
};

static gboolean has_range(const VsSetting *setting)
{
    return setting->type != VS_SETTING_SWITCH && setting->type != VS_SETTING_CHOICE;
}

static void describe_setting(JsonObject *entry, const VsSetting *setting)
{
    json_object_set_string_member(entry, "name", setting->name);
    json_object_set_string_member(entry, "type", type_names[setting->type]);
    json_object_set_string_member(entry, "help", _(setting->help));
    json_object_set_boolean_member(entry, "live", setting->live);
    if (has_range(setting)) {
        json_object_set_double_member(entry, "minimum", setting->minimum);
        json_object_set_double_member(entry, "maximum", setting->maximum);
    }
    if (setting->choices) {
        JsonArray *choices = vs_json_add_array(entry, "choices");
        for (const char *const *choice = setting->choices; *choice; choice++)
            json_array_add_string_element(choices, *choice);
    }
}

/* The settings of `method`; with `only`, those that are in that list. */
static void describe_settings(JsonObject *entry, const char *method, const char *const *only)
{
    g_autoptr(VsSettings) quick = vs_settings_new(method, "quick", NULL);
    g_autoptr(VsSettings) paper = vs_settings_new(method, "paper", NULL);
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);
    JsonArray *settings = vs_json_add_array(entry, "settings");

    for (gsize i = 0; i < count; i++) {
        const char *name = table[i].name;
        if (only ? !g_strv_contains(only, name) : !vs_settings_uses(quick, name))
            continue;
        JsonObject *setting = vs_json_add_element(settings);
        describe_setting(setting, &table[i]);
        json_object_set_string_member(setting, "quick", vs_settings_text(quick, name));
        json_object_set_string_member(setting, "paper", vs_settings_text(paper, name));
    }
}

static void describe_part(VsCall *call, JsonObject *entry, const VsMethodPart *part)
{
    json_object_set_string_member(entry, "name", part->name);
    json_object_set_string_member(entry, "title", part->title);
    json_object_set_string_member(entry, "summary", _(part->summary));
    vs_say(call, "      %s", _(part->summary));
}

static void describe_method(VsCall *call, JsonObject *entry, const VsMethodPart *method,
                            gboolean first)
{
    vs_say(call,
           first ? _("  %s (the default; with +mask under quick, if the renders have masks)")
                 : "  %s",
           method->name);
    describe_part(call, entry, method);
    json_object_set_boolean_member(entry, "default", first);
    describe_settings(entry, method->name, NULL);
    for (const char *const *pair = method->defaults; *pair; pair += 2)
        vs_say(call, _("      Sets %s=%s."), pair[0], pair[1]);
}

static void describe_term(VsCall *call, JsonObject *entry, const VsMethodPart *term,
                          const char *method)
{
    g_autofree char *added = g_strjoin("+", method, term->name, NULL);

    vs_say(call, "  +%s", term->name);
    describe_part(call, entry, term);
    describe_settings(entry, added, term->uses);
}

static char *allowed_values(const VsSetting *setting)
{
    if (has_range(setting))
        return g_strdup_printf(_("%.10g to %.10g"), setting->minimum, setting->maximum);
    return setting->choices ? g_strjoinv("|", (GStrv)setting->choices) : g_strdup("true|false");
}

static void say_setting(VsCall *call, const VsSetting *setting)
{
    g_autofree char *allowed = allowed_values(setting);
    g_autofree char *values = setting->quick ? g_strdup_printf(_("%s in quick, %s in paper"),
                                                               setting->quick, setting->paper)
                                             : g_strdup(setting->paper);

    vs_say(call, setting->live ? _("  %s: %s (%s; may change during a run)") : "  %s: %s (%s)",
           setting->name, values, allowed);
    vs_say(call, "      %s", _(setting->help));
    if (setting->optional) {
        g_autofree char *users = vs_setting_users(setting->name);
        vs_say(call, _("      Only for %s."), users);
    }
}

static gboolean run(VsCall *call, G_GNUC_UNUSED GError **error)
{
    gsize method_count = 0, term_count = 0, setting_count = 0;
    const VsMethod *methods = vs_method_table(&method_count);
    const VsTerm *terms = vs_term_table(&term_count);
    const VsSetting *settings = vs_setting_table(&setting_count);
    JsonArray *array = vs_json_add_array(call->json, "methods");

    vs_say(call, _("Methods, for --method NAME:"));
    for (gsize i = 0; i < method_count; i++)
        describe_method(call, vs_json_add_element(array), &methods[i].about, i == 0);
    array = vs_json_add_array(call->json, "terms");
    vs_say(call, "\n%s", _("Terms that any method takes, as in --method cut+scc:"));
    for (gsize i = 0; i < term_count; i++)
        describe_term(call, vs_json_add_element(array), &terms[i].about, methods[0].about.name);
    vs_say(call, "\n%s", _("Settings, for --set KEY=VALUE:"));
    for (gsize i = 0; i < setting_count; i++)
        say_setting(call, &settings[i]);
    return TRUE;
}

const VsCommand vs_methods_command = {
    .name = "methods",
    .operands = "",
    .summary = N_("Lists the methods and their settings"),
    .run = run,
};
