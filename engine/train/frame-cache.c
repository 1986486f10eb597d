#include "engine/train/frame-cache.h"

#include "engine/base/resize.h"
#include "engine/base/scale.h"

/* Frames come in random order, so keeping the first that fit serves as well as any eviction. */
enum { BUDGET_BYTES = 256 << 20 };
enum { READERS = 2 };

typedef struct {
    VsFrameId id;
    VsImage *image;
    VsMask *mask;
    GError *error;
    gboolean done; /* under the cache's lock */
    gboolean kept;
} Slot;

struct VsFrameCache {
    VsSize size;
    gboolean with_masks;
    GHashTable *slots; /* VsFrameId to Slot */
    gsize kept_bytes;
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

static void slot_free(gpointer data)
{
    Slot *slot = data;

    g_clear_pointer(&slot->image, vs_image_unref);
    g_clear_pointer(&slot->mask, vs_mask_unref);
    g_clear_error(&slot->error);
    g_free(slot);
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

    slot->image = vs_image_resize(image, &frame.box, size, &slot->error);
    if (slot->image && mask && cache->with_masks)
        slot->mask = vs_mask_resize(mask, &frame.box, size, &slot->error);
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

VsFrameCache *vs_frame_cache_new(VsSize size, gboolean with_masks)
{
    VsFrameCache *cache = g_new0(VsFrameCache, 1);

    cache->size = size;
    cache->with_masks = with_masks;
    cache->slots = g_hash_table_new_full(id_hash, id_equal, NULL, slot_free);
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->finished);
    cache->readers = g_thread_pool_new(run_reader, cache, READERS, FALSE, NULL);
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

static void keep_if_it_fits(VsFrameCache *cache, Slot *slot)
{
    const gsize pixels = (gsize)slot->image->width * (gsize)slot->image->height;
    const gsize bytes = pixels * (3 + (slot->mask ? sizeof *slot->mask->values : 0));

    if (!slot->kept && cache->kept_bytes + bytes <= BUDGET_BYTES) {
        cache->kept_bytes += bytes;
        slot->kept = TRUE;
    }
}

gboolean vs_frame_cache_take(VsFrameCache *cache, VsFrameId id, VsImage **image, VsMask **mask,
                             GError **error)
{
    vs_frame_cache_request(cache, id);

    Slot *slot = g_hash_table_lookup(cache->slots, &id);

    g_mutex_lock(&cache->lock);
    while (!slot->done)
        g_cond_wait(&cache->finished, &cache->lock);
    g_mutex_unlock(&cache->lock);

    const gboolean read = !slot->error;

    if (read) {
        *image = vs_image_ref(slot->image);
        *mask = slot->mask ? vs_mask_ref(slot->mask) : NULL;
        keep_if_it_fits(cache, slot);
    } else {
        g_propagate_error(error, g_steal_pointer(&slot->error));
    }
    if (!slot->kept)
        g_hash_table_remove(cache->slots, &id);
    return read;
}
