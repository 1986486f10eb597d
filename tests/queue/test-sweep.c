/* Sweeps: the grid, the figures and their files, and the command from end to end. */
#include "app/evaluate/edges.h"
#include "app/project/table.h"
#include "app/project/text-file.h"
#include "app/queue/plan.h"
#include "app/queue/plot.h"
#include "app/queue/results-files.h"
#include "engine/base/file.h"
#include "tests/app/driver.h"
#include "tests/support/stand-ins.h"

#include <math.h>
#include <signal.h>

#define SWEEP(...) "sweep", "study", "--name", "s", __VA_ARGS__
#define BRIEF TINY_SETTINGS, "--steps", "2", "--features", "resnet18"

/* The names of the runs that are asked for, or the error. */
static const char *extend(VsSweep *sweep, const char *const *assignments)
{
    g_autoptr(GPtrArray) grid = vs_grid_new();
    g_autoptr(GError) error = NULL;
    const char *names = "";

    g_set_str(&sweep->preset, "quick");
    for (; *assignments; assignments++) {
        if (!vs_grid_read(grid, *assignments, &error))
            return text_of("%s", error->message);
    }

    g_autoptr(GPtrArray) runs = vs_sweep_extend(sweep, grid, NULL, &error);

    for (guint i = 0; runs && i < runs->len; i++)
        names = text_of("%s%s%s", names, i > 0 ? " " : "", ((VsSweepRun *)runs->pdata[i])->run);
    return runs ? names : text_of("%s", error->message);
}

static const char *plan(const char *const *assignments)
{
    g_autoptr(VsSweep) sweep = vs_sweep_new("s");

    return extend(sweep, assignments);
}

static void test_grid(void)
{
    g_assert_cmpstr(plan(WORDS("seed=1,2", " lambda_ss = 1, 2.0,2,", "steps=9")), ==,
                    "s-lambda_ss=1-seed=1 s-lambda_ss=2-seed=1 s-lambda_ss=1-seed=2 "
                    "s-lambda_ss=2-seed=2");
    g_assert_cmpstr(plan(WORDS("nce_layers=0,4,8")), ==, "s-seed=0");
    g_assert_cmpstr(plan(WORDS("nce_layers=0,4/0, 8", "nce_layers=4")), ==,
                    "s-nce_layers=0.4-seed=0 s-nce_layers=0.8-seed=0 s-nce_layers=4-seed=0");
    g_assert_cmpstr(
        plan(WORDS("lambda_cycle=1,2", "method=CUT,cyclegan")), ==,
        "s-cut-seed=0 s-cyclegan-lambda_cycle=1-seed=0 s-cyclegan-lambda_cycle=2-seed=0");
    assert_holds(plan(WORDS("lambda_cycle=1,2")), "No method of the sweep uses lambda_cycle");
    assert_holds(plan(WORDS("lambda_ss=1,two")), "cannot be “two”");
    assert_holds(plan(WORDS("lambda_ss=,")), "no value");
    assert_holds(plan(WORDS("lambda_ss=1,2,3,4,5,6,7", "seed=1,2,3,4,5,6,7", "batch=1,2,3,4,5,6")),
                 "at most 256");
}

static void test_commas_within_numbers(void)
{
    for (const char *const *text =
             WORDS("learning_rate=0,0001", "lambda_ss=0,5, 1,5", "lambda_ss=0,1,0,2",
                   "lambda_ss=2.5,0,05", "steps=10,000", "steps=1,500, 2,500");
         *text; text++)
        assert_holds(plan(WORDS(*text)), "two ways");
    for (const char *const *text =
             WORDS("lambda_ss=0,5", "lambda_ss=1,2,3,5,10", "lambda_ss=0, 1, 10",
                   "lambda_ss=1,0.05, 10", "lambda_ss=10,0,1,11", "steps=100,200", "seed=1, 2,3");
         *text; text++)
        g_assert_true(g_str_has_prefix(plan(WORDS(*text)), "s-"));
}

static void test_extending(void)
{
    g_autoptr(VsSweep) sweep = vs_sweep_new("s");

    extend(sweep, WORDS("lambda_ss=1,2"));
    g_assert_cmpstr(extend(sweep, WORDS("seed=7")), ==,
                    "s-lambda_ss=1-seed=7 s-lambda_ss=2-seed=7");
    /* 1 is the default, so that run is there already. */
    g_assert_cmpstr(extend(sweep, WORDS("lambda_ss=2", "seed=0", "lambda_gan=1,3")), ==,
                    "s-lambda_ss=2-seed=0 s-lambda_ss=2-lambda_gan=3-seed=0");
    g_assert_cmpuint(sweep->runs->len, ==, 5);

    /* A later seed has the value that the earlier runs had by default, too. */
    extend(sweep, WORDS("lambda_ss=1", "seed=0", "lambda_gan=1", "lambda_nce=4"));
    g_assert_cmpstr(extend(sweep, WORDS("lambda_ss=1", "lambda_gan=1", "seed=9")), ==,
                    "s-lambda_ss=1-lambda_gan=1-lambda_nce=1-seed=9 "
                    "s-lambda_ss=1-lambda_gan=1-lambda_nce=4-seed=9");
}

static VsImage *bar(int left, guint8 dark, guint8 light)
{
    enum { SIDE = 64, WIDTH = 12 };
    VsImage *image = vs_image_new(SIDE, SIDE, NULL);

    for (int i = 0; i < 3 * SIDE * SIDE; i++)
        image->pixels[i] = (guint)((i / 3 % SIDE) - left) < WIDTH ? light : dark;
    return image;
}

static void test_edge_correlation(void)
{
    g_autoptr(VsImage) render = bar(10, 0, 200), paler = bar(10, 90, 140), nudged = bar(12, 0, 200),
                       moved = bar(40, 0, 200), flat = bar(10, 77, 77);

    g_assert_cmpfloat_with_epsilon(vs_edge_correlation(render, paler), 1, 1e-5);
    g_assert_cmpfloat(vs_edge_correlation(render, nudged), >, 0.3);
    g_assert_cmpfloat(vs_edge_correlation(render, nudged), <, 0.8);
    g_assert_cmpfloat(vs_edge_correlation(render, moved), <, 0);
    g_assert_cmpfloat(vs_edge_correlation(render, flat), ==, 0);
}

static void add_measure(VsReport *report, const char *table_key, const char *key,
                        const double *values)
{
    VsScoreTable *table = vs_report_add_table(report, table_key, table_key);

    table->protocol = g_strdup("");
    for (guint i = 0; i <= report->runs->len; i++)
        vs_score_table_add_column(table, "", NULL, "");

    VsScoreRow *row = vs_score_table_add_row(table, key, NULL, key);

    for (guint i = 0; i <= report->runs->len; i++)
        row->cells[i].value = values[i];
}

/* Three weights with two seeds, of which the last run is not measured. */
static VsSweepResults *known_results(void)
{
    VsSweep *sweep = vs_sweep_new("=<a&b>");
    g_autoptr(VsReport) report = vs_report_new();

    extend(sweep, WORDS("lambda_ss=10,1,2", "seed=1,2"));
    report->split = g_strdup("validation");
    for (guint i = 0; i + 1 < sweep->runs->len; i++)
        g_ptr_array_add(report->runs, g_strdup(((VsSweepRun *)sweep->runs->pdata[i])->run));
    add_measure(report, "consistency", "miou", (double[]){0.1, 0.5, 0.2, 0.25, 0.7, 0.4});
    add_measure(report, "realism", "kid_2048", (double[]){9, 4, -1, 2, 6, 2});
    return vs_sweep_results_new(sweep, report);
}

static const char *row_of(const char *path, guint row)
{
    g_autofree char *text = vs_text_file_read(path, G_MAXINT, NULL);
    g_autoptr(GPtrArray) rows = vs_table_parse(text, NULL);
    g_autofree char *cells = g_strjoinv("|", rows->pdata[row]);

    return text_of("%s", cells);
}

static const VsMark *symbol_of(const GArray *marks, const char *start)
{
    for (guint i = 0; i < marks->len; i++) {
        const VsMark *mark = &g_array_index(marks, VsMark, i);

        if (mark->kind == VS_MARK_SYMBOL && mark->text && g_str_has_prefix(mark->text, start))
            return mark;
    }
    g_assert_not_reached();
}

static void test_figures(void)
{
    g_autoptr(VsSweepResults) results = known_results();

    g_assert_true(vs_sweep_results_save(results, "out", NULL));
    g_assert_true(vs_sweep_results_save(results, "out", NULL));
    g_assert_cmpstr(row_of("out/results.csv", 0), ==,
                    "sweep|split|method|lambda_ss|unbeaten|seeds|miou_mean|miou_min|miou_max|"
                    "kid_2048_mean|kid_2048_min|kid_2048_max");
    g_assert_cmpstr(row_of("out/results.csv", 1), ==,
                    "=<a&b>|validation|constructs|1|true|2|0.3|0.2|0.4|0.5|-1|2");
    g_assert_cmpstr(row_of("out/results.csv", 2), ==,
                    "=<a&b>|validation|constructs|2|false|1|0.25|0.25|0.25|2|2|2");
    g_assert_cmpstr(row_of("out/results.csv", 3), ==,
                    "=<a&b>|validation|constructs|10|true|2|0.6|0.5|0.7|5|4|6");
    g_assert_true(g_str_has_suffix(row_of("out/runs.csv", 6), "lambda_ss=2-seed=2|2|false||"));

    g_autoptr(GArray) marks = vs_plot_lay_out(results, 600, 400);
    const VsMark *low = symbol_of(marks, "lambda_ss=1:"), *high = symbol_of(marks, "lambda_ss=10:");
    const VsMark *seed = symbol_of(marks, "=<a&b>-lambda_ss=10-seed=2");

    /* Right is more consistent and down more real, both in proportion. */
    g_assert_true(high->x > low->x && high->y < low->y && seed->size < high->size);
    g_assert_cmpfloat_with_epsilon((seed->x - low->x) / (high->x - low->x), 0.4 / 0.3, 1e-9);
    g_assert_cmpfloat_with_epsilon((seed->y - low->y) / (high->y - low->y), 5.5 / 4.5, 1e-9);

    g_autofree char *svg = vs_plot_svg(results);
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);

    g_assert_true(g_markup_parse_context_parse(xml, svg, -1, NULL) &&
                  g_markup_parse_context_end_parse(xml, NULL));
    put_file("mine/plot.svg", "<svg/>", -1);
    g_assert_false(vs_sweep_results_save(results, "mine", NULL));
    g_assert_cmpuint(count_files("mine"), ==, 1);
}

static void add_split(const char *split, const char *seed)
{
    static const char *const sides[][2] = {{"plain", "--synthetic"}, {"camera", "--real"}};

    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        const char *folder = text_of("%s-%s", split, sides[i][0]);

        SUCCEED("simulate", "--out", folder, "--look", sides[i][0], "--size", "67x45", "--count",
                "2", "--seed", seed);
        SUCCEED("add", "study", sides[i][1], folder, "--split", split);
    }
}

static double figure_of(JsonObject *answer, const char *run, const char *key)
{
    return json_object_get_double_member(find_entry(answer, "runs", "run", run), key);
}

static void test_command(void)
{
    vs_test_stand_in("resnet18");
    make_study();
    add_split("train", "4");
    add_split("validation", "5");
    SUCCEED("segment", "study", "--steps", "2", "--size", "32x32");
    TRAIN("direct", "--method", "constructs", "--steps", "2", "--seed", "1", "--set",
          "lambda_ss=10");
    JsonObject *evaluated = SUCCEED("evaluate", "study", "--run", "direct", "--features", "none");
    const char *last = fingerprint("study/evaluation/last.json");
    add_split("test", "6");
    SUCCEED("queue", "add", "study", "--run", "unrelated");

    JsonObject *answer =
        SUCCEED(SWEEP("--method", "constructs", "--set", "lambda_ss=0,10", "--seeds", "1", BRIEF));
    assert_text(answer, "split", "validation");
    assert_text(answer, "consistency_measure", "miou");
    assert_text(answer, "realism_measure", "resnet18_kernel_512");
    g_assert_cmpstr(fingerprint("study/runs/s-lambda_ss=10-seed=1/model.safetensors"), ==,
                    fingerprint("study/runs/direct/model.safetensors"));
    g_assert_cmpfloat(figure_of(answer, "lambda_ss=10-seed=1", "consistency"), ==,
                      json_object_get_double_member(evaluated, "miou"));
    g_assert_true(exists(vs_json_text(answer, "plot")) && !exists("study/runs/unrelated"));
    g_assert_cmpstr(fingerprint("study/evaluation/last.json"), ==, last);

    const char *runs = fingerprint("study/runs"), *kept = fingerprint("study/evaluation");
    SUCCEED("queue", "clear", "study");
    assert_count(SUCCEED(SWEEP("--out", "copy")), "queued", 0);
    g_assert_cmpstr(fingerprint("copy/results.csv"), ==, fingerprint("study/sweeps/s/results.csv"));
    g_assert_cmpstr(fingerprint("study/runs"), ==, runs);
    g_assert_cmpstr(fingerprint("study/evaluation"), ==, kept);
    MISUSE("--preset paper", SWEEP("--preset", "paper"));
}

/* With neither real masks nor pretrained weights. */
static void make_bare_study(void)
{
    vs_test_hide_weights();
    make_folders();
    g_assert_true(vs_file_remove("camera/masks", NULL));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
}

static void test_without_real_masks(void)
{
    make_bare_study();
    TRAIN("s-cut-seed=0", "--steps", "1");
    FAIL(WORDS("s-cut-seed=0", "never overwritten"), SWEEP("--method", "constructs,cut", BRIEF));
    g_assert_false(exists("study/sweeps") || exists("study/queue/queue.json"));

    /* The first cannot have its feature network. */
    JsonObject *answer =
        answer_of(VERISIM(SWEEP("--method", "cut+vgg,constructs", BRIEF, "--json")), 1);
    assert_text(answer, "split", "train");
    assert_text(answer, "consistency_measure", "edge_correlation");
    assert_text(answer, "realism_measure", "look_distance");
    g_assert_cmpfloat(figure_of(answer, "constructs-seed=0", "realism"), >, 0);
    g_assert_cmpfloat(fabs(figure_of(answer, "constructs-seed=0", "consistency")), <, 1);
    assert_text(find_entry(answer, "entries", "run", "vgg-seed=0"), "state", "failed");
}

/* Renders that are the real frames themselves are as real and as consistent as can be. */
static void test_perfect_baseline(void)
{
    vs_test_hide_weights();
    make_folders();
    g_assert_true(vs_file_remove("plain/masks", NULL));
    for (int i = 0; i < STUDY_FRAMES; i++)
        copy_file(text_of("plain/images/%06d.png", i), text_of("same/%06d.png", i));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "same");

    JsonObject *baseline = vs_json_object(SUCCEED(SWEEP(BRIEF)), "untranslated");

    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(baseline, "consistency"), 1, 1e-6);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(baseline, "realism"), 0, 1e-9);
}

static guint count_in(const char *path, const char *part)
{
    g_autofree char *text = vs_text_file_read(path, G_MAXINT, NULL);
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);

    return g_strv_length(pieces) - 1;
}

static void test_runs_that_differ_otherwise(void)
{
    make_bare_study();
    SUCCEED(SWEEP("--seeds", "1,2", BRIEF));
    SUCCEED("train", "study", "--run", "s-seed=1", "--resume", "--set", "preview_every=3");
    SUCCEED("queue", "clear", "study");
    SUCCEED("queue", "add", "study", "--run", "s-seed=2", "--resume", "--steps", "3", "--set",
            "lambda_ss=9");
    SUCCEED(SWEEP("--queue"));

    JsonObject *answer = SUCCEED("sweep", "study", "--name", "s");
    JsonObject *group = objects_of(answer, "groups")->pdata[0];
    g_assert_true(vs_json_is_true(find_entry(answer, "runs", "run", "seed=2"), "steered"));
    assert_count(group, "seeds", 1);
    g_assert_cmpfloat(json_object_get_double_member(vs_json_object(group, "realism"), "mean"), ==,
                      figure_of(answer, "seed=1", "realism"));
    g_assert_cmpuint(count_in("study/sweeps/s/runs.csv", "s-seed=2,2,true,"), ==, 1);
    g_assert_cmpuint(count_in("study/sweeps/s/results.json", "other frames"), ==, 0);

    add_split("train", "4");
    SUCCEED(SWEEP("--seeds", "3"));
    g_assert_cmpuint(count_in("study/sweeps/s/results.json", "s-seed=3 learnt from other"), ==, 1);
    g_assert_cmpuint(count_in("study/sweeps/s/plot.svg", "s-seed=3"), ==, 1);
    g_assert_cmpuint(count_in("study/sweeps/s/plot.svg", "s-seed=2"), ==, 0);

    g_assert_true(vs_file_remove("study/runs", NULL));
    SUCCEED(SWEEP("--report"));
    g_assert_false(exists("study/sweeps/s/measured.json"));
}

static void test_forks_after_a_kill(void)
{
    make_bare_study();
    TRAIN("parent", "--steps", "2", "--set", "checkpoint_every=7");
    SUCCEED("train", "study", "--run", "direct", "--from", "parent", "--steps", "60", "--set",
            "lambda_ss=1");
    GSubprocess *process = start_verisim(
        WORDS(SWEEP("--from", "parent", "--set", "lambda_ss=1,2", "--steps", "60")), NULL);

    await_file(process, "study/runs/s-lambda_ss=1-seed=0/config.json");
    g_subprocess_send_signal(process, SIGKILL);
    g_assert_cmpint(wait_for(process).status, ==, -SIGKILL);
    /* The later forks still begin where the first did. */
    SUCCEED("train", "study", "--run", "parent", "--resume", "--steps", "3");

    JsonObject *answer = SUCCEED(SWEEP("--from", "parent"));
    g_assert_cmpuint(objects_of(answer, "groups")->len, ==, 2);
    g_assert_true(vs_json_is_true(objects_of(answer, "runs")->pdata[1], "measured"));
    g_assert_cmpstr(fingerprint("study/runs/s-lambda_ss=1-seed=0/model.safetensors"), ==,
                    fingerprint("study/runs/direct/model.safetensors"));
    assert_text(objects_of(SUCCEED("queue", "list", "study"), "entries")->pdata[1], "at", "2");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/sweep/grid", test_grid);
    add_test("/sweep/commas-within-numbers", test_commas_within_numbers);
    add_test("/sweep/extending", test_extending);
    add_test("/sweep/edge-correlation", test_edge_correlation);
    add_test("/sweep/figures", test_figures);
    add_test("/sweep/command", test_command);
    add_test("/sweep/without-real-masks", test_without_real_masks);
    add_test("/sweep/perfect-baseline", test_perfect_baseline);
    add_test("/sweep/runs-that-differ-otherwise", test_runs_that_differ_otherwise);
    add_test("/sweep/forks-after-a-kill", test_forks_after_a_kill);
    return g_test_run();
}
