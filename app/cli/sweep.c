#include "app/cli/figures.h"
#include "app/cli/queue.h"
#include "app/cli/terminal.h"
#include "app/queue/results-files.h"
#include "app/queue/sweep-job.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *name, *preset, *from, *at, *features, *frames, *out;
static GStrv assignments, seeds, methods, steps, sizes;
static gboolean only_queue, only_report;

static const GOptionEntry options[] = {
    VS_OPTION("name", &name, "NAME",
              N_("The sweep’s name. An existing one goes on, or is extended")),
    VS_REPEATED_OPTION("set", &assignments, "KEY=A,B,…",
                       N_("A setting’s values; may be repeated. Slashes part those of nce_layers")),
    VS_REPEATED_OPTION("seeds", &seeds, "N,N,…", N_("The seeds that each setting is trained with")),
    {"seed", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME_ARRAY, &seeds, NULL, NULL},
    VS_REPEATED_OPTION("method", &methods, "NAME,…", N_("The methods, with any terms")),
    VS_REPEATED_OPTION("steps", &steps, "N", N_("Each run’s total of steps")),
    VS_REPEATED_OPTION("size", &sizes, "WIDTHxHEIGHT", N_("The size that is trained at")),
    VS_OPTION("preset", &preset, "NAME",
              N_("quick, a preview and the default without a GPU, or paper")),
    VS_OPTION("from", &from, "RUN", N_("Make each run a fork of this one")),
    VS_OPTION("at", &at, "STEP", N_("The checkpoint to fork from: its step, best or newest")),
    VS_OPTION("features", &features, "NAME",
              N_("What measures realism: fid-inception, resnet50, resnet34, resnet18 or none")),
    VS_OPTION("frames", &frames, "N", N_("The most frames that are measured; 1000 by default")),
    VS_OPTION("out", &out, "DIR", N_("Gets a copy of the tables and the plot")),
    VS_FLAG("queue", &only_queue, N_("Only add the runs to the queue")),
    VS_FLAG("report", &only_report, N_("Train nothing, and report on the runs that are finished")),
    G_OPTION_ENTRY_NULL,
};

static void add_values(GStrvBuilder *values, const char *start, GStrv typed)
{
    for (; typed && *typed; typed++) {
        g_autofree char *assignment = g_strconcat(start, *typed, NULL);

        g_strv_builder_add(values, assignment);
    }
}

static GStrv collect_values(void)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();

    add_values(values, VS_AXIS_METHOD "=", methods);
    add_values(values, "", assignments);
    add_values(values, "steps=", steps);
    add_values(values, "size=", sizes);
    add_values(values, VS_AXIS_SEED "=", seeds);
    return g_strv_builder_end(values);
}

static gboolean plan(VsCall *call, GError **error)
{
    g_auto(GStrv) values = collect_values();
    guint64 frame_count = 0;

    if (only_report)
        return !(values[0] || preset || from || at || features || frames || only_queue) ||
               vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--report changes nothing, so it takes only --name and --out"));
    if (only_queue && out)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("With --queue there is nothing for --out"));
    if (!vs_read_number("--frames", frames, 1, &frame_count, error))
        return FALSE;

    const VsSweepRequest request = {.project = call->operands[0],
                                    .name = name,
                                    .values = (const char *const *)values,
                                    .preset = preset,
                                    .from = from,
                                    .at = at,
                                    .features = features ? vs_file_label(features) : NULL,
                                    .frames = (int)frame_count};
    g_autoptr(VsJob) job = vs_sweep_job_new(call->engine, &request);

    if (!vs_terminal_run(job, error))
        return FALSE;
    json_object_set_string_member(call->json, "sweep", name);
    json_object_set_int_member(call->json, "queued", vs_sweep_job_queued(job));
    return TRUE;
}

static gboolean report(VsCall *call, GError **error)
{
    static const char *const files[][2] = {{"json", VS_SWEEP_JSON},
                                           {"csv", VS_SWEEP_TABLE},
                                           {"runs_csv", VS_SWEEP_RUNS},
                                           {"plot", VS_SWEEP_PLOT}};
    g_autoptr(VsJob) job = vs_sweep_results_job_new(call->engine, call->operands[0], name, out);

    if (!vs_terminal_run(job, error))
        return FALSE;

    g_autofree char *folder = out ? g_strdup(out) : vs_sweep_folder(call->operands[0], name);

    vs_sweep_results_describe(vs_sweep_results_job_result(job), call->json);
    vs_say_report(call, vs_sweep_results_job_result(job)->summary);
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][1], NULL);

        vs_put_path(call->json, files[i][0], path);
        vs_say(call, _("Wrote %s"), vs_file_label(path));
    }
    return TRUE;
}

static gboolean run(VsCall *call, GError **error)
{
    if (!vs_require(name, "--name NAME", error) ||
        (out && !vs_sweep_results_check_folder(out, error)) || !plan(call, error))
        return FALSE;
    if (only_queue)
        return vs_queue_say(call, name, error);
    if ((!only_report && !vs_queue_work(call, name, error)) || !report(call, error) ||
        !vs_queue_say(call, name, error))
        return FALSE;
    /* Those that failed under another worker count too. */
    return only_report || vs_answer_lacks(call, "entries") ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("Not all runs have finished. With --name alone, “sweep” tries them again"));
}

const VsCommand vs_sweep_command = {
    .name = "sweep",
    .operands = "PROJECT",
    .required = "--name NAME",
    .summary = N_("Trains a grid of settings and seeds, and plots realism against consistency"),
    .options = options,
    .computes = TRUE,
    .run = run,
};
