/* Training frames, decoded and scaled on other threads, and kept as far as a budget allows. Call it
 * from one thread. */
#pragma once

#include "engine/train/data.h"

typedef struct VsFrameCache VsFrameCache;

typedef struct {
    const VsDomain *domain;
    guint index;
} VsFrameId;

/* A frame's box is scaled, with its shape kept, until it just covers `size`. */
VsFrameCache *vs_frame_cache_new(VsSize size, gboolean with_masks);
void vs_frame_cache_free(VsFrameCache *cache);

/* Starts reading a frame that is not there yet. */
void vs_frame_cache_request(VsFrameCache *cache, VsFrameId id);
/* Waits for it. The caller gets references to the image and to the mask, which may be NULL. */
gboolean vs_frame_cache_take(VsFrameCache *cache, VsFrameId id, VsImage **image, VsMask **mask,
                             GError **error);
