#include "app/cli/add-run.h"

#include "app/cli/terminal.h"
#include "app/jobs/add-run.h"
#include "app/project/run-record.h"

#include <glib/gi18n-lib.h>

gboolean vs_add_run(VsCall *call, const char *folder, const char *name, GError **error)
{
    g_autoptr(VsJob) job = vs_add_run_job_new(call->operands[0], folder, name);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsAddedRun *run = vs_add_run_job_result(job);
    json_object_set_string_member(call->json, "run", run->name);
    json_object_set_boolean_member(call->json, "refreshed", run->refreshed);
    json_object_set_string_member(call->json, "state", vs_run_state_name(run->state));
    json_object_set_int_member(call->json, "steps", run->steps_done);
    json_object_set_int_member(call->json, "total", run->steps);
    json_object_set_int_member(call->json, "checkpoint", run->checkpoint);
    json_object_set_boolean_member(call->json, "has_model", run->has_model);
    json_object_set_int_member(call->json, "frames", run->frames);
    json_object_set_int_member(call->json, "missing_frames", run->missing_frames);
    vs_say(call,
           run->refreshed ? _("Refreshed the run %s, at step %d of %d.")
                          : _("Added the run %s, at step %d of %d."),
           run->name, run->steps_done, run->steps);
    if (run->checkpoint > 0 && run->state != VS_RUN_FINISHED)
        vs_say(call, _("It can go on from step %d."), run->checkpoint);
    return TRUE;
}
