#include "app/jobs/add-run.h"

#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "app/jobs/run-salvage.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-copy.h"
#include "app/project/run-curves.h"
#include "app/project/run-monitor.h"
#include "app/project/run-places.h"
#include "app/project/run-previews.h"
#include "app/project/run-pushes.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

typedef struct {
    char *project, *source;
    VsAddedRun result;

    VsJob *job;
    char *from, *to; /* real paths */
} Addition;

static gboolean find_folders(Addition *self, const char *project, GError **error)
{
    g_autofree char *absolute = vs_path_absolute(self->source);

    if (!vs_run_exists(self->source))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is not a run’s folder: it has no %s"),
                       vs_file_label(self->source), VS_RUN_CONFIG);
    if (vs_run_is_imported(self->source))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s only lists another tool’s translations. Add those with --translated"),
                       vs_file_label(self->source));
    if (!self->result.name)
        self->result.name = g_path_get_basename(absolute);
    if (!vs_run_name_check(self->result.name, error))
        return FALSE;

    g_autofree char *runs = vs_run_folder(project, "");
    g_autofree char *real_runs = vs_path_real(runs);
    g_autofree char *target = g_build_filename(real_runs, self->result.name, NULL);

    self->from = vs_path_real(self->source);
    self->to = vs_path_real(target);
    return (!vs_path_is_within(self->to, self->from) && !vs_path_is_within(self->from, self->to)) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s is where the run would go, and is never changed. Keep the copy outside "
                     "the project, or give another name with --run"),
                   vs_file_label(self->source));
}

static gboolean check_same_run(const Addition *self, const VsRunRecord *here, GError **error)
{
    g_autoptr(VsRunRecord) there = vs_run_record_read(self->from, error);

    return there && ((here->settings && g_str_equal(here->lineage.id, there->lineage.id)) ||
                     vs_fail(error, VS_ERROR_FAILED,
                             _("The project has a different run named %s, which is never "
                               "overwritten. Give another name with --run"),
                             self->result.name));
}

/* A run that was killed may have a checkpoint that its status does not know of. */
static int progress_of(const VsRunRecord *record, const char *folder)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(folder);

    return MAX(vs_run_reached(record),
               steps->len > 0 ? g_array_index(steps, int, steps->len - 1) : 0);
}

static gboolean goes_the_same_way(const Addition *self, const VsRunRecord *here,
                                  const VsRunRecord *copy, const char *staged)
{
    int local = progress_of(here, self->to);

    return vs_run_same_changes(here, copy, local) &&
           !vs_curves_first_difference(self->to, staged, local, NULL);
}

static gboolean check_nothing_is_lost(const Addition *self, const VsRunRecord *here,
                                      const VsRunRecord *copy, const char *staged, GError **error)
{
    g_autofree char *model = vs_run_model_path(staged);
    gboolean has_weights = self->result.checkpoint > 0 || g_file_test(model, G_FILE_TEST_EXISTS);
    g_autofree char *own_model = vs_run_model_path(self->to);
    int local = progress_of(here, self->to);
    int arrived =
        has_weights || !g_file_test(own_model, G_FILE_TEST_EXISTS) ? vs_run_reached(copy) : 0;

    if (local > arrived)
        return vs_fail(error, VS_ERROR_FAILED,
                       _("The run %s is at step %d here, and the copy is whole only up to step %d. "
                         "Copy it again, or give another name with --run"),
                       self->result.name, local, arrived);
    /* What was only brought in can be had again. */
    return here->added_from || goes_the_same_way(self, here, copy, staged) ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The run %s was trained on here, and the copy has gone another way. Give "
                     "another name with --run to keep both"),
                   self->result.name);
}

static gboolean place_frames(Addition *self, VsProject *project, const char *staged, GError **error)
{
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, error);
    VsRunPlaces places = {.project_folder = vs_project_folder(project), .snapshot = snapshot};
    gboolean carried = snapshot && vs_run_places_carry(&places, self->from, staged, error);
    g_autofree char *first_missing = places.first_missing;

    self->result.frames = places.frames;
    self->result.missing_frames = places.missing;
    if (carried && places.missing > 0)
        vs_job_note(self->job,
                    _("The project lacks %u of the %u frames that the run learns from, such as %s. "
                      "To resume, fork or replay it, add them and then the run again."),
                    places.missing, places.frames, vs_file_label(first_missing));
    if (carried && places.tested > 0)
        vs_job_note(self->job,
                    _("Of the frames that the run learns from, this project’s test split has %u."),
                    places.tested);
    return carried;
}

/* Moves a file, or those of a folder, over the ones that are there. */
static gboolean move_in(const char *staged, const char *target, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(staged, name, NULL);
    g_autofree char *to = g_build_filename(target, name, NULL);

    if (!g_file_test(from, G_FILE_TEST_IS_DIR))
        return vs_file_rename(from, to, error);

    g_auto(GStrv) names = vs_folder_names(from);
    gboolean going = vs_file_make_folder(to, error);

    for (char **each = names; going && *each; each++)
        going = move_in(from, to, *each, error);
    return going;
}

/* Lists the steps' files that only the run here has. */
static void list_outdated(const Addition *self, const char *copy, const char *name,
                          GPtrArray *paths)
{
    g_autofree char *folder = g_build_filename(self->to, name, NULL);
    g_autofree char *source = g_build_filename(copy, name, NULL);
    g_auto(GStrv) here = vs_folder_names(folder);
    g_auto(GStrv) there = vs_folder_names(source);

    for (char **file = here; *there && *file; file++)
        if (g_str_has_prefix(*file, "step-") && !g_strv_contains((const char *const *)there, *file))
            g_ptr_array_add(paths, g_build_filename(folder, *file, NULL));
}

/* Curves that were cut short on the way do not replace the steps that are saved here. */
static gboolean keep_longer_curves(const Addition *self, const VsRunRecord *here,
                                   const char *staged, GError **error)
{
    g_autoptr(VsCurveTable) arrived = vs_curve_table_read(staged);
    int local = progress_of(here, self->to);

    return arrived->steps >= local || vs_run_copy_curves(self->to, staged, local, error);
}

/* In an order after any part of which the run can be resumed: changes come before the checkpoints
 * that follow them, and nothing is removed before all has arrived. */
static gboolean refresh(const Addition *self, const VsRunRecord *here, const VsRunRecord *copy,
                        const char *staged, GError **error)
{
    g_autoptr(GPtrArray) outdated = g_ptr_array_new_with_free_func(g_free);

    list_outdated(self, self->from, VS_RUN_PREVIEWS, outdated);
    list_outdated(self, self->from, VS_RUN_PUSHES, outdated);
    /* Otherwise they stay, since people copy only the checkpoints that they need. */
    if (!goes_the_same_way(self, here, copy, staged))
        list_outdated(self, staged, "checkpoints", outdated);

    gboolean going = move_in(staged, self->to, VS_RUN_CHANGES, error) &&
                     move_in(staged, self->to, VS_RUN_CURVES, error);
    g_auto(GStrv) names = vs_folder_names(staged);

    for (char **name = names; going && *name; name++)
        going = g_str_equal(*name, VS_RUN_STATUS) || move_in(staged, self->to, *name, error);
    going = going && move_in(staged, self->to, VS_RUN_STATUS, error);
    for (guint i = 0; going && i < outdated->len; i++)
        going = vs_file_remove(outdated->pdata[i], error);

    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(self->to);
    g_autoptr(VsSettings) settings = vs_run_settings_at(copy, G_MAXINT);

    return going && vs_run_monitor_thin(monitor, self->to, settings, error);
}

static void describe(Addition *self, const VsRunRecord *record)
{
    g_autoptr(VsCurveReader) reader = vs_curve_reader_new(self->to);
    g_autoptr(VsCurves) curves = vs_curve_reader_read(reader);
    g_autofree char *model = vs_run_model_path(self->to);

    self->result.state = record->state;
    self->result.steps_done = MAX(curves->steps, vs_run_reached(record));
    self->result.steps = vs_run_total(record);
    self->result.has_model = g_file_test(model, G_FILE_TEST_EXISTS);
    if (!self->result.has_model)
        vs_job_note(self->job, _("The copy has no whole model or checkpoint yet."));
}

/* `here` is the record of the run that is refreshed, or NULL. */
static gboolean bring_in(Addition *self, VsProject *project, const VsRunRecord *here,
                         GError **error)
{
    g_autofree char *parent = g_path_get_dirname(self->to);
    g_autofree char *aside = g_strconcat(parent, "/.", self->result.name, NULL);
    g_autoptr(VsStaging) staging = vs_staging_new(here ? aside : self->to, error);

    if (!staging)
        return FALSE;

    const char *staged = vs_staging_folder(staging);
    g_autoptr(VsRunRecord) copy =
        place_frames(self, project, staged, error)
            ? vs_run_salvage(self->job, self->from, staged, &self->result.checkpoint, error)
            : NULL;

    if (!copy ||
        (here && !(check_nothing_is_lost(self, here, copy, staged, error) &&
                   keep_longer_curves(self, here, staged, error))) ||
        !vs_file_settle(staged, error) || !vs_job_may_continue(self->job, error) ||
        !(here ? refresh(self, here, copy, staged, error)
               : vs_staging_publish(staging, VS_RUN_CONFIG, error)))
        return FALSE;
    describe(self, copy);
    return TRUE;
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Addition *self = state;
    g_autoptr(VsProject) project = vs_project_open(self->project, error);

    self->job = job;
    if (!project || !find_folders(self, vs_project_folder(project), error))
        return FALSE;
    if (!vs_run_exists(self->to))
        return bring_in(self, project, NULL, error);

    g_autoptr(VsRunRecord) seen = vs_run_record_read(self->to, error);
    g_autofd int lock =
        seen && check_same_run(self, seen, error) ? vs_run_lock(self->to, error) : -1;
    g_autoptr(VsRunRecord) here = lock >= 0 ? vs_run_record_read(self->to, error) : NULL;

    self->result.refreshed = TRUE;
    return here && bring_in(self, project, here, error);
}

static void free_addition(gpointer state)
{
    Addition *self = state;

    g_free(self->project);
    g_free(self->source);
    g_free(self->result.name);
    g_free(self->from);
    g_free(self->to);
    g_free(self);
}

static const VsJobKind kind = {run_job, free_addition};

VsJob *vs_add_run_job_new(const char *project, const char *source, const char *name)
{
    Addition *self = g_new(Addition, 1);

    *self = (Addition){
        .project = g_strdup(project), .source = g_strdup(source), .result.name = g_strdup(name)};
    return vs_job_new(&kind, self);
}

const VsAddedRun *vs_add_run_job_result(VsJob *job)
{
    return &((Addition *)vs_job_state(job, &kind))->result;
}
