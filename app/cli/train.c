#include "app/jobs/train.h"

#include "app/cli/command.h"
#include "app/cli/queue.h"
#include "app/cli/run-options.h"
#include "app/cli/terminal.h"
#include "app/project/run-monitor.h"
#include "app/project/run-record.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static char *name, *replay;
static gboolean queued, resume;

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run's name")),
    VS_FLAG("resume", &resume, N_("Go on from the run's newest checkpoint")),
    VS_FLAG("queue", &queued, N_("Only add the run to the project’s queue")),
    VS_OPTION("replay", &replay, "RUN",
              N_("Train this run, or the record in this folder, again and compare")),
    G_OPTION_ENTRY_NULL,
};

static void describe_replay(VsCall *call, const VsReplayOutcome *outcome)
{
    JsonObject *json = vs_json_add_object(call->json, "replay");
    JsonArray *causes = vs_json_add_array(json, "causes");

    if (outcome->verdict == VS_REPLAY_UNKNOWN)
        json_object_set_null_member(json, "same");
    else
        json_object_set_boolean_member(json, "same", outcome->verdict == VS_REPLAY_SAME);
    if (outcome->first_difference > 0)
        json_object_set_int_member(json, "first_difference", outcome->first_difference);
    for (char **cause = outcome->causes; *cause; cause++)
        json_array_add_string_element(causes, *cause);
    json_object_set_string_member(json, "summary", outcome->summary);
    vs_say(call, "%s", outcome->summary);
}

static void describe(VsCall *call, const VsTrainResult *result)
{
    JsonObject *json = call->json;

    json_object_set_string_member(json, "run", name);
    json_object_set_string_member(json, "method", result->method);
    if (result->feature_network)
        json_object_set_string_member(json, "feature_network", result->feature_network);
    json_object_set_string_member(json, "preset", result->preset);
    json_object_set_string_member(json, "device", result->device);
    json_object_set_string_member(json, "precision", result->precision);
    json_object_set_int_member(json, "ranks", vs_engine_team(call->engine)->size);
    json_object_set_int_member(json, "steps", result->steps_done);
    json_object_set_boolean_member(json, "finished", result->steps_done == result->steps);
    vs_lineage_describe(&result->lineage, json);
    if (result->resumed_from > 0 || resume) {
        json_object_set_int_member(json, "resumed_from", result->resumed_from);
        json_object_set_boolean_member(json, "exact", result->exact);
    }
    json_object_set_double_member(json, "seconds_per_step", result->seconds_per_step);
    vs_put_path(json, "model", result->model);
    vs_say(call, _("%s: step %d of %d, at %.3g s per step"), name, result->steps_done,
           result->steps, result->seconds_per_step);

    JsonObject *losses = vs_json_add_object(json, "losses");
    for (guint i = 0; result->loss_names[i]; i++) {
        /* JSON has no word for a loss whose update was skipped. */
        if (isfinite(result->losses[i]))
            json_object_set_double_member(losses, result->loss_names[i], result->losses[i]);
        else
            json_object_set_null_member(losses, result->loss_names[i]);
        vs_say(call, "  %9.4f  %s", result->losses[i], vs_loss_title(result->loss_names[i]));
    }
    if (result->feature_network)
        vs_say(call, _("Feature network: %s"), result->feature_network);
    if (result->model)
        vs_say(call, _("Model: %s"), vs_file_label(result->model));
    vs_run_monitor_describe(result->folder, json);
    if (result->replay.verdict != VS_REPLAY_NOT)
        describe_replay(call, &result->replay);
    if (g_str_equal(result->preset, "quick"))
        g_printerr("%s\n",
                   _("The quick preset is a preview: a small model at a low resolution. The "
                     "paper preset trains the full one."));
}

static gboolean run(VsCall *call, GError **error)
{
    if (!vs_require(name, "--run NAME", error))
        return FALSE;

    VsTrainRequest request = vs_run_options_request();
    request.project = call->operands[0];
    request.run = name;
    request.resume = resume;
    request.replay = replay;
    if (queued)
        return vs_queue_from_command(call, &request, error);

    g_autoptr(VsJob) job = vs_train_job_new(call->engine, &request);
    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsTrainResult *result = vs_train_job_result(job);
    describe(call, result);
    /* Not a success, or a script would go on to export half a run. */
    return result->is_done ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("Stopped and saved at step %d. To go on, use --resume"), result->steps_done);
}

const VsCommand vs_train_command = {
    .name = "train",
    .operands = "PROJECT",
    .required = "--run NAME",
    .summary = N_("Trains a model, or resumes, forks or replays a run"),
    .options = options,
    .more_options = vs_run_options,
    .computes = TRUE,
    .in_team = TRUE,
    .run = run,
};
