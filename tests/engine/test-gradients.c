/* Every op's gradient against finite differences, and its bf16 form against f32. */
#include "engine/ops/op.h"
#include "tests/engine/cases.h"
#include "tests/engine/fixture.h"

enum { PROBES = 48 };

static double evaluate_with(const VsTestBench *bench, gsize offset, float value)
{
    bench->backend->upload(bench->backend, bench->block->data + offset, &value, sizeof value, NULL);
    bench->store->version++;
    return vs_test_evaluate(bench);
}

static void check_operand(const VsTestBench *bench, const VsEntry *entry, const float *gradient)
{
    const float step = 0x1p-9F;
    const gsize count = vs_shape_count(entry->spec.shape);
    const gsize probes = MIN(count, PROBES);
    float analytic[PROBES];
    float numeric[PROBES];

    for (gsize probe = 0; probe < probes; probe++) {
        const gsize offset = entry->offset + (probe * 7919 % count);
        float value;

        bench->backend->download(bench->backend, &value, bench->block->data + offset, sizeof value,
                                 NULL);

        const double above = evaluate_with(bench, offset, value + step);
        const double below = evaluate_with(bench, offset, value - step);

        evaluate_with(bench, offset, value);
        analytic[probe] = gradient[offset];
        numeric[probe] = (float)((above - below) / (2.0 * step));
    }
    g_assert_cmpfloat(vs_test_relative_error(analytic, numeric, probes), <, 5e-3);
}

static void test_finite_differences(gconstpointer data)
{
    for (int optimized = 0; optimized < 2; optimized++) {
        g_auto(VsTestBench) bench =
            vs_test_bench(data, vs_test_backend("f32"), optimized ? VS_OPTIMIZE_ALL : 0);

        vs_test_evaluate(&bench);

        g_autofree float *gradient = g_memdup2(vs_program_output(bench.program, "gradient"),
                                               bench.block->count * sizeof(float));

        for (guint i = 0; i < bench.block->entries->len; i++)
            check_operand(&bench, bench.block->entries->pdata[i], gradient);
    }
}

static void test_bf16(gconstpointer data)
{
    g_auto(VsTestBench) exact = vs_test_bench(data, vs_test_backend("f32"), 0);
    g_auto(VsTestBench) rounded = vs_test_bench(data, vs_test_backend("bf16"), VS_OPTIMIZE_ALL);

    vs_test_evaluate(&exact);
    vs_test_evaluate(&rounded);
    g_assert_cmpfloat(vs_test_disagreement(&rounded, &exact, FALSE), <, 0.02);
    g_assert_cmpfloat(vs_test_disagreement(&rounded, &exact, TRUE), <, 0.05);
}

/* A new op fails here until a case runs it. */
static void test_cases_cover_every_op(void)
{
#define LIST_OP(name) &vs_op_##name,
    static const VsOp *const ops[] = {VS_OPS(LIST_OP)};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (const VsTestCase *each = vs_test_cases; each->name; each++) {
        g_auto(VsTestBench) bench = vs_test_bench(each, vs_test_backend("bf16"), VS_OPTIMIZE_ALL);

        for (guint j = 0; j < bench.graph->values->len; j++)
            g_hash_table_add(seen, (gpointer)((VsValue *)bench.graph->values->pdata[j])->op);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(ops); i++) {
        /* Those that write the store, read bytes or need a team have no gradient. */
        if (!ops[i]->state_written && ops[i] != &vs_op_decode && ops[i] != &vs_op_average &&
            !g_hash_table_contains(seen, ops[i]))
            g_test_fail_printf("No case runs %s", ops[i]->name);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const VsTestCase *each = vs_test_cases; each->name; each++) {
        g_autofree char *differences = g_strconcat("/gradients/", each->name, NULL);
        g_autofree char *bf16 = g_strconcat("/bf16/", each->name, NULL);

        g_test_add_data_func(differences, each, test_finite_differences);
        g_test_add_data_func(bf16, each, test_bf16);
    }
    g_test_add_func("/gradients/every-op", test_cases_cover_every_op);
    return g_test_run();
}
