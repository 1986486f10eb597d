#include "app/queue/admit.h"

#include "app/jobs/default-method.h"
#include "app/jobs/train-settings.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-monitor.h"
#include "app/project/run-record.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static VsRunRecord *read_trainable(const char *folder, GError **error)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, error);

    if (!record || record->settings)
        return g_steal_pointer(&record);
    vs_fail(error, VS_ERROR_FAILED, _("The run %s holds another tool’s translations"),
            vs_file_label(folder));
    return NULL;
}

/* Those that a run will end with, whether it has begun or only waits in an entry before `limit`. */
static VsSettings *final_settings(const VsQueue *queue, const char *origin, gint64 limit,
                                  GError **error)
{
    g_autofree char *folder = vs_origin_folder(queue->project_folder, origin);
    const VsEntry *entry = vs_queue_find(queue, origin);
    const gboolean queued = entry && entry->number < limit && vs_entry_is_pending(entry);
    const VsTrainRequest request = queued ? vs_entry_request(entry, NULL) : (VsTrainRequest){0};

    if (queued && !entry->resume && !vs_run_exists(folder)) {
        const char *older = vs_entry_origin(entry);
        g_autoptr(VsSettings) parent =
            older ? final_settings(queue, older, entry->number, error) : NULL;

        return older && !parent ? NULL : vs_train_request_settings(&request, parent, error);
    }

    g_autofree char *found = g_path_is_absolute(origin)
                                 ? g_strdup(origin)
                                 : vs_run_find(queue->project_folder, origin, error);
    g_autoptr(VsRunRecord) record = found ? read_trainable(found, error) : NULL;
    g_autoptr(VsSettings) settings = record ? vs_run_settings_at(record, G_MAXINT) : NULL;

    return settings && request.resume ? vs_resumed_settings(&request, settings, error)
                                      : g_steal_pointer(&settings);
}

/* The worker may have another working folder. */
static char *lasting_origin(const VsQueue *queue, const char *origin)
{
    g_autofree char *path = g_canonicalize_filename(origin, NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *own = vs_run_folder(queue->project_folder, name);
    const gboolean is_name =
        vs_run_name_check(origin, NULL) &&
        (vs_queue_find(queue, origin) || vs_run_exists(own) || !vs_run_exists(path));

    return g_strdup(is_name || g_str_equal(path, own) ? name : path);
}

static gboolean has_step(const GArray *steps, int step)
{
    for (guint i = 0; i < steps->len; i++) {
        if (g_array_index(steps, int, i) == step)
            return TRUE;
    }
    return FALSE;
}

static gboolean find_step(VsSource *source, const char *folder, const char *at, GError **error)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(folder);
    const int total = vs_settings_integer(source->settings, "steps");
    const int every = vs_settings_integer(source->settings, "checkpoint_every");
    guint64 number = 0;

    if (g_ascii_string_to_unsigned(at, 10, 1, total, &number, NULL)) {
        const gboolean will_save = (int)number == total || number % every == 0;

        source->step = (int)number;
        source->awaited &= will_save && !has_step(steps, source->step);
    } else if (g_ascii_strcasecmp(at, "best") == 0) {
        g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(folder);

        source->step = source->awaited ? -1 : monitor->best_step;
    } else if (g_ascii_strcasecmp(at, "newest") == 0) {
        const int newest = steps->len > 0 ? g_array_index(steps, int, steps->len - 1) : 0;

        source->step = source->awaited ? total : newest;
    } else {
        return vs_fail(
            error, VS_ERROR_INVALID_SETTING,
            _("A queued fork begins at best, newest, or a step up to %d, and not at “%s”"), total,
            vs_file_label(at));
    }
    return source->awaited || has_step(steps, source->step) ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("The run %s has no checkpoint “%s” to fork from"),
                   vs_file_label(source->origin), at);
}

static VsSource *source_new(const VsQueue *queue, const char *typed, GError **error)
{
    g_autofree char *origin = lasting_origin(queue, typed);
    g_autofree char *folder = vs_origin_folder(queue->project_folder, origin);
    const VsEntry *entry = vs_queue_find(queue, origin);
    VsSettings *settings = final_settings(queue, origin, G_MAXINT64, error);

    if (!settings)
        return NULL;

    const VsSource source = {.origin = g_steal_pointer(&origin),
                             .settings = settings,
                             .awaited =
                                 (entry && vs_entry_is_pending(entry)) || vs_run_is_locked(folder)};

    return g_memdup2(&source, sizeof source);
}

VsSource *vs_source_find(const VsQueue *queue, const char *origin, const char *at, GError **error)
{
    g_autoptr(VsSource) source = source_new(queue, origin, error);
    g_autofree char *folder =
        source ? vs_origin_folder(queue->project_folder, source->origin) : NULL;

    if (!source || !find_step(source, folder, at ? at : "newest", error))
        return NULL;

    g_autoptr(VsRunRecord) record = source->awaited ? NULL : vs_run_record_read(folder, NULL);

    if (record) {
        vs_settings_free(source->settings);
        source->settings = vs_run_settings_at(record, source->step);
    }
    return g_steal_pointer(&source);
}

void vs_source_free(VsSource *source)
{
    g_clear_pointer(&source->settings, vs_settings_free);
    g_free(source->origin);
    g_free(source);
}

static gboolean check_resume(const VsQueue *queue, VsEntry *entry, const VsTrainRequest *request,
                             GError **error)
{
    g_autofree char *folder = vs_run_find(queue->project_folder, entry->run, error);
    g_autoptr(VsRunRecord) record = folder ? read_trainable(folder, error) : NULL;
    g_autoptr(VsSettings) before = record ? vs_run_settings_at(record, G_MAXINT) : NULL;
    g_autoptr(VsSettings) after = before ? vs_resumed_settings(request, before, error) : NULL;

    if (!after)
        return FALSE;
    if (record->ticket)
        g_set_str(&entry->ticket, record->ticket);
    return vs_settings_integer(after, "steps") >= record->checkpoint ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The run has done %d steps already, so its total cannot be %d"),
                   record->checkpoint, vs_settings_integer(after, "steps"));
}

static gboolean check_fork(const VsQueue *queue, VsEntry *entry, const VsTrainRequest *request,
                           GError **error)
{
    g_autoptr(VsSource) source = vs_source_find(queue, request->from, request->at, error);
    g_autoptr(VsSettings) settings =
        source ? vs_train_request_settings(request, source->settings, error) : NULL;

    if (!settings)
        return FALSE;
    g_set_str(&entry->from, source->origin);
    entry->awaits_origin = source->awaited;
    return vs_settings_integer(settings, "steps") > source->step ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The fork begins at step %d, so it has none left to train. Give it a higher "
                     "total of steps"),
                   source->step);
}

static gboolean check_replay(const VsQueue *queue, VsEntry *entry, const VsTrainRequest *request,
                             GError **error)
{
    if (entry->from)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A run is a fork or a replay: give --from or --replay"));

    g_autoptr(VsSource) source = source_new(queue, entry->replay, error);
    g_autoptr(VsSettings) settings =
        source ? vs_replayed_settings(request, source->settings, error) : NULL;

    if (!settings)
        return FALSE;
    g_set_str(&entry->replay, source->origin);
    entry->awaits_origin = source->awaited;
    return TRUE;
}

static gboolean check_new(const VsQueue *queue, VsEntry *entry, const VsTrainRequest *request,
                          GError **error)
{
    g_autofree char *folder = vs_run_folder(queue->project_folder, entry->run);

    if (vs_run_exists(folder))
        return vs_fail(error, VS_ERROR_FAILED,
                       _("The run %s exists, and is never overwritten. Choose another name"),
                       entry->run);
    if (entry->at && !entry->from)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("--at needs --from RUN"));
    if (entry->replay)
        return check_replay(queue, entry, request, error);
    if (entry->from)
        return check_fork(queue, entry, request, error);

    g_autoptr(VsSettings) settings = vs_train_request_settings(request, NULL, error);

    if (settings)
        g_set_str(&entry->method, vs_settings_method(settings));
    return settings != NULL;
}

VsEntry *vs_queue_admit(VsQueue *queue, const VsTrainRequest *request, GError **error)
{
    g_autoptr(VsEntry) entry = vs_entry_new(request);

    if (!vs_run_name_check(request->run, error) ||
        !(request->resume ? check_resume : check_new)(queue, entry, request, error) ||
        !vs_queue_append(queue, g_steal_pointer(&entry), error))
        return NULL;
    return vs_queue_find(queue, request->run);
}

gboolean vs_choose_defaults(VsJob *job, VsEngine *engine, VsProject *project,
                            const char *const *assignments, char **preset, char **method,
                            GError **error)
{
    const VsBackendInfo *backend = *preset ? NULL : vs_engine_info(engine, NULL, error);

    if (backend)
        *preset = g_strdup(vs_default_preset(backend));
    if (!*preset || *method)
        return *preset != NULL;

    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, error);

    *method = snapshot
                  ? g_strdup(vs_default_method_fetch(job, snapshot, *preset, assignments, error))
                  : NULL;
    return *method != NULL;
}
