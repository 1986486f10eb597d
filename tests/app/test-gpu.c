/* The commands on the stand-in for a GPU. */
#include "tests/app/driver.h"

#include "app/project/run-checkpoints.h"
#include "engine/base/file.h"

#define RESUME(...) "train", "study", "--run", "a", "--resume", __VA_ARGS__
#define MODEL(run) fingerprint("study/runs/" run "/model.safetensors")
#define UNDER(variable, ...) wait_for(start_under(WORDS("env", variable), WORDS(__VA_ARGS__), NULL))
#define NO_CARD "VERISIM_DOUBLE_FAULT=cudaGetDeviceCount:1"

static int largest_difference(const char *first, const char *second)
{
    const VsImage *a = picture_at(first), *b = picture_at(second);
    int largest = 0;

    g_assert_true(a->width == b->width && a->height == b->height);
    for (int i = 0; i < 3 * a->width * a->height; i++)
        largest = MAX(largest, ABS(a->pixels[i] - b->pixels[i]));
    return largest;
}

static void test_whole_job(void)
{
    make_study();
    JsonObject *run = TRAIN("a", "--steps", "3", "--device", "cuda", "--preset", "quick");
    assert_text(run, "device", "cuda");
    assert_text(run, "precision", "bf16");
    g_assert_cmpuint(count_files("study/runs/a/previews"), ==, 3L * STUDY_FRAMES);
    assert_count(SUCCEED("export", "study", "--run", "a", "--out", "set", "--device", "cuda"),
                 "masks", STUDY_FRAMES);

    /* The last preview came from the weights in training, and this from their file. */
    g_assert_cmpint(
        largest_difference("set/images/000000.png", "study/runs/a/previews/step-0000000003-0.png"),
        ==, 0);
    SUCCEED("translate", "study/runs/a", "plain", "--out", "gpu", "--precision", "f32");
    SUCCEED("translate", "study/runs/a", "plain", "--out", "cpu", "--precision", "f32", "--device",
            "cpu");
    g_assert_cmpint(largest_difference("gpu/000001.png", "cpu/000001.png"), <=, 1);
    assert_text(TRAIN("b", "--steps", "1"), "preset", "paper");
}

static void test_doctor(void)
{
    JsonObject *report = SUCCEED("doctor");
    assert_text(report, "device", "cuda");
    assert_text(report, "default_preset", "paper");
    assert_text(vs_json_object(report, "cuda"), "reason", "");
    g_assert_null(strstr(VERISIM("doctor").out, "not used"));

    report = answer_of(UNDER(NO_CARD, "doctor", "--json"), 0);
    assert_text(report, "device", "cpu");
    assert_text(report, "default_preset", "quick");
    g_assert_true(vs_json_is_true(vs_json_object(report, "cuda"), "built"));
    assert_holds(vs_json_text(vs_json_object(report, "cuda"), "reason"), "cudaGetDeviceCount");
    assert_ending(UNDER(NO_CARD, "doctor", "--device", "cuda"), 1, WORDS("cudaGetDeviceCount"));
}

static void test_allotted_gpu_is_not_passed_over(void)
{
    const char *const *allotted = WORDS("env", NO_CARD, "SLURM_JOB_GPUS=0");
    JsonObject *report =
        answer_of(wait_for(start_under(allotted, WORDS("doctor", "--json"), NULL)), 0);

    g_assert_true(vs_json_is_true(vs_json_object(report, "cuda"), "owed"));
    assert_holds(vs_json_text(vs_json_object(report, "cuda"), "reason"), "SLURM_JOB_GPUS");
    make_study();
    assert_ending(wait_for(start_under(allotted, WORDS("train", "study", "--run", "a"), NULL)), 1,
                  WORDS("SLURM_JOB_GPUS", "--device cpu"));
    g_assert_false(exists("study/runs/a"));
}

static void check_move(const char *device, const char *steps, gboolean exact)
{
    JsonObject *run = SUCCEED(RESUME("--steps", steps, "--device", device));

    assert_text(run, "device", device);
    assert_text(run, "precision", vs_json_text(SUCCEED("doctor", "--device", device), "precision"));
    g_assert_cmpint(vs_json_count(run, "resumed_from"), ==, vs_json_count(run, "steps") - 1);
    g_assert_cmpint(vs_json_is_true(run, "exact"), ==, exact);
}

static void test_runs_move(void)
{
    make_study();
    TRAIN("a", "--steps", "1", "--device", "cpu");
    check_move("cuda", "2", FALSE);
    check_move("cuda", "3", TRUE);
    check_move("cpu", "4", FALSE);

    g_assert_true(vs_file_remove("study/runs/a", NULL));
    TRAIN("a", "--steps", "1", "--precision", "bf16");
    assert_text(answer_of(UNDER("ONEDNN_MAX_CPU_ISA=AVX2",
                                RESUME("--steps", "2", "--device", "cpu", "--json")),
                          0),
                "precision", "f32");
    check_move("cuda", "3", FALSE);
}

#define SHORT_RUN TINY_SETTINGS, "--preset", "quick", "--steps", "3", "--set", "checkpoint_every=1"

/* Plants the fault in a resume from step 1. Returns FALSE if that makes fewer such calls. */
static gboolean check_fault(const char *function, int call, const char *model)
{
    const char *fault = text_of("VERISIM_DOUBLE_FAULT=%s:%d", function, call);

    g_assert_true(vs_checkpoints_set_aside("study/runs/a", 1, NULL) &&
                  vs_file_remove("study/runs/a/model.safetensors", NULL));
    Ending ending = UNDER(fault, RESUME("--device", "cuda"));
    g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read("study/runs/a", NULL);

    g_test_message("%s: status %d at checkpoint %d", fault, ending.status, checkpoint->step);
    g_assert_cmpuint(checkpoint->damage->len, ==, 0);
    g_assert_cmpint(checkpoint->step, >=, 1);
    if (ending.status != 0) {
        assert_ending(ending, 1, WORDS("verisim: ", "planted fault"));
        if (strstr(ending.err, "Resuming")) {
            assert_text(json_at("study/runs/a/status.json"), "state", "failed");
            assert_holds(ending.err, text_of("checkpoint of step %d is kept", checkpoint->step));
        }
        assert_count(SUCCEED(RESUME("--device", "cuda")), "resumed_from", checkpoint->step);
    }
    g_assert_cmpstr(MODEL("a"), ==, model);
    return ending.status != 0;
}

static void test_faults_lose_nothing(void)
{
    static const char *const functions[] = {"cudaMalloc",       "cudaMemcpyAsync",
                                            "cudaLaunchKernel", "cudnnBackendExecute",
                                            "cudaGraphLaunch",  "cudaStreamSynchronize"};

    make_study();
    assert_ending(
        UNDER("VERISIM_DOUBLE_FAULT=cudaLaunchKernel:1", "train", "study", "--run", "a", SHORT_RUN),
        1, WORDS("planted fault"));
    g_assert_false(exists("study/runs/a"));

    SUCCEED("train", "study", "--run", "a", SHORT_RUN);
    const char *model = MODEL("a");
    for (guint i = 0; i < G_N_ELEMENTS(functions); i++) {
        int call = 1;

        /* Ever later calls, and then one in the second half of all that the run makes. */
        while (check_fault(functions[i], call, model))
            call *= 8;
        g_assert_cmpint(call, >, 1);
        do
            call /= 2;
        while (!check_fault(functions[i], call, model));
    }
}

static void test_lost_export_leaves_nothing(void)
{
    make_study();
    TRAIN("a", "--steps", "1", "--device", "cpu");
    assert_ending(UNDER("VERISIM_DOUBLE_FAULT=cudaGraphLaunch:2", "export", "study", "--run", "a",
                        "--out", "sets/a"),
                  1, WORDS("The GPU was lost"));
    g_assert_cmpuint(count_files("sets"), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/gpu/whole-job", test_whole_job);
    add_test("/gpu/doctor", test_doctor);
    add_test("/gpu/allotted-gpu-is-not-passed-over", test_allotted_gpu_is_not_passed_over);
    add_test("/gpu/runs-move", test_runs_move);
    add_test("/gpu/faults-lose-nothing", test_faults_lose_nothing);
    add_test("/gpu/lost-export-leaves-nothing", test_lost_export_leaves_nothing);
    return g_test_run();
}
