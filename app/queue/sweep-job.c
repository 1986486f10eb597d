#include "app/queue/sweep-job.h"

#include "app/evaluate/options.h"
#include "app/jobs/job-private.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "app/queue/admit.h"
#include "app/queue/plan.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *project;
    VsSweep *asked; /* has no grid and no runs */
    GStrv values;
    guint queued;
} Planning;

static gboolean check_kept(const VsSweep *sweep, const char *option, const char *asked,
                           const char *kept, GError **error)
{
    return !asked || g_strcmp0(asked, kept) == 0 ||
           vs_fail(
               error, VS_ERROR_INVALID_SETTING,
               _("The sweep %s was not begun with %s %s, and cannot change that. Start another"),
               sweep->name, option, vs_file_label(asked));
}

/* All runs fork from one checkpoint, whatever the parent does later. */
static VsSource *find_source(const Planning *self, const VsQueue *queue, VsSweep *sweep,
                             GError **error)
{
    const VsSweep *asked = self->asked;
    const gboolean is_new = sweep->runs->len == 0;
    const gboolean names_step = asked->at && g_ascii_isdigit(*asked->at);
    g_autoptr(VsSource) source = vs_source_find(queue, asked->from ? asked->from : sweep->from,
                                                is_new ? asked->at : sweep->at, error);

    if (!source)
        return NULL;
    if (source->awaited) {
        vs_fail(error, VS_ERROR_FAILED,
                _("The run %s is still to be trained. Wait for it, or name one of its checkpoints"),
                vs_file_label(source->origin));
        return NULL;
    }
    if (is_new) {
        sweep->from = g_strdup(source->origin);
        sweep->at = g_strdup_printf("%d", source->step);
        sweep->preset = g_strdup(vs_settings_preset(source->settings));
    }
    return check_kept(sweep, "--from", source->origin, sweep->from, error) &&
                   check_kept(sweep, "--at", names_step ? asked->at : NULL, sweep->at, error)
               ? g_steal_pointer(&source)
               : NULL;
}

static GPtrArray *choose_runs(const Planning *self, const VsQueue *queue, VsSweep *sweep,
                              const GPtrArray *grid, GError **error)
{
    const VsSweep *asked = self->asked;
    g_autoptr(VsSource) source = NULL;

    if (asked->at && !asked->from && !sweep->from) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("--at needs --from RUN"));
        return NULL;
    }
    if ((asked->from || (sweep->from && grid->len > 0)) &&
        !(source = find_source(self, queue, sweep, error)))
        return NULL;
    if (!sweep->preset)
        sweep->preset = g_strdup(asked->preset);
    if (!check_kept(sweep, "--preset", asked->preset, sweep->preset, error))
        return NULL;
    if (asked->features)
        g_set_str(&sweep->features, asked->features);
    if (asked->frames > 0)
        sweep->frames = asked->frames;
    return grid->len > 0 ? vs_sweep_extend(sweep, grid, source ? source->settings : NULL, error)
                         : g_ptr_array_ref(sweep->runs);
}

static gboolean enqueue(Planning *self, VsQueue *queue, const VsSweep *sweep, const VsSweepRun *run,
                        GError **error)
{
    VsEntry *earlier = vs_queue_find(queue, run->run);
    g_autofree char *folder = vs_run_folder(self->project, run->run);
    g_auto(GStrv) settings = vs_sweep_assignments(sweep, run);
    const VsTrainRequest request = {.run = run->run,
                                    .ticket = run->ticket,
                                    .method = vs_json_text(run->values, VS_AXIS_METHOD),
                                    .preset = sweep->preset,
                                    .settings = (const char *const *)settings,
                                    .from = sweep->from,
                                    .at = sweep->at};

    if (!vs_run_check_not_foreign(self->project, run->run, run->ticket, error))
        return FALSE;

    const gboolean finished = vs_sweep_run_is_finished(run, self->project);

    self->queued += !finished;
    if (earlier && g_str_equal(earlier->ticket, run->ticket) &&
        earlier->state != VS_ENTRY_FINISHED) {
        /* It may be a resume that was queued by hand. */
        g_set_str(&earlier->sweep, sweep->name);
        return vs_queue_retry(queue, run->run, error);
    }
    if (finished)
        return TRUE;
    if (!(vs_run_exists(folder) ? vs_queue_append(queue, vs_entry_new(&request), error)
                                : vs_queue_admit(queue, &request, error) != NULL))
        return FALSE;
    g_set_str(&vs_queue_find(queue, run->run)->sweep, sweep->name);
    return TRUE;
}

/* All that needs no lock, since a GPU takes a while to start. */
static gboolean prepare(VsJob *job, Planning *self, GPtrArray *grid, GError **error)
{
    VsSweep *asked = self->asked;

    for (char **value = self->values; value && *value; value++) {
        if (!vs_grid_read(grid, *value, error))
            return FALSE;
    }

    g_autoptr(VsProject) project =
        vs_sweep_name_check(asked->name, error) &&
                vs_evaluate_options_check(&(VsEvaluateOptions){.features = asked->features}, error)
            ? vs_project_open(self->project, error)
            : NULL;

    if (!project)
        return FALSE;
    g_set_str(&self->project, vs_project_folder(project));
    if (vs_sweep_exists(self->project, asked->name))
        return TRUE;
    if (grid->len == 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("There is no sweep “%s” yet. Say what it varies, as in --set "
                         "lambda_ss=1,5,10"),
                       asked->name);
    if (asked->from)
        return TRUE;

    const VsGridAxis *methods = vs_grid_find(grid, VS_AXIS_METHOD);
    g_autofree char *method = methods ? g_strdup(methods->values->pdata[0]) : NULL;
    const VsGridAxis *directions = vs_grid_find(grid, "direction");
    g_autofree char *direction =
        directions ? g_strconcat("direction=", directions->values->pdata[0], NULL) : NULL;

    if (!vs_choose_defaults(job, self->engine, project, (const char *[]){direction, NULL},
                            &asked->preset, &method, error))
        return FALSE;
    vs_grid_add(grid, VS_AXIS_METHOD, method);
    return TRUE;
}

static char *methods_text(const VsSweep *sweep)
{
    const VsGridAxis *axis = vs_grid_find(sweep->grid, VS_AXIS_METHOD);
    GString *text = g_string_new(NULL);

    for (guint i = 0; axis && i < axis->values->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", (char *)axis->values->pdata[i]);
    return g_string_free(text, FALSE);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Planning *self = state;
    const char *name = self->asked->name;
    g_autoptr(GPtrArray) grid = vs_grid_new();
    g_autoptr(VsQueue) queue =
        prepare(job, self, grid, error) ? vs_queue_edit(self->project, error) : NULL;

    if (!queue)
        return FALSE;

    g_autoptr(VsSweep) sweep = vs_sweep_exists(self->project, name)
                                   ? vs_sweep_read(self->project, name, error)
                                   : vs_sweep_new(name);
    g_autoptr(GPtrArray) runs = sweep ? choose_runs(self, queue, sweep, grid, error) : NULL;

    for (guint i = 0; runs && i < runs->len; i++) {
        if (!enqueue(self, queue, sweep, runs->pdata[i], error))
            return FALSE;
    }
    /* In this order, a kill between the two is cured by asking again. */
    if (!runs || !vs_sweep_write(sweep, self->project, error) || !vs_queue_save(queue, error))
        return FALSE;

    g_autofree char *methods = methods_text(sweep);

    vs_job_note(
        job, _("The sweep %s trains %s with the preset %s. Its runs: %u. To be trained now: %u."),
        name, methods, sweep->preset, sweep->runs->len, self->queued);
    return TRUE;
}

static void free_planning(gpointer state)
{
    Planning *self = state;

    g_object_unref(self->engine);
    g_free(self->project);
    vs_sweep_free(self->asked);
    g_strfreev(self->values);
    g_free(self);
}

static const VsJobKind kind = {run, free_planning};

VsJob *vs_sweep_job_new(VsEngine *engine, const VsSweepRequest *request)
{
    Planning *self = g_new(Planning, 1);
    VsSweep *asked = vs_sweep_new(request->name);

    asked->preset = g_strdup(request->preset);
    asked->from = g_strdup(request->from);
    asked->at = g_strdup(request->at);
    asked->features = g_strdup(request->features);
    asked->frames = request->frames;
    *self = (Planning){g_object_ref(engine), g_strdup(request->project), asked,
                       g_strdupv((GStrv)request->values), 0};
    return vs_job_new(&kind, self);
}

guint vs_sweep_job_queued(VsJob *job)
{
    return ((const Planning *)vs_job_state(job, &kind))->queued;
}
