#include "engine/backends/mpi/launch.h"

#include "engine/backends/mpi/module.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static int number_in(const char *variable)
{
    const char *text = g_getenv(variable);
    gint64 number = 0;

    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &number, NULL) ? (int)number
                                                                                  : -1;
}

VsTask vs_launched_task(void)
{
    /* Slurm comes last, since an mpirun may work inside it. Its SLURM_NTASKS would be no sign: the
     * one process of a batch script has that too. */
    static const char *const launchers[][2] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        const VsTask task = {number_in(launchers[i][0]), number_in(launchers[i][1])};

        if (task.rank >= 0 && task.rank < task.size)
            return task;
    }
    return (VsTask){0, 1};
}

static VsMpiJoin *load_module(GError **error)
{
    const char *chosen = g_getenv("VERISIM_MPI_MODULE");
    const char *path = chosen ? chosen : VS_MPI_MODULE;

    if (!*path) {
        vs_fail(error, VS_ERROR_FAILED,
                _("%d tasks were started, but this build has no MPI. Build it with VERISIM_MPI=1 "
                  "./run, or start one task"),
                vs_launched_task().size);
        return NULL;
    }

    /* Bound globally, because the parts that MPI loads for itself look there for its symbols. */
    GModule *module = g_module_open(path, 0);
    VsMpiJoin *join = NULL;

    if (module && g_module_symbol(module, "vs_mpi_join", (gpointer *)&join))
        g_module_make_resident(module);
    else
        vs_fail(error, VS_ERROR_FAILED, _("MPI cannot be loaded: %s"), g_module_error());
    return join;
}

VsTeam *vs_team_join(GError **error)
{
    const int started = vs_launched_task().size;
    VsMpiJoin *join = load_module(error);
    VsTeam *team = join ? join(error) : NULL;

    if (!team || team->size == started)
        return team;
    /* Under a launcher that it does not know, MPI makes each task a team of its own. */
    vs_fail(error, VS_ERROR_FAILED,
            _("%d tasks were started, but MPI joins only %d. Use the mpirun of the MPI that "
              "Verisim was built with, or srun --mpi=pmix"),
            started, team->size);
    team->leave(team);
    return NULL;
}
