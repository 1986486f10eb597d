#include "app/jobs/train-setup.h"

#include "app/jobs/clean-frames.h"
#include "app/jobs/default-method.h"
#include "app/jobs/fork.h"
#include "app/jobs/job-private.h"
#include "app/jobs/replay.h"
#include "app/jobs/teamwork.h"
#include "app/jobs/train-settings.h"
#include "app/pretrained/pretrained.h"
#include "app/project/document.h"
#include "app/project/run-control.h"
#include "app/project/run-frames.h"
#include "app/project/run-places.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

const char *vs_default_preset(const VsBackendInfo *backend)
{
    return g_str_equal(backend->device, "cpu") ? "quick" : "paper";
}

void vs_note_damage(VsJob *job, const VsCheckpoint *checkpoint)
{
    for (guint i = 0; i < checkpoint->damage->len; i++)
        vs_job_note(job, _("%s. Using the checkpoint of step %d instead."),
                    (char *)checkpoint->damage->pdata[i], checkpoint->step);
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
    vs_note_damage(job, checkpoint);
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

static gboolean take_lock(VsOpenRun *run, const char *folder, GError **error)
{
    run->lock = vs_run_lock(folder, error);
    return run->lock >= 0 && vs_control_open(folder, error);
}

static gboolean reopen(VsOpenRun *run, VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                       GError **error)
{
    run->folder = vs_run_find(run->project_folder, request->run, error);
    if (!run->folder || !check_trainable(run->folder, error) ||
        (run->writes && !take_lock(run, run->folder, error)))
        return FALSE;
    run->record = vs_run_record_read(run->folder, error);
    if (!run->record)
        return FALSE;
    run->checkpoint = find_checkpoint(job, run->folder, run->record, error);
    return run->checkpoint && change_on_resume(run, request, error) &&
           choose_backend(run, engine, error);
}

static gboolean plan_afresh(VsOpenRun *run, VsJob *job, VsEngine *engine,
                            const VsTrainRequest *request, GError **error)
{
    VsRunRecord *record = run->record = vs_run_record_new();
    VsTrainRequest asked = *request;

    run->backend = vs_engine_info(engine, NULL, error);
    if (!run->backend)
        return FALSE;
    asked.preset = asked.preset ? asked.preset : vs_default_preset(run->backend);
    if (!asked.method)
        asked.method =
            vs_default_method_fetch(job, run->snapshot, asked.preset, asked.settings, error);
    record->settings = asked.method ? vs_train_request_settings(&asked, NULL, error) : NULL;
    run->checkpoint = g_new0(VsCheckpoint, 1);
    if (!record->settings)
        return FALSE;

    const char *network = vs_settings_feature_network(record->settings);
    record->feature_weights = network ? vs_pretrained_identity(network) : NULL;
    return TRUE;
}

/* `origin` is the folder of the run that is forked or replayed, or NULL. */
static gboolean plan(VsOpenRun *run, VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                     const char *origin, GError **error)
{
    gboolean planned = FALSE;

    if (!origin)
        planned = plan_afresh(run, job, engine, request, error);
    else if (request->from)
        planned = vs_fork_plan(run, job, origin, request, error);
    else
        planned = vs_replay_plan(run, origin, request, error);
    if (!planned || (origin && !choose_backend(run, engine, error)))
        return FALSE;

    VsRunRecord *record = run->record;
    record->created = g_get_real_time() / G_USEC_PER_SEC;
    record->lineage.id = g_uuid_string_random();
    record->native_bf16 = run->backend->native_bf16;
    g_set_str(&record->device, run->backend->device);
    g_set_str(&record->precision, run->backend->precision);
    g_set_str(&record->ticket, request->ticket);
    return TRUE;
}

/* `clean` are looked through for the origin's clean frames, and may be NULL. */
static gboolean carry_frames(const VsOpenRun *run, VsJob *job, VsEngine *engine, const char *origin,
                             const VsDataset *clean, const char *folder, GError **error)
{
    VsRunPlaces places = {
        .project_folder = run->project_folder, .snapshot = run->snapshot, .clean = clean};
    gboolean carried = vs_run_places_carry(&places, origin, folder, error);
    g_autofree char *first_missing = places.first_missing;

    if (carried && !clean && places.lacks_only_pseudo_labels) {
        g_autoptr(VsDataset) remade = vs_clean_frames(job, engine, run, NULL, error);

        return remade && carry_frames(run, job, engine, origin, remade, folder, error);
    }
    return carried &&
           (places.missing == 0 || vs_fail(error, VS_ERROR_BAD_INPUT,
                                           _("The project lacks %u of the %u frames that %s "
                                             "learned from, or their masks. The first "
                                             "is “%s”"),
                                           places.missing, places.frames, vs_file_label(origin),
                                           vs_file_label(first_missing)));
}

static gboolean write_frames(const VsOpenRun *run, VsJob *job, VsEngine *engine,
                             const char *clean_folder, const char *origin, const char *folder,
                             GError **error)
{
    g_autofree char *list = origin ? g_build_filename(origin, VS_RUN_FRAMES, NULL) : NULL;
    const gboolean carries =
        list && (run->checkpoint->state || g_file_test(list, G_FILE_TEST_EXISTS));
    g_autoptr(VsDataset) clean = NULL;

    if (list && !carries)
        vs_job_note(job, _("The record lists no frames, so the project’s train split is used."));
    if (clean_folder && carries)
        vs_job_note(job,
                    _("The run learns from the same clean frames as %s. --clean only says where "
                      "they are now."),
                    vs_file_label(origin));
    if (vs_settings_need_clean_frames(run->record->settings) && (clean_folder || !carries) &&
        !(clean = vs_clean_frames(job, engine, run, clean_folder, error)))
        return FALSE;
    return carries ? carry_frames(run, job, engine, origin, clean, folder, error)
                   : vs_run_frames_write(folder, run->project_folder, run->snapshot, clean, error);
}

static gboolean inherit(const VsOpenRun *run, const char *origin, const char *folder,
                        GError **error)
{
    return (run->record->lineage.origin == VS_ORIGIN_FORK
                ? vs_fork_fill(run, origin, folder, error)
                : vs_replay_fill(origin, folder, error)) &&
           vs_file_settle(folder, error);
}

/* The folder appears whole and already locked, so a kill leaves a run that resumes, or none. */
static gboolean write_folder(VsOpenRun *run, VsJob *job, VsEngine *engine,
                             const VsTrainRequest *request, const char *origin, GError **error)
{
    g_autoptr(VsStaging) staging = vs_staging_new(run->folder, error);

    if (!staging)
        return FALSE;

    const char *folder = vs_staging_folder(staging);
    run->is_new = take_lock(run, folder, error) &&
                  write_frames(run, job, engine, request->clean, origin, folder, error) &&
                  (!origin || inherit(run, origin, folder, error)) &&
                  vs_run_record_write(run->record, folder, error) &&
                  vs_staging_publish(staging, VS_RUN_CONFIG, error);
    return run->is_new;
}

static gboolean check_free(const char *folder, GError **error)
{
    return !vs_run_exists(folder) ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The run %s exists, and is never overwritten. Resume it with --resume, or "
                     "choose another name"),
                   vs_file_label(folder));
}

static gboolean create(VsOpenRun *run, VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                       GError **error)
{
    const char *named = request->from ? request->from : request->replay;
    g_autofree char *origin = NULL;

    run->folder = vs_run_folder(run->project_folder, request->run);
    if (!check_trainable(run->folder, error))
        return FALSE;
    /* Planning a fork may ask its parent for a checkpoint, which should not be in vain. */
    if (named && !(check_free(run->folder, error) &&
                   (origin = vs_run_locate(run->project_folder, named, error))))
        return FALSE;
    return plan(run, job, engine, request, origin, error) && check_free(run->folder, error) &&
           write_folder(run, job, engine, request, origin, error);
}

static gboolean check_origin(const VsTrainRequest *request, GError **error)
{
    if (request->from && request->replay)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A run is a fork or a replay: give --from or --replay"));
    return request->from || !request->at ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("--at goes with --from"));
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
                                         : create(run, job, engine, request, error)))
        return FALSE;
    return vs_team_meet(team, error) && (run->writes || reopen(run, job, engine, request, error)) &&
           check_same_start(run, team, error);
}

VsOpenRun *vs_open_run_new(VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                           GError **error)
{
    g_autoptr(VsProject) project =
        vs_run_name_check(request->run, error) && check_origin(request, error)
            ? vs_project_open(request->project, error)
            : NULL;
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
