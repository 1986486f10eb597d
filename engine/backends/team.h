/* The processes that train one run together. */
#pragma once

#include <glib.h>

typedef struct VsTeam VsTeam;

/* Every rank makes the same calls in the same order, from one thread at a time. */
struct VsTeam {
    int rank, size;
    int local_rank, local_size; /* among those on this machine */
    /* Replaces host `values` by their mean over all ranks, with the same bits on each. */
    gboolean (*average)(const VsTeam *self, float *values, gsize count, GError **error);
    /* Copies rank 0's bytes to the others. */
    gboolean (*broadcast)(const VsTeam *self, void *bytes, gsize count, GError **error);
};

/* A team of one, whose functions are never called. */
extern const VsTeam vs_alone;
