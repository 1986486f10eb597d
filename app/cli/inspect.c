#include "app/cli/content.h"
#include "app/cli/overview.h"
#include "app/cli/terminal.h"
#include "app/jobs/import.h"
#include "app/jobs/manifest.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *masks;

static const GOptionEntry options[] = {
    VS_OPTION("masks", &masks, "DIR", N_("The folder of the masks, if they are not found")),
    G_OPTION_ENTRY_NULL,
};

static gboolean run(VsCall *call, GError **error)
{
    if (!masks && vs_is_project(call->operands[0]))
        return vs_inspect_project(call, error);

    g_autoptr(VsJob) job = vs_scan_job_new(call->operands[0], masks);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsDataset *dataset = vs_scan_job_result(job);
    json_object_set_string_member(call->json, "layout", dataset->layout);
    json_object_set_int_member(call->json, "frames", dataset->frames->len);
    json_object_set_int_member(call->json, "masks", dataset->masks);
    vs_put_path(call->json, "mask_folder", dataset->mask_folder);
    vs_describe_classes(dataset->classes, call->json);

    vs_say(call, _("Layout: %s"), dataset->layout);
    if (dataset->mask_folder)
        vs_say(call, _("Masks: %s"), vs_file_label(dataset->mask_folder));
    vs_say_frames(call, vs_file_label(call->operands[0]), dataset->frames, dataset->classes);
    vs_tell_problems(call, vs_json_add_array(call->json, "problems"), dataset->problems);
    return TRUE;
}

const VsCommand vs_inspect_command = {
    .name = "inspect",
    .operands = "PATH",
    .summary = N_("Says what a folder holds: frames, masks, classes and problems"),
    .options = options,
    .run = run,
};
