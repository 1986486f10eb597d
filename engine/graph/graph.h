/* A static computation: a list of values, each the result of one op on earlier ones. Building it
 * computes and allocates nothing; vs_program_compile() makes it runnable. */
#pragma once

#include "engine/graph/store.h"

typedef struct VsGraph VsGraph;
typedef struct VsOp VsOp;
typedef struct VsValue VsValue;

/* None of them changes a result by more than rounding. */
typedef enum {
    VS_OPTIMIZE_FUSION = 1 << 0,      /* the patterns of fuse.c */
    VS_OPTIMIZE_MEMORY = 1 << 1,      /* reuse of buffers, and work in place */
    VS_OPTIMIZE_HALOS = 1 << 2,       /* padding around a tensor where it lies */
    VS_OPTIMIZE_CONVOLUTION = 1 << 3, /* the back end's faster algorithms */
    VS_OPTIMIZE_ALL = (1 << 4) - 1,
} VsOptimization;

struct VsValue {
    VsGraph *graph;
    const VsOp *op;
    VsValue *inputs[VS_MAX_INPUTS]; /* an absent one is NULL */
    VsAttributes attributes;
    VsShape shape;
    VsType type;
    guint index;
    gboolean constant; /* depends on the store alone */
    VsBlock *block;    /* of state, which starts at attributes.offset in it */
};

struct VsGraph {
    VsStore *store;
    guint optimizations;
    GPtrArray *values;
    GPtrArray *constants;  /* those that may still be shared */
    GHashTable *inputs;    /* name to value */
    GHashTable *outputs;   /* name to value */
    GHashTable *gradients; /* block to its gradient so far */
    guint shared_from;     /* values from this index on are not computed twice */
    /* Set before anything is added. An op that would change the store then gives what it would have
     * written, and a mean over the team gives this rank's own value. */
    gboolean is_rehearsal;
    /* One rank runs it while the others wait, so a mean over the team is that rank's value. */
    gboolean is_solo;
};

VsGraph *vs_graph_new(VsStore *store, guint optimizations);
void vs_graph_free(VsGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsGraph, vs_graph_free)

/* Finds or adds a value that the host supplies before each run. */
VsValue *vs_graph_input(VsGraph *graph, const char *name, VsShape shape, VsType type);
/* Lets the host read `value`, as f32, after each run. */
void vs_graph_output(VsGraph *graph, const char *name, VsValue *value);

/* An entry of the store, declared if need be, as it is at this point of the graph. */
VsValue *vs_graph_state(VsGraph *graph, const char *name, VsStateSpec spec);
/* A whole block, as [1, 1, pixels, VS_BLOCK_ALIGNMENT]. */
VsValue *vs_graph_block(VsGraph *graph, VsBlock *block);

/* Adds an op, or what fusion makes of it. Networks use the functions of ops/ops.h instead. */
VsValue *vs_graph_apply(VsGraph *graph, const VsOp *op, VsValue *const inputs[VS_MAX_INPUTS],
                        VsAttributes attributes);

/* Adds the gradient of the scalar `loss` to those of the named blocks; the list ends with NULL.
 * All other state counts as frozen, and costs no work. */
void vs_graph_differentiate(VsGraph *graph, VsValue *loss, const char *const *blocks);
/* The same, and gives for each value up to `loss`, by its index, its gradient or NULL. */
GPtrArray *vs_graph_gradients(VsGraph *graph, VsValue *loss, const char *const *blocks);
/* What has been added up for a block, in the shape of vs_graph_block(). The sum then starts anew.
 */
VsValue *vs_graph_take_gradient(VsGraph *graph, VsBlock *block);

gboolean vs_attributes_equal(const VsAttributes *a, const VsAttributes *b);

/* The floating-point operations of its convolutions, counted as if they were direct. */
double vs_graph_arithmetic(const VsGraph *graph);
