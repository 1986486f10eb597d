/* What a kind of job is made of. Only app/jobs includes this. */
#pragma once

#include "app/datasets/scan.h"
#include "app/jobs/job.h"
#include "engine/backends/team.h"

typedef struct {
    gboolean (*run)(VsJob *job, gpointer state, GError **error); /* on the job's thread */
    GDestroyNotify free_state;
} VsJobKind;

/* Takes over `state`. */
VsJob *vs_job_new(const VsJobKind *kind, gpointer state);
gpointer vs_job_state(VsJob *self, const VsJobKind *kind);

/* The rest may be called from any thread. */

/* `activity` is static. Time left follows from the pace since the activity or the total changed. */
void vs_job_report(VsJob *self, const char *activity, guint done, guint total);
void vs_job_note(VsJob *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
GCancellable *vs_job_cancellable(VsJob *self);
/* Fails if the job has been cancelled. */
gboolean vs_job_may_continue(VsJob *self, GError **error);
VsScanMonitor vs_job_scan_monitor(VsJob *self);

typedef struct {
    const char *activity;
    guint count, threads;
    gboolean (*work)(guint index, gpointer data, GError **error);
    gpointer data;
} VsJobItems;

/* Shares the items out among the ranks and their threads, and reports progress. Ends early, on all
 * ranks, at the first failure or when the job is cancelled. */
gboolean vs_job_spread(VsJob *self, const VsTeam *team, const VsJobItems *items, GError **error);
