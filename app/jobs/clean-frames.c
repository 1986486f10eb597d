#include "app/jobs/clean-frames.h"

#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

/* By their pixels, or as other frames of the same video. Returns how many. */
static guint leave_out_tested(VsDataset *clean, const GPtrArray *real)
{
    g_autoptr(GHashTable) pixels = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) videos = g_hash_table_new(g_str_hash, g_str_equal);
    guint count = 0;

    for (guint i = 0; i < real->len; i++) {
        VsFrame *frame = real->pdata[i];

        if (frame->split == VS_SPLIT_TEST) {
            g_hash_table_add(pixels, &frame->fingerprint);
            g_hash_table_add(videos, frame->group);
        }
    }
    for (guint i = 0; i < clean->frames->len; i++) {
        VsFrame *frame = clean->frames->pdata[i];

        if (g_hash_table_contains(pixels, &frame->fingerprint) ||
            (!frame->group_is_folder && g_hash_table_contains(videos, frame->group))) {
            frame->split = VS_SPLIT_TEST;
            count++;
        }
    }
    return count;
}

static VsDataset *scan_pictures(VsJob *job, const char *folder, VsScanDomain domain, GError **error)
{
    const VsScanMonitor monitor = vs_job_scan_monitor(job);
    VsDataset *dataset =
        vs_dataset_scan_as(folder, &(VsScanOptions){.domain = domain}, &monitor, error);

    for (guint i = 0; dataset && i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        g_clear_pointer(&frame->mask_path, g_free);
        g_clear_pointer(&frame->label, g_free);
    }
    for (guint i = 0; dataset && i < dataset->problems->len; i++) {
        const VsProblem *problem = dataset->problems->pdata[i];

        if (problem->kind == VS_PROBLEM_UNREADABLE)
            vs_job_note(job, "%s: %s", vs_file_label(problem->path), problem->cause);
    }
    return dataset;
}

static VsDataset *read_given(VsJob *job, const VsOpenRun *run, const char *folder, GError **error)
{
    VsDataset *clean = scan_pictures(job, folder, VS_SCAN_REAL, error);
    const guint tested =
        clean ? leave_out_tested(clean, run->snapshot->domains[VS_REAL].frames) : 0;

    if (tested > 0)
        vs_job_note(job, _("Clean frames left out, as they belong to the test split: %u"), tested);
    return clean;
}

VsDataset *vs_clean_frames(VsJob *job, G_GNUC_UNUSED VsEngine *engine, const VsOpenRun *run,
                           const char *folder, GError **error)
{
    if (folder)
        return read_given(job, run, folder, error);
    vs_fail(error, VS_ERROR_BAD_INPUT,
            _("local-global needs frames without artifacts: give a folder of clean real frames "
              "with --clean, or do without the local stage with --set stages=global"));
    return NULL;
}
