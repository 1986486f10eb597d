#include "app/jobs/steer.h"

#include "app/jobs/job-private.h"
#include "app/project/run-record.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LOOK_MICROSECONDS = 20000, LOOKS_AT_LEAVER = 500 };

typedef struct {
    char *folder;
    VsOrder *order;
    double patience;
    int step;
} Steer;

static gboolean fail_as_idle(const char *folder, GError **error)
{
    return vs_fail(error, VS_ERROR_FAILED,
                   _("Nobody is training %s now. To go on with it, use “train --resume”, which "
                     "takes --set too"),
                   vs_file_label(folder));
}

static gboolean await_answer(VsJob *job, const char *folder, const char *id, double patience,
                             VsOrderAnswer *answer, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(patience * G_USEC_PER_SEC);

    for (;; g_usleep(LOOK_MICROSECONDS)) {
        /* In this order, so that an answer that comes in between is not missed. */
        gboolean held = vs_run_is_locked(folder), open = vs_control_is_open(folder, id);

        if (vs_control_collect(folder, id, answer))
            return TRUE;
        if (!held || !vs_job_may_continue(job, NULL)) {
            vs_control_withdraw(folder, id);
            return vs_job_may_continue(job, error) && fail_as_idle(folder, error);
        }
        /* Another machine's answer may take a while to show on a shared disk. */
        if (g_get_monotonic_time() > deadline && (!open || vs_control_withdraw(folder, id)))
            return vs_fail(error, VS_ERROR_FAILED,
                           open ? _("%s did not take the request within %g s, so it is withdrawn. "
                                    "The run may be starting, suspended, or of an older version")
                                : _("%s gave no answer within %g s. It may have been restarted"),
                           vs_file_label(folder), patience);
    }
}

int vs_steer(VsJob *job, const char *run_folder, const VsOrder *order, double patience,
             GError **error)
{
    VsOrderAnswer answer = {0};
    g_autofree char *id = vs_run_is_locked(run_folder) || fail_as_idle(run_folder, error)
                              ? vs_control_send(run_folder, order, error)
                              : NULL;

    vs_job_report(job, _("Waiting for the run"), 0, 0);
    if (!id || !await_answer(job, run_folder, id, patience, &answer, error))
        return -1;
    if (answer.refusal) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, "%s", answer.refusal);
        g_free(answer.refusal);
        return -1;
    }
    /* So that a resume can follow at once. */
    for (int look = 0;
         order->action == VS_ACTION_STOP && look < LOOKS_AT_LEAVER && vs_run_is_locked(run_folder);
         look++)
        g_usleep(LOOK_MICROSECONDS);
    return answer.step;
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Steer *steer = state;

    steer->step = vs_steer(job, steer->folder, steer->order, steer->patience, error);
    return steer->step >= 0;
}

static void free_steer(gpointer state)
{
    Steer *steer = state;

    vs_order_free(steer->order);
    g_free(steer->folder);
    g_free(steer);
}

static const VsJobKind kind = {run_job, free_steer};

VsJob *vs_steer_job_new(const char *run_folder, const VsOrder *order, double patience)
{
    Steer *steer = g_new(Steer, 1);

    *steer = (Steer){g_strdup(run_folder), vs_order_new(order->action), patience, 0};
    for (guint i = 0; i < order->changes->len; i++) {
        const VsChange *change = order->changes->pdata[i];
        g_ptr_array_add(steer->order->changes, vs_change_new(0, change->name, change->text));
    }
    return vs_job_new(&kind, steer);
}

int vs_steer_job_step(VsJob *job)
{
    return ((Steer *)vs_job_state(job, &kind))->step;
}
