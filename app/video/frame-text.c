#include "app/video/frame-text.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/backdrop.h"
#include "engine/media/burnt-in-text.h"

#include <glib/gi18n-lib.h>

enum {
    MOST_THREADS = 8,   /* each holds all its samples */
    SHORTEST_VIDEO = 3, /* for training, where a search of every lone picture would take too long */
    SMALLEST_SHARE = 6, /* of a view's area, below which it is better left as it was */
};

typedef struct {
    GPtrArray *frames;
    GArray *boxes; /* NULL until it has been searched */
} Video;

struct VsFrameText {
    GHashTable *videos; /* by any of its frames */
};

static guint hash_video(gconstpointer key)
{
    const VsFrame *frame = key;

    return g_str_hash(frame->group) + 31 * frame->size.width + frame->size.height;
}

static gboolean is_same_video(gconstpointer first, gconstpointer second)
{
    const VsFrame *a = first, *b = second;

    return a->dataset == b->dataset && g_str_equal(a->group, b->group) &&
           a->size.width == b->size.width && a->size.height == b->size.height;
}

static void free_video(gpointer data)
{
    Video *video = data;

    g_ptr_array_unref(video->frames);
    g_clear_pointer(&video->boxes, g_array_unref);
    g_free(video);
}

static void search_video(gpointer item, gpointer cancellable)
{
    Video *video = item;
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
    g_auto(VsBackdrop) backdrop = {0};
    guint64 total = video->frames->len, count = MIN(total, VS_BACKDROP_SAMPLES);

    for (guint64 i = 0; i < count; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return;

        const VsFrame *frame = video->frames->pdata[(2 * i + 1) * total / (2 * count)];
        g_autoptr(VsImage) image = frame->blank ? NULL : vs_frame_read_image(frame, NULL);
        VsImage *sample = image ? vs_backdrop_sample(image, NULL) : NULL;

        if (sample)
            g_ptr_array_add(samples, sample);
    }
    if (vs_backdrop_find(&backdrop, samples, ((VsFrame *)video->frames->pdata[0])->size, NULL))
        video->boxes = g_array_ref(backdrop.text);
}

static VsFrameText *search(const GPtrArray *frames, guint shortest, GCancellable *cancellable)
{
    VsFrameText *text = g_new(VsFrameText, 1);
    GThreadPool *pool = g_thread_pool_new(
        search_video, cancellable, MIN((int)g_get_num_processors(), MOST_THREADS), FALSE, NULL);
    GHashTableIter iter;
    Video *video = NULL;

    text->videos = g_hash_table_new_full(hash_video, is_same_video, NULL, free_video);
    for (guint i = 0; i < frames->len; i++) {
        video = g_hash_table_lookup(text->videos, frames->pdata[i]);
        if (!video) {
            video = g_new0(Video, 1);
            video->frames = g_ptr_array_new();
            g_hash_table_insert(text->videos, frames->pdata[i], video);
        }
        g_ptr_array_add(video->frames, frames->pdata[i]);
    }
    g_hash_table_iter_init(&iter, text->videos);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&video))
        if (video->frames->len >= shortest)
            g_thread_pool_push(pool, video, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    return text;
}

VsFrameText *vs_frame_text_find(const GPtrArray *frames, GCancellable *cancellable)
{
    return search(frames, 1, cancellable);
}

void vs_frame_text_free(VsFrameText *text)
{
    g_hash_table_unref(text->videos);
    g_free(text);
}

static const GArray *boxes_of(const VsFrameText *text, const VsFrame *frame, GError **error)
{
    const Video *video = g_hash_table_lookup(text->videos, frame);

    if (!video || !video->boxes) {
        vs_fail(error, VS_ERROR_FAILED, _("Its video could not be searched for burnt-in text"));
        vs_file_blame(frame->image_path, error);
        return NULL;
    }
    return video->boxes;
}

VsImage *vs_frame_text_read_masked(const VsFrameText *text, const VsFrame *frame, GError **error)
{
    const GArray *boxes = boxes_of(text, frame, error);
    VsImage *image = boxes ? vs_frame_read_image(frame, error) : NULL;

    if (image)
        vs_text_paint_out(image, boxes);
    return image;
}

VsImage *vs_frame_text_mask(const VsFrameText *text, const VsFrame *frame, const VsImage *image,
                            GError **error)
{
    g_return_val_if_fail(image->width == frame->size.width && image->height == frame->size.height,
                         NULL);

    const GArray *boxes = boxes_of(text, frame, error);
    VsImage *masked = boxes ? vs_image_new(image->width, image->height, error) : NULL;

    if (!masked)
        return NULL;
    memcpy(masked->pixels, image->pixels, (gsize)3 * image->width * image->height);
    vs_text_paint_out(masked, boxes);
    return masked;
}

static int area_of(VsBox box)
{
    return MAX(box.width, 0) * MAX(box.height, 0);
}

/* The largest part of `view` that lies to one side of `text`. */
static VsBox beside(VsBox view, VsBox text)
{
    int right = view.x + view.width, bottom = view.y + view.height;
    int after = MAX(text.x + text.width, view.x), below = MAX(text.y + text.height, view.y);
    VsBox sides[] = {{view.x, view.y, MIN(text.x, right) - view.x, view.height},
                     {after, view.y, right - after, view.height},
                     {view.x, view.y, view.width, MIN(text.y, bottom) - view.y},
                     {view.x, below, view.width, bottom - below}};
    VsBox best = sides[0];

    for (gsize i = 1; i < G_N_ELEMENTS(sides); i++)
        best = area_of(sides[i]) > area_of(best) ? sides[i] : best;
    return best;
}

void vs_frames_avoid_text(GPtrArray *frames, GCancellable *cancellable)
{
    g_autoptr(VsFrameText) text = search(frames, SHORTEST_VIDEO, cancellable);

    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];
        const GArray *boxes = ((Video *)g_hash_table_lookup(text->videos, frame))->boxes;
        VsBox view = frame->view;

        for (guint j = 0; boxes && j < boxes->len; j++)
            view = beside(view, g_array_index(boxes, VsBox, j));
        if (area_of(view) * SMALLEST_SHARE >= area_of(frame->view))
            frame->view = view;
    }
}
