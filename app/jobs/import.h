/* Jobs that fill and edit a project. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/edit.h"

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

/* Reads what a folder holds, as vs_dataset_scan() does, and stores nothing. */
VsJob *vs_scan_job_new(const char *path, const char *mask_folder);
const VsDataset *vs_scan_job_result(VsJob *job);
