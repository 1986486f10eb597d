#include "engine/train/frame-cache.h"

#include "engine/base/resize.h"
#include "engine/base/scale.h"

enum { MAX_READERS = 16 };

typedef struct {
    VsFrameId id;
    VsCachedFrame *frame;
    GError *error;
    gboolean done; /* under the cache's lock */
    gboolean kept;
} Slot;

struct VsFrameCache {
    VsSize size;
    int classes;
    GHashTable *slots; /* VsFrameId to Slot */
    gsize bytes_left;
    GThreadPool *readers;
    GMutex lock;
    GCond finished;
};

static guint id_hash(gconstpointer key)
{
    const VsFrameId *id = key;

    return g_direct_hash(id->domain) + id->index;
}

static gboolean id_equal(gconstpointer left, gconstpointer right)
{
    const VsFrameId *a = left;
    const VsFrameId *b = right;

    return a->domain == b->domain && a->index == b->index;
}

void vs_cached_frame_unref(VsCachedFrame *frame)
{
    g_atomic_rc_box_release(frame);
}

static void slot_free(gpointer data)
{
    Slot *slot = data;

    g_clear_pointer(&slot->frame, vs_cached_frame_unref);
    g_clear_error(&slot->error);
    g_free(slot);
}

VsCachedFrame *vs_cached_frame_new(const VsImage *image, const VsMask *mask, int classes)
{
    const gsize count = (gsize)image->width * (gsize)image->height;
    VsCachedFrame *frame = g_atomic_rc_box_alloc(sizeof *frame + (count * sizeof *frame->pixels));

    frame->size = (VsSize){image->width, image->height};
    frame->labelled = mask != NULL;
    for (gsize i = 0; i < count; i++) {
        const guint8 *color = image->pixels + (3 * i);
        const guint32 class =
            mask && mask->values[i] < (guint32)classes ? mask->values[i] : VS_NO_CLASS;

        frame->pixels[i] = (guint32)(color[0] | (color[1] << 8) | (color[2] << 16)) | (class << 24);
    }
    return frame;
}

static void read_frame(const VsFrameCache *cache, Slot *slot)
{
    const VsDomain *domain = slot->id.domain;
    VsTrainingFrame frame = {0};

    if (!domain->load(domain->data, slot->id.index, &frame, &slot->error))
        return;

    g_autoptr(VsImage) image = frame.image;
    g_autoptr(VsMask) mask = frame.mask;
    const VsSize size = vs_size_covering((VsSize){frame.box.width, frame.box.height}, cache->size);

    g_autoptr(VsImage) scaled = vs_image_resize(image, &frame.box, size, &slot->error);
    g_autoptr(VsMask) scaled_mask = scaled && mask && cache->classes > 0
                                        ? vs_mask_resize(mask, &frame.box, size, &slot->error)
                                        : NULL;

    if (scaled && !slot->error)
        slot->frame = vs_cached_frame_new(scaled, scaled_mask, cache->classes);
}

static void run_reader(gpointer slot, gpointer data)
{
    VsFrameCache *cache = data;

    read_frame(cache, slot);
    g_mutex_lock(&cache->lock);
    ((Slot *)slot)->done = TRUE;
    g_cond_signal(&cache->finished);
    g_mutex_unlock(&cache->lock);
}

VsFrameCache *vs_frame_cache_new(VsSize size, int classes, gsize budget_bytes)
{
    VsFrameCache *cache = g_new0(VsFrameCache, 1);

    cache->size = size;
    cache->classes = classes;
    cache->bytes_left = budget_bytes;
    cache->slots = g_hash_table_new_full(id_hash, id_equal, NULL, slot_free);
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->finished);
    cache->readers = g_thread_pool_new(run_reader, cache,
                                       (int)MIN(g_get_num_processors(), MAX_READERS), FALSE, NULL);
    return cache;
}

void vs_frame_cache_free(VsFrameCache *cache)
{
    g_thread_pool_free(cache->readers, TRUE, TRUE);
    g_hash_table_unref(cache->slots);
    g_cond_clear(&cache->finished);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

void vs_frame_cache_request(VsFrameCache *cache, VsFrameId id)
{
    if (g_hash_table_contains(cache->slots, &id))
        return;

    Slot *slot = g_new0(Slot, 1);

    slot->id = id;
    g_hash_table_insert(cache->slots, &slot->id, slot);
    g_thread_pool_push(cache->readers, slot, NULL);
}

/* Frames come in random order, so keeping the first that fit serves as well as any eviction. */
static void keep_if_it_fits(VsFrameCache *cache, Slot *slot)
{
    const gsize bytes = g_atomic_rc_box_get_size(slot->frame);

    if (!slot->kept && bytes <= cache->bytes_left) {
        cache->bytes_left -= bytes;
        slot->kept = TRUE;
    }
}

VsCachedFrame *vs_frame_cache_take(VsFrameCache *cache, VsFrameId id, GError **error)
{
    vs_frame_cache_request(cache, id);

    Slot *slot = g_hash_table_lookup(cache->slots, &id);

    g_mutex_lock(&cache->lock);
    while (!slot->done)
        g_cond_wait(&cache->finished, &cache->lock);
    g_mutex_unlock(&cache->lock);

    VsCachedFrame *frame = slot->frame ? g_atomic_rc_box_acquire(slot->frame) : NULL;

    if (frame)
        keep_if_it_fits(cache, slot);
    else
        g_propagate_error(error, g_steal_pointer(&slot->error));
    if (!slot->kept)
        g_hash_table_remove(cache->slots, &id);
    return frame;
}
