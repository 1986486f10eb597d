#include "app/cli/add-translated.h"

#include "app/cli/content.h"
#include "app/cli/terminal.h"
#include "app/jobs/add-translated.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { MOST_NAMES_SHOWN = 20 };

static void tell_missing(VsCall *call, const GPtrArray *missing)
{
    JsonArray *names = vs_json_add_array(call->json, "missing");

    if (missing->len > 0)
        vs_say(call, _("  Frames without a translation:"));
    for (guint i = 0; i < missing->len; i++) {
        json_array_add_string_element(names, missing->pdata[i]);
        if (i < MOST_NAMES_SHOWN)
            vs_say(call, "    %s", (char *)missing->pdata[i]);
    }
    if (missing->len > MOST_NAMES_SHOWN)
        vs_say(call, _("    and %u more, which --json lists"), missing->len - MOST_NAMES_SHOWN);
}

gboolean vs_add_translated(VsCall *call, const char *folder, const char *run, const char *direction,
                           GError **error)
{
    if (!vs_require(folder, "--translated DIR", error) || !vs_require(run, "--run NAME", error))
        return FALSE;

    const gboolean to_virtual = g_strcmp0(direction, "to-virtual") == 0;

    if (direction && !to_virtual && !g_str_equal(direction, "to-real"))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--direction is to-real or to-virtual, not “%s”"),
                       vs_file_label(direction));

    g_autoptr(VsJob) job = vs_add_translated_job_new(call->operands[0], run, folder,
                                                     to_virtual ? VS_REAL : VS_SYNTHETIC);
    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsAddTranslatedResult *result = vs_add_translated_job_result(job);
    g_autofree char *summary = vs_add_translated_summary(result);

    json_object_set_string_member(call->json, "run", run);
    json_object_set_int_member(call->json, "images", result->images);
    json_object_set_int_member(call->json, "passed_over", result->companions);
    json_object_set_boolean_member(call->json, "renewed", result->renewed);
    vs_say(call, result->renewed ? _("Renewed the run %s. %s") : _("Added the run %s. %s"), run,
           summary);

    JsonArray *unmatched = vs_json_add_array(call->json, "unmatched");
    if (result->unmatched->len > 0)
        vs_say(call, _("  Pictures that are not used:"));
    for (guint i = 0; i < result->unmatched->len; i++) {
        const VsProblem *problem = result->unmatched->pdata[i];
        vs_tell_problem(call, unmatched, problem->path, NULL, problem->cause);
    }
    tell_missing(call, result->missing);
    return TRUE;
}
