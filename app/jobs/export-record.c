#include "app/jobs/export-record.h"

#include "app/jobs/job-private.h"
#include "app/project/run-places.h"
#include "app/project/run-published.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { PROJECT, RUN, OUT };

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    GStrv words = state;
    g_autoptr(VsProject) project = vs_project_open(words[PROJECT], error);
    g_autofree char *run =
        project ? vs_run_locate(vs_project_folder(project), words[RUN], error) : NULL;
    g_autoptr(VsProjectSnapshot) snapshot = run ? vs_project_snapshot(project, error) : NULL;
    g_autoptr(VsStaging) staging = snapshot ? vs_staging_new(words[OUT], error) : NULL;

    if (!staging)
        return FALSE;

    const char *folder = vs_staging_folder(staging);
    g_autofree char *masks = g_build_filename(folder, VS_RUN_MASKS, NULL);
    VsRunPlaces places = {
        .project_folder = vs_project_folder(project), .snapshot = snapshot, .nameless = TRUE};
    gboolean written =
        vs_run_copy_record(run, folder, error) && vs_run_places_carry(&places, run, folder, error);

    g_free(places.first_missing);
    if (written && g_file_test(masks, G_FILE_TEST_EXISTS))
        vs_job_note(job, _("The record includes the edited masks that the run learned from."));
    return written && vs_job_may_continue(job, error) && vs_file_settle(folder, error) &&
           vs_staging_publish(staging, VS_RUN_CONFIG, error);
}

static const VsJobKind kind = {run_job, (GDestroyNotify)g_strfreev};

VsJob *vs_export_record_job_new(const char *project, const char *run, const char *out)
{
    const char *words[] = {[PROJECT] = project, [RUN] = run, [OUT] = out, NULL};

    return vs_job_new(&kind, g_strdupv((GStrv)words));
}
