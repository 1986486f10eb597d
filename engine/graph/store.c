#include "engine/graph/store.h"

#include "engine/base/error.h"
#include "engine/base/random.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void entry_free(gpointer data)
{
    VsEntry *entry = data;

    g_free(entry->name);
    g_free(entry);
}

VsStore *vs_store_new(VsBackend *backend, guint64 seed)
{
    VsStore *store = g_new(VsStore, 1);

    *store = (VsStore){
        .backend = backend,
        .seed = seed,
        .blocks = g_ptr_array_new(),
        .entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free),
        .version = 1,
    };
    return store;
}

void vs_store_free(VsStore *store)
{
    for (guint i = 0; i < store->blocks->len; i++) {
        VsBlock *block = store->blocks->pdata[i];

        if (block->data)
            store->backend->release(store->backend, block->data, block->count * sizeof(float));
        g_ptr_array_unref(block->entries);
        g_free(block->name);
        g_free(block);
    }
    g_ptr_array_unref(store->blocks);
    g_hash_table_unref(store->entries);
    g_free(store);
}

VsBlock *vs_store_block(const VsStore *store, const char *name)
{
    for (guint i = 0; i < store->blocks->len; i++) {
        VsBlock *block = store->blocks->pdata[i];

        if (g_str_equal(block->name, name))
            return block;
    }
    return NULL;
}

static VsEntry *declare(VsStore *store, const char *name, VsStateSpec spec)
{
    VsEntry *entry = g_hash_table_lookup(store->entries, name);

    if (entry) {
        g_assert(vs_shape_equal(entry->spec.shape, spec.shape));
        return entry;
    }

    const gsize block_length = strcspn(name, ".");
    g_autofree char *block_name = g_strndup(name, block_length);
    VsBlock *block = vs_store_block(store, block_name);

    if (!block) {
        block = g_new(VsBlock, 1);
        *block = (VsBlock){.name = g_steal_pointer(&block_name), .entries = g_ptr_array_new()};
        g_ptr_array_add(store->blocks, block);
    }
    g_assert(!block->sealed && name[block_length] == '.');

    entry = g_new(VsEntry, 1);
    *entry =
        (VsEntry){.name = g_strdup(name), .spec = spec, .block = block, .offset = block->count};
    entry->key = entry->name + block_length + 1;
    entry->stream = entry->name;
    block->count += vs_round_up(vs_shape_count(spec.shape), VS_BLOCK_ALIGNMENT);
    g_ptr_array_add(block->entries, entry);
    g_hash_table_insert(store->entries, entry->name, entry);
    return entry;
}

const VsEntry *vs_store_declare(VsStore *store, const char *name, VsStateSpec spec)
{
    return declare(store, name, spec);
}

VsBlock *vs_store_mirror(VsStore *store, VsBlock *block, const char *suffix, gboolean same_start)
{
    g_autofree char *mirror_name = g_strjoin("_", block->name, suffix, NULL);

    block->sealed = TRUE;
    for (guint i = 0; i < block->entries->len; i++) {
        const VsEntry *original = block->entries->pdata[i];
        g_autofree char *name = g_strjoin(".", mirror_name, original->key, NULL);
        VsStateSpec spec = original->spec;

        if (!same_start)
            spec.fill = VS_FILL_ZERO;
        declare(store, name, spec)->stream = original->stream;
    }
    return vs_store_block(store, mirror_name);
}

static float *host_buffer(gsize count, GError **error)
{
    float *buffer = g_try_new0(float, count);

    if (!buffer)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for the network’s weights"));
    return buffer;
}

static void fill_entry(const VsStore *store, const VsEntry *entry, float *values)
{
    const VsStateSpec *spec = &entry->spec;
    VsRandom random = vs_random_stream(store->seed, 0, entry->stream);

    for (gsize i = 0; spec->fill != VS_FILL_ZERO && i < vs_shape_count(spec->shape); i++) {
        if (spec->fill == VS_FILL_ONE)
            values[i] = 1.0F;
        else if (spec->fill == VS_FILL_NORMAL)
            values[i] = spec->spread * vs_random_normal(&random);
        else
            values[i] = spec->spread * ((2.0F * vs_random_uniform(&random)) - 1.0F);
    }
}

static gboolean set_block(VsStore *store, VsBlock *block, const float *values, GError **error)
{
    VsBackend *backend = store->backend;
    const gsize bytes = block->count * sizeof(float);

    block->sealed = TRUE;
    if (!block->data)
        block->data = backend->allocate(backend, bytes, error);
    store->version++;
    return block->data && backend->upload(backend, block->data, values, bytes, error);
}

static gboolean start_block(VsStore *store, VsBlock *block, GError **error)
{
    float *values = host_buffer(block->count, error);

    for (guint i = 0; values && i < block->entries->len; i++) {
        const VsEntry *entry = block->entries->pdata[i];

        fill_entry(store, entry, values + entry->offset);
    }

    const gboolean started = values && set_block(store, block, values, error);

    g_free(values);
    return started;
}

gboolean vs_store_allocate(VsStore *store, GError **error)
{
    for (guint i = 0; i < store->blocks->len; i++) {
        VsBlock *block = store->blocks->pdata[i];

        if (!block->data && !start_block(store, block, error))
            return FALSE;
    }
    return TRUE;
}

gsize vs_store_bytes_needed(const VsStore *store)
{
    gsize bytes = 0;

    for (guint i = 0; i < store->blocks->len; i++) {
        const VsBlock *block = store->blocks->pdata[i];

        bytes += block->data ? 0 : block->count * sizeof(float);
    }
    return bytes;
}

/* Returns the rank. */
static int stored_dims(const VsStateSpec *spec, gint64 dims[4])
{
    if (spec->layout == VS_LAYOUT_TOKENS) {
        dims[0] = 1;
        dims[1] = spec->shape.n;
        dims[2] = spec->shape.c;
        return 3;
    }
    dims[0] = spec->layout == VS_LAYOUT_VECTOR ? spec->shape.c : spec->shape.n;
    dims[1] = spec->shape.c;
    dims[2] = spec->shape.h;
    dims[3] = spec->shape.w;
    if (spec->layout == VS_LAYOUT_FILTER)
        return 4;
    return spec->layout == VS_LAYOUT_MATRIX ? 2 : 1;
}

static void transpose_each(const float *in, float *out, gsize count, gsize rows, gsize columns)
{
    for (gsize start = 0; start < count; start += rows * columns) {
        for (gsize row = 0; row < rows; row++) {
            for (gsize column = 0; column < columns; column++)
                out[start + (column * rows) + row] = in[start + (row * columns) + column];
        }
    }
}

gboolean vs_store_save(VsStore *store, const VsBlock *block, const char *prefix, VsTensorSet *set,
                       GError **error)
{
    g_autofree float *values = host_buffer(block->count, error);

    if (!values || !store->backend->download(store->backend, values, block->data,
                                             block->count * sizeof(float), error))
        return FALSE;
    for (guint i = 0; i < block->entries->len; i++) {
        const VsEntry *entry = block->entries->pdata[i];
        const VsShape shape = entry->spec.shape;
        g_autofree char *name = g_strconcat(prefix, entry->key, NULL);
        gint64 dims[4];
        const int rank = stored_dims(&entry->spec, dims);
        VsTensor *tensor = vs_tensor_set_add(set, name, rank, dims, error);

        if (!tensor)
            return FALSE;
        transpose_each(values + entry->offset, tensor->data, tensor->count,
                       (gsize)shape.h * (gsize)shape.w, (gsize)shape.c);
    }
    return TRUE;
}

static gboolean read_entry(const VsEntry *entry, const char *name, const VsTensorSet *set,
                           float *values, GError **error)
{
    const VsTensor *tensor = vs_tensor_set_find(set, name);
    const VsShape shape = entry->spec.shape;
    gint64 dims[4];
    const int rank = stored_dims(&entry->spec, dims);

    if (!tensor)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” is missing"), name);
    if (tensor->rank != rank || memcmp(tensor->dims, dims, (gsize)rank * sizeof *dims) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” has the wrong shape"), name);
    for (gsize i = 0; i < tensor->count; i++) {
        if (!isfinite(tensor->data[i]))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The tensor “%s” holds values that are not finite"), name);
    }
    transpose_each(tensor->data, values, tensor->count, (gsize)shape.c,
                   (gsize)shape.h * (gsize)shape.w);
    return TRUE;
}

gboolean vs_store_load(VsStore *store, VsBlock *block, const char *prefix, const VsTensorSet *set,
                       GError **error)
{
    float *values = host_buffer(block->count, error);
    gboolean read = values != NULL;

    for (guint i = 0; read && i < block->entries->len; i++) {
        const VsEntry *entry = block->entries->pdata[i];
        g_autofree char *name = g_strconcat(prefix, entry->key, NULL);

        read = read_entry(entry, name, set, values + entry->offset, error);
    }

    const gboolean loaded = read && set_block(store, block, values, error);

    g_free(values);
    return loaded;
}
