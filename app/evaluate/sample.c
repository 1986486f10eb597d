#include "app/evaluate/sample.h"

#include "app/datasets/annotation.h"
#include "app/jobs/even-sample.h"
#include "app/jobs/job-private.h"
#include "app/project/digest.h"

#include <glib/gi18n-lib.h>

VsSample *vs_sample_new(const GPtrArray *frames, guint limit)
{
    GPtrArray *chosen = vs_even_sample(frames, limit);
    const guint count = chosen->len;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    VsSample *sample = g_new(VsSample, 1);

    *sample =
        (VsSample){.frames = chosen, .video_of = g_new(guint, count), .available = frames->len};
    for (guint i = 0; i < count; i++)
        g_hash_table_add(places, ((VsFrame *)chosen->pdata[i])->group);
    sample->videos = g_hash_table_get_keys_as_ptr_array(places);
    g_ptr_array_sort_values(sample->videos, (GCompareFunc)strcmp);
    for (guint i = 0; i < sample->videos->len; i++)
        g_hash_table_insert(places, sample->videos->pdata[i], GUINT_TO_POINTER(i));
    for (guint i = 0; i < count; i++) {
        const VsFrame *frame = sample->frames->pdata[i];

        sample->video_of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(places, frame->group));
    }
    return sample;
}

void vs_sample_free(VsSample *sample)
{
    g_ptr_array_unref(sample->frames);
    g_ptr_array_unref(sample->videos);
    g_free(sample->video_of);
    g_free(sample->digest);
    g_clear_error(&sample->failure);
    g_free(sample);
}

GPtrArray *vs_frames_in_split(const VsDomainContent *content, VsSplit split)
{
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < content->frames->len; i++) {
        VsFrame *frame = content->frames->pdata[i];

        if (frame->split == split && !frame->left_out)
            g_ptr_array_add(frames, frame);
    }
    return frames;
}

GPtrArray *vs_frames_labelled(const GPtrArray *frames)
{
    GPtrArray *labelled = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++) {
        if (vs_frame_has_label(frames->pdata[i], 0))
            g_ptr_array_add(labelled, frames->pdata[i]);
    }
    return labelled;
}

VsSplit vs_sample_split(const VsSample *sample)
{
    return ((const VsFrame *)sample->frames->pdata[0])->split;
}

char *vs_sample_text(const VsSample *sample)
{
    const guint frames = sample->frames->len;
    const guint videos = sample->videos->len;
    g_autofree char *of_frames =
        frames < sample->available
            ? g_strdup_printf(_("%u of the %u frames"), frames, sample->available)
            : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u frame", "%u frames", frames),
                              frames);
    const VsSplit split = vs_sample_split(sample);

    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s of %u video (%s split%s)",
                                       "%s of %u videos (%s split%s)", videos),
                           of_frames, videos, vs_split_name(split),
                           sample->learnt && split != VS_SPLIT_TRAIN ? _(", but learnt from") : "");
}

guint vs_sample_shared_videos(const VsSample *sample, const GPtrArray *frames)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    guint shared = 0;

    for (guint i = 0; i < frames->len; i++)
        g_hash_table_add(names, ((const VsFrame *)frames->pdata[i])->group);
    for (guint i = 0; i < sample->videos->len; i++)
        shared += g_hash_table_contains(names, sample->videos->pdata[i]);
    return shared;
}

typedef struct {
    const VsSample *sample;
    VsMaskReader read_mask;
    gconstpointer data;
    GStrv digests;
} Digesting;

/* Only where its values change, since a mask is mostly long runs and the checksum is slow. */
static void add_mask(GChecksum *checksum, const VsMask *mask)
{
    for (guint32 i = 0; i < (guint32)(mask->width * mask->height); i++) {
        if (i == 0 || mask->values[i] != mask->values[i - 1]) {
            const guint32 change[] = {i, mask->values[i]};

            g_checksum_update(checksum, (const guchar *)change, sizeof change);
        }
    }
}

static gboolean digest_frame(guint index, gpointer data, GError **error)
{
    Digesting *digesting = data;
    const VsFrame *frame = digesting->sample->frames->pdata[index];
    g_autofree char *of_file = vs_file_digest(frame->image_path, error);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    if (!of_file)
        return FALSE;
    vs_checksum_add(checksum, "%s %s %u %d %d %d %d", of_file, vs_split_name(frame->split),
                    digesting->sample->video_of[index], frame->view.x, frame->view.y,
                    frame->view.width, frame->view.height);
    if (digesting->read_mask && vs_frame_has_label(frame, 0)) {
        g_autoptr(VsMask) mask = digesting->read_mask(digesting->data, frame, error);

        if (!mask)
            return FALSE;
        add_mask(checksum, mask);
    }
    digesting->digests[index] = g_strdup(g_checksum_get_string(checksum));
    return TRUE;
}

gboolean vs_sample_digest(VsSample *sample, VsJob *job, VsMaskReader read_mask, gconstpointer data,
                          GError **error)
{
    const guint count = sample->frames->len;
    Digesting digesting = {sample, read_mask, data, g_new0(char *, count + 1)};
    const VsJobItems items = {_("Checking the frames"), count, g_get_num_processors(), digest_frame,
                              &digesting};
    const gboolean done = vs_job_spread(job, &vs_alone, &items, error);

    if (done) {
        g_autofree char *all = g_strjoinv("", digesting.digests);

        sample->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    }
    for (guint i = 0; i < count; i++)
        g_free(digesting.digests[i]);
    g_free(digesting.digests);
    return done;
}

static void add_file(GChecksum *checksum, const char *path)
{
    g_autofree char *digest = vs_file_digest(path, NULL);

    vs_checksum_add(checksum, "%s", digest ? digest : "unreadable");
}

void vs_checksum_add_frame(GChecksum *checksum, const VsFrame *frame, guint parts)
{
    const double unit = frame->dataset->depth_unit_mm;

    vs_checksum_add(checksum, "frame %s", parts & VS_FRAME_VIDEO ? frame->group : "");
    if (parts & VS_FRAME_PICTURE)
        add_file(checksum, frame->image_path);
    if (parts & VS_FRAME_DEPTH && frame->depth_path) {
        add_file(checksum, frame->depth_path);
        g_checksum_update(checksum, (const guchar *)&unit, sizeof unit);
    }
    if (parts & VS_FRAME_POSE && frame->pose)
        g_checksum_update(checksum, (const guchar *)frame->pose, VS_POSE_NUMBERS * sizeof(double));
}
