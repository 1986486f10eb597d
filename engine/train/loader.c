#include "engine/train/loader.h"

#include "engine/base/random.h"
#include "engine/train/frame-cache.h"

#include <math.h>

/* Frames are enlarged by this before they are cropped, until the rate starts to fall. */
#define CROP_ROOM (286.0 / 256.0)

typedef struct {
    guint64 epoch;
    gint32 *frames;
} Order;

/* Frames are asked for this far ahead, so that all readers have work while a GPU waits for none. */
enum { SAMPLES_AHEAD = 16 };

struct VsLoader {
    const VsBackend *backend;
    const VsSettings *settings;
    VsTrainingData data;
    VsSize size;
    guint64 seed;
    int batch;

    VsFrameCache *cache;
    gboolean cache_is_enlarged;
    int requested;   /* the first step whose frames have not been asked for */
    Order orders[2]; /* of the latest even and odd epoch */
    guint epoch_length;
};

/* The names of a domain's inputs, and of its random numbers. */
typedef struct {
    const char *pixels, *flags, *crop;
} Side;

static const Side source_side = {"source pixels", "source flags", "source crop"};
static const Side target_side = {"target pixels", "target flags", "target crop"};

static VsValue *decode(VsGraph *graph, const VsSettings *settings, const Side *side, int classes)
{
    const VsSize size = vs_settings_size(settings, "size");
    const int batch = vs_settings_integer(settings, "batch");
    VsValue *pixels =
        vs_graph_input(graph, side->pixels, (VsShape){batch, size.height, size.width, 1}, VS_I32);
    VsValue *flags = vs_graph_input(graph, side->flags, (VsShape){batch, 1, 1, 1}, VS_I32);

    return classes > 0 ? vs_decode_classes(pixels, flags, classes)
                       : vs_decode_colors(pixels, flags);
}

VsPictures vs_loader_pictures(VsGraph *graph, const VsSettings *settings, int classes)
{
    VsPictures pictures = {.source = decode(graph, settings, &source_side, 0)};

    pictures.target = decode(graph, settings, &target_side, 0);
    if (classes > 0) {
        pictures.source_classes = decode(graph, settings, &source_side, classes);
        pictures.target_classes = decode(graph, settings, &target_side, classes);
    }
    return pictures;
}

VsLoader *vs_loader_new(const VsBackend *backend, const VsSettings *settings,
                        const VsTrainingData *data)
{
    VsLoader *loader = g_new(VsLoader, 1);

    *loader = (VsLoader){
        .backend = backend,
        .settings = settings,
        .data = *data,
        .size = vs_settings_size(settings, "size"),
        .seed = (guint64)vs_settings_integer(settings, "seed"),
        .batch = vs_settings_integer(settings, "batch"),
        .epoch_length = MAX(data->source.count, data->target.count),
    };
    for (int i = 0; i < 2; i++)
        loader->orders[i] = (Order){G_MAXUINT64, g_new(gint32, loader->epoch_length)};
    return loader;
}

void vs_loader_free(VsLoader *loader)
{
    g_clear_pointer(&loader->cache, vs_frame_cache_free);
    g_free(loader->orders[0].frames);
    g_free(loader->orders[1].frames);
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
        loader->data.shared_classes, loader->backend->frame_cache_bytes);
    loader->requested = step;
    loader->cache_is_enlarged = enlarged;
}

/* Every source frame comes once in an epoch. */
static VsFrameId source_frame(VsLoader *loader, guint64 sample)
{
    const guint64 epoch = sample / loader->epoch_length;
    Order *order = &loader->orders[epoch % 2];

    if (order->epoch != epoch) {
        VsRandom random = vs_random_stream(loader->seed, epoch, "source order");

        vs_random_distinct(&random, loader->epoch_length, loader->epoch_length, order->frames);
        order->epoch = epoch;
    }
    return (VsFrameId){&loader->data.source, (guint)order->frames[sample % loader->epoch_length] %
                                                 loader->data.source.count};
}

static VsFrameId target_frame(const VsLoader *loader, guint64 sample)
{
    VsRandom random = vs_random_stream(loader->seed, sample, "target frame");

    return (VsFrameId){&loader->data.target, vs_random_below(&random, loader->data.target.count)};
}

static guint64 sample_of(const VsLoader *loader, int step, int item)
{
    const VsTeam *team = loader->backend->team;

    return ((((guint64)step * team->size) + team->rank) * loader->batch) + item;
}

static void request_ahead(VsLoader *loader, int step)
{
    const int end = step + 1 + MAX(1, SAMPLES_AHEAD / loader->batch);

    if (loader->requested < step || loader->requested > end)
        loader->requested = step;
    for (; loader->requested < end; loader->requested++) {
        for (int item = 0; item < loader->batch; item++) {
            const guint64 sample = sample_of(loader, loader->requested, item);

            vs_frame_cache_request(loader->cache, source_frame(loader, sample));
            vs_frame_cache_request(loader->cache, target_frame(loader, sample));
        }
    }
}

/* Copies a random window of `frame`, and has the device mirror it half of the time. */
static void crop(const VsLoader *loader, const VsCachedFrame *frame, VsRandom random,
                 guint32 *pixels, guint32 *flags)
{
    const VsSize size = loader->size;
    const gsize left = vs_random_below(&random, (guint32)(frame->size.width - size.width + 1));
    const gsize top = vs_random_below(&random, (guint32)(frame->size.height - size.height + 1));

    *flags |= vs_random_below(&random, 2) == 1 ? VS_DECODE_MIRRORED : 0;
    for (gsize y = 0; y < (gsize)size.height; y++) {
        memcpy(pixels + (y * size.width), frame->pixels + ((top + y) * frame->size.width) + left,
               size.width * sizeof *pixels);
    }
}

static gboolean fill_item(VsLoader *loader, int step, int item, VsProgram *program, GError **error)
{
    const guint64 sample = sample_of(loader, step, item);
    const gsize start = (gsize)item * loader->size.width * loader->size.height;
    g_autoptr(VsCachedFrame) x =
        vs_frame_cache_take(loader->cache, source_frame(loader, sample), error);
    g_autoptr(VsCachedFrame) y =
        x ? vs_frame_cache_take(loader->cache, target_frame(loader, sample), error) : NULL;

    for (int i = 0; y && i < 2; i++) {
        const Side *side = i == 0 ? &source_side : &target_side;
        guint32 *flags = (guint32 *)vs_program_input(program, side->flags) + item;

        /* A mask on one side alone would tell the discriminator which picture is real. */
        *flags = x->labelled && y->labelled ? 0 : VS_DECODE_UNLABELLED;
        crop(loader, i == 0 ? x : y, vs_random_stream(loader->seed, sample, side->crop),
             (guint32 *)vs_program_input(program, side->pixels) + start, flags);
    }
    return y != NULL;
}

gboolean vs_loader_fill(VsLoader *loader, int step, VsProgram *program, GError **error)
{
    choose_cache(loader, step);
    request_ahead(loader, step);
    for (int item = 0; item < loader->batch; item++) {
        if (!fill_item(loader, step, item, program, error))
            return FALSE;
    }
    return TRUE;
}
