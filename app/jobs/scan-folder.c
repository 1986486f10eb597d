#include "app/jobs/scan-folder.h"

#include "app/jobs/job-private.h"
#include "engine/base/file.h"

VsDataset *vs_job_scan_folder(VsJob *job, const char *folder, VsScanDomain domain, GError **error)
{
    const VsScanMonitor monitor = vs_job_scan_monitor(job);
    VsDataset *dataset =
        vs_dataset_scan_as(folder, &(VsScanOptions){.domain = domain}, &monitor, error);

    for (guint i = 0; dataset && i < dataset->problems->len; i++) {
        const VsProblem *problem = dataset->problems->pdata[i];

        if (problem->kind == VS_PROBLEM_UNREADABLE)
            vs_job_note(job, "%s: %s", vs_file_label(problem->path), problem->cause);
    }
    return dataset;
}
