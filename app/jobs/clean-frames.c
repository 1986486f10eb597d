#include "app/jobs/clean-frames.h"

#include "app/jobs/job-private.h"
#include "app/jobs/scan-folder.h"
#include "app/project/run-places.h"
#include "app/splat/pseudo-labels.h"
#include "app/splat/stretches.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define USELESS_PSNR 20.0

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
    VsDataset *dataset = vs_job_scan_folder(job, folder, domain, error);

    for (guint i = 0; dataset && i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        g_clear_pointer(&frame->mask_path, g_free);
        g_clear_pointer(&frame->label, g_free);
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

/* The seed is not the run's, so that runs which differ in it share their pseudo-labels. */
static gboolean choose_options(const VsSettings *settings, VsSplatOptions *options, GError **error)
{
    if (!vs_splat_options_init(options, vs_settings_preset(settings), error))
        return FALSE;
    options->size = vs_settings_size(settings, "size");
    return TRUE;
}

static gboolean check_possible(const VsSplatRequest *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) stretches =
        vs_find_stretches(request->virtual_frames, &request->options, &cause);

    return stretches ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("local-global needs frames without artifacts. It makes them from virtual "
                     "frames with poses, or takes a folder of clean real frames with --clean, or "
                     "does without the local stage with --set stages=global.\n%s"),
                   cause->message);
}

static gboolean check_fit(const char *folder, GError **error)
{
    g_autoptr(JsonObject) record = vs_document_read(folder, VS_SPLAT_RECORD, error);
    const double psnr = record ? json_object_get_double_member_with_default(record, "psnr", 0) : 0;

    return record &&
           (psnr >= USELESS_PSNR ||
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("The pseudo-labels in %1$s fit the virtual frames to only %2$.1f dB. These "
                      "must follow a path closely, with the right poses and calibration. Or give a "
                      "folder of clean real frames with --clean"),
                    vs_file_label(folder), psnr));
}

static VsDataset *read_pseudo_labels(VsJob *job, VsEngine *engine, const VsOpenRun *run,
                                     GError **error)
{
    const VsDomainContent *domains = run->snapshot->domains;
    VsSplatRequest request = {.virtual_frames = domains[VS_SYNTHETIC].frames,
                              .real_frames = domains[VS_REAL].frames};

    if (!choose_options(run->record->settings, &request.options, error) ||
        !check_possible(&request, error))
        return NULL;

    g_autofree char *store = g_build_filename(run->project_folder, VS_PSEUDO_LABELS, NULL);
    g_autofree char *folder = vs_pseudo_labels_keep(job, engine, &request, store, error);

    return folder && check_fit(folder, error) ? scan_pictures(job, folder, VS_SCAN_SYNTHETIC, error)
                                              : NULL;
}

VsDataset *vs_clean_frames(VsJob *job, VsEngine *engine, const VsOpenRun *run, const char *folder,
                           GError **error)
{
    return folder ? read_given(job, run, folder, error)
                  : read_pseudo_labels(job, engine, run, error);
}
