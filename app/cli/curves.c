#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/jobs/export-curves.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static GStrv names;
static char *out, *format;

static const GOptionEntry options[] = {
    VS_REPEATED_OPTION("run", &names, "NAME", N_("A run; may be repeated (default: all)")),
    VS_OPTION("out", &out, "PATH", N_("The CSV file, or the folder for TensorBoard")),
    VS_OPTION("format", &format, "NAME", N_("csv (the default) or tensorboard")),
    G_OPTION_ENTRY_NULL,
};

static gboolean run(VsCall *call, GError **error)
{
    gboolean as_events = format && g_ascii_strcasecmp(format, "tensorboard") == 0;

    if (format && !as_events && g_ascii_strcasecmp(format, "csv") != 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Unknown format “%s”: choose csv or tensorboard"), vs_file_label(format));
    if (!vs_require(out, "--out PATH", error))
        return FALSE;

    g_autoptr(VsJob) job =
        vs_export_curves_job_new(call->operands[0], (const char *const *)names,
                                 as_events ? VS_CURVES_TENSORBOARD : VS_CURVES_CSV, out);
    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsExportedCurves *result = vs_export_curves_job_result(job);
    json_object_set_int_member(call->json, "runs", result->runs);
    json_object_set_int_member(call->json, "steps", (gint64)result->steps);
    vs_put_path(call->json, "out", out);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Wrote the curves of %u run to %s",
                       "Wrote the curves of %u runs to %s", result->runs),
           result->runs, vs_file_label(out));
    return TRUE;
}

const VsCommand vs_curves_command = {
    .name = "curves",
    .operands = "PROJECT",
    .required = "--out PATH",
    .summary = N_("Writes runs’ curves as CSV or for TensorBoard"),
    .options = options,
    .run = run,
};
