/* Steering a run that another process trains. */
#include "tests/app/runs.h"

#include "app/jobs/remote.h"
#include "app/project/run-record.h"

#include <signal.h>

#define CONTROL "study/runs/a/control"
#define STEERING(...) "steer", "study", "--run", "a", __VA_ARGS__

static void assert_state(const char *state)
{
    assert_text(find_entry(SUCCEED("runs", "study"), "runs", "name", "a"), "state", state);
}

static void test_change_pause_save_stop(void)
{
    make_study();
    GSubprocess *process = start_endless("a");

    int changed = STEER("a", "--set", "lambda_ss=2", "--set", " learning_rate = 1e-3 ");
    int saved = STEER("a", "--save");
    g_assert_true(exists(checkpoint_of("a", saved)));
    assert_state("training");

    int paused = STEER("a", "--pause");
    g_assert_true(exists(checkpoint_of("a", paused)));
    g_assert_cmpint(STEER("a", "--set", "lambda_gan=3"), ==, paused);
    g_assert_cmpint(STEER("a", "--save"), ==, paused);
    assert_state("paused");
    g_assert_cmpint(STEER("a", "--continue"), ==, paused);

    int stopped = STEER("a", "--stop");
    g_assert_false(vs_run_is_locked("study/runs/a"));
    assert_count(answer_of(wait_for(process), 1), "steps", stopped);
    assert_state("stopped");
    g_assert_cmpuint(count_files(CONTROL), ==, 0);

    const char *changes = changes_of("a");
    assert_holds(changes, text_of("%d lambda_ss=2;", changed));
    assert_holds(changes, text_of("%d learning_rate=0.001;", changed));
    assert_holds(changes, text_of("%d lambda_gan=3;", paused));

    /* The record is all that tells a replay of what was done by hand. */
    assert_count(SUCCEED("train", "study", "--run", "b", "--replay", "a"), "steps", stopped);
    g_assert_cmpstr(MODEL("b"), ==, MODEL("a"));
    g_assert_cmpstr(fingerprint(checkpoint_of("b", stopped)), ==,
                    fingerprint(checkpoint_of("a", stopped)));
}

static JsonObject *answer_to(GSubprocess *process, const char *id)
{
    const char *path = text_of(CONTROL "/%s.answer", id);

    await_file(process, path);
    return json_at(path);
}

static void test_bad_requests_are_refused(void)
{
    static const struct {
        const char *request, *phrase;
    } cases[] = {
        {"lambda_ss=1", "half written"},
        {"", "half written"},
        {"\n", "empty"},
        {"lambda_ss=1e\n", "“1e”"},
        {"lambda_ss=0,5\n", "point for decimals"},
        {"lambda_ss=nan\n", "“nan”"},
        {"lambda_s\n", "KEY=VALUE"},
        {"lambda_gan=2\nlambda_cycle=1\nstop\n", "does not use lambda_cycle"},
        {"batch=2\n", "cannot change"},
        {"pause\nstop\n", "one action"},
    };

    make_study();
    GSubprocess *process = start_endless("a");
    int paused = STEER("a", "--pause");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        put_file(text_of(CONTROL "/%u.request", i), cases[i].request, -1);
    MISUSE("lambda_ss", STEERING("--set", "lambda_ss=-1"));
    MISUSE("KEY=VALUE", STEERING("--set", "lambda_ss"));
    MISUSE("does not use", STEERING("--set", "lambda_gan=2", "--set", "lambda_cycle=1"));
    MISUSE("one of", STEERING("--pause", "--stop"));
    MISUSE("one of", STEERING("--json"));
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_holds(vs_json_text(answer_to(process, text_of("%u", i)), "refused"),
                     cases[i].phrase);
    g_assert_cmpstr(changes_of("a"), ==, "");

    put_file(CONTROL "/notepad.request", "\xEF\xBB\xBFlambda_ss = 10\r\nContinue\r\n", -1);
    assert_count(answer_to(process, "notepad"), "step", paused);
    g_assert_cmpint(STEER("a", "--stop"), >, paused);
    g_assert_cmpstr(changes_of("a"), ==, text_of("%d lambda_ss=10;", paused));
    wait_for(process);
}

static void test_stale_requests_never_act(void)
{
    make_study();
    GSubprocess *process = start_endless("a");
    int paused = STEER("a", "--pause");

    g_subprocess_send_signal(process, SIGSTOP);
    FAIL(WORDS("withdrawn"), STEERING("--set", "lambda_ss=1", "--timeout", "1"));
    g_assert_cmpuint(count_files(CONTROL), ==, 0);

    put_file(CONTROL "/left.request", "lambda_ss=2\nstop\n", -1);
    g_subprocess_force_exit(process);
    wait_for(process);
    FAIL(WORDS("Nobody is training", "--resume"), STEERING("--set", "lambda_ss=3"));
    assert_state("stopped");

    process = start_verisim(WORDS("train", "study", "--run", "a", "--resume"), die_with_parent);
    while (exists(CONTROL "/left.request"))
        g_usleep(1000);
    g_assert_cmpint(STEER("a", "--pause"), >=, paused);
    STEER("a", "--stop");
    g_assert_cmpstr(changes_of("a"), ==, "");
    wait_for(process);
}

static void on_answered(G_GNUC_UNUSED VsRemote *remote, G_GNUC_UNUSED int step, const char *failure,
                        GString *log)
{
    g_string_append(log, failure ? "refused;" : "done;");
}

static void test_remote_merges_and_keeps_order(void)
{
    make_study();
    GSubprocess *process = start_endless("a");
    int paused = STEER("a", "--pause");
    g_autoptr(VsRemote) remote = vs_remote_new("study/runs/a");
    g_autoptr(GString) log = g_string_new(NULL);

    g_signal_connect(remote, "answered", G_CALLBACK(on_answered), log);
    g_assert_false(vs_remote_change(remote, "lambda_ss", "1e", NULL));
    for (int value = 1; value <= 50; value++)
        g_assert_true(vs_remote_change(remote, "lambda_ss", text_of("%d", value), NULL));
    g_assert_true(vs_remote_change(remote, "lambda_cycle", "1", NULL));
    vs_remote_act(remote, VS_ACTION_STOP);
    g_assert_true(vs_remote_change(remote, "lambda_ss", "7", NULL));
    while (vs_remote_is_busy(remote))
        g_main_context_iteration(NULL, TRUE);

    g_assert_cmpstr(log->str, ==, "done;done;refused;done;refused;");
    g_assert_cmpstr(changes_of("a"), ==, text_of("%d lambda_ss=50;", paused));
    wait_for(process);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/steering/change-pause-save-stop", test_change_pause_save_stop);
    add_test("/steering/bad-requests-are-refused", test_bad_requests_are_refused);
    add_test("/steering/stale-requests-never-act", test_stale_requests_never_act);
    add_test("/steering/remote-merges-and-keeps-order", test_remote_merges_and_keeps_order);
    return g_test_run();
}
