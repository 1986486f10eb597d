#include "app/jobs/fork.h"

#include "app/jobs/job-private.h"
#include "app/jobs/steer.h"
#include "app/jobs/train-settings.h"
#include "app/project/run-copy.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "app/project/run-pushes.h"
#include "app/project/run-steps.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { NEWEST = 0, ATTEMPTS = 3 };

/* A run that ends before it can answer has saved its last step anyway. */
static gboolean ask_for_checkpoint(VsJob *job, const char *parent, GError **error)
{
    g_autoptr(VsOrder) order = vs_order_new(VS_ACTION_SAVE);
    g_autoptr(GError) cause = NULL;

    if (vs_steer(job, parent, order, VS_STEER_PATIENCE, &cause) >= 0 ||
        g_error_matches(cause, VS_ERROR, VS_ERROR_INVALID_SETTING) || !vs_run_is_locked(parent))
        return vs_job_may_continue(job, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static gboolean choose_step(VsJob *job, const char *parent, const char *at, int *step,
                            GError **error)
{
    guint64 number = 0;

    *step = NEWEST;
    if (!at || g_ascii_strcasecmp(at, "newest") == 0)
        return TRUE;
    if (g_ascii_strcasecmp(at, "now") == 0)
        return ask_for_checkpoint(job, parent, error);
    if (g_ascii_strcasecmp(at, "best") == 0) {
        g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(parent);

        *step = monitor->best_step;
        return *step > 0 || vs_fail(error, VS_ERROR_BAD_INPUT,
                                    _("%s has no best checkpoint, since no step of it was tracked"),
                                    vs_file_label(parent));
    }
    if (!g_ascii_string_to_unsigned(at, 10, 1, G_MAXINT, &number, NULL))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A fork begins at a checkpoint’s step, or at best, now or newest, not at "
                         "“%s”"),
                       vs_file_label(at));
    *step = (int)number;
    return TRUE;
}

static VsCheckpoint *read_step(const char *parent, int step, GError **error)
{
    g_autofree char *path = vs_checkpoint_path(parent, step);

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GArray) steps = vs_checkpoint_steps(parent);
        g_autofree char *list = vs_steps_text(steps);

        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no checkpoint of step %d. It has these: %s"),
                vs_file_label(parent), step, steps->len > 0 ? list : _("none"));
        return NULL;
    }

    VsCheckpoint checkpoint = {.state = vs_checkpoint_read_step(parent, step, error), .step = step};
    return checkpoint.state ? g_memdup2(&checkpoint, sizeof checkpoint) : NULL;
}

/* A parent that is training may thin out the checkpoints that were just listed. */
static VsCheckpoint *read_newest(VsJob *job, const char *parent, GError **error)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read(parent, error);
        gboolean held = vs_run_is_locked(parent);

        if (!checkpoint)
            return NULL;

        const GPtrArray *damage = checkpoint->damage;
        if (damage->len > 0 && held && attempt < ATTEMPTS)
            continue;
        if (checkpoint->state) {
            vs_note_damage(job, checkpoint);
            return g_steal_pointer(&checkpoint);
        }

        const char *advice = held ? _("none is saved yet, but --at now asks it for one")
                                  : _("it has none at all, but --replay trains it again");
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no whole checkpoint to fork from: %s"),
                vs_file_label(parent), damage->len > 0 ? (char *)damage->pdata[0] : advice);
        return NULL;
    }
}

static gboolean check_has_effect(const VsSettings *before, const VsSettings *after, int step,
                                 GError **error)
{
    g_autoptr(GArray) changes = vs_settings_differences(before, after);

    for (guint i = 0; vs_settings_integer(after, "steps") == step && i < changes->len; i++) {
        const char *name = g_array_index(changes, VsDifference, i).name;

        if (!g_str_equal(name, "steps") && !vs_setting_only_observes(name))
            return vs_fail(
                error, VS_ERROR_INVALID_SETTING,
                _("The fork begins at step %d, which is its total too, so %s would have "
                  "no effect. Give a higher --steps, or an earlier checkpoint with --at"),
                step, name);
    }
    return TRUE;
}

gboolean vs_fork_plan(VsOpenRun *run, VsJob *job, const char *parent, const VsTrainRequest *request,
                      GError **error)
{
    int step = NEWEST;

    if (!choose_step(job, parent, request->at, &step, error))
        return FALSE;
    run->checkpoint =
        step == NEWEST ? read_newest(job, parent, error) : read_step(parent, step, error);
    /* Read after the checkpoint, the record has every change before that. */
    run->record = run->checkpoint ? vs_run_record_read(parent, error) : NULL;
    if (!run->record)
        return FALSE;
    step = run->checkpoint->step;

    guint changes = run->record->changes->len;
    vs_run_record_cut(run->record, step);
    vs_run_record_descend(run->record, parent, VS_ORIGIN_FORK, step);
    vs_run_record_learn_engine(run->record, run->checkpoint->state);

    g_autoptr(VsSettings) before = vs_run_settings_at(run->record, step);
    g_autoptr(VsSettings) after = vs_train_request_settings(request, before, error);
    guint left = changes - run->record->changes->len;

    if (!after || !vs_run_record_adopt(run->record, step, after, error) ||
        !check_has_effect(before, after, step, error))
        return FALSE;
    vs_job_note(job, _("Forking %s at step %d."), run->record->lineage.parent, step);
    if (left > 0)
        vs_job_note(job,
                    g_dngettext(GETTEXT_PACKAGE, "Its %u later change is not taken over.",
                                "Its %u later changes are not taken over.", left),
                    left);
    if (vs_settings_integer(after, "steps") == step)
        vs_job_note(job, _("That is the fork’s total too. A higher --steps extends it."));
    return TRUE;
}

gboolean vs_fork_fill(const VsOpenRun *run, const char *parent, const char *folder, GError **error)
{
    int step = run->checkpoint->step;

    return vs_run_copy_curves(parent, folder, step, error) &&
           vs_run_copy_folder(parent, folder, VS_RUN_PREVIEWS, error) &&
           vs_previews_remove_after(folder, step, error) &&
           vs_run_copy_folder(parent, folder, VS_RUN_PUSHES, error) &&
           vs_pushes_remove_after(folder, step, error) &&
           vs_run_monitor_inherit(parent, folder, step, error) &&
           vs_checkpoint_write(folder, run->checkpoint->state, step, error);
}
