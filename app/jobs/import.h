/* Jobs that fill a project. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/project.h"

/* Makes a project of `count` sources, which may be none. */
VsJob *vs_new_project_job_new(const char *folder, const VsDatasetSource *sources, guint count);
/* Adds `count` sources to a project. With none, it only opens the project. */
VsJob *vs_add_job_new(const char *folder, const VsDatasetSource *sources, guint count);
/* Renders both domains into `folder` and makes it their project, or opens the project that is there
 * already. Its datasets are marked `simulated`. */
VsJob *vs_sample_job_new(const char *folder);

typedef struct {
    VsProject *project;
    VsProjectSnapshot *snapshot;
} VsImportResult;

/* Of any of the three. */
const VsImportResult *vs_import_job_result(VsJob *job);

/* Reads what a folder holds, as vs_dataset_scan() does, and stores nothing. */
VsJob *vs_scan_job_new(const char *path, const char *mask_folder);
const VsDataset *vs_scan_job_result(VsJob *job);
