/* The queue, through the real command: edits, failures, kills and several workers. */
#include "app/project/run-record.h"
#include "app/project/run-steps.h"
#include "app/queue/claim.h"
#include "engine/base/file.h"
#include "tests/app/driver.h"
#include "tests/support/stand-ins.h"

#include <glib/gstdio.h>
#include <signal.h>

#define ADD(run, ...) SUCCEED("queue", "add", "study", "--run", run, TINY_SETTINGS, __VA_ARGS__)
#define WORK "queue", "run", "study", "--json"
#define MODEL(run) fingerprint("study/runs/" run "/model.safetensors")
#define LONG_RUN "--steps", "120", "--set", "checkpoint_every=7", "--set", "preview_every=9"

/* Such as "a:waiting b:failed". */
static const char *states_in(JsonObject *answer)
{
    const GPtrArray *entries = objects_of(answer, "entries");
    const char *states = "";

    for (guint i = 0; i < entries->len; i++)
        states =
            text_of("%s%s%s:%s", states, i > 0 ? " " : "", vs_json_text(entries->pdata[i], "run"),
                    vs_json_text(entries->pdata[i], "state"));
    return states;
}

#define assert_states(answer, states) g_assert_cmpstr(states_in(answer), ==, states)
#define LIST SUCCEED("queue", "list", "study")

static guint count_of(JsonObject *answer, const char *key)
{
    return json_array_get_length(json_object_get_array_member(answer, key));
}

static void test_editing(void)
{
    make_study();
    assert_states(LIST, "");
    g_assert_false(exists("study/queue"));
    ADD("a", "--steps", "1");
    assert_text(ADD("b", "--method", "CUT"), "method", "cut");
    assert_count(TRAIN("c", "--queue"), "place", 3);
    g_assert_false(exists("study/runs/c"));
    assert_states(SUCCEED("queue", "move", "study", "--run", "c"), "c:waiting a:waiting b:waiting");
    assert_states(SUCCEED("queue", "move", "study", "--run", "a", "--run", "c", "--to", "2"),
                  "b:waiting a:waiting c:waiting");
    FAIL(WORDS("no run “d”"), "queue", "remove", "study", "--run", "a", "--run", "d");
    assert_states(SUCCEED("queue", "remove", "study", "--run", "b"), "a:waiting c:waiting");
    MISUSE("not one of", "queue", "sort", "study");
}

static void test_default_method_is_kept(void)
{
    vs_test_stand_in("resnet18");
    make_study();
    assert_text(ADD("a", "--preset", "quick", "--set", "lambda_mask=2"), "method",
                "constructs+mask");
    assert_text(ADD("b", "--preset", "paper"), "method", "constructs");
    SUCCEED("sweep", "study", "--name", "s", "--preset", "quick", "--seeds", "1", "--queue");
    vs_test_hide_weights();
    assert_text(find_entry(SUCCEED("sweep", "study", "--name", "s", "--seeds", "2", "--queue"),
                           "entries", "run", "s-seed=2"),
                "method", "constructs+mask");
}

static void test_mistakes_show_at_once(void)
{
    make_study();
    TRAIN("old", "--steps", "2");
    ADD("a", "--steps", "4");
    const char *before = fingerprint("study/queue/queue.json");

#define TRY(...) "queue", "add", "study", "--run", __VA_ARGS__
    MISUSE("lamda_ss", TRY("b", "--set", "lamda_ss=2"));
    MISUSE("lambda_ss", TRY("b", "--set", "lambda_ss=-2"));
    MISUSE("lambda_cycle", TRY("b", "--set", "lambda_cycle=2"));
    MISUSE("kut", TRY("b", "--method", "kut"));
    MISUSE("slash", TRY("../b"));
    MISUSE("generator_width", TRY("b", "--from", "a", "--set", "generator_width=8"));
    MISUSE("none left", TRY("b", "--from", "old", "--set", "lambda_ss=1"));
    MISUSE("2 steps already", TRY("old", "--resume", "--steps", "1"));
    FAIL(WORDS("no checkpoint"), TRY("b", "--from", "old", "--at", "1"));
    FAIL(WORDS("no checkpoint"), TRY("b", "--from", "a", "--at", "3"));
    FAIL(WORDS("no run “olt”"), TRY("b", "--from", "olt"));
    FAIL(WORDS("never overwritten"), TRY("old"));
    FAIL(WORDS("in the queue already"), TRY("a"));
    g_assert_cmpstr(fingerprint("study/queue/queue.json"), ==, before);

    cut_in_half("study/queue/queue.json");
    before = fingerprint("study/queue/queue.json");
    FAIL(WORDS("queue.json", "damaged"), TRY("b"));
    g_assert_cmpstr(fingerprint("study/queue/queue.json"), ==, before);
    put_file("study/queue/queue.json", "{\"version\": 2}", -1);
    FAIL(WORDS("newer version"), "queue", "run", "study");
}

static Ending interrupt(int preview, int signal)
{
    GSubprocess *worker = start_verisim(WORDS(WORK), NULL);
    g_autofree char *path = vs_step_path("study/runs/b/previews", preview, "-0.png");

    await_file(worker, path);
    g_subprocess_send_signal(worker, signal);
    return wait_for(worker);
}

static void test_kills_change_no_bit(void)
{
    make_study();
    TRAIN("whole", LONG_RUN);
    ADD("a", "--steps", "2");
    ADD("b", LONG_RUN);
    ADD("c", "--steps", "2");

    g_assert_cmpint(interrupt(9, SIGKILL).status, ==, -SIGKILL);
    assert_states(LIST, "a:finished b:interrupted c:waiting");
    const char *first = fingerprint("study/runs/a");

    assert_holds(vs_json_text(answer_of(interrupt(27, SIGTERM), 1), "error"), "goes on");
    assert_states(LIST, "a:finished b:interrupted c:waiting");
    const gint64 saved = vs_json_count(find_entry(LIST, "entries", "run", "b"), "steps_done");
    g_assert_cmpint(saved, >=, 27);

    const Ending last = VERISIM(WORK);
    assert_holds(last.err, text_of("Resuming from step %d.", (int)saved));
    assert_states(answer_of(last, 0), "a:finished b:finished c:finished");
    g_assert_cmpuint(count_of(answer_of(last, 0), "finished"), ==, 2);
    g_assert_cmpstr(MODEL("b"), ==, MODEL("whole"));
    g_assert_cmpstr(fingerprint("study/runs/a"), ==, first);
    assert_states(SUCCEED("queue", "clear", "study"), "");
}

static const char *cause_of(JsonObject *answer, const char *run)
{
    return vs_json_text(find_entry(answer, "entries", "run", run), "cause");
}

static void test_failure_stops_nothing(void)
{
    make_study();
    vs_test_hide_weights();
    ADD("taken", "--steps", "3");
    ADD("offline", "--steps", "1", "--method", "cut+vgg");
    SUCCEED("queue", "add", "study", "--run", "fork", "--from", "offline", "--steps", "2");
    ADD("sound", "--steps", "2");
    TRAIN("taken", "--steps", "1");
    const char *theirs = fingerprint("study/runs/taken");

    JsonObject *answer = answer_of(VERISIM(WORK), 1);
    assert_states(answer, "taken:failed offline:failed fork:failed sound:finished");
    assert_holds(cause_of(answer, "taken"), "never overwritten");
    assert_holds(cause_of(answer, "offline"), "resnet18");
    assert_holds(cause_of(answer, "fork"), "once the run offline had finished");
    g_assert_cmpstr(fingerprint("study/runs/taken"), ==, theirs);
    g_assert_cmpuint(count_of(SUCCEED(WORK), "failed"), ==, 0);

    g_assert_no_errno(g_rename("study/runs/taken", "study/runs/theirs"));
    SUCCEED("queue", "retry", "study", "--run", "taken");
    assert_states(SUCCEED(WORK), "taken:finished offline:failed fork:failed sound:finished");
    assert_states(SUCCEED("queue", "retry", "study"),
                  "taken:finished offline:waiting fork:waiting sound:finished");
}

static void test_stopped_run_is_set_aside(void)
{
    make_study();
    ADD("endless", "--steps", "1000000");
    ADD("next", "--steps", "1");
    GSubprocess *worker = start_verisim(WORDS(WORK), NULL);

    await_file(worker, "study/runs/endless/model.safetensors");
    SUCCEED("steer", "study", "--run", "endless", "--stop");
    assert_states(answer_of(wait_for(worker), 1), "endless:stopped next:finished");
}

static void test_forks_wait_for_their_parents(void)
{
    make_study();
    ADD("parent", "--steps", "3");
    SUCCEED("queue", "add", "study", "--run", "fork", "--from", "parent", "--steps", "5", "--set",
            "lambda_ss=1");
    SUCCEED("queue", "add", "study", "--run", "again", "--replay", "fork");
    SUCCEED("queue", "move", "study", "--run", "again", "--run", "fork");
    assert_states(SUCCEED(WORK), "again:finished fork:finished parent:finished");
    g_assert_cmpstr(MODEL("again"), ==, MODEL("fork"));
    SUCCEED("train", "study", "--run", "direct", "--from", "parent", "--steps", "5", "--set",
            "lambda_ss=1");
    g_assert_cmpstr(MODEL("fork"), ==, MODEL("direct"));

    SUCCEED("queue", "add", "study", "--run", "fork", "--resume", "--steps", "6");
    assert_count(find_entry(SUCCEED(WORK), "entries", "run", "fork"), "steps_done", 6);
}

static void test_lost_gpu_fails_no_run(void)
{
    const char *module = g_getenv("VERISIM_CUDA_DOUBLE");

    if (!module) {
        g_test_skip("This build has no stand-in for a GPU");
        return;
    }
    make_study();
    ADD("a", "--steps", "4");
    ADD("b", "--steps", "1");
    assert_ending(wait_for(start_under(WORDS("env", text_of("VERISIM_CUDA_MODULE=%s", module),
                                             "VERISIM_DOUBLE_FAULT=cudaGraphLaunch:2"),
                                       WORDS(WORK, "--device", "cuda"), NULL)),
                  1, WORDS("The GPU was lost"));
    assert_states(LIST, "a:interrupted b:waiting");
    assert_states(SUCCEED(WORK, "--device", "cpu"), "a:finished b:finished");
}

static void test_workers_share(void)
{
    enum { RUNS = 6, WORKERS = 3 };
    GSubprocess *processes[RUNS];
    guint finished = 0;

    make_study();
    for (int i = 0; i < RUNS; i++)
        processes[i] = start_verisim(WORDS("queue", "add", "study", "--run", text_of("r%d", i),
                                           TINY_SETTINGS, "--steps", "5", "--json"),
                                     NULL);
    for (int i = 0; i < RUNS; i++)
        answer_of(wait_for(processes[i]), 0);
    for (int i = 0; i < WORKERS; i++)
        processes[i] = start_verisim(WORDS(WORK), NULL);
    for (int i = 0; i < WORKERS; i++) {
        const Ending ending = wait_for(processes[i]);

        finished += count_of(answer_of(ending, 0), "finished");
        g_assert_null(strstr(ending.err, "already finished"));
    }
    g_assert_cmpuint(finished, ==, RUNS);
}

static const char *claim(VsClaim *taken)
{
    g_assert_cmpint(vs_claim_next(taken, "study", NULL, NULL), ==, VS_CLAIM_TAKEN);
    return text_of("%s", taken->entry->run);
}

/* As the death of its process would. */
static void abandon(VsClaim *taken)
{
    g_clear_fd(&taken->lock, NULL);
    vs_entry_free(taken->entry);
}

static void test_resume_keeps_later_changes(void)
{
    VsClaim taken;

    make_study();
    TRAIN("a", "--steps", "1");
    SUCCEED("queue", "add", "study", "--run", "a", "--resume", "--steps", "4", "--set",
            "lambda_ss=2");
    claim(&taken);
    /* As its worker would have, with a change by hand after step 2. */
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "2", "--set", "lambda_ss=2");
    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "3", "--set", "lambda_ss=7");
    abandon(&taken);
    assert_states(SUCCEED(WORK), "a:finished");

    g_autoptr(VsRunRecord) record = vs_run_record_read("study/runs/a", NULL);
    g_autoptr(VsSettings) settings = vs_run_settings_at(record, G_MAXINT);

    g_assert_cmpstr(vs_settings_text(settings, "lambda_ss"), ==, "7");
}

static void test_deadly_run_yields(void)
{
    VsClaim first, second;

    make_study();
    ADD("deadly", "--steps", "1");
    ADD("other", "--steps", "1");
    for (int i = 0; i < 3; i++) {
        g_assert_cmpstr(claim(&first), ==, "deadly");
        abandon(&first);
    }
    g_assert_cmpstr(claim(&first), ==, "other");
    g_assert_cmpstr(claim(&second), ==, "deadly");
    assert_states(LIST, "other:running deadly:running");
    FAIL(WORDS("being trained"), "queue", "remove", "study", "--run", "other");
    g_assert_cmpuint(count_of(SUCCEED(WORK), "finished"), ==, 0);
    abandon(&first);
    abandon(&second);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/queue/editing", test_editing);
    add_test("/queue/default-method-is-kept", test_default_method_is_kept);
    add_test("/queue/mistakes-show-at-once", test_mistakes_show_at_once);
    add_test("/queue/kills-change-no-bit", test_kills_change_no_bit);
    add_test("/queue/failure-stops-nothing", test_failure_stops_nothing);
    add_test("/queue/stopped-run-is-set-aside", test_stopped_run_is_set_aside);
    add_test("/queue/forks-wait-for-their-parents", test_forks_wait_for_their_parents);
    add_test("/queue/lost-gpu-fails-no-run", test_lost_gpu_fails_no_run);
    add_test("/queue/workers-share", test_workers_share);
    add_test("/queue/resume-keeps-later-changes", test_resume_keeps_later_changes);
    add_test("/queue/deadly-run-yields", test_deadly_run_yields);
    return g_test_run();
}
