#include "app/jobs/steer.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static char *name, *timeout;
static GStrv assignments;
static gboolean actions[VS_ACTION_STOP + 1];

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("A run that is being trained")),
    VS_REPEATED_OPTION("set", &assignments, "KEY=VALUE",
                       N_("Change a live setting from the next step on; may be repeated")),
    VS_FLAG("pause", &actions[VS_ACTION_PAUSE], N_("Save a checkpoint and wait")),
    VS_FLAG("continue", &actions[VS_ACTION_CONTINUE], N_("End a pause")),
    VS_FLAG("save", &actions[VS_ACTION_SAVE], N_("Save a checkpoint of the present step")),
    VS_FLAG("stop", &actions[VS_ACTION_STOP], N_("Save a checkpoint and end training")),
    VS_OPTION("timeout", &timeout, "SECONDS",
              N_("Withdraw the request if it is not taken by then (default: 120)")),
    G_OPTION_ENTRY_NULL,
};

static VsOrder *read_order(GError **error)
{
    g_autoptr(VsOrder) order = vs_order_new(VS_ACTION_NONE);
    guint given = 0;

    for (VsAction action = VS_ACTION_PAUSE; action <= VS_ACTION_STOP; action++) {
        order->action = actions[action] ? action : order->action;
        given += actions[action];
    }
    if (given > 1 || (given == 0 && !assignments)) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("Give --set, or one of --pause, --continue, --save and --stop, or both"));
        return NULL;
    }
    for (char **assignment = assignments; assignment && *assignment; assignment++)
        if (!vs_order_assign(order, *assignment, error))
            return NULL;
    return g_steal_pointer(&order);
}

static void describe(VsCall *call, const VsOrder *order, int step)
{
    static const char *const outcomes[] = {
        [VS_ACTION_PAUSE] = N_("Paused at step"),
        [VS_ACTION_CONTINUE] = N_("Going on from step"),
        [VS_ACTION_SAVE] = N_("Saved a checkpoint of step"),
        [VS_ACTION_STOP] = N_("Stopped and saved at step"),
    };

    json_object_set_string_member(call->json, "run", name);
    json_object_set_int_member(call->json, "step", step);

    JsonObject *settings = vs_json_add_object(call->json, "settings");
    for (guint i = 0; i < order->changes->len; i++) {
        const VsChange *change = order->changes->pdata[i];

        json_object_set_string_member(settings, change->name, change->text);
        vs_say(call, _("%s is %s after step %d"), change->name, change->text, step);
    }
    if (order->action != VS_ACTION_NONE)
        vs_say(call, "%s %d", _(outcomes[order->action]), step);
}

static gboolean run(VsCall *call, GError **error)
{
    guint64 patience = VS_STEER_PATIENCE;
    g_autoptr(VsOrder) order = vs_require(name, "--run NAME", error) &&
                                       vs_read_number("--timeout", timeout, 1, &patience, error)
                                   ? read_order(error)
                                   : NULL;
    g_autoptr(VsProject) project = order ? vs_project_open(call->operands[0], error) : NULL;
    g_autofree char *folder = project ? vs_run_find(vs_project_folder(project), name, error) : NULL;
    g_autoptr(VsJob) job = folder ? vs_steer_job_new(folder, order, (double)patience) : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;
    describe(call, order, vs_steer_job_step(job));
    return TRUE;
}

const VsCommand vs_steer_command = {
    .name = "steer",
    .operands = "PROJECT",
    .required = "--run NAME",
    .summary = N_("Changes, pauses, saves or stops a run that is being trained"),
    .options = options,
    .run = run,
};
