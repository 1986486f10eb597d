#include "engine/train/loader.h"

#include "engine/base/random.h"
#include "engine/base/scale.h"
#include "engine/train/frame-cache.h"

/* Frames are enlarged by this before they are cropped, until the rate starts to fall. */
#define CROP_ROOM (286.0 / 256.0)

struct VsLoader {
    const VsSettings *settings;
    VsTrainingData data;
    VsSize size;
    guint64 seed;
    int batch;

    VsFrameCache *cache;
    gboolean cache_is_enlarged;
    gint32 *order; /* of the source frames in `epoch` */
    guint64 epoch;
    guint epoch_length;
};

typedef struct {
    VsImage *image;
    VsMask *mask;
} Frame;

static void frame_clear(Frame *frame)
{
    g_clear_pointer(&frame->image, vs_image_unref);
    g_clear_pointer(&frame->mask, vs_mask_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)

VsLoader *vs_loader_new(const VsSettings *settings, const VsTrainingData *data)
{
    VsLoader *loader = g_new(VsLoader, 1);

    *loader = (VsLoader){
        .settings = settings,
        .data = *data,
        .size = vs_settings_size(settings, "size"),
        .seed = (guint64)vs_settings_integer(settings, "seed"),
        .batch = vs_settings_integer(settings, "batch"),
        .epoch = G_MAXUINT64,
        .epoch_length = MAX(data->source.count, data->target.count),
    };
    loader->order = g_new(gint32, loader->epoch_length);
    return loader;
}

void vs_loader_free(VsLoader *loader)
{
    g_clear_pointer(&loader->cache, vs_frame_cache_free);
    g_free(loader->order);
    g_free(loader);
}

static void choose_cache(VsLoader *loader, int step)
{
    const gboolean enlarged = vs_rate_factor(loader->settings, step) == 1.0;
    const double room = enlarged ? CROP_ROOM : 1.0;

    if (loader->cache && loader->cache_is_enlarged == enlarged)
        return;
    g_clear_pointer(&loader->cache, vs_frame_cache_free);
    loader->cache = vs_frame_cache_new(
        (VsSize){(int)round(loader->size.width * room), (int)round(loader->size.height * room)},
        loader->data.shared_classes > 0);
    loader->cache_is_enlarged = enlarged;
}

/* Every source frame comes once in an epoch. */
static VsFrameId source_frame(VsLoader *loader, guint64 sample)
{
    if (loader->epoch != sample / loader->epoch_length) {
        loader->epoch = sample / loader->epoch_length;

        VsRandom random = vs_random_stream(loader->seed, loader->epoch, "source order");

        vs_random_distinct(&random, loader->epoch_length, loader->epoch_length, loader->order);
    }
    return (VsFrameId){&loader->data.source, (guint)loader->order[sample % loader->epoch_length] %
                                                 loader->data.source.count};
}

static VsFrameId target_frame(const VsLoader *loader, guint64 sample)
{
    VsRandom random = vs_random_stream(loader->seed, sample, "target frame");

    return (VsFrameId){&loader->data.target, vs_random_below(&random, loader->data.target.count)};
}

static void request_step(VsLoader *loader, int step)
{
    for (int item = 0; item < loader->batch; item++) {
        const guint64 sample = ((guint64)step * loader->batch) + item;

        vs_frame_cache_request(loader->cache, source_frame(loader, sample));
        vs_frame_cache_request(loader->cache, target_frame(loader, sample));
    }
}

/* Writes a random crop, mirrored half of the time, as picture `item` of a batch. */
static void crop(const VsLoader *loader, const Frame *frame, VsRandom random, VsBatch batch,
                 int item)
{
    const VsSize size = loader->size;
    const gsize classes = (gsize)loader->data.shared_classes;
    const gsize pixels = (gsize)size.width * (gsize)size.height;
    const gsize left = vs_random_below(&random, (guint32)(frame->image->width - size.width + 1));
    const gsize top = vs_random_below(&random, (guint32)(frame->image->height - size.height + 1));
    const gboolean mirrored = vs_random_below(&random, 2) == 1;
    gsize to = item * pixels;

    if (batch.classes)
        memset(batch.classes + (to * classes), 0, pixels * classes * sizeof(float));
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, to++) {
            const gsize from =
                ((top + y) * frame->image->width) + left + (mirrored ? size.width - 1 - x : x);

            for (int c = 0; c < 3; c++)
                batch.pictures[(3 * to) + c] =
                    vs_level_to_value(frame->image->pixels[(3 * from) + c]);
            if (batch.classes && frame->mask && frame->mask->values[from] < classes)
                batch.classes[(to * classes) + frame->mask->values[from]] = 1.0F;
        }
    }
}

static gboolean fill_item(VsLoader *loader, int step, int item, VsBatch source, VsBatch target,
                          GError **error)
{
    const guint64 sample = ((guint64)step * loader->batch) + item;
    g_auto(Frame) x = {NULL, NULL};
    g_auto(Frame) y = {NULL, NULL};

    if (!vs_frame_cache_take(loader->cache, source_frame(loader, sample), &x.image, &x.mask,
                             error) ||
        !vs_frame_cache_take(loader->cache, target_frame(loader, sample), &y.image, &y.mask, error))
        return FALSE;
    /* A mask on one side alone would tell the discriminator which picture is real. */
    if (!x.mask || !y.mask) {
        g_clear_pointer(&x.mask, vs_mask_unref);
        g_clear_pointer(&y.mask, vs_mask_unref);
    }
    crop(loader, &x, vs_random_stream(loader->seed, sample, "source crop"), source, item);
    crop(loader, &y, vs_random_stream(loader->seed, sample, "target crop"), target, item);
    return TRUE;
}

gboolean vs_loader_fill(VsLoader *loader, int step, VsBatch source, VsBatch target, GError **error)
{
    choose_cache(loader, step);
    request_step(loader, step);
    for (int item = 0; item < loader->batch; item++) {
        if (!fill_item(loader, step, item, source, target, error))
            return FALSE;
    }
    request_step(loader, step + 1);
    return TRUE;
}
