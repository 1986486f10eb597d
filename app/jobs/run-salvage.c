#include "app/jobs/run-salvage.h"

#include "app/jobs/job-private.h"
#include "app/jobs/replay.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-copy.h"
#include "app/project/run-model.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "app/project/run-pushes.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsJob *job;
    const char *from, *to;
    int step; /* of the newest whole checkpoint, or 0 */
    VsRunRecord *record;
} Salvage;

static gboolean copy_checkpoints(Salvage *self, GError **error)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(self->from);

    for (guint i = 0; i < steps->len; i++) {
        int step = g_array_index(steps, int, i);
        g_autoptr(GError) cause = NULL;

        vs_job_report(self->job, _("Copying checkpoints"), i, steps->len);
        if (!vs_job_may_continue(self->job, error))
            return FALSE;

        g_autoptr(VsTensorSet) state = vs_checkpoint_read_step(self->from, step, &cause);
        if (!state && !g_error_matches(cause, VS_ERROR, VS_ERROR_BAD_INPUT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (!state) {
            vs_job_note(self->job, _("The checkpoint of step %d is left out. %s"), step,
                        cause->message);
            continue;
        }
        self->step = step;
        if (!vs_checkpoint_write(self->to, state, step, error))
            return FALSE;
    }
    return TRUE;
}

/* Some programs give a copy its full size first, and then fill it. */
static gboolean ends_in_zeros(const char *path)
{
    static const char zeros[4096];
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize size = file ? g_mapped_file_get_length(file) : 0;

    return size > sizeof zeros &&
           memcmp(g_mapped_file_get_contents(file) + size - sizeof zeros, zeros, sizeof zeros) == 0;
}

/* Copies a model file, and removes the copy again unless it is whole. A model has no checksum of
 * its own, but the status may have its `digest`. */
static gboolean copy_model(const Salvage *self, const char *target, const char *digest,
                           gboolean *matches, GError **error)
{
    g_autofree char *name = g_path_get_basename(target);

    if (!vs_run_copy_file(self->from, self->to, name, error))
        return FALSE;

    g_autofree char *found = digest ? vs_file_digest(target, NULL) : NULL;
    g_autoptr(VsTensorSet) model = vs_weights_read(target, NULL);

    *matches = found && g_str_equal(found, digest);
    return *matches || (model && !ends_in_zeros(target)) || vs_file_remove(target, error);
}

/* One that is in doubt is made again from the newest checkpoint, if there is one. `is_final` says
 * whether it is the one that the status means. */
static gboolean salvage_model(const Salvage *self, gboolean *is_final, GError **error)
{
    const VsRunRecord *record = self->record;
    g_autofree char *path = vs_run_model_path(self->to);

    if (!copy_model(self, path, record->model_digest, is_final, error))
        return FALSE;

    gboolean is_whole = g_file_test(path, G_FILE_TEST_EXISTS);
    *is_final |= is_whole && !record->model_digest && record->state == VS_RUN_FINISHED;
    /* In mid-training the model is ahead of the checkpoints. */
    if (self->step == 0 || (*is_final && self->step <= vs_run_reached(record)) ||
        (is_whole && record->state == VS_RUN_TRAINING))
        return TRUE;

    *is_final = self->step == vs_run_reached(record);
    return vs_run_extract_model(record, self->to, self->step, path, error);
}

/* The best model does not say which step it is of, and may have been copied long before the file
 * that does. So its checkpoint is believed first. */
static gboolean salvage_best(const Salvage *self, GError **error)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(self->to);
    g_autoptr(GArray) kept = vs_checkpoint_steps(self->to);
    g_autofree char *path = vs_run_best_model_path(self->to);
    g_autofree char *checkpoint = vs_checkpoint_path(self->to, monitor->best_step);
    gboolean matches = FALSE;

    if (monitor->best_step > 0 && !g_file_test(checkpoint, G_FILE_TEST_EXISTS)) {
        const gboolean came_meanwhile = self->step > 0 && monitor->best_step > self->step;

        if (!came_meanwhile && !copy_model(self, path, NULL, &matches, error))
            return FALSE;
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return TRUE;
        monitor->best_step = 0;
        monitor->best_step = vs_run_monitor_best_of(monitor, kept);
        if (!vs_run_monitor_write(monitor, self->to, error))
            return FALSE;
    }
    return monitor->best_step == 0 ||
           vs_run_extract_model(self->record, self->to, monitor->best_step, path, error);
}

static gboolean salvage_monitoring(const Salvage *self, GError **error)
{
    g_autoptr(JsonObject) monitor = vs_document_read(self->from, VS_RUN_MONITOR, NULL);

    return (!monitor || vs_document_write(monitor, self->to, VS_RUN_MONITOR, error)) &&
           salvage_best(self, error) &&
           vs_run_copy_folder(self->from, self->to, VS_RUN_PUSHES, error);
}

/* Whoever trains the source, nobody trains the copy. */
static void settle_status(const Salvage *self, gboolean has_final_model)
{
    VsRunRecord *record = self->record;
    int reached = vs_run_reached(record);

    record->state = vs_run_true_state(record->state, FALSE);
    if (record->state == VS_RUN_FINISHED && (!has_final_model || self->step > reached))
        record->state = VS_RUN_STOPPED;
    /* Without any checkpoint the recorded step stays, so that a resume does not begin anew. */
    if (self->step > 0)
        record->checkpoint = self->step;
    if (vs_run_reached(record) != reached)
        g_clear_pointer(&record->model_digest, g_free);
    g_set_str(&record->added_from, self->from);
}

static gboolean salvage(Salvage *self, GError **error)
{
    const char *from = self->from, *to = self->to;
    g_autoptr(VsRunRecord) trial = vs_run_record_read(from, error);
    gboolean has_final_model = FALSE;

    /* Read again after the checkpoints, a record that is being written has all their changes. */
    if (!trial || !copy_checkpoints(self, error) ||
        !(self->record = vs_run_record_read(from, error)) ||
        !salvage_model(self, &has_final_model, error))
        return FALSE;
    settle_status(self, has_final_model);
    return vs_run_copy_curves(from, to, G_MAXINT, error) &&
           vs_run_copy_folder(from, to, VS_RUN_PREVIEWS, error) &&
           vs_run_copy_folder(from, to, VS_RUN_ORIGINAL, error) &&
           salvage_monitoring(self, error) && vs_run_record_write(self->record, to, error);
}

VsRunRecord *vs_run_salvage(VsJob *job, const char *from, const char *to, int *checkpoint,
                            GError **error)
{
    Salvage self = {.job = job, .from = from, .to = to};

    if (!salvage(&self, error))
        g_clear_pointer(&self.record, vs_run_record_free);
    *checkpoint = self.step;
    return self.record;
}
