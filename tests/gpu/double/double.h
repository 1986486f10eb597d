/* A stand-in for NVIDIA's libraries, which the CUDA back end's own code is linked against in tests.
 * It computes on the CPU, and ends the program when a call breaks a rule of the real ones.
 *
 * As on a GPU, a stream runs nothing until something waits for it, device memory starts dirty and
 * cannot be touched by the host, and a fault spoils every later call. */
#pragma once

#include <cuda_runtime_api.h>
#include <gmodule.h>

typedef struct {
    int cards, capability;
    gsize memory_bytes;

    /* Call number `fail_at`, from 1, fails: of the function `fail_in`, or with NULL of any. */
    const char *fail_in;
    int fail_at;
    gboolean failure_lasts;

    gboolean failed;
    int calls; /* of `fail_in` */
    int live_objects;
    int graph_launches;
    int chosen_card;
} VsDouble;

/* VERISIM_DOUBLE_FAULT=FUNCTION:NUMBER presets a lasting failure, for tests of whole programs. */
G_MODULE_EXPORT extern VsDouble vs_double;

/* The rest is shared by its parts. */

#define VS_RULE(kept)                                                                              \
    G_STMT_START                                                                                   \
    {                                                                                              \
        if (!(kept))                                                                               \
            g_error("%s breaks the rule %s", __func__, #kept);                                     \
    }                                                                                              \
    G_STMT_END
/* Counts a call, and returns `status` from it if it is to fail. */
#define VS_MAY_FAIL(status)                                                                        \
    G_STMT_START                                                                                   \
    {                                                                                              \
        if (vs_double_fails(__func__))                                                             \
            return (status);                                                                       \
    }                                                                                              \
    G_STMT_END

gboolean vs_double_fails(const char *function);

/* Handles are zeroed memory that is known to be alive, and of a kind. */
gpointer vs_double_new(const char *kind, gsize bytes);
gboolean vs_double_is(gconstpointer object, const char *kind);
void vs_double_free(gpointer object, const char *kind);

/* Whether these bytes lie in one device allocation. */
gboolean vs_double_on_device(const void *address, gsize bytes);
/* Queues `work` on a copy of `data`, or adds it to the graph being captured. */
void vs_double_enqueue(cudaStream_t stream, void (*work)(const void *data), const void *data,
                       gsize bytes);
gboolean vs_double_is_capturing(void);

/* memory.c */
void vs_double_expose_memory(gboolean exposed);
gboolean vs_double_is_pinned(const void *address, gsize bytes);
/* stream.c */
void vs_double_drain(void);
