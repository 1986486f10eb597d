/* Burnt-in text in pictures that were cut from videos. Frames of one dataset, group and size are
 * taken for one video. Both searches read a few frames of each, on all cores; once cancelled, they
 * find nothing more. */
#pragma once

#include "app/datasets/dataset.h"

#include <gio/gio.h>

typedef struct VsFrameText VsFrameText;

/* `frames` holds VsFrame, which must outlive the result. */
VsFrameText *vs_frame_text_find(const GPtrArray *frames, GCancellable *cancellable);
void vs_frame_text_free(VsFrameText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsFrameText, vs_frame_text_free)

/* As vs_frame_read_image(), with the text painted out. Fails if its video could not be searched. */
VsImage *vs_frame_text_read_masked(const VsFrameText *text, const VsFrame *frame, GError **error);
/* The same for any picture of the frame, of its size. `image` stays as it is. */
VsImage *vs_frame_text_mask(const VsFrameText *text, const VsFrame *frame, const VsImage *image,
                            GError **error);

/* Shrinks the view of each frame so that no text is learned. */
void vs_frames_avoid_text(GPtrArray *frames, GCancellable *cancellable);
