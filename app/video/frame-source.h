/* Decodes the frames of a plan in order, cleans them, and says which are to be dropped. */
#pragma once

#include "app/video/frame-plan.h"

typedef enum {
    VS_FATE_KEPT,
    VS_FATE_DAMAGED,
    VS_FATE_BLANK,
    VS_FATE_OUT_OF_BODY,
    VS_FATE_DUPLICATE,
    VS_FATE_COUNT,
} VsFate;

typedef struct {
    const VsPick *pick;
    guint index;  /* among the pick's numbers */
    guint number; /* in its video */
    VsFate fate;
    VsImage *image; /* NULL unless it is kept */
} VsVideoFrame;

void vs_video_frame_clear(VsVideoFrame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsVideoFrame, vs_video_frame_clear)

typedef struct VsFrameSource VsFrameSource;

/* `plan` must outlive it, and is told of damaged frames. */
VsFrameSource *vs_frame_source_new(VsFramePlan *plan);
void vs_frame_source_free(VsFrameSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsFrameSource, vs_frame_source_free)

/* Call it once for each frame of the plan, from any threads. After a failure, all calls fail. */
gboolean vs_frame_source_next(VsFrameSource *source, VsVideoFrame *frame, GError **error);
/* Afterwards: how many frames met each VsFate. Fails if none was kept. */
gboolean vs_frame_source_tally(const VsFrameSource *source, guint *fates, GError **error);
