/* What stays the same through the frames of one video: dark bars and burnt-in text. */
#pragma once

#include "engine/base/image.h"

/* How many frames to look at. They should be spread over the video. */
enum { VS_BACKDROP_SAMPLES = 15 };

typedef struct {
    VsBox picture; /* what the bars leave, in even sizes if there are any */
    GArray *text;  /* VsBox, none touching another */
} VsBackdrop;

/* A frame as vs_backdrop_find() wants it, which is smaller only if it is very large. */
VsImage *vs_backdrop_sample(VsImage *frame, GError **error);
/* From up to VS_BACKDROP_SAMPLES of those, of frames of `size`. With none, it finds nothing. */
gboolean vs_backdrop_find(VsBackdrop *backdrop, const GPtrArray *samples, VsSize size,
                          GError **error);
void vs_backdrop_clear(VsBackdrop *backdrop);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsBackdrop, vs_backdrop_clear)
