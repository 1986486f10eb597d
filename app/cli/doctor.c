#include "app/jobs/doctor.h"
#include "app/jobs/default-method.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"

#include <glib/gi18n-lib.h>

static gboolean wants_estimate;

static const GOptionEntry options[] = {
    VS_FLAG("estimate", &wants_estimate, N_("Also time how long each preset would train here")),
    G_OPTION_ENTRY_NULL,
};

static void describe(VsCall *call, const VsDoctorReport *report)
{
    const VsBackendInfo *backend = report->backend;
    g_autofree char *memory = g_format_size(report->memory);

    json_object_set_string_member(call->json, "version", VS_VERSION);
    json_object_set_string_member(call->json, "device", backend->device);
    json_object_set_string_member(call->json, "precision", backend->precision);
    json_object_set_string_member(call->json, "details", backend->details);
    json_object_set_int_member(call->json, "threads", backend->threads);
    json_object_set_boolean_member(call->json, "native_bf16", backend->native_bf16);
    json_object_set_int_member(call->json, "memory", (gint64)report->memory);
    json_object_set_string_member(call->json, "default_preset", report->default_preset);

    JsonObject *cuda = vs_json_add_object(call->json, "cuda");
    json_object_set_boolean_member(cuda, "built", report->cuda_built);
    json_object_set_string_member(cuda, "reason", report->cuda_reason ? report->cuda_reason : "");
    json_object_set_boolean_member(cuda, "owed", report->gpu_is_owed);

    vs_say(call, "Verisim %s", VS_VERSION);
    vs_say(call, _("Device: %s (%s)"), backend->device, backend->details);
    vs_say(call, _("Threads: %d"), backend->threads);
    vs_say(call, _("Memory: %s"), memory);
    vs_say(call,
           backend->native_bf16 ? _("Precision: %s")
                                : _("Precision: %s (this device has no fast bf16 instructions)"),
           backend->precision);
    if (report->cuda_reason)
        vs_say(call, _("CUDA is not used: %s"), report->cuda_reason);
    vs_say(call, _("Default preset: %s"), report->default_preset);
}

static gboolean estimate(VsCall *call, const char *preset, JsonObject *seconds, GError **error)
{
    g_autoptr(VsSettings) settings =
        vs_settings_new(vs_default_method_for_masks(preset), preset, NULL);
    g_autoptr(VsJob) job = vs_estimate_job_new(call->engine, settings);

    if (!vs_terminal_run(job, error))
        return FALSE;

    g_autofree char *duration = vs_duration_text(vs_estimate_job_result(job));
    json_object_set_double_member(seconds, preset, vs_estimate_job_result(job));
    vs_say(call, _("The %s preset would train for about %s."), preset, duration);
    return TRUE;
}

static gboolean run(VsCall *call, GError **error)
{
    g_autoptr(VsJob) job = vs_doctor_job_new(call->engine);

    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_doctor_job_result(job));
    if (!wants_estimate)
        return TRUE;

    JsonObject *seconds = vs_json_add_object(call->json, "estimated_seconds");
    return estimate(call, "quick", seconds, error) && estimate(call, "paper", seconds, error);
}

const VsCommand vs_doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = N_("Says what this machine can use, and why not"),
    .options = options,
    .computes = TRUE,
    .run = run,
};
