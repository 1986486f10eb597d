/* Jobs that fill and edit a project. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/edit.h"
#include "app/video/selection.h"

typedef VsJob *(*VsImportJobNew)(const char *folder, const VsDatasetSource *sources, guint count);

/* Makes a project of `count` sources, which may be none. */
VsJob *vs_new_project_job_new(const char *folder, const VsDatasetSource *sources, guint count);
/* Adds `count` sources to a project, all or none. With none, it only opens the project. */
VsJob *vs_add_job_new(const char *folder, const VsDatasetSource *sources, guint count);
/* Renders both domains into `folder` and makes it their project, or opens the project that is there
 * already. Its datasets are marked `simulated`. */
VsJob *vs_sample_job_new(const char *folder);

/* Before it starts, gives one of the first two edits to make as well. Takes the array, which came
 * from vs_edits_new(). */
void vs_import_job_add_edits(VsJob *job, GPtrArray *edits);

/* A source may be a video or a folder of them, which is cut into the project. Before the job
 * starts, this says which frames of the source at `place` are wanted, if not the usual ones. */
void vs_import_job_select(VsJob *job, guint place, const VsSelection *selection);
/* Makes it fail, having done nothing, at videos for which no frames were selected. */
void vs_import_job_insist_on_selection(VsJob *job);

typedef struct {
    VsProject *project;
    VsProjectSnapshot *snapshot;
} VsImportResult;

/* Of any of these. */
const VsImportResult *vs_import_job_result(VsJob *job);
/* While it runs, the paths of the first frames of the folder that it is reading, or NULL. */
GStrv vs_import_job_first_frames(VsJob *job);
/* If it failed because it is not clear which masks are meant, the values to choose from for the
 * `mask_folder` of the source at `place`. Otherwise NULL. */
const char *const *vs_import_job_choices(VsJob *job, guint *place);

/* Whether it failed for lack of a selection for the source at `place`. */
gboolean vs_import_job_lacks_selection(VsJob *job, guint *place);

/* Reads what a folder holds, as vs_dataset_scan() does, and stores nothing. */
VsJob *vs_scan_job_new(const char *path, const char *mask_folder);
const VsDataset *vs_scan_job_result(VsJob *job);
