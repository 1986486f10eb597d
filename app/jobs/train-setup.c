#include "app/jobs/train-setup.h"

#include "app/jobs/job-private.h"
#include "app/jobs/teamwork.h"
#include "app/jobs/train-settings.h"
#include "app/pretrained/pretrained.h"
#include "app/project/document.h"
#include "app/project/run-frames.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

const char *vs_default_preset(const VsBackendInfo *backend)
{
    return g_str_equal(backend->device, "cpu") ? "quick" : "paper";
}

static VsCheckpoint *find_checkpoint(VsJob *job, const char *folder, const VsRunRecord *record,
                                     GError **error)
{
    g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read(folder, error);

    if (!checkpoint)
        return NULL;

    const GPtrArray *damage = checkpoint->damage;
    /* Beginning again would replace a trained model with an untrained one. */
    if (!checkpoint->state && (damage->len > 0 || record->checkpoint > 0)) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no whole checkpoint to go on from: %s"),
                vs_file_label(folder),
                damage->len > 0 ? (char *)damage->pdata[0] : _("they have been removed"));
        return NULL;
    }
    for (guint i = 0; i < damage->len; i++)
        vs_job_note(job, _("%s. Using the checkpoint of step %d instead."),
                    (char *)damage->pdata[i], checkpoint->step);
    return g_steal_pointer(&checkpoint);
}

static gboolean change_on_resume(VsOpenRun *run, const VsTrainRequest *request, GError **error)
{
    g_autoptr(VsSettings) before = vs_run_settings_at(run->record, G_MAXINT);
    g_autoptr(VsSettings) after = vs_resumed_settings(request, before, error);

    return after && vs_run_record_adopt(run->record, run->checkpoint->step, after, error);
}

/* A precision that suited one kind of device can be several times slower on another. */
static gboolean choose_backend(VsOpenRun *run, VsEngine *engine, GError **error)
{
    const VsRunRecord *record = run->record;

    run->backend = vs_engine_info(engine, NULL, error);
    if (run->backend && g_strcmp0(run->backend->device, record->device) == 0 &&
        run->backend->native_bf16 == record->native_bf16)
        run->backend = vs_engine_info(engine, record->precision, error);
    return run->backend != NULL;
}

static gboolean check_trainable(const char *folder, GError **error)
{
    return !vs_run_is_imported(folder) ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The run %s holds another tool’s translations, and cannot be trained. Choose "
                     "another name"),
                   vs_file_label(folder));
}

static gboolean reopen(VsOpenRun *run, VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                       GError **error)
{
    run->folder = vs_run_find(run->project_folder, request->run, error);
    if (!run->folder || !check_trainable(run->folder, error) ||
        (run->writes && (run->lock = vs_run_lock(run->folder, error)) < 0))
        return FALSE;
    run->record = vs_run_record_read(run->folder, error);
    if (!run->record)
        return FALSE;
    run->checkpoint = find_checkpoint(job, run->folder, run->record, error);
    return run->checkpoint && change_on_resume(run, request, error) &&
           choose_backend(run, engine, error);
}

static gboolean plan(VsOpenRun *run, VsEngine *engine, const VsTrainRequest *request,
                     GError **error)
{
    const VsBackendInfo *backend = vs_engine_info(engine, NULL, error);
    VsRunRecord *record = run->record;
    VsTrainRequest asked = *request;

    if (!backend)
        return FALSE;
    run->backend = backend;
    record->device = g_strdup(backend->device);
    record->native_bf16 = backend->native_bf16;
    record->precision = g_strdup(backend->precision);
    asked.preset = asked.preset ? asked.preset : vs_default_preset(backend);
    record->settings = vs_train_request_settings(&asked, NULL, error);
    run->checkpoint = g_new0(VsCheckpoint, 1);
    if (!record->settings)
        return FALSE;

    const char *network = vs_settings_feature_network(record->settings);
    record->feature_weights = network ? vs_pretrained_identity(network) : NULL;
    return TRUE;
}

/* The folder appears whole and already locked, so a kill leaves a run that resumes, or none. */
static gboolean write_folder(VsOpenRun *run, GError **error)
{
    g_autoptr(VsStaging) staging = vs_staging_new(run->folder, error);

    if (!staging)
        return FALSE;

    const char *folder = vs_staging_folder(staging);
    run->lock = vs_run_lock(folder, error);
    run->is_new = run->lock >= 0 &&
                  vs_run_frames_write(folder, run->project_folder, run->snapshot, error) &&
                  vs_run_write_config(run->record, folder, error) &&
                  vs_run_write_changes(run->record, folder, error) &&
                  vs_run_write_status(run->record, folder, error) &&
                  vs_staging_publish(staging, VS_RUN_CONFIG, error);
    return run->is_new;
}

static gboolean create(VsOpenRun *run, VsEngine *engine, const VsTrainRequest *request,
                       GError **error)
{
    run->folder = vs_run_folder(run->project_folder, request->run);
    run->record = vs_run_record_new();
    run->record->created = g_get_real_time() / G_USEC_PER_SEC;
    run->record->lineage.id = g_uuid_string_random();
    run->record->ticket = g_strdup(request->ticket);
    if (!check_trainable(run->folder, error) || !plan(run, engine, request, error))
        return FALSE;
    if (vs_run_exists(run->folder))
        return vs_fail(error, VS_ERROR_FAILED,
                       _("The run %s exists, and is never overwritten. Resume it with --resume, or "
                         "choose another name"),
                       vs_file_label(run->folder));
    return write_folder(run, error);
}

static gboolean check_same_start(const VsOpenRun *run, const VsTeam *team, GError **error)
{
    g_autoptr(JsonObject) start = json_object_new();

    vs_run_record_describe(run->record, start);
    json_object_set_string_member(start, "checkpoint", vs_checkpoint_checksum(run->checkpoint));

    g_autofree char *text = vs_json_print(start);
    return vs_team_check_same_device(team, run->backend, error) &&
           vs_team_check_same(team,
                              _("They would begin from different checkpoints or settings. Give all "
                                "the same options and file system."),
                              text, error);
}

static gboolean open_in_turn(VsOpenRun *run, VsJob *job, VsEngine *engine,
                             const VsTrainRequest *request, GError **error)
{
    const VsTeam *team = vs_engine_team(engine);

    if (run->writes && !(request->resume ? reopen(run, job, engine, request, error)
                                         : create(run, engine, request, error)))
        return FALSE;
    return vs_team_meet(team, error) && (run->writes || reopen(run, job, engine, request, error)) &&
           check_same_start(run, team, error);
}

VsOpenRun *vs_open_run_new(VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                           GError **error)
{
    g_autoptr(VsProject) project =
        vs_run_name_check(request->run, error) ? vs_project_open(request->project, error) : NULL;
    g_autoptr(VsProjectSnapshot) snapshot = project ? vs_project_snapshot(project, error) : NULL;

    if (!snapshot)
        return NULL;

    VsOpenRun *run = g_new0(VsOpenRun, 1);
    run->project_folder = g_strdup(vs_project_folder(project));
    run->snapshot = vs_project_snapshot_ref(snapshot);
    run->lock = -1;
    run->writes = vs_engine_team(engine)->rank == 0;
    if (open_in_turn(run, job, engine, request, error))
        return run;
    if (run->is_new)
        vs_file_remove(run->folder, NULL);
    vs_open_run_free(run);
    return NULL;
}

void vs_open_run_free(VsOpenRun *run)
{
    if (run->lock >= 0)
        close(run->lock);
    g_clear_pointer(&run->snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&run->record, vs_run_record_free);
    g_clear_pointer(&run->checkpoint, vs_checkpoint_free);
    g_free(run->project_folder);
    g_free(run->folder);
    g_free(run);
}
