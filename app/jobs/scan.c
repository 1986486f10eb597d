#include "app/jobs/import.h"

#include "app/jobs/job-private.h"

typedef struct {
    char *path, *mask_folder;
    VsDataset *dataset;
} Scan;

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Scan *scan = state;
    VsScanMonitor monitor = vs_job_scan_monitor(job);

    scan->dataset = vs_dataset_scan(scan->path, scan->mask_folder, &monitor, error);
    return scan->dataset != NULL;
}

static void free_scan(gpointer state)
{
    Scan *scan = state;

    g_free(scan->path);
    g_free(scan->mask_folder);
    g_clear_pointer(&scan->dataset, vs_dataset_free);
    g_free(scan);
}

static const VsJobKind kind = {run, free_scan};

VsJob *vs_scan_job_new(const char *path, const char *mask_folder)
{
    Scan *scan = g_new(Scan, 1);

    *scan = (Scan){g_strdup(path), g_strdup(mask_folder), NULL};
    return vs_job_new(&kind, scan);
}

const VsDataset *vs_scan_job_result(VsJob *job)
{
    return ((Scan *)vs_job_state(job, &kind))->dataset;
}
