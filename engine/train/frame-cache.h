/* Training frames, decoded and scaled on other threads, and kept as far as a budget allows. Call it
 * from one thread. */
#pragma once

#include "engine/train/data.h"

typedef struct VsFrameCache VsFrameCache;

typedef struct {
    const VsDomain *domain;
    guint index;
} VsFrameId;

enum { VS_NO_CLASS = 255 };

/* Pixels as vs_decode_colors() takes them. */
typedef struct {
    VsSize size;
    gboolean labelled;
    guint32 pixels[];
} VsCachedFrame;

/* `mask` may be NULL. Its values from `classes` up become VS_NO_CLASS. */
VsCachedFrame *vs_cached_frame_new(const VsImage *image, const VsMask *mask, int classes);
void vs_cached_frame_unref(VsCachedFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCachedFrame, vs_cached_frame_unref)

/* A frame's box is scaled, with its shape kept, until it just covers `size`. Mask values from
 * `classes` up are no class. */
VsFrameCache *vs_frame_cache_new(VsSize size, int classes, gsize budget_bytes);
void vs_frame_cache_free(VsFrameCache *cache);

/* Starts reading a frame that is not there yet. */
void vs_frame_cache_request(VsFrameCache *cache, VsFrameId id);
/* Waits for it. */
VsCachedFrame *vs_frame_cache_take(VsFrameCache *cache, VsFrameId id, GError **error);
