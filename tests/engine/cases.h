/* A small graph for each op and each way of using it. */
#pragma once

#include "engine/graph/program.h"

typedef struct {
    const char *name;
    VsValue *(*build)(VsGraph *graph);
} VsTestCase;

/* Ends with one that has no name. */
extern const VsTestCase vs_test_cases[];

/* A case's result, and the gradient of its dot product with fixed noise. */
typedef struct {
    VsBackend *backend;
    VsStore *store;
    VsGraph *graph;
    VsProgram *program;
    VsBlock *block; /* of the operands */
    gsize result_count;
} VsTestBench;

/* Takes the back end. */
VsTestBench vs_test_bench(const VsTestCase *of, VsBackend *backend, guint optimizations);
void vs_test_bench_clear(VsTestBench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsTestBench, vs_test_bench_clear)

/* Returns that dot product, summed in f64. Spectral norm runs until its vector has settled. */
double vs_test_evaluate(const VsTestBench *bench);
/* The relative error of the result, or of the gradient. */
double vs_test_disagreement(const VsTestBench *actual, const VsTestBench *expected,
                            gboolean gradient);
