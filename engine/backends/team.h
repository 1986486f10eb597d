/* The processes that train one run together. */
#pragma once

#include <glib.h>

typedef struct VsTeam VsTeam;

/* Every rank makes the same calls in the same order, from one thread at a time. */
struct VsTeam {
    int rank, size;
    int local_rank, local_size; /* among those on this machine */
    int cores;                  /* this rank's share of the machine's, or 0 for all */
    const GError *failure; /* once a rank has given up; from then on every call fails with it */
    /* Replaces host `values` by their mean over all ranks, with the same bits on each. */
    gboolean (*average)(const VsTeam *self, float *values, gsize count, GError **error);
    /* Copies rank 0's bytes to the others. */
    gboolean (*broadcast)(const VsTeam *self, void *bytes, gsize count, GError **error);
    /* Every rank's text, in order of rank. */
    GStrv (*gather)(const VsTeam *self, const char *text, GError **error);
    /* Stands in for whichever call the others make next, and fails it with `cause`. Returns FALSE
     * if they have not heard within `patience` seconds: they may be waiting on a GPU for this rank.
     */
    gboolean (*give_up)(const VsTeam *self, const GError *cause, double patience);
    /* Frees the team. If the others could not be reached, it ends all their processes and this. */
    void (*leave)(VsTeam *self);
};

/* A team of one, whose functions are never called. */
extern const VsTeam vs_alone;
