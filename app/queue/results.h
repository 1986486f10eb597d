/* What a sweep has found: each setting's figures over its seeds. It never changes, so any thread
 * may read it. */
#pragma once

#include "app/evaluate/report.h"
#include "app/queue/sweep.h"

/* The runs that differ only in their seed. */
typedef struct {
    char *label;
    GPtrArray *runs;   /* VsSweepRun, measured or not */
    guint measured;    /* and not steered: those that its figures are of */
    gboolean unbeaten; /* no other group's means are as good on both axes, and better on one */
} VsSweepGroup;

typedef struct {
    VsSweep *sweep;
    VsReport *report;  /* NULL until a run has been measured */
    GPtrArray *axes;   /* as vs_sweep_varying() */
    GPtrArray *groups; /* VsSweepGroup, in the order of their values */

    /* A measure is a VsScoreRow of the report. */
    GPtrArray *measures;
    const VsScoreRow *consistency, *realism; /* the plot's; NULL if they could not be had */

    VsReport *summary; /* for people: one table and the notes */
} VsSweepResults;

/* Takes `sweep`. */
VsSweepResults *vs_sweep_results_new(VsSweep *sweep, VsReport *report);
VsSweepResults *vs_sweep_results_ref(VsSweepResults *results);
void vs_sweep_results_unref(VsSweepResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSweepResults, vs_sweep_results_unref)

gboolean vs_sweep_is_measured(const VsSweepResults *results, const VsSweepRun *run);
/* NAN if there is none. A NULL `run` stands for the untranslated renders. */
double vs_sweep_value(const VsSweepResults *results, const VsScoreRow *measure,
                      const VsSweepRun *run);
/* The mean over the seeds that were not steered, with the lowest and the highest. */
VsEstimate vs_sweep_spread(const VsSweepResults *results, const VsScoreRow *measure,
                           const VsSweepGroup *group);
/* Why there is nothing to plot, or NULL. */
char *vs_sweep_lack(const VsSweepResults *results);
/* Such as "73 frames of the validation split". There must be a report. */
char *vs_sweep_frames_text(const VsSweepResults *results);
