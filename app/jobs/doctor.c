#include "app/jobs/doctor.h"

#include "app/jobs/job-private.h"
#include "app/jobs/train.h"
#include "engine/base/error.h"
#include "engine/train/estimate.h"

#include <unistd.h>

typedef struct {
    VsEngine *engine;
    VsDoctorReport report;
    GError *refusal;      /* of the device */
    VsSettings *settings; /* of an estimate */
    double seconds_per_step;
} Check;

static gboolean examine(G_GNUC_UNUSED VsJob *job, gpointer state, GError **error)
{
    Check *check = state;
    VsDoctorReport *report = &check->report;

    report->backend = vs_engine_info(check->engine, NULL, &check->refusal);
    report->gpu_is_owed = g_error_matches(check->refusal, VS_ERROR, VS_ERROR_DEVICE) &&
                          vs_engine_chooses_device(check->engine);
    if (report->gpu_is_owed) {
        g_object_unref(check->engine);
        check->engine = vs_engine_new("cpu", NULL);
        report->backend = vs_engine_info(check->engine, NULL, error);
    } else if (check->refusal) {
        g_propagate_error(error, g_steal_pointer(&check->refusal));
    }
    if (!report->backend)
        return FALSE;
    report->default_preset = vs_default_preset(report->backend);
    report->memory = (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    report->cuda_built = vs_cuda_built();
    report->cuda_reason = check->refusal ? check->refusal->message : report->backend->why_not_cuda;
    return TRUE;
}

static gboolean time_step(VsBackend *backend, gpointer state, GError **error)
{
    Check *check = state;

    return vs_estimate_step_seconds(backend, check->settings, &check->seconds_per_step, error);
}

static gboolean estimate(VsJob *job, gpointer state, GError **error)
{
    return vs_job_may_continue(job, error) &&
           vs_engine_run(((Check *)state)->engine, NULL, time_step, state, error);
}

static void free_check(gpointer state)
{
    Check *check = state;

    g_clear_pointer(&check->settings, vs_settings_free);
    g_clear_error(&check->refusal);
    g_object_unref(check->engine);
    g_free(check);
}

static const VsJobKind doctor_kind = {examine, free_check};
static const VsJobKind estimate_kind = {estimate, free_check};

VsJob *vs_doctor_job_new(VsEngine *engine)
{
    Check *check = g_new0(Check, 1);

    check->engine = g_object_ref(engine);
    return vs_job_new(&doctor_kind, check);
}

const VsDoctorReport *vs_doctor_job_result(VsJob *job)
{
    return &((Check *)vs_job_state(job, &doctor_kind))->report;
}

VsJob *vs_estimate_job_new(VsEngine *engine, const VsSettings *settings)
{
    Check *check = g_new0(Check, 1);

    check->engine = g_object_ref(engine);
    check->settings = vs_settings_copy(settings);
    return vs_job_new(&estimate_kind, check);
}

double vs_estimate_job_result(VsJob *job)
{
    const Check *check = vs_job_state(job, &estimate_kind);

    return check->seconds_per_step * vs_settings_integer(check->settings, "steps");
}
