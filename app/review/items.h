/* Makes a review's items from draws: it translates, keeps the pictures, and stores what is shown.
 */
#pragma once

#include "app/jobs/job.h"
#include "app/review/draw.h"
#include "app/video/frame-text.h"

typedef struct {
    VsJob *job;
    const VsTeam *team;
    const char *project;
    VsReview *review;
    guint threads;
    VsSize common_size;      /* only where real and generated pictures are mixed */
    const VsFrameText *text; /* only where real frames are shown */
    /* The draws that could not be shown, and why the first could not. */
    guint skipped;
    GError *cause;
} VsItemMaker;

/* Adds an item to the review for each of the first `wanted` of `draws` that can be shown. */
gboolean vs_items_add(VsItemMaker *maker, const GArray *draws, guint wanted, GError **error);
