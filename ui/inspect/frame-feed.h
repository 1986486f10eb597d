/* Gets all that the Inspect page shows of a frame, and then of the frames on either side, so that a
 * step to one of them waits for nothing.
 *
 *   "changed"   void (VsFrameFeed *)   there is more or less of the frame that is shown
 *   "ahead"     void (VsFrameFeed *)   there is more of a frame beside it */
#pragma once

#include "app/distortion/scores.h"
#include "engine/corrupt/corrupt.h"
#include "ui/inspect/frame-layers.h"

#define VS_TYPE_FRAME_FEED (vs_frame_feed_get_type())
G_DECLARE_FINAL_TYPE(VsFrameFeed, vs_frame_feed, VS, FRAME_FEED, GObject)

typedef struct {
    VsFrameLayers layers;
    VsFrameLayers edited; /* only a mask: that of the newest translation, if it is edited */
    VsImage *translated;
    GdkTexture *translation;         /* NULL until it is there */
    GdkTexture *corrupted, *cleaned; /* come with it, if there are such */
    char *identity;                  /* of the translations that it is one of */
    VsDistortion *maps; /* NULL unless the frame has a score, or had one before an edit */
    char *failure;
} VsFedFrame;

VsFrameFeed *vs_frame_feed_new(VsEngine *engine);

/* `identity` is that of the newest translations, or NULL while it is unknown. */
void vs_frame_feed_set_run(VsFrameFeed *self, const char *run_folder, VsDomainKind source, int step,
                           const char *identity);
/* What the model gets of each frame, as in VsInspectRequest. */
void vs_frame_feed_set_input(VsFrameFeed *self, const VsCorruptions *corruptions, gboolean in_view);
/* Either may be NULL. */
void vs_frame_feed_set_scores(VsFrameFeed *self, VsBasis *basis, VsScores *scores);
/* Shows the VsFrameItem at `position`, if there is one. */
void vs_frame_feed_show(VsFrameFeed *self, GListModel *frames, guint position);

/* NULL while the frame's files are being read. It lasts until the next call to the feed, or turn
 * of the main loop. */
const VsFedFrame *vs_frame_feed_get(VsFrameFeed *self);
/* The same for the frame before (-1) or after (1) it. */
const VsFedFrame *vs_frame_feed_peek(VsFrameFeed *self, int way);
/* The folder of the run whose translations it has, or NULL. */
const char *vs_frame_feed_get_run(VsFrameFeed *self);
gboolean vs_frame_feed_is_translating(VsFrameFeed *self);
/* Whether a step to the next frame would show all of it at once. */
gboolean vs_frame_feed_has_next(VsFrameFeed *self);
