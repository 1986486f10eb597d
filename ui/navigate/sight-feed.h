/* Depth and place for the translation that is shown, and for the next. Nothing here waits.
 *
 *   "changed"   void (VsSightFeed *)
 *   "note"      void (VsSightFeed *, const char *)   a sentence for the user */
#pragma once

#include "app/navigate/sight.h"
#include "ui/inspect/frame-feed.h"

#define VS_TYPE_SIGHT_FEED (vs_sight_feed_get_type())
G_DECLARE_FINAL_TYPE(VsSightFeed, vs_sight_feed, VS, SIGHT_FEED, GObject)

/* It lasts until the feed is next called, or says "changed". */
typedef struct {
    VsJob *job;                                            /* keeps `sight` alive */
    const VsSight *sight;                                  /* NULL if the job failed */
    GdkTexture *depth, *depth_error, *retrieved, *partner; /* those that there are */
} VsFedSight;

VsSightFeed *vs_sight_feed_new(VsEngine *engine, const char *project_folder);

/* Either may be NULL, or lack its translation. */
void vs_sight_feed_want(VsSightFeed *self, const VsFedFrame *shown, const VsFedFrame *next);
/* After the depth network has changed. */
void vs_sight_feed_renew(VsSightFeed *self);

/* NULL until it is there. While a frame is translated anew, it is that of the translation before.
 */
const VsFedSight *vs_sight_feed_get(VsSightFeed *self);
gboolean vs_sight_feed_has_next(VsSightFeed *self);
/* What is being waited for, or NULL. */
const char *vs_sight_feed_activity(VsSightFeed *self);
