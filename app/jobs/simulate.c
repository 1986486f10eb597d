#include "app/jobs/simulate.h"

#include "app/jobs/job-private.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsSimulation simulation;
    char *folder;
} Rendering;

static gboolean write_frame(guint index, gpointer data, GError **error)
{
    const Rendering *rendering = data;

    return vs_simulation_write_frame(&rendering->simulation, (int)index, rendering->folder, error);
}

gboolean vs_simulate(VsJob *job, const char *activity, const VsSimulation *simulation,
                     const char *folder, GError **error)
{
    Rendering rendering = {*simulation, (char *)folder};
    VsJobItems items = {activity, simulation->count, g_get_num_processors(), write_frame,
                        &rendering};

    return vs_simulation_begin(simulation, folder, error) &&
           vs_job_spread(job, &vs_alone, &items, error) &&
           vs_simulation_finish(simulation, folder, error);
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    const Rendering *rendering = state;

    return vs_simulate(job, _("Rendering"), &rendering->simulation, rendering->folder, error);
}

static void free_rendering(gpointer state)
{
    g_free(((Rendering *)state)->folder);
    g_free(state);
}

VsJob *vs_simulate_job_new(const VsSimulation *simulation, const char *folder)
{
    static const VsJobKind kind = {run, free_rendering};
    Rendering *rendering = g_new(Rendering, 1);

    *rendering = (Rendering){*simulation, g_strdup(folder)};
    return vs_job_new(&kind, rendering);
}
