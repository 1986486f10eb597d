/* All state that outlives a step: weights, Adam's moments, spectral vectors. Graphs share it, and a
 * checkpoint is a copy of it.
 *
 * The part of a name before the first dot is its block. A block is one flat f32 buffer, so that an
 * optimiser passes over it once. */
#pragma once

#include "engine/backends/backend.h"
#include "engine/base/tensor-set.h"

/* How PyTorch stores a tensor that is [n, h, w, c] here. */
typedef enum {
    VS_LAYOUT_VECTOR, /* [c] */
    VS_LAYOUT_MATRIX, /* [n, c] */
    VS_LAYOUT_TOKENS, /* [1, n, c] */
    VS_LAYOUT_FILTER, /* [n, c, h, w] */
} VsLayout;

typedef enum { VS_FILL_ZERO, VS_FILL_ONE, VS_FILL_NORMAL, VS_FILL_UNIFORM } VsFill;

typedef struct {
    VsShape shape;
    VsLayout layout;
    VsFill fill;
    float spread; /* the standard deviation, or the bound */
} VsStateSpec;

typedef struct VsBlock VsBlock;

typedef struct {
    char *name;
    const char *key;    /* the name without its block */
    const char *stream; /* names the random numbers that fill it */
    VsStateSpec spec;
    VsBlock *block;
    gsize offset; /* in elements */
} VsEntry;

/* Entries start, and blocks end, on multiples of this many elements. The gaps stay zero. */
enum { VS_BLOCK_ALIGNMENT = 64 };

struct VsBlock {
    char *name;
    GPtrArray *entries;
    gsize count;
    gboolean sealed; /* something depends on its size, so it takes no more entries */
    float *data;     /* on the device; NULL until allocated */
};

typedef struct {
    VsBackend *backend;
    guint64 seed;
    GPtrArray *blocks;
    GHashTable *entries;
    guint64 version; /* rises whenever the values may have changed */
} VsStore;

VsStore *vs_store_new(VsBackend *backend, guint64 seed);
void vs_store_free(VsStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsStore, vs_store_free)

/* Finds the entry, or adds it. */
const VsEntry *vs_store_declare(VsStore *store, const char *name, VsStateSpec spec);
/* NULL if there is none. */
VsBlock *vs_store_block(const VsStore *store, const char *name);
/* Finds or adds the block "BLOCK_SUFFIX", laid out as `block`: zeros, or the same first values. */
VsBlock *vs_store_mirror(VsStore *store, VsBlock *block, const char *suffix, gboolean same_start);

/* Gives memory and first values to the blocks that have none. */
gboolean vs_store_allocate(VsStore *store, GError **error);
/* What that would take. */
gsize vs_store_bytes_needed(const VsStore *store);

/* Both name a block's tensors `prefix` + key, and convert from or to PyTorch's layout. A tensor
 * that is missing, misshapen or not finite fails with VS_ERROR_BAD_INPUT, and leaves the block as
 * it was. */
gboolean vs_store_save(VsStore *store, const VsBlock *block, const char *prefix, VsTensorSet *set,
                       GError **error);
gboolean vs_store_load(VsStore *store, VsBlock *block, const char *prefix, const VsTensorSet *set,
                       GError **error);
