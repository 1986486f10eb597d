/* A compiled graph: one arena and a flat list of commands. Running it allocates nothing. */
#pragma once

#include "engine/graph/graph.h"

typedef struct VsProgram VsProgram;

/* The graph is not kept; its store must outlive the program. */
VsProgram *vs_program_compile(const VsGraph *graph, GError **error);
/* The same inside the arena of `lender`, so that only what does not fit there is allocated. The
 * lender must write to the store, since others keep work in theirs. It must outlive the result, and
 * neither may start before the other has finished. */
VsProgram *vs_program_compile_within(const VsGraph *graph, const VsProgram *lender, GError **error);
void vs_program_free(VsProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsProgram, vs_program_free)

/* Host memory, packed NHWC, that stays valid as long as the program. Inputs start as zeros, and
 * keep what was last written. NULL if the graph has none of that name. */
void *vs_program_input(VsProgram *program, const char *name);
const float *vs_program_output(const VsProgram *program, const char *name);

gboolean vs_program_run(VsProgram *program, GError **error);
/* The same in two halves. Between them a GPU works, and the next run's inputs may be written. */
gboolean vs_program_start(VsProgram *program, GError **error);
gboolean vs_program_finish(VsProgram *program, GError **error);

/* Without what it has borrowed. */
gsize vs_program_arena_bytes(const VsProgram *program);
/* The device memory that compiling `graph` would take, or 0 if it cannot be planned. */
gsize vs_program_bytes_needed(const VsGraph *graph);
