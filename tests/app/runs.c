#include "tests/app/runs.h"

#include "app/project/run-checkpoints.h"
#include "app/project/run-curves.h"

#include <signal.h>
#include <sys/prctl.h>

const char *checkpoint_of(const char *run, int step)
{
    g_autofree char *path = vs_checkpoint_path(text_of("study/runs/%s", run), step);

    return text_of("%s", path);
}

void assert_same_curves(const char *first, const char *second, int steps)
{
    g_autoptr(VsCurveReader) first_reader = vs_curve_reader_new(first);
    g_autoptr(VsCurveReader) second_reader = vs_curve_reader_new(second);
    g_autoptr(VsCurves) a = vs_curve_reader_read(first_reader);
    g_autoptr(VsCurves) b = vs_curve_reader_read(second_reader);

    g_assert_cmpint(a->steps, ==, steps);
    g_assert_cmpmem(a->points->data, a->points->len * sizeof(VsCurvePoint), b->points->data,
                    b->points->len * sizeof(VsCurvePoint));
}

GSubprocess *start_endless(const char *run)
{
    GSubprocess *process =
        start_verisim(WORDS("train", "study", "--run", run, ENDLESS, "--json"), die_with_parent);

    await_file(process, text_of("study/runs/%s/model.safetensors", run));
    return process;
}

const char *changes_of(const char *run)
{
    const GPtrArray *changes =
        objects_of(json_at(text_of("study/runs/%s/changes.json", run)), "changes");
    const char *text = "";

    for (guint i = 0; i < changes->len; i++)
        text = text_of("%s%d %s=%s;", text, (int)vs_json_count(changes->pdata[i], "step"),
                       vs_json_text(changes->pdata[i], "setting"),
                       vs_json_text(changes->pdata[i], "value"));
    return text;
}

void run_program(const char *const *words)
{
    g_autoptr(GSubprocess) process = g_subprocess_newv(words, G_SUBPROCESS_FLAGS_NONE, NULL);

    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
}

void die_with_parent(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int step_of(JsonObject *answer)
{
    return (int)vs_json_count(answer, "step");
}
