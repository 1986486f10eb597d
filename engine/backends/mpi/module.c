/* Every call begins with a roll call, in which each rank says whether it has failed. So a rank that
 * gives up need not know what the others are about to do. */
#include "engine/backends/mpi/module.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <mpi.h>
#include <sched.h>

#define MPI(team, error, function, ...) check(team, function(__VA_ARGS__), #function, error)

enum { WELL = -1 };
/* In microseconds. A rank that waits for longer than the first leaves its core to others. */
enum { EAGER_WAIT = 2000, NAP = 100 };

typedef struct {
    int code; /* a VsError, or WELL */
    int bytes;
} Answer;

typedef struct {
    VsTeam team;
    Answer *answers; /* these three have an element for each rank */
    int *counts, *starts;
    GError *failure;
    gboolean out_of_step; /* no further call can be relied on to return */
} Mpi;

static gboolean check(Mpi *mpi, int status, const char *call, GError **error)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (status == MPI_SUCCESS)
        return TRUE;
    MPI_Error_string(status, text, &length);
    mpi->out_of_step = TRUE;
    g_clear_error(&mpi->failure);
    vs_fail(&mpi->failure, VS_ERROR_FAILED, _("%s failed: %s"), call, text);
    mpi->team.failure = mpi->failure;
    g_propagate_error(error, g_error_copy(mpi->failure));
    return FALSE;
}

/* The analyser knows MPI_Wait, which has no time limit, but not MPI_Test.
 * NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */
static gboolean call_roll(Mpi *mpi, Answer own, double patience, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    MPI_Request request = MPI_REQUEST_NULL;
    int done = 0;

    mpi->answers[mpi->team.rank] = own;
    if (!MPI(mpi, error, MPI_Iallgather, MPI_IN_PLACE, 0, MPI_INT, mpi->answers, 2, MPI_INT,
             MPI_COMM_WORLD, &request))
        return FALSE;
    while (MPI(mpi, error, MPI_Test, &request, &done, MPI_STATUS_IGNORE) && !done) {
        const gint64 waited = g_get_monotonic_time() - start;

        if ((double)waited > patience * G_USEC_PER_SEC)
            return check(mpi, MPI_ERR_PENDING, "MPI_Iallgather", error);
        if (waited > EAGER_WAIT)
            g_usleep(NAP);
    }
    return done;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static GStrv collect_texts(Mpi *mpi, const char *own, GError **error)
{
    const int size = mpi->team.size;
    int total = 0;

    for (int i = 0; i < size; i++) {
        mpi->counts[i] = mpi->answers[i].bytes;
        mpi->starts[i] = total;
        total += mpi->counts[i];
    }

    g_autoptr(GString) all = g_string_set_size(g_string_new(NULL), total);

    if (total > 0 && !MPI(mpi, error, MPI_Allgatherv, own, (int)strlen(own), MPI_CHAR, all->str,
                          mpi->counts, mpi->starts, MPI_CHAR, MPI_COMM_WORLD))
        return NULL;

    GPtrArray *texts = g_ptr_array_new_null_terminated(size, NULL, TRUE);

    for (int i = 0; i < size; i++)
        g_ptr_array_add(texts, g_strndup(all->str + mpi->starts[i], mpi->counts[i]));
    return (GStrv)g_ptr_array_free(texts, FALSE);
}

static GStrv exchange(Mpi *mpi, int code, const char *text, double patience, GError **error)
{
    g_auto(GStrv) texts = NULL;

    if (!mpi->failure && call_roll(mpi, (Answer){code, (int)strlen(text)}, patience, NULL))
        texts = collect_texts(mpi, text, NULL);
    for (int i = 0; texts && texts[i] && !mpi->failure; i++) {
        if (mpi->answers[i].code != WELL)
            vs_fail(&mpi->failure, mpi->answers[i].code, _("Rank %d: %s"), i, texts[i]);
    }
    mpi->team.failure = mpi->failure;
    if (!mpi->failure)
        return g_steal_pointer(&texts);
    g_propagate_error(error, g_error_copy(mpi->failure));
    return NULL;
}

static GStrv gather(const VsTeam *team, const char *text, GError **error)
{
    return exchange((Mpi *)team, WELL, text, INFINITY, error);
}

static gboolean all_are_ready(const VsTeam *team, gsize count, GError **error)
{
    if (count > G_MAXINT)
        return vs_fail(error, VS_ERROR_FAILED, _("The model is too large to be shared over MPI"));

    g_auto(GStrv) texts = gather(team, "", error);

    return texts != NULL;
}

/* MPI_Allreduce does not promise every rank the same bits. */
static gboolean average(const VsTeam *team, float *values, gsize count, GError **error)
{
    Mpi *mpi = (Mpi *)team;
    const gboolean sums = team->rank == 0;

    if (!all_are_ready(team, count, error) ||
        !MPI(mpi, error, MPI_Reduce, sums ? MPI_IN_PLACE : values, sums ? values : NULL, (int)count,
             MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD))
        return FALSE;
    for (gsize i = 0; sums && i < count; i++)
        values[i] /= (float)team->size;
    return MPI(mpi, error, MPI_Bcast, values, (int)count, MPI_FLOAT, 0, MPI_COMM_WORLD);
}

static gboolean broadcast(const VsTeam *team, void *bytes, gsize count, GError **error)
{
    return all_are_ready(team, count, error) &&
           MPI((Mpi *)team, error, MPI_Bcast, bytes, (int)count, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static gboolean give_up(const VsTeam *team, const GError *cause, double patience)
{
    Mpi *mpi = (Mpi *)team;

    g_strfreev(exchange(mpi, cause->domain == VS_ERROR ? cause->code : VS_ERROR_FAILED,
                        cause->message, patience, NULL));
    return !mpi->out_of_step;
}

static void leave(VsTeam *team)
{
    Mpi *mpi = (Mpi *)team;

    if (mpi->out_of_step)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
    g_clear_error(&mpi->failure);
    g_free(mpi->answers);
    g_free(mpi->counts);
    g_free(mpi->starts);
    g_free(mpi);
}

/* A launcher may have given each rank cores of its own, or all of them the same. */
static gboolean share_cores(Mpi *mpi, MPI_Comm machine, GError **error)
{
    VsTeam *team = &mpi->team;
    g_autofree cpu_set_t *sets = g_new0(cpu_set_t, team->local_size);
    cpu_set_t *own = &sets[team->local_rank];
    int sharers = 1;

    sched_getaffinity(0, sizeof *own, own);
    if (!MPI(mpi, error, MPI_Allgather, MPI_IN_PLACE, 0, MPI_BYTE, sets, sizeof *own, MPI_BYTE,
             machine))
        return FALSE;
    for (int i = 0; i < team->local_size; i++) {
        cpu_set_t common;

        CPU_AND(&common, own, &sets[i]);
        sharers += i != team->local_rank && CPU_COUNT(&common) > 0;
    }
    team->cores = MAX(1, CPU_COUNT(own) / sharers);
    return TRUE;
}

static gboolean find_place(Mpi *mpi, GError **error)
{
    VsTeam *team = &mpi->team;
    MPI_Comm machine = MPI_COMM_NULL;

    return MPI(mpi, error, MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN) &&
           MPI(mpi, error, MPI_Comm_rank, MPI_COMM_WORLD, &team->rank) &&
           MPI(mpi, error, MPI_Comm_size, MPI_COMM_WORLD, &team->size) &&
           MPI(mpi, error, MPI_Comm_split_type, MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, team->rank,
               MPI_INFO_NULL, &machine) &&
           MPI(mpi, error, MPI_Comm_rank, machine, &team->local_rank) &&
           MPI(mpi, error, MPI_Comm_size, machine, &team->local_size) &&
           share_cores(mpi, machine, error) && MPI(mpi, error, MPI_Comm_free, &machine);
}

VsTeam *vs_mpi_join(GError **error)
{
    Mpi *mpi = g_new0(Mpi, 1);
    int threading = MPI_THREAD_SINGLE;

    mpi->team = (VsTeam){.average = average,
                         .broadcast = broadcast,
                         .gather = gather,
                         .give_up = give_up,
                         .leave = leave};
    if (MPI(mpi, error, MPI_Init_thread, NULL, NULL, MPI_THREAD_SERIALIZED, &threading) &&
        (threading >= MPI_THREAD_SERIALIZED ||
         vs_fail(error, VS_ERROR_FAILED, _("This MPI library cannot be called from threads"))) &&
        find_place(mpi, error)) {
        mpi->answers = g_new0(Answer, mpi->team.size);
        mpi->counts = g_new0(int, mpi->team.size);
        mpi->starts = g_new0(int, mpi->team.size);
        return &mpi->team;
    }
    g_clear_error(&mpi->failure);
    g_free(mpi);
    return NULL;
}
