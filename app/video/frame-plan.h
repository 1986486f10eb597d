/* The frames that a selection picks, before any of them is decoded. */
#pragma once

#include "app/video/selection.h"

typedef struct {
    const VsClip *clip;
    GArray *numbers;   /* guint, rising */
    VsBox box;         /* the part of each frame that is kept */
    gboolean exact;    /* the user named these frames, so none is dropped as a duplicate */
    gboolean screened; /* frames that seem to be out of the body are withheld */
} VsPick;

typedef struct {
    VsSelection *selection; /* with its footage */
    GArray *picks;          /* a VsPick for each clip */
    guint64 total;          /* frames in the videos */
    guint frames;           /* at most so many are left once they have been looked at */
    guint64 bytes;          /* an estimate for all of them as PNGs */
    GPtrArray *problems;    /* VsProblem, those of the footage too */
} VsFramePlan;

/* `selection` has its footage. It may pick nothing. */
VsFramePlan *vs_frame_plan_new(const VsSelection *selection, GError **error);
void vs_frame_plan_free(VsFramePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsFramePlan, vs_frame_plan_free)

/* A sentence for the user: how many frames, and how much of the disk. */
char *vs_frame_plan_text(const VsFramePlan *plan);
/* Fails if the plan picks nothing, or `bytes` do not fit on the disk of `path`, which need not
 * exist yet. */
gboolean vs_frame_plan_check(const VsFramePlan *plan, guint64 bytes, const char *path,
                             GError **error);
