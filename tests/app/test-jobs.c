/* What only the window does to jobs, and faults that only the file layer can make. */
#include "tests/app/driver.h"

#include "app/jobs/export.h"
#include "app/jobs/inspect.h"
#include "app/jobs/train.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-watch.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MODEL(run) fingerprint("study/runs/" run "/model.safetensors")

static VsEngine *engine;

static VsJob *new_training(const char *run, gboolean resume, const char *const *settings)
{
    VsTrainRequest request = {
        .project = "study", .run = run, .resume = resume, .settings = settings};

    return vs_train_job_new(engine, &request);
}

static void run_well(VsJob *job)
{
    g_autoptr(GError) error = NULL;

    vs_job_run(job, &error);
    g_assert_no_error(error);
}

static void train(const char *run, gboolean resume, const char *const *settings)
{
    g_autoptr(VsJob) job = new_training(run, resume, settings);

    run_well(job);
}

/* Acts on the training job's own thread as a certain file appears, and so at a known step. */
static struct {
    const char *file;
    void (*act)(VsJob *job);
    VsJob *job;
} trap;

static int rename_and_act(const char *from, const char *to)
{
    if (g_str_has_suffix(to, trap.file))
        trap.act(trap.job);
    return rename(from, to);
}

static void act_at_checkpoint(VsJob *job, int step, void (*act)(VsJob *job))
{
    static const VsFileSystem system = {write, fsync, rename_and_act};

    trap.file = text_of("step-%010d.safetensors", step);
    trap.act = act;
    trap.job = job;
    vs_file_set_system(&system);
}

static void drag_slider(VsJob *job)
{
    g_assert_true(vs_train_job_change(job, "lambda_gan", "2", NULL));
    g_assert_true(vs_train_job_change(job, "lambda_gan", "3", NULL));
}

static void type_nonsense(VsJob *job)
{
    static const char *const cases[][2] = {
        {"learning_rate", "1e-"}, {"learning_rate", ""}, {"lambda_ss", "-1"},
        {"lambda_ss", "inf"},     {"batch", "2"},        {"colour", "1"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(vs_train_job_change(job, cases[i][0], cases[i][1], &error));
        g_assert_error(error, VS_ERROR, VS_ERROR_INVALID_SETTING);
    }
}

#define SHORT_RUN WORDS(TINY, "steps=6", "checkpoint_every=2", "preview_every=3")

static void train_and_act(const char *run, void (*act)(VsJob *job))
{
    g_autoptr(VsJob) job = new_training(run, FALSE, SHORT_RUN);

    act_at_checkpoint(job, 4, act);
    run_well(job);
    vs_file_set_system(NULL);
}

static void test_live_changes(void)
{
    make_study();
    train("plain", FALSE, SHORT_RUN);
    train_and_act("refused", type_nonsense);
    g_assert_cmpstr(MODEL("refused"), ==, MODEL("plain"));

    train_and_act("tuned", drag_slider);
    const char *tuned = MODEL("tuned");
    const GPtrArray *changes = objects_of(json_at("study/runs/tuned/changes.json"), "changes");
    g_assert_cmpstr(tuned, !=, MODEL("plain"));
    g_assert_cmpuint(changes->len, ==, 1);
    assert_count(changes->pdata[0], "step", 4);
    assert_text(changes->pdata[0], "value", "3");

    /* As if killed after the change, and with its newer checkpoints lost. */
    g_assert_true(vs_checkpoints_set_aside("study/runs/tuned", 2, NULL));
    assert_count(SUCCEED("train", "study", "--run", "tuned", "--resume"), "resumed_from", 2);
    g_assert_cmpstr(MODEL("tuned"), ==, tuned);
}

static VsRunSnapshot *await_state(VsRunWatch *watch, const char *run, VsRunState state)
{
    while (!vs_run_watch_find(watch, run) || vs_run_watch_find(watch, run)->state != state)
        g_main_context_iteration(NULL, TRUE);
    return vs_run_watch_find(watch, run);
}

static void ask_to_pause(VsJob *job)
{
    vs_train_job_set_paused(job, TRUE);
}

static void test_pausing_and_looking_change_nothing(void)
{
    make_study();
    train("plain", FALSE, SHORT_RUN);

    g_autoptr(VsRunWatch) watch = vs_run_watch_new("study");
    g_autoptr(VsJob) job = new_training("paused", FALSE, SHORT_RUN);
    act_at_checkpoint(job, 4, ask_to_pause);
    vs_job_start(job);
    const VsRunSnapshot *run = await_state(watch, "paused", VS_RUN_PAUSED);
    g_assert_cmpint(run->steps_done, ==, 4);
    g_assert_cmpuint(g_strv_length(run->preview_sources), ==, STUDY_FRAMES);

    g_autoptr(VsInspector) inspector = vs_inspector_new(engine);
    VsImage *source = (VsImage *)picture_at("plain/images/000000.png");
    g_autoptr(VsProject) project = vs_project_open("study", NULL);
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, NULL);
    const VsInspectRequest look = {.run_folder = "study/runs/paused",
                                   .snapshot = snapshot,
                                   .frame = snapshot->domains[VS_SYNTHETIC].frames->pdata[0],
                                   .source = source};
    g_autoptr(VsJob) early = vs_inspect_job_new(inspector, look);
    run_well(early);

    vs_train_job_set_paused(job, FALSE);
    g_assert_cmpuint(await_state(watch, "paused", VS_RUN_FINISHED)->previews->len, ==, 4);
    while (!vs_job_is_finished(job))
        g_main_context_iteration(NULL, TRUE);
    vs_file_set_system(NULL);
    g_assert_cmpstr(MODEL("paused"), ==, MODEL("plain"));

    /* The inspector has noticed the newer model. */
    g_autoptr(VsJob) late = vs_inspect_job_new(inspector, look);
    gsize size = (gsize)3 * source->width * source->height;
    run_well(late);
    SUCCEED("translate", "study/runs/plain", "plain/images/000000.png", "--out", "t");
    g_assert_cmpmem(vs_inspect_job_result(late)->image->pixels, size,
                    picture_at("t/000000.png")->pixels, size);
    g_assert_cmpint(memcmp(vs_inspect_job_result(early)->image->pixels,
                           vs_inspect_job_result(late)->image->pixels, size),
                    !=, 0);
}

static int writes_left;

static ssize_t write_until_full(int descriptor, const void *data, size_t size)
{
    if (g_atomic_int_add(&writes_left, -1) > 0)
        return write(descriptor, data, size);
    errno = ENOSPC;
    return -1;
}

static int skip_sync(G_GNUC_UNUSED int descriptor)
{
    return 0;
}

static gboolean run_with_room_for(VsJob *job, int writes)
{
    static const VsFileSystem system = {write_until_full, skip_sync, rename};
    g_autoptr(GError) error = NULL;

    writes_left = writes;
    vs_file_set_system(&system);
    gboolean done = vs_job_run(job, &error);
    vs_file_set_system(NULL);
    if (!done) {
        g_assert_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
        assert_holds(error->message, "No space left");
    }
    return done;
}

static void test_disk_fills_at_every_write(void)
{
    const char *const *settings = WORDS(TINY, "steps=2", "checkpoint_every=1");
    int writes = 0;

    make_study();
    train("plain", FALSE, settings);
    for (gboolean done = FALSE; !done; writes++) {
        g_autoptr(VsJob) job = new_training("a", FALSE, settings);

        done = run_with_room_for(job, writes);
        train("a", exists("study/runs/a"), settings);
        g_assert_cmpstr(MODEL("a"), ==, MODEL("plain"));
        g_assert_cmpstr(fingerprint("study/runs/a/checkpoints"), ==,
                        fingerprint("study/runs/plain/checkpoints"));
        g_assert_true(vs_file_remove("study/runs/a", NULL));
    }
    g_assert_cmpint(writes, >, 10);

    for (writes = 0; !exists("sets/a"); writes++) {
        g_autoptr(VsJob) job = vs_export_job_new(
            engine, (VsExportRequest){.project = "study", .run = "plain", .out = "sets/a"});
        gboolean done = run_with_room_for(job, writes);

        g_assert_cmpuint(count_files("sets"), ==, done);
    }
    g_assert_cmpint(writes, >, 2L * STUDY_FRAMES);
}

static void test_cancelled_export_leaves_nothing(void)
{
    make_study();
    train("a", FALSE, WORDS(TINY, "steps=1"));

    g_autoptr(VsJob) job = vs_export_job_new(
        engine, (VsExportRequest){.project = "study", .run = "a", .out = "sets/a"});
    vs_job_cancel(job);
    g_assert_false(vs_job_run(job, NULL));
    g_assert_error(vs_job_error(job), G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpuint(count_files("sets"), ==, 0);
}

static void test_divergence_spoils_nothing(void)
{
    make_study();
    train("a", FALSE, WORDS(TINY, "steps=2", "checkpoint_every=1", "preview_every=1"));

    /* Finite weights whose sums are not. */
    g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read("study/runs/a", NULL);
    for (guint i = 0; i < checkpoint->state->tensors->len; i++) {
        const VsTensor *tensor = checkpoint->state->tensors->pdata[i];
        for (gsize j = 0; tensor->rank == 4 && j < tensor->count; j++)
            tensor->data[j] = 1e38f;
    }
    g_assert_true(vs_checkpoint_write("study/runs/a", checkpoint->state, 2, NULL));

    const char *model = MODEL("a"), *checkpoints = fingerprint("study/runs/a/checkpoints");
    FAIL(WORDS("finite", "checkpoint of step 2 is kept"), "train", "study", "--run", "a",
         "--resume", "--steps", "1000");
    g_assert_cmpstr(MODEL("a"), ==, model);
    g_assert_cmpstr(fingerprint("study/runs/a/checkpoints"), ==, checkpoints);
    assert_text(json_at("study/runs/a/status.json"), "state", "failed");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/jobs/live-changes", test_live_changes);
    add_test("/jobs/pausing-and-looking-change-nothing", test_pausing_and_looking_change_nothing);
    add_test("/jobs/disk-fills-at-every-write", test_disk_fills_at_every_write);
    add_test("/jobs/cancelled-export-leaves-nothing", test_cancelled_export_leaves_nothing);
    add_test("/jobs/divergence-spoils-nothing", test_divergence_spoils_nothing);

    engine = vs_engine_new(NULL, NULL);
    int status = g_test_run();
    g_object_unref(engine);
    return status;
}
