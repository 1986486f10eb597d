/* Forks, and the tree that they make. */
#include "tests/app/runs.h"

#include "app/jobs/train-settings.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "engine/base/file.h"
#include "engine/methods/recipe.h"
#include "engine/train/loader.h"

#define FORKING(run, parent, ...) "train", "study", "--run", run, "--from", parent, __VA_ARGS__
#define FORK(...) SUCCEED(FORKING(__VA_ARGS__))
#define OFTEN "--set", "checkpoint_every=2", "--set", "preview_every=1"

static void test_unchanged_fork_equals_parent(void)
{
    make_study();
    TRAIN("a", "--steps", "6", OFTEN);
    const char *parent = fingerprint("study/runs/a");

    JsonObject *fork = FORK("b", "a", "--at", "2");
    assert_count(fork, "steps", 6);
    assert_count(fork, "resumed_from", 2);
    assert_text(vs_json_object(fork, "fork_of"), "run", "a");
    g_assert_cmpstr(MODEL("b"), ==, MODEL("a"));
    g_assert_cmpstr(fingerprint(checkpoint_of("b", 6)), ==, fingerprint(checkpoint_of("a", 6)));
    g_assert_cmpstr(fingerprint("study/runs/b/previews"), ==, fingerprint("study/runs/a/previews"));
    assert_same_curves("study/runs/b", "study/runs/a", 6);

    assert_count(FORK("longer", "a", "--steps", "9"), "resumed_from", 6);
    assert_holds(VERISIM("train", "study", "--run", "copy", "--from", "a").err, "higher --steps");
    g_assert_cmpstr(MODEL("copy"), ==, MODEL("a"));
    g_assert_cmpstr(fingerprint("study/runs/a"), ==, parent);

    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "9");
    g_assert_cmpstr(MODEL("longer"), ==, MODEL("a"));
}

static void test_fork_outlives_its_parent(void)
{
    make_study();
    TRAIN("a", "--steps", "4", OFTEN, UNWATCHED);
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "8", "--set", "lambda_gan=2");

    Ending ending = VERISIM(FORKING("b", "a", "--at", "2", "--steps", "5", "--seed", "7"));
    assert_ending(ending, 0, WORDS("2 later changes"));
    g_assert_cmpstr(changes_of("b"), ==, "2 seed=7;2 steps=5;");
    g_autoptr(GPtrArray) previews = vs_preview_list("study/runs/b");
    g_assert_cmpuint(previews->len, ==, 5);

    FORK("c", "b", "--at", "4", "--steps", "7", "--size", "40x32", "--set", "batch=2", "--set",
         "lambda_ss=1");
    JsonObject *listed = find_entry(SUCCEED("runs", "study"), "runs", "name", "c");
    assert_text(listed, "parent", "b");
    assert_count(listed, "depth", 2);
    assert_text(find_entry(listed, "differences", "setting", "lambda_ss"), "from", "5");
    assert_holds(VERISIM("runs", "study").out, "steps 5 → 7, size 32x32 → 40x32, batch 1 → 2");

    /* Another run that takes the name is not the parent. */
    g_assert_true(vs_file_remove("study/runs/a", NULL) && vs_file_remove("study/runs/b", NULL));
    TRAIN("b", "--steps", "1", UNWATCHED);
    assert_count(find_entry(SUCCEED("runs", "study"), "runs", "name", "c"), "depth", 0);
    SUCCEED("train", "study", "--run", "again", "--replay", "c");
    g_assert_cmpstr(MODEL("again"), ==, MODEL("c"));
    assert_same_curves("study/runs/again", "study/runs/c", 7);
}

static void test_best_checkpoint(void)
{
    make_study();
    TRAIN("a", "--steps", "1", UNWATCHED);
    FAIL(WORDS("no best checkpoint"), FORKING("b", "a", "--at", "best"));
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "4", "--set", "track_every=1");

    g_autoptr(VsRunMonitor) parent = vs_run_monitor_read("study/runs/a");
    const char *best = text_of("%d", parent->best_step);
    g_assert_true(vs_json_is_true(FORK("b", "a", "--at", "best", "--steps", best), "finished"));
    g_assert_cmpstr(MODEL("b"), ==, fingerprint("study/runs/a/best.safetensors"));

    g_autoptr(VsRunMonitor) fork = vs_run_monitor_read("study/runs/b");
    g_assert_cmpint(fork->tracked->len, ==, parent->best_step - 1);

    /* The best model is the one that was scored, at its size. */
    FORK("c", "a", "--at", "best", "--steps", "5", "--size", "40x32", UNWATCHED);
    g_assert_cmpstr(fingerprint("study/runs/c/best.safetensors"), ==, MODEL("b"));
}

static void test_fork_of_a_run_in_training(void)
{
    make_study();
    GSubprocess *process = start_endless("a");
    GSubprocess *fork = start_verisim(WORDS(FORKING("b", "a", "--at", "now")), die_with_parent);

    await_file(fork, "study/runs/b");
    int parent_end = STEER("a", "--stop");
    int fork_end = STEER("b", "--stop");
    wait_for(process);
    wait_for(fork);

    gint64 step =
        vs_json_count(vs_json_object(json_at("study/runs/b/config.json"), "fork_of"), "step");
    g_assert_cmpint(step, >, 0);
    g_assert_cmpint(step, <=, MIN(parent_end, fork_end));
    SUCCEED("train", "study", "--run", "again", "--replay", "b");
    g_assert_cmpstr(MODEL("again"), ==, MODEL("b"));
}

static void test_refusals(void)
{
    make_study();
    TRAIN("a", "--steps", "4", OFTEN, UNWATCHED);

    MISUSE("generator_width from 4 to 8", FORKING("b", "a", "--set", "generator_width=8"));
    MISUSE("method from constructs to cut", FORKING("b", "a", "--method", "cut"));
    MISUSE("average_decay", FORKING("b", "a", "--set", "average_decay=0"));
    MISUSE("4 steps", FORKING("b", "a", "--steps", "3"));
    MISUSE("no effect", FORKING("b", "a", "--set", "lambda_ss=1"));
    MISUSE("“2x”", FORKING("b", "a", "--at", "2x"));
    MISUSE("--from or --replay", FORKING("b", "a", "--replay", "a"));
    MISUSE("--at goes", "train", "study", "--run", "b", "--at", "2");
    FAIL(WORDS("step 3", "2, 4"), FORKING("b", "a", "--at", "3"));
    FAIL(WORDS("no run “z”"), FORKING("b", "z", "--json"));
    FAIL(WORDS("never overwritten"), FORKING("a", "a", "--json"));

    cut_in_half(checkpoint_of("a", 4));
    FAIL(WORDS(checkpoint_of("a", 4)), FORKING("b", "a", "--at", "4"));
    g_assert_cmpuint(count_files("study/runs"), ==, 1);
    const char *parent = fingerprint("study/runs/a");
    assert_count(FORK("b", "a", "--seed", "1"), "resumed_from", 2);
    g_assert_cmpstr(fingerprint("study/runs/a"), ==, parent);
}

static int compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

/* The names and sizes of what a checkpoint would hold. */
static char *describe_state(VsBackend *backend, const VsSettings *settings)
{
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    const VsTrainingData data = {.shared_classes =
                                     vs_settings_switch(settings, "mask_guidance") ? 3 : 0,
                                 .label_classes = 4,
                                 .lessons.count = 1};
    g_autoptr(VsRecipe) recipe =
        vs_recipe_new(settings, vs_loader_pictures(graph, settings, &data));
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (guint i = 0; i < store->blocks->len; i++) {
        const VsBlock *block = store->blocks->pdata[i];
        g_ptr_array_add(lines, g_strdup_printf("%s %u %zu", block->name, block->entries->len,
                                               (gsize)block->count));
    }
    g_ptr_array_sort_values(lines, compare_texts);
    return g_strjoinv(", ", (GStrv)lines->pdata);
}

/* NULL if it has no other. */
static const char *other_value(const VsSettings *settings, const VsSetting *setting)
{
    const char *text = vs_settings_text(settings, setting->name);
    double number = vs_settings_number(settings, setting->name);

    switch (setting->type) {
    case VS_SETTING_SWITCH:
        return g_str_equal(text, "true") ? "false" : "true";
    case VS_SETTING_CHOICE:
        return setting->choices[g_str_equal(text, setting->choices[0])];
    case VS_SETTING_SIZE:
        return "192x176";
    case VS_SETTING_LIST:
        return "1";
    default:
        return text_of("%g", number + 1 <= setting->maximum ? number + 1 : number / 2);
    }
}

static void check_allowed_changes(VsBackend *backend, const char *method)
{
    g_autoptr(VsSettings) parent = vs_settings_new(method, "quick", NULL);
    g_autofree char *state = describe_state(backend, parent);
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);

    for (gsize i = 0; i < count; i++) {
        if (!vs_fork_may_change(parent, table[i].name))
            continue;

        const char *change = text_of("%s=%s", table[i].name, other_value(parent, &table[i]));
        g_autoptr(VsSettings) fork =
            vs_train_request_settings(&(VsTrainRequest){.settings = WORDS(change)}, parent, NULL);
        g_autofree char *forked = fork ? describe_state(backend, fork) : NULL;

        if (forked && !g_str_equal(forked, state))
            g_test_fail_printf("A fork of %s may set %s, but that changes the state", method,
                               change);
    }
}

static void test_allowed_changes_keep_the_state(void)
{
    g_autoptr(VsBackend) backend = vs_backend_open("cpu", "f32", &vs_alone, NULL);
    gsize methods = 0, terms = 0;
    const VsMethod *method = vs_method_table(&methods);
    const VsTerm *term = vs_term_table(&terms);

    for (gsize i = 0; i < methods; i++)
        check_allowed_changes(backend, method[i].about.name);
    for (gsize i = 0; i < terms; i++)
        check_allowed_changes(backend, text_of("cut+%s", term[i].about.name));
}

static void test_tree_survives_a_ring(void)
{
    char x[] = "x", y[] = "y", z[] = "z";
    const VsLineage lineages[] = {{x, VS_ORIGIN_FORK, y, y, 1},
                                  {y, VS_ORIGIN_FORK, x, x, 1},
                                  {z, VS_ORIGIN_FORK, z, z, 1},
                                  {0}};
    const VsTreeRun runs[] = {
        {x, lineages}, {y, lineages + 1}, {z, lineages + 2}, {"unreadable", lineages + 3}};
    const VsTreeRow expected[] = {{1, -1, 0}, {0, 1, 1}, {2, -1, 0}, {3, -1, 0}};
    g_autoptr(GArray) rows = vs_run_tree(runs, G_N_ELEMENTS(runs));

    g_assert_cmpmem(rows->data, rows->len * sizeof(VsTreeRow), expected, sizeof expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/forks/unchanged-fork-equals-parent", test_unchanged_fork_equals_parent);
    add_test("/forks/fork-outlives-its-parent", test_fork_outlives_its_parent);
    add_test("/forks/best-checkpoint", test_best_checkpoint);
    add_test("/forks/fork-of-a-run-in-training", test_fork_of_a_run_in_training);
    add_test("/forks/refusals", test_refusals);
    add_test("/forks/allowed-changes-keep-the-state", test_allowed_changes_keep_the_state);
    add_test("/forks/tree-survives-a-ring", test_tree_survives_a_ring);
    return g_test_run();
}
