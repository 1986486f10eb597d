#include "app/jobs/run-salvage.h"

#include "app/jobs/job-private.h"
#include "app/jobs/replay.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-copy.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "app/project/run-pushes.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/train/rewind.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsJob *job;
    const char *from, *to, *earlier;
    VsTensorSet *newest; /* whole checkpoint, or NULL */
    int step;            /* its */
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

        VsTensorSet *state = vs_checkpoint_read_step(self->from, step, &cause);
        if (!state && !g_error_matches(cause, VS_ERROR, VS_ERROR_BAD_INPUT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (!state) {
            vs_job_note(self->job, _("The checkpoint of step %d is left out. %s"), step,
                        cause->message);
            continue;
        }
        g_clear_pointer(&self->newest, vs_tensor_set_free);
        self->newest = state;
        self->step = step;
        if (!vs_checkpoint_write(self->to, state, step, error))
            return FALSE;
    }
    return TRUE;
}

/* Copies a model file and reads the copy, which is removed again if it is not whole. */
static gboolean copy_model(const Salvage *self, const char *target, VsTensorSet **model,
                           GError **error)
{
    g_autofree char *name = g_path_get_basename(target);

    if (!vs_run_copy_file(self->from, self->to, name, error))
        return FALSE;
    *model = vs_weights_read(target, NULL);
    return *model || vs_file_remove(target, error);
}

/* A model has no checksum of its own. Unless the status vouches for it, it takes the weights of the
 * newest checkpoint, if there is one. `is_final` says whether it is the one that the status means.
 */
static gboolean salvage_model(const Salvage *self, gboolean *is_final, GError **error)
{
    const VsRunRecord *record = self->record;
    g_autofree char *path = vs_run_model_path(self->to);
    g_autofree char *older = self->earlier ? vs_run_model_path(self->earlier) : NULL;
    g_autoptr(VsTensorSet) model = NULL;

    if (!copy_model(self, path, &model, error))
        return FALSE;

    g_autofree char *digest = model ? vs_file_digest(path, NULL) : NULL;
    *is_final = model && (record->model_digest ? g_strcmp0(digest, record->model_digest) == 0
                                               : record->state == VS_RUN_FINISHED &&
                                                     self->step < vs_run_total(record));
    if (*is_final && self->step <= vs_run_reached(record))
        return TRUE;
    if (!model && older)
        model = vs_weights_read(older, NULL);
    if (!model || !self->newest || !vs_model_rewind(model, self->newest, NULL))
        return TRUE;
    *is_final = self->step == vs_run_reached(record);
    return vs_weights_write(model, path, error);
}

static gboolean salvage_monitoring(const Salvage *self, GError **error)
{
    g_autoptr(JsonObject) monitor = vs_document_read(self->from, VS_RUN_MONITOR, NULL);
    g_autofree char *best = vs_run_best_model_path(self->to);
    g_autoptr(VsTensorSet) model = NULL;

    return (!monitor || vs_document_write(monitor, self->to, VS_RUN_MONITOR, error)) &&
           copy_model(self, best, &model, error) &&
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
    if (self->newest)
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

VsRunRecord *vs_run_salvage(VsJob *job, const char *from, const char *to, const char *earlier,
                            int *checkpoint, GError **error)
{
    Salvage self = {.job = job, .from = from, .to = to, .earlier = earlier};

    if (!salvage(&self, error))
        g_clear_pointer(&self.record, vs_run_record_free);
    g_clear_pointer(&self.newest, vs_tensor_set_free);
    *checkpoint = self.step;
    return self.record;
}
