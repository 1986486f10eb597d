/* Reading a folder that is no part of a project. */
#pragma once

#include "app/datasets/scan.h"
#include "app/jobs/job.h"

/* With progress, and a note for each file that cannot be read. */
VsDataset *vs_job_scan_folder(VsJob *job, const char *folder, VsScanDomain domain, GError **error);
