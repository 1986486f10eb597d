#include "engine/train/loader.h"

#include "engine/base/random.h"

#include <math.h>

/* Frames are enlarged by this before they are cropped, until the rate starts to fall. */
#define CROP_ROOM (286.0 / 256.0)

typedef struct {
    guint64 epoch;
    gint32 *frames;
} Order;

/* The names of a domain's inputs, and of its random numbers. */
typedef struct {
    const char *pixels, *flags, *crop, *frame;
} Side;

/* A further domain that some steps draw a frame from. */
typedef struct {
    const VsDomain *domain;
    const Side *side;
} Extra;

/* Frames are asked for this far ahead, so that all readers have work while a GPU waits for none. */
enum { SAMPLES_AHEAD = 16 };

struct VsLoader {
    const VsBackend *backend;
    const VsSettings *settings;
    VsTrainingData data;
    VsSize size;
    guint64 seed;
    int batch;
    Extra extras[2];
    int extra_count;

    VsFrameCache *cache;
    gboolean cache_is_enlarged;
    int requested;   /* the first step whose frames have not been asked for */
    Order orders[2]; /* of the latest even and odd epoch */
    guint epoch_length;
};

static const Side source_side = {"source pixels", "source flags", "source crop", NULL};
static const Side target_side = {"target pixels", "target flags", "target crop", "target frame"};
static const Side lesson_side = {"lesson pixels", "lesson flags", "lesson crop", "lesson frame"};
static const Side clean_side = {"clean pixels", "clean flags", "clean crop", "clean frame"};
/* The source again, with flags that never hide its mask. */
static const Side label_side = {"source pixels", "label flags", NULL, NULL};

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

static void add_labels(VsPictures *pictures, const VsSettings *settings, const VsTrainingData *data)
{
    VsGraph *graph = pictures->source->graph;
    const gboolean all_labelled = data->lessons.count == data->target.count;

    pictures->source_labels = decode(graph, settings, &label_side, data->label_classes);
    if (data->lessons.count == 0)
        return;
    pictures->lesson = all_labelled ? pictures->target : decode(graph, settings, &lesson_side, 0);
    pictures->lesson_labels =
        decode(graph, settings, all_labelled ? &target_side : &lesson_side, data->label_classes);
}

VsPictures vs_loader_pictures(VsGraph *graph, const VsSettings *settings,
                              const VsTrainingData *data)
{
    VsPictures pictures = {.source = decode(graph, settings, &source_side, 0)};

    pictures.target = decode(graph, settings, &target_side, 0);
    if (data->shared_classes > 0) {
        pictures.source_classes = decode(graph, settings, &source_side, data->shared_classes);
        pictures.target_classes = decode(graph, settings, &target_side, data->shared_classes);
    }
    if (vs_settings_uses(settings, "lambda_mask"))
        add_labels(&pictures, settings, data);
    if (vs_settings_need_clean_frames(settings))
        pictures.clean = decode(graph, settings, &clean_side, 0);
    return pictures;
}

int vs_loader_classes(const VsTrainingData *data)
{
    return MAX(data->shared_classes, data->label_classes);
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
    if (vs_settings_uses(settings, "lambda_mask") && data->lessons.count > 0 &&
        data->lessons.count < data->target.count)
        loader->extras[loader->extra_count++] = (Extra){&loader->data.lessons, &lesson_side};
    if (vs_settings_need_clean_frames(settings))
        loader->extras[loader->extra_count++] = (Extra){&loader->data.clean, &clean_side};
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
        vs_loader_classes(&loader->data), loader->backend->frame_cache_bytes);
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

static VsFrameId random_frame(const VsLoader *loader, const VsDomain *domain, const Side *side,
                              guint64 sample)
{
    VsRandom random = vs_random_stream(loader->seed, sample, side->frame);

    return (VsFrameId){domain, vs_random_below(&random, domain->count)};
}

static VsFrameId target_frame(const VsLoader *loader, guint64 sample)
{
    return random_frame(loader, &loader->data.target, &target_side, sample);
}

static VsFrameId extra_frame(const VsLoader *loader, int extra, guint64 sample)
{
    return random_frame(loader, loader->extras[extra].domain, loader->extras[extra].side, sample);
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
            for (int i = 0; i < loader->extra_count; i++)
                vs_frame_cache_request(loader->cache, extra_frame(loader, i, sample));
        }
    }
}

/* A random window, which the device mirrors half of the time. */
static VsCrop random_crop(const VsLoader *loader, const VsCachedFrame *frame, guint64 sample,
                          const Side *side)
{
    VsRandom random = vs_random_stream(loader->seed, sample, side->crop);
    const VsSize size = loader->size;
    const int left = (int)vs_random_below(&random, (guint32)(frame->size.width - size.width + 1));
    const int top = (int)vs_random_below(&random, (guint32)(frame->size.height - size.height + 1));

    return (VsCrop){frame, {left, top, size.width, size.height}, vs_random_below(&random, 2) == 1};
}

static void put_flags(VsProgram *program, int item, const Side *side, VsCrop crop, guint32 more)
{
    guint32 *flags = vs_program_input(program, side->flags);

    if (flags)
        flags[item] = more | (crop.mirrored ? VS_DECODE_MIRRORED : 0);
}

static void put_crop(VsProgram *program, int item, const Side *side, VsCrop crop, guint32 flags)
{
    const VsBox box = crop.box;
    guint32 *pixels = vs_program_input(program, side->pixels);

    put_flags(program, item, side, crop, flags);
    for (gsize y = 0; pixels && y < (gsize)box.height; y++) {
        memcpy(pixels + ((((gsize)item * box.height) + y) * box.width),
               crop.frame->pixels + ((box.y + y) * crop.frame->size.width) + box.x,
               box.width * sizeof *pixels);
    }
}

void vs_loader_show(VsProgram *program, int item, VsCrop source, VsCrop target)
{
    /* A mask on one side alone would tell the discriminator which picture is real. */
    const guint32 flags =
        source.frame->labelled && target.frame->labelled ? 0 : VS_DECODE_UNLABELLED;

    put_crop(program, item, &source_side, source, flags);
    put_crop(program, item, &target_side, target, flags);
    put_flags(program, item, &label_side, source, 0);
}

void vs_loader_show_clean(VsProgram *program, int item, VsCrop clean)
{
    put_crop(program, item, &clean_side, clean, 0);
}

static gboolean fill_item(VsLoader *loader, int step, int item, VsProgram *program, GError **error)
{
    const guint64 sample = sample_of(loader, step, item);
    g_autoptr(VsCachedFrame) x =
        vs_frame_cache_take(loader->cache, source_frame(loader, sample), error);
    g_autoptr(VsCachedFrame) y =
        x ? vs_frame_cache_take(loader->cache, target_frame(loader, sample), error) : NULL;

    if (!y)
        return FALSE;
    vs_loader_show(program, item, random_crop(loader, x, sample, &source_side),
                   random_crop(loader, y, sample, &target_side));
    for (int i = 0; i < loader->extra_count; i++) {
        const Side *side = loader->extras[i].side;
        g_autoptr(VsCachedFrame) frame =
            vs_frame_cache_take(loader->cache, extra_frame(loader, i, sample), error);

        if (!frame)
            return FALSE;
        put_crop(program, item, side, random_crop(loader, frame, sample, side), 0);
    }
    return TRUE;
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
