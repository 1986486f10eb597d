#include "app/jobs/corrupt.h"

#include "app/corrupt/labelled.h"
#include "app/corrupt/record.h"
#include "app/datasets/companions.h"
#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "app/project/staging.h"
#include "app/video/footage.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

/* Each holds some 100 MB for a 4K picture. */
enum { MOST_THREADS = 16 };

typedef struct {
    char *input, *out;
    VsCorruptionChoice choice;
    guint64 seed;
    VsCorruptResult result;
} Corrupt;

typedef struct {
    Corrupt *corrupt;
    const VsDataset *dataset;
    const char *folder;
    VsLabelled *labelled; /* or NULL */
    GError **unread;      /* one for each frame */

    GMutex mutex; /* guards this and the result's counts */
    VsCorruptionRecord *record;
} Batch;

/* Unlike the frame's name, this does not depend on the other files. */
static char *source_of(const VsFrame *frame, const VsDataset *dataset)
{
    return g_str_equal(frame->image_path, dataset->folder)
               ? g_path_get_basename(frame->image_path)
               : vs_path_relative(frame->image_path, dataset->folder);
}

static void take_note(Batch *batch, const VsFrame *frame, const VsCorrupted *entry)
{
    VsCorruptResult *result = &batch->corrupt->result;

    g_mutex_lock(&batch->mutex);
    vs_corruption_record_put(batch->record, entry);
    if (batch->labelled) {
        result->masks += frame->mask_path != NULL;
        result->depths += frame->depth_path != NULL;
        result->poses += frame->pose != NULL;
    }
    g_mutex_unlock(&batch->mutex);
}

static gboolean corrupt_frame(guint index, gpointer data, GError **error)
{
    Batch *batch = data;
    const VsFrame *frame = batch->dataset->frames->pdata[index];
    g_autoptr(VsImage) clean = vs_image_read(frame->image_path, &batch->unread[index]);

    if (!clean)
        return TRUE;

    g_autofree char *source = source_of(frame, batch->dataset);
    g_autofree char *path = vs_batch_output_path(batch->folder, frame);
    VsCorrupted entry = {.name = frame->name,
                         .source = source,
                         .original = frame->image_path,
                         .seed = batch->corrupt->seed};
    const VsCorruptionKey key = vs_corrupted_key(&entry);

    entry.corruptions = vs_corruptions_draw(&batch->corrupt->choice, key);

    g_autoptr(VsImage) image = vs_corrupt(clean, &entry.corruptions, key, error);

    if (!image)
        vs_file_blame(frame->image_path, error);
    if (!image || !vs_file_make_folder(batch->folder, error) ||
        !vs_image_write(image, path, error) ||
        (batch->labelled && !vs_labelled_add(batch->labelled, index, error)))
        return FALSE;
    take_note(batch, frame, &entry);
    return TRUE;
}

static gboolean corrupt_frames(VsJob *job, Batch *batch, GError **error)
{
    VsCorruptResult *result = &batch->corrupt->result;
    /* One more than the cores, since each waits for the disk in turn. */
    const VsJobItems items = {_("Corrupting"), batch->dataset->frames->len,
                              MIN(g_get_num_processors() + 1, MOST_THREADS), corrupt_frame, batch};
    const gint64 start = g_get_monotonic_time();

    batch->unread = g_new0(GError *, items.count);
    g_mutex_init(&batch->mutex);

    const gboolean done = vs_job_spread(job, &vs_alone, &items, error);

    g_mutex_clear(&batch->mutex);
    result->images = vs_skipped_add_unread(result->skipped, batch->dataset, batch->unread);
    g_free(batch->unread);
    if (!done)
        return FALSE;
    if (result->images == 0) {
        const VsSkippedFile *first = result->skipped->pdata[0];

        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Nothing was corrupted. %s: %s"),
                       vs_file_label(first->path), first->cause);
    }
    result->seconds_per_image =
        (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC / result->images;
    return TRUE;
}

static gboolean corrupt_pictures(VsJob *job, Corrupt *corrupt, const VsDataset *listed,
                                 GError **error)
{
    g_autoptr(VsCorruptionRecord) earlier = vs_corruption_record_read(corrupt->out, error);
    g_autoptr(VsCorruptionRecord) record = vs_corruption_record_new(corrupt->out);
    Batch batch = {.corrupt = corrupt, .dataset = listed, .folder = corrupt->out, .record = record};

    if (!earlier)
        return FALSE;

    const gboolean done = corrupt_frames(job, &batch, error);

    /* What was written before a failure stays, so it is recorded too. */
    return vs_corruption_record_count(record) > 0 &&
           vs_corruption_record_merge(record, done ? error : NULL) && done;
}

static gboolean corrupt_dataset(VsJob *job, Corrupt *corrupt, GError **error)
{
    const VsScanMonitor monitor = vs_job_scan_monitor(job);
    g_autoptr(VsStaging) staging = vs_staging_new(corrupt->out, error);
    g_autoptr(VsDataset) dataset =
        staging ? vs_dataset_scan(corrupt->input, NULL, &monitor, error) : NULL;

    if (!dataset)
        return FALSE;

    const char *folder = vs_staging_folder(staging);
    g_autoptr(VsLabelled) labelled = vs_labelled_new(dataset, folder);
    g_autoptr(VsCorruptionRecord) record = vs_corruption_record_new(corrupt->out);
    Batch batch = {corrupt, dataset, folder, labelled, .record = record};

    return corrupt_frames(job, &batch, error) && vs_labelled_finish(labelled, error) &&
           vs_corruption_record_write(record, folder, error) &&
           vs_staging_publish(staging, VS_CORRUPTION_RECORD, error);
}

static gboolean is_dataset(VsJob *job, const char *input)
{
    g_autoptr(GError) cause = NULL;
    VsCompanions companions = VS_COMPANIONS_NONE;

    if (g_file_test(input, G_FILE_TEST_IS_DIR) && !vs_companions_find(input, &companions, &cause))
        vs_job_note(job, _("Only the pictures are taken. %s"), cause->message);
    if (companions == VS_COMPANIONS_OUTSIDE)
        vs_job_note(job,
                    _("Only the pictures are taken, since their masks or depth lie outside %s. "
                      "Name the folder that holds them all to take those along."),
                    vs_file_label(input));
    return companions == VS_COMPANIONS_OWN;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Corrupt *corrupt = state;

    if (vs_path_is_footage(corrupt->input))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s is video; cut it into pictures with “verisim frames” first"),
                       vs_file_label(corrupt->input));

    g_autoptr(VsDataset) listed = vs_dataset_list(corrupt->input, error);

    if (!listed || !vs_batch_check_out(corrupt->input, corrupt->out, listed->frames, error))
        return FALSE;
    return is_dataset(job, corrupt->input) ? corrupt_dataset(job, corrupt, error)
                                           : corrupt_pictures(job, corrupt, listed, error);
}

static void free_corrupt(gpointer state)
{
    Corrupt *corrupt = state;

    g_free(corrupt->input);
    g_free(corrupt->out);
    g_ptr_array_unref(corrupt->result.skipped);
    g_free(corrupt);
}

static const VsJobKind kind = {run, free_corrupt};

VsJob *vs_corrupt_job_new(const char *input, const char *out, const VsCorruptionChoice *choice,
                          guint64 seed)
{
    Corrupt *corrupt = g_new(Corrupt, 1);

    *corrupt = (Corrupt){g_strdup(input), g_strdup(out), *choice, seed,
                         .result.skipped = vs_skipped_new()};
    return vs_job_new(&kind, corrupt);
}

const VsCorruptResult *vs_corrupt_job_result(VsJob *job)
{
    return &((Corrupt *)vs_job_state(job, &kind))->result;
}
