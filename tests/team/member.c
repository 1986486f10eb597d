/* One rank, in a part that the command line cannot play. Its argument names the part. */
#include "app/jobs/teamwork.h"
#include "app/jobs/train.h"
#include "engine/backends/mpi/launch.h"
#include "engine/base/error.h"

#include <unistd.h>

enum { COUNT = 100003 };

static float value_of(int rank, int index)
{
    return (float)((index * (rank + 3)) % 1009 - 504) / (float)(7 + rank);
}

static void average(const VsTeam *team)
{
    g_autofree float *values = g_new(float, COUNT);

    for (int i = 0; i < COUNT; i++)
        values[i] = value_of(team->rank, i);
    g_assert_true(team->average(team, values, COUNT, NULL));
    for (int i = 0; i < COUNT; i++) {
        double mean = 0;

        for (int rank = 0; rank < team->size; rank++)
            mean += (double)value_of(rank, i) / team->size;
        g_assert_cmpfloat_with_epsilon(values[i], mean, 2e-5);
    }

    g_autofree char *bits = g_base64_encode((const guchar *)values, COUNT * sizeof *values);
    g_assert_true(vs_team_check_same(team, "", bits, NULL));

    int word = 100 + team->rank;
    g_assert_true(team->broadcast(team, &word, sizeof word, NULL));
    g_assert_cmpint(word, ==, 100);
}

/* The tests bind no rank, so all of them have the same cores to share. */
static void share_cores(const VsTeam *team)
{
    g_unsetenv("OMP_NUM_THREADS");

    g_autoptr(VsEngine) engine = vs_engine_new_in_team("cpu", NULL, team);
    g_assert_cmpint(team->local_size, ==, team->size);
    g_assert_cmpint(vs_engine_info(engine, NULL, NULL)->threads, ==,
                    MAX(1, (int)g_get_num_processors() / team->size));
}

/* Only rank 0 is told of the change. */
static void steer(const VsTeam *team, const char *const *settings)
{
    VsTrainRequest request = {.project = "study", .run = "steered", .settings = settings};
    g_autoptr(VsEngine) engine = vs_engine_new_in_team(NULL, NULL, team);
    g_autoptr(VsJob) job = vs_train_job_new(engine, &request);

    g_assert_true(team->rank > 0 || vs_train_job_change(job, "lambda_gan", "3", NULL));
    g_assert_true(vs_job_run(job, NULL));
}

/* Rank 0 never calls the team again, as when its GPU waits for the others. */
static void go_unheard(const VsTeam *team)
{
    g_autoptr(GError) cause = g_error_new_literal(VS_ERROR, VS_ERROR_DEVICE, "lost");

    while (team->rank == 0)
        pause();
    g_assert_false(team->give_up(team, cause, 0.1));
}

int main(int argc, char **argv)
{
    VsTeam *team = vs_team_join(NULL);

    g_assert_true(team && argc > 1);
    if (g_str_equal(argv[1], "average"))
        average(team);
    else if (g_str_equal(argv[1], "share-cores"))
        share_cores(team);
    else if (g_str_equal(argv[1], "go-unheard"))
        go_unheard(team);
    else
        steer(team, (const char *const *)argv + 2);
    team->leave(team);
    return 0;
}
