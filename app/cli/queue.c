#include "app/cli/queue.h"

#include "app/cli/run-options.h"
#include "app/cli/terminal.h"
#include "app/evaluate/report-json.h"
#include "app/project/run-curves.h"
#include "app/project/run-record.h"
#include "app/queue/queue-job.h"
#include "app/queue/worker.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *name, *replay, *place;
static GStrv names;
static gboolean resume;

static const GOptionEntry adding_options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run's name")),
    VS_OPTION("replay", &replay, "RUN", N_("Train the record of this run or folder again")),
    VS_FLAG("resume", &resume, N_("Go on with a run that has begun")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry naming_options[] = {
    VS_REPEATED_OPTION("run", &names, "NAME", N_("A run in the queue; may be repeated")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry moving_options[] = {
    VS_OPTION("to", &place, "N", N_("Its new place in the list; 1, the first, by default")),
    G_OPTION_ENTRY_NULL,
};

/* Such as "Running, step 40 of 100". */
static char *describe_progress(const VsQueue *queue, const VsEntry *entry, JsonObject *json)
{
    g_autofree char *folder = vs_run_folder(queue->project_folder, entry->run);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);
    const char *title = vs_entry_state_title(entry->state);

    json_object_set_null_member(json, "steps_done");
    json_object_set_null_member(json, "steps");
    if (!record || !record->settings ||
        (!entry->resume && g_strcmp0(record->ticket, entry->ticket) != 0))
        return g_strdup(title);

    g_autoptr(VsSettings) settings = vs_run_settings_at(record, G_MAXINT);
    g_autoptr(VsCurveReader) reader = vs_curve_reader_new(folder);
    g_autoptr(VsCurves) curves =
        entry->state == VS_ENTRY_RUNNING ? vs_curve_reader_read(reader) : NULL;
    const int done = curves ? curves->steps : record->checkpoint;
    const int steps = vs_settings_integer(settings, "steps");

    json_object_set_int_member(json, "steps_done", done);
    json_object_set_int_member(json, "steps", steps);
    return entry->state == VS_ENTRY_FINISHED
               ? g_strdup(title)
               : g_strdup_printf(_("%s, step %d of %d"), title, done, steps);
}

static void say_entry(VsCall *call, const VsQueue *queue, guint index, JsonObject *json)
{
    const VsEntry *entry = queue->entries->pdata[index];

    vs_entry_describe(entry, json);

    g_autofree char *progress = describe_progress(queue, entry, json);
    g_autofree char *summary = vs_entry_summary(entry);
    g_auto(GStrv) lines = g_strsplit(entry->cause ? entry->cause : "", "\n", -1);

    vs_say(call, "%3u  %s: %s", index + 1, entry->run, progress);
    if (entry->state == VS_ENTRY_RUNNING && entry->worker)
        vs_say(call, _("     on %s"), entry->worker);
    if (entry->state != VS_ENTRY_FINISHED)
        vs_say(call, "     %s", summary);
    for (char **line = lines; *line; line++)
        vs_say(call, "     %s", *line);
}

/* Takes `job`. */
static gboolean run_and_list(VsCall *call, VsJob *job, const char *sweep, GError **error)
{
    g_autoptr(VsJob) owned = job;

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsQueue *queue = vs_queue_job_result(job);
    JsonArray *entries = vs_json_add_array(call->json, "entries");

    for (guint i = 0; i < queue->entries->len; i++) {
        const VsEntry *entry = queue->entries->pdata[i];

        if (!sweep || (g_strcmp0(entry->sweep, sweep) == 0 && entry->state != VS_ENTRY_FINISHED))
            say_entry(call, queue, i, vs_json_add_element(entries));
    }
    if (!sweep && queue->entries->len == 0)
        vs_say(call, "%s", _("The queue is empty."));
    return TRUE;
}

gboolean vs_queue_say(VsCall *call, const char *sweep, GError **error)
{
    return run_and_list(call, vs_queue_job_new(call->operands[0], VS_QUEUE_READ, NULL, 0), sweep,
                        error);
}

gboolean vs_queue_from_command(VsCall *call, const VsTrainRequest *request, GError **error)
{
    if (vs_engine_team(call->engine)->size > 1)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A queued run is trained by one process, so add it without a launcher"));

    g_autoptr(VsJob) job = vs_enqueue_job_new(call->engine, request);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsQueue *queue = vs_queue_job_result(job);

    say_entry(call, queue, queue->entries->len - 1, call->json);
    json_object_set_int_member(call->json, "place", queue->entries->len);
    vs_say(call, "%s", _("“queue run” works the queue off, and chooses the device and precision."));
    return TRUE;
}

static void put_names(VsCall *call, const char *key, const GPtrArray *runs)
{
    vs_json_put_texts(call->json, key, (char *const *)runs->pdata, runs->len);
}

gboolean vs_queue_work(VsCall *call, const char *sweep, GError **error)
{
    g_autoptr(VsJob) job = vs_worker_job_new(call->engine, call->operands[0], sweep);
    g_autoptr(GError) cause = NULL;
    const gboolean done = vs_terminal_run(job, &cause);
    const VsWorkerResult *result = vs_worker_job_result(job);

    put_names(call, "finished", result->finished);
    put_names(call, "failed", result->failed);
    put_names(call, "stopped", result->stopped);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return vs_fail(error, VS_ERROR_FAILED,
                       _("Stopped and saved. The same command goes on from here"));
    if (!done)
        g_propagate_error(error, g_steal_pointer(&cause));
    return done;
}

static gboolean run_add(VsCall *call, GError **error)
{
    VsTrainRequest request = vs_run_options_request();

    request.project = call->operands[0];
    request.run = name;
    request.resume = resume;
    request.replay = replay;
    return vs_require(name, "--run NAME", error) && vs_queue_from_command(call, &request, error);
}

static gboolean run_list(VsCall *call, GError **error)
{
    return vs_queue_say(call, NULL, error);
}

static gboolean run_worker(VsCall *call, GError **error)
{
    return vs_queue_work(call, NULL, error) && vs_queue_say(call, NULL, error) &&
           ((vs_answer_lacks(call, "failed") && vs_answer_lacks(call, "stopped")) ||
            vs_fail(error, VS_ERROR_FAILED,
                    _("Not all runs have finished. “queue retry” lets them wait again")));
}

static gboolean edit(VsCall *call, VsQueueAction action, guint to, GError **error)
{
    return run_and_list(call,
                        vs_queue_job_new(call->operands[0], action, (const char *const *)names, to),
                        NULL, error);
}

static gboolean run_move(VsCall *call, GError **error)
{
    guint64 to = 1;

    return vs_require(names, "--run NAME", error) && vs_read_number("--to", place, 1, &to, error) &&
           edit(call, VS_QUEUE_MOVE, (guint)to - 1, error);
}

static gboolean run_remove(VsCall *call, GError **error)
{
    return vs_require(names, "--run NAME", error) && edit(call, VS_QUEUE_REMOVE, 0, error);
}

static gboolean run_retry(VsCall *call, GError **error)
{
    return edit(call, VS_QUEUE_RETRY, 0, error);
}

static gboolean run_clear(VsCall *call, GError **error)
{
    return edit(call, VS_QUEUE_CLEAR, 0, error);
}

static const VsCommand steps[] = {
    {.name = "queue add",
     .operands = "PROJECT",
     .required = "--run NAME",
     .summary = N_("Checks a run, and adds it to the queue"),
     .options = adding_options,
     .more_options = vs_run_options,
     .computes = TRUE,
     .run = run_add},
    {.name = "queue list",
     .operands = "PROJECT",
     .summary = N_("Lists the queue, with each run’s progress or the cause of its failure"),
     .run = run_list},
    {.name = "queue run",
     .operands = "PROJECT",
     .summary = N_("Trains the waiting runs in turn. Several workers may do so at once"),
     .computes = TRUE,
     .run = run_worker},
    {.name = "queue move",
     .operands = "PROJECT",
     .required = "--run NAME",
     .summary = N_("Moves runs to another place in the queue"),
     .options = naming_options,
     .more_options = moving_options,
     .run = run_move},
    {.name = "queue remove",
     .operands = "PROJECT",
     .required = "--run NAME",
     .summary = N_("Takes runs out of the queue. What has been trained stays"),
     .options = naming_options,
     .run = run_remove},
    {.name = "queue retry",
     .operands = "PROJECT",
     .summary = N_("Lets failed and stopped runs wait again: those named, or else all"),
     .options = naming_options,
     .run = run_retry},
    {.name = "queue clear",
     .operands = "PROJECT",
     .summary = N_("Takes the finished runs off the list"),
     .run = run_clear},
};

static gboolean refuse_step(VsCall *call, GError **error)
{
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not one of add, list, run, move, remove, retry and clear"),
                   vs_file_label(call->operands[0]));
}

const VsCommand vs_queue_command = {
    .name = "queue",
    .operands = "add|list|run|move|remove|retry|clear",
    .required = "PROJECT",
    .summary = N_("Keeps runs to train in turn: “queue add”, “queue list”, “queue run”"),
    .run = refuse_step,
};

int vs_queue_main(GStrv words)
{
    return vs_steps_main(&vs_queue_command, steps, G_N_ELEMENTS(steps), words);
}
