/* The CUDA back end against the CPU and against itself: on a card, or on the double. */
#include "tests/engine/cases.h"
#include "tests/engine/fixture.h"

#define TINY                                                                                       \
    "size=32x32 generator_width=4 generator_blocks=2 discriminator_width=4 nce_layers=0,4,12 "     \
    "nce_width=16 nce_patches=16"

static void test_op_matches_cpu(gconstpointer of)
{
    g_auto(VsTestBench) cpu = vs_test_bench(of, vs_test_open("cpu", "f32", &vs_alone), 0);

    vs_test_evaluate(&cpu);
    for (int bf16 = 0; bf16 < 2; bf16++) {
        g_auto(VsTestBench) gpu = vs_test_bench(
            of, vs_test_open("cuda", bf16 ? "bf16" : "f32", &vs_alone), VS_OPTIMIZE_ALL);

        vs_test_evaluate(&gpu);
        g_assert_cmpfloat(vs_test_disagreement(&gpu, &cpu, FALSE), <, bf16 ? 0.02 : 2e-5);
        g_assert_cmpfloat(vs_test_disagreement(&gpu, &cpu, TRUE), <, bf16 ? 0.05 : 1e-4);
    }
}

static void test_replay_equals_eager(gconstpointer precision)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsBackend) replaying = vs_test_open("cuda", precision, &vs_alone);

    g_setenv("VERISIM_CUDA_SYNC", "1", TRUE);

    g_autoptr(VsBackend) eager = vs_test_open("cuda", precision, &vs_alone);

    g_unsetenv("VERISIM_CUDA_SYNC");

    g_autoptr(VsTrainer) first = vs_test_trainer(replaying, settings, &data);
    g_autoptr(VsTrainer) second = vs_test_trainer(eager, settings, &data);

    for (int i = 0; i < 2; i++) {
        VsTrainer *trainer = i == 0 ? first : second;

        vs_test_train(trainer, 3);
        g_assert_true(vs_trainer_change(trainer, "lambda_ss", "11", NULL));
        g_assert_true(vs_trainer_change(trainer, "learning_rate", "0.003", NULL));
        vs_test_train(trainer, 2);
    }
    vs_test_assert_same_state(first, second);
}

static void move_state(VsTrainer *from, VsTrainer *to, gboolean expect_exact)
{
    g_autoptr(VsTensorSet) checkpoint = vs_trainer_checkpoint(from, NULL);
    gboolean exact;

    g_assert_true(vs_trainer_restore(to, checkpoint, &exact, NULL));
    g_assert_cmpint(exact, ==, expect_exact);
    vs_test_assert_same_state(from, to);
}

static void test_resume_is_exact(gconstpointer precision)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY " steps=6");
    g_autoptr(VsBackend) backend = vs_test_open("cuda", precision, &vs_alone);
    g_autoptr(VsTrainer) whole = vs_test_trainer(backend, settings, &data);
    g_autoptr(VsTrainer) resumed = vs_test_trainer(backend, settings, &data);

    vs_test_train(whole, 2);
    move_state(whole, resumed, TRUE);
    vs_test_train(whole, 3);
    vs_test_train(resumed, 3);
    vs_test_assert_same_state(whole, resumed);
}

static void test_checkpoints_move_both_ways(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", TINY);
    g_autoptr(VsBackend) cpu = vs_test_open("cpu", "f32", &vs_alone);
    g_autoptr(VsBackend) gpu = vs_test_open("cuda", "f32", &vs_alone);
    g_autoptr(VsTrainer) on_cpu = vs_test_trainer(cpu, settings, &data);
    g_autoptr(VsTrainer) on_gpu = vs_test_trainer(gpu, settings, &data);

    for (int turn = 0; turn < 4; turn++) {
        const VsStepResult expected = vs_test_train(on_cpu, 1);
        const VsStepResult actual = vs_test_train(on_gpu, 1);

        g_assert_cmpfloat(vs_test_largest_error(actual.values, expected.values, actual.count), <,
                          1e-3);
        move_state(turn % 2 ? on_gpu : on_cpu, turn % 2 ? on_cpu : on_gpu, FALSE);
    }
}

/* More than both pinned slots hold. */
static void test_large_transfer(void)
{
    const gsize count = 7000003;
    g_autoptr(VsBackend) gpu = vs_test_open("cuda", "f32", &vs_alone);
    float *device = gpu->allocate(gpu, count * sizeof(float), NULL);
    float *sent = g_new(float, 2 * count);

    for (gsize i = 0; i < count; i++)
        sent[i] = (float)i;
    g_assert_true(gpu->upload(gpu, device, sent, count * sizeof(float), NULL));
    g_assert_true(gpu->download(gpu, sent + count, device, count * sizeof(float), NULL));
    g_assert_cmpfloat(vs_test_largest_error(sent + count, sent, count), ==, 0.0);
    gpu->release(gpu, device, count * sizeof(float));
    g_free(sent);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const VsTestCase *each = vs_test_cases; each->name; each++) {
        g_autofree char *path = g_strconcat("/device/op/", each->name, NULL);

        g_test_add_data_func(path, each, test_op_matches_cpu);
    }
    g_test_add_data_func("/device/replay/f32", "f32", test_replay_equals_eager);
    g_test_add_data_func("/device/replay/bf16", "bf16", test_replay_equals_eager);
    g_test_add_data_func("/device/resume/f32", "f32", test_resume_is_exact);
    g_test_add_data_func("/device/resume/bf16", "bf16", test_resume_is_exact);
    g_test_add_func("/device/checkpoints-move", test_checkpoints_move_both_ways);
    g_test_add_func("/device/large-transfer", test_large_transfer);
    return g_test_run();
}
