#include "app/jobs/export.h"

#include "app/cli/content.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *name, *out, *format;

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run whose model translates")),
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for the dataset")),
    VS_OPTION("format", &format, "NAME", N_("folder: images/, masks/ and manifest.json")),
    G_OPTION_ENTRY_NULL,
};

static void describe(VsCall *call, const VsExportResult *result)
{
    const VsExportPlan *plan = result->plan;
    guint count = plan->left_out->len;

    json_object_set_int_member(call->json, "images", plan->frames->len);
    json_object_set_int_member(call->json, "masks", plan->masks);
    json_object_set_double_member(call->json, "seconds_per_image", result->seconds_per_image);
    vs_put_path(call->json, "out", out);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Exported %u frame, %u with a mask, into %s",
                       "Exported %u frames, %u with a mask, into %s", plan->frames->len),
           plan->frames->len, plan->masks, vs_file_label(out));
    if (count > 0)
        vs_say(call,
               g_dngettext(GETTEXT_PACKAGE, "  %u was left out:", "  %u were left out:", count),
               count);

    JsonArray *left_out = vs_json_add_array(call->json, "left_out");
    for (guint i = 0; i < count; i++) {
        const VsLeftOut *file = plan->left_out->pdata[i];
        vs_tell_problem(call, left_out, file->name, file->reason, file->cause);
    }
}

static gboolean run(VsCall *call, GError **error)
{
    if (!vs_require(name, "--run NAME", error) || !vs_require(out, "--out DIR", error))
        return FALSE;
    if (format && !g_str_equal(format, "folder"))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("The format is folder, not “%s”"),
                       vs_file_label(format));

    g_autoptr(VsJob) job = vs_export_job_new(call->engine, call->operands[0], name, out);
    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_export_job_result(job));
    return TRUE;
}

const VsCommand vs_export_command = {
    .name = "export",
    .operands = "PROJECT",
    .required = "--run NAME --out DIR",
    .summary = N_("Writes a run's translations with their labels, as a dataset"),
    .options = options,
    .computes = TRUE,
    .in_team = TRUE,
    .run = run,
};
