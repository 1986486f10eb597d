#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/jobs/export-record.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *name, *out;

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run to publish")),
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for its record")),
    G_OPTION_ENTRY_NULL,
};

static gboolean run(VsCall *call, GError **error)
{
    g_autoptr(VsJob) job =
        vs_require(name, "--run NAME", error) && vs_require(out, "--out DIR", error)
            ? vs_export_record_job_new(call->operands[0], name, out)
            : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;
    json_object_set_string_member(call->json, "run", name);
    vs_put_path(call->json, "out", out);
    vs_say(call, _("Wrote the record of %s to %s. “train --replay” takes that folder."), name,
           vs_file_label(out));
    return TRUE;
}

const VsCommand vs_record_command = {
    .name = "record",
    .operands = "PROJECT",
    .required = "--run NAME --out DIR",
    .summary = N_("Writes what others need to replay a run, without pictures or paths"),
    .options = options,
    .run = run,
};
