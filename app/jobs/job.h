/* Slow work on a thread of its own. Each kind of job has a constructor, which copies its arguments
 * and does nothing else, and a result, which may be read once the job has succeeded and lasts as
 * long as the job. Nothing declared here waits on the disk or the engine.
 *
 * Signals come in the main context of the thread that started the job:
 *
 *   "progress"  void (VsJob *, gpointer)                   at most ten times a second
 *   "note"      void (VsJob *, const char *text, gpointer) a sentence that the user should see
 *   "finished"  void (VsJob *, gpointer)                   once, and last
 *
 * A started job keeps itself alive until it has finished. */
#pragma once

#include <gio/gio.h>

#define VS_TYPE_JOB (vs_job_get_type())
G_DECLARE_FINAL_TYPE(VsJob, vs_job, VS, JOB, GObject)

typedef struct {
    const char *activity; /* translated, such as "Training"; NULL before the first report */
    guint done, total;    /* `total` is 0 while it is unknown */
    double seconds_left;  /* negative while it is unknown */
} VsProgress;

void vs_job_start(VsJob *self);
/* Asks the job to end soon, with G_IO_ERROR_CANCELLED. Training saves itself and succeeds. */
void vs_job_cancel(VsJob *self);

VsProgress vs_job_progress(VsJob *self);
gboolean vs_job_is_finished(VsJob *self);
/* Why a finished job failed, or NULL if it succeeded. */
const GError *vs_job_error(VsJob *self);

/* Starts the job and turns the thread's main context until it has finished. */
gboolean vs_job_run(VsJob *self, GError **error);

/* A duration for the user, such as "40 s", "12 min", "3 h 5 min" or "9 days". */
char *vs_duration_text(double seconds);
