#include "app/queue/measure.h"

#include "app/evaluate/evaluate.h"
#include "app/evaluate/report-json.h"
#include "app/jobs/job-private.h"
#include "app/project/document.h"
#include "app/project/run-monitor.h"
#include "app/project/run-record.h"
#include "app/queue/locks.h"
#include "app/queue/results-files.h"
#include "app/queue/sweep-job.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine; /* NULL to bring back the last results */
    char *project, *name, *out;
    VsSweepResults *results;
} Request;

static GStrv finished_runs(const VsSweep *sweep, const char *project_folder)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (guint i = 0; i < sweep->runs->len; i++) {
        const VsSweepRun *run = sweep->runs->pdata[i];

        if (vs_sweep_run_is_finished(run, project_folder))
            g_strv_builder_add(names, run->run);
    }
    return g_strv_builder_end(names);
}

/* A fork's own settings are changes too, but at its first step. */
static gboolean was_steered(const VsSweepRun *run, const VsRunRecord *record)
{
    for (guint i = 0; i < record->changes->len; i++) {
        const VsChange *change = record->changes->pdata[i];

        if (change->step >= record->lineage.step && !vs_setting_only_observes(change->name) &&
            g_strcmp0(change->text, vs_json_text(run->values, change->name)) != 0)
            return TRUE;
    }
    return FALSE;
}

/* Takes `sweep`. */
static VsSweepResults *gather(VsSweep *sweep, VsReport *report, const char *project_folder)
{
    for (guint i = 0; i < sweep->runs->len; i++) {
        VsSweepRun *run = sweep->runs->pdata[i];
        g_autofree char *folder = vs_run_folder(project_folder, run->run);
        g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

        run->steered =
            record && g_strcmp0(record->ticket, run->ticket) == 0 && was_steered(run, record);
    }
    return vs_sweep_results_new(sweep, report);
}

static void note_warnings(VsReport *report, const VsSweepRun *run, const char *project_folder)
{
    g_autofree char *folder = vs_run_folder(project_folder, run->run);
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(folder);

    for (VsTrouble trouble = 0; trouble < VS_TROUBLE_COUNT; trouble++) {
        const VsWarning *warning = vs_run_monitor_warning(monitor, trouble);

        if (warning)
            g_ptr_array_add(report->notes, g_strdup_printf("%s: %s", run->run, warning->message));
    }
}

static VsReport *measure_runs(VsJob *job, VsEngine *engine, const char *project_folder,
                              const VsSweep *sweep, const char *const *runs, GError **error)
{
    g_autofree char *folder = vs_sweep_folder(project_folder, sweep->name);
    const VsEvaluateOptions options = {.features = sweep->features, .frames = sweep->frames};
    g_autoptr(VsReport) report =
        vs_measure_candidates(job, engine, project_folder, runs, options, error);

    for (guint i = 0; report && i < sweep->runs->len; i++) {
        const VsSweepRun *run = sweep->runs->pdata[i];

        if (g_strv_contains(runs, run->run))
            note_warnings(report, run, project_folder);
    }
    return report && vs_report_write(report, folder, VS_SWEEP_REPORT, error)
               ? g_steal_pointer(&report)
               : NULL;
}

VsSweepResults *vs_sweep_measure(VsJob *job, VsEngine *engine, const char *project_folder,
                                 const char *name, GError **error)
{
    vs_job_report(job, _("Measuring"), 0, 0);

    g_autofd int lock =
        vs_queue_lock(project_folder, VS_LOCK_MEASURING, vs_job_cancellable(job), error);
    g_autoptr(VsSweep) sweep = lock >= 0 ? vs_sweep_read(project_folder, name, error) : NULL;

    if (!sweep)
        return NULL;

    g_auto(GStrv) runs = finished_runs(sweep, project_folder);
    g_autoptr(VsReport) report = NULL;

    if (runs[0] && !(report = measure_runs(job, engine, project_folder, sweep,
                                           (const char *const *)runs, error)))
        return NULL;

    g_autofree char *folder = vs_sweep_folder(project_folder, name);
    g_autofree char *last = g_build_filename(folder, VS_SWEEP_REPORT, NULL);

    /* It is of runs that have gone. */
    if (!report && g_file_test(last, G_FILE_TEST_EXISTS) && !vs_file_remove(last, error))
        return NULL;

    g_autoptr(VsSweepResults) results = gather(g_steal_pointer(&sweep), report, project_folder);

    return vs_sweep_results_save(results, folder, error) ? g_steal_pointer(&results) : NULL;
}

static VsSweepResults *bring_back(VsJob *job, const Request *request, GError **error)
{
    g_autoptr(VsSweep) sweep = vs_sweep_read(request->project, request->name, error);
    g_autofree char *folder = vs_sweep_folder(request->project, request->name);
    g_autofree char *path = g_build_filename(folder, VS_SWEEP_REPORT, NULL);
    g_autoptr(VsReport) report = NULL;

    if (!sweep)
        return NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        (!(report = vs_report_read(folder, VS_SWEEP_REPORT, error)) ||
         !vs_report_check_current(job, request->project, report, error)))
        return NULL;
    return gather(g_steal_pointer(&sweep), report, request->project);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Request *request = state;
    g_autoptr(VsProject) project = vs_project_open(request->project, error);

    if (!project || !vs_sweep_name_check(request->name, error))
        return FALSE;
    request->results = request->engine
                           ? vs_sweep_measure(job, request->engine, vs_project_folder(project),
                                              request->name, error)
                           : bring_back(job, request, error);
    return request->results &&
           (!request->out || vs_sweep_results_save(request->results, request->out, error));
}

static void free_request(gpointer state)
{
    Request *request = state;

    g_clear_object(&request->engine);
    g_free(request->project);
    g_free(request->name);
    g_free(request->out);
    g_clear_pointer(&request->results, vs_sweep_results_unref);
    g_free(request);
}

static const VsJobKind kind = {run, free_request};

VsJob *vs_sweep_results_job_new(VsEngine *engine, const char *project_folder, const char *name,
                                const char *out)
{
    Request *request = g_new(Request, 1);

    *request = (Request){engine ? g_object_ref(engine) : NULL, g_strdup(project_folder),
                         g_strdup(name), g_strdup(out), NULL};
    return vs_job_new(&kind, request);
}

VsSweepResults *vs_sweep_results_job_result(VsJob *job)
{
    return ((const Request *)vs_job_state(job, &kind))->results;
}
