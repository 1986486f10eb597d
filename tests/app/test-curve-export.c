/* Curves as CSV. tests/crosscheck has TensorBoard read the other format. */
#include "tests/app/runs.h"

#include "app/project/run-monitor.h"
#include "app/project/table.h"
#include "app/project/text-file.h"
#include "engine/base/file.h"

#define CURVES(...) "curves", "study", __VA_ARGS__

static GPtrArray *read_table(const char *path)
{
    g_autofree char *text = vs_text_file_read(path, G_MAXINT, NULL);
    GPtrArray *rows = vs_table_parse(g_strchomp(text), NULL);

    g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, rows);
    return rows;
}

static const char *cell(const GPtrArray *rows, guint row, const char *column)
{
    GStrv head = rows->pdata[0];

    for (guint i = 0; head[i]; i++)
        if (g_str_equal(head[i], column))
            return ((GStrv)rows->pdata[row])[i];
    g_error("There is no column %s", column);
}

static const char *column_of(const GPtrArray *rows, const char *column)
{
    const char *text = "";

    for (guint row = 1; row < rows->len; row++)
        text = text_of("%s%s;", text, cell(rows, row, column));
    return text;
}

static void test_every_step_once(void)
{
    make_study();
    TRAIN("a", UNWATCHED, "--steps", "4", "--set", "checkpoint_every=2");
    SUCCEED(CURVES("--out", "new/curves.csv"));

    /* A rollback to step 2, which then goes another way. */
    cut_in_half(checkpoint_of("a", 4));
    g_assert_true(vs_file_remove(checkpoint_of("a", 3), NULL));
    JsonObject *losses = vs_json_object(SUCCEED("train", "study", "--run", "a", "--resume",
                                                "--steps", "5", "--set", "lambda_ss=0.1"),
                                        "losses");
    assert_count(SUCCEED(CURVES("--run", "a", "--run", "a", "--out", "new/curves.csv")), "steps",
                 5);

    const GPtrArray *rows = read_table("new/curves.csv");
    g_assert_cmpstr(column_of(rows, "step"), ==, "1;2;3;4;5;");
    g_assert_cmpstr(column_of(rows, "lambda_ss"), ==, "5;5;0.1;0.1;0.1;");
    g_assert_cmpstr(column_of(rows, "rate"), ==,
                    "0.0004;0.0004;0.0004;0.000266666667;0.000133333333;");
    g_assert_cmpfloat((float)g_ascii_strtod(cell(rows, 5, "nce"), NULL), ==,
                      json_object_get_double_member(losses, "nce"));
    g_assert_cmpuint(count_files("new"), ==, 1);
}

static void measure_by_hand(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, VS_RUN_MONITOR, NULL);
    g_assert_true(vs_file_remove(path, NULL));
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(folder);
    const VsMeasuredTerm terms[] = {{.name = g_strdup("gan")}, {.name = g_strdup("ss")}};

    g_array_append_vals(monitor->terms, terms, G_N_ELEMENTS(terms));
    g_array_append_vals(monitor->shares, &(VsSharePoint){1, {3, 1}, 4}, 1);
    g_array_append_vals(monitor->tracked, &(VsTrackedPoint){2, {[VS_TRACKED_MIOU] = 0.5}}, 1);
    g_assert_true(vs_run_monitor_write(monitor, folder, NULL));
}

static void test_several_runs(void)
{
    make_study();
    TRAIN("=a, \"b\"", "--steps", "2");
    TRAIN("c", "--steps", "1", "--method", "cut+scc", UNWATCHED);
    measure_by_hand("study/runs/=a, \"b\"");
    assert_count(SUCCEED(CURVES("--out", "all.csv")), "runs", 2);

    const GPtrArray *rows = read_table("all.csv");
    g_assert_cmpstr(cell(rows, 3, "run"), ==, "c");
    g_assert_cmpstr(column_of(rows, "lambda_scc"), ==, ";;0.1;");
    g_assert_cmpstr(column_of(rows, "share_gan"), ==, "0.75;;;");
    g_assert_cmpstr(column_of(rows, "miou"), ==, ";0.5;;");

    g_autofree char *text = vs_text_file_read("all.csv", G_MAXINT, NULL);
    assert_holds(text, "\n\"'=a, \"\"b\"\"\",1,");
}

static void test_refusals(void)
{
    make_study();
    FAIL(WORDS("no trained run"), CURVES("--out", "a.csv"));
    TRAIN("a", UNWATCHED, "--steps", "1");
    put_file("mine.csv", "patient,age\n", -1);
    put_file("logs/a/events.out.tfevents.1.host", "", 0);
    const char *before = fingerprint(".");

    FAIL(WORDS("not an earlier export"), CURVES("--out", "mine.csv"));
    FAIL(WORDS("is a folder"), CURVES("--out", "logs"));
    FAIL(WORDS("another program"), CURVES("--out", "logs", "--format", "tensorboard"));
    FAIL(WORDS("mine.csv"), CURVES("--out", "mine.csv", "--format", "tensorboard"));
    FAIL(WORDS("no run “b”"), CURVES("--run", "a", "--run", "b", "--out", "a.csv"));
    MISUSE("csv or tensorboard", CURVES("--out", "a.csv", "--format", "xlsx"));
    g_assert_cmpstr(fingerprint("."), ==, before);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/curve-export/every-step-once", test_every_step_once);
    add_test("/curve-export/several-runs", test_several_runs);
    add_test("/curve-export/refusals", test_refusals);
    return g_test_run();
}
