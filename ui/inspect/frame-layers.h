/* A frame at full size, with all that the Inspect page lays over it. */
#pragma once

#include "ui/model/frame-list.h"
#include "ui/pictures/overlay.h"

typedef struct {
    VsFrameItem *item;
    VsImage *image;
    GdkTexture *picture;
    VsMask *mask;       /* NULL if it has none, as is all below */
    GPtrArray *classes; /* the VsClass that the mask holds, without ignored ones */
    GdkTexture *overlays[VS_OVERLAY_COUNT];
} VsFrameLayers;

/* Fills a VsFrameLayers from its `item`, on a worker. What was read before a failure stays. */
gboolean vs_frame_layers_read(gpointer request, GError **error);
void vs_frame_layers_clear(gpointer request);
