/* The frames that a figure is made from, and the videos that they belong to. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/numbering.h"

typedef struct {
    GPtrArray *frames; /* VsFrame */
    GPtrArray *videos; /* their groups' names, in order */
    guint *video_of;   /* for each frame, its place among those */
    guint available;   /* how many frames there were to choose from */
    gboolean learnt;   /* they are judged by, although a run has or may have learnt from them */
    char *digest;      /* once vs_sample_digest() has made it */
    GError *failure;   /* why that could not, if the evaluation goes on all the same */
} VsSample;

/* At most `limit` of `frames`, spread evenly over them. */
VsSample *vs_sample_new(const GPtrArray *frames, guint limit);
void vs_sample_free(VsSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSample, vs_sample_free)

/* The frames of a split that are not left out. */
GPtrArray *vs_frames_in_split(const VsDomainContent *content, VsSplit split);
/* Those that have a mask. */
GPtrArray *vs_frames_labelled(const GPtrArray *frames);

/* Of a sample that has frames. */
VsSplit vs_sample_split(const VsSample *sample);
/* Such as "73 frames of 10 videos (test split)". */
char *vs_sample_text(const VsSample *sample);
/* How many of its videos have the name of one that some of `frames` are from. */
guint vs_sample_shared_videos(const VsSample *sample, const GPtrArray *frames);

typedef VsMask *(*VsMaskReader)(gconstpointer data, const VsFrame *frame, GError **error);

/* Sets `digest` from the frames' files, boxes and videos, and from their masks as `read_mask`
 * gives them, unless that is NULL. */
gboolean vs_sample_digest(VsSample *sample, VsJob *job, VsMaskReader read_mask, gconstpointer data,
                          GError **error);

enum { VS_FRAME_PICTURE = 1, VS_FRAME_DEPTH = 2, VS_FRAME_POSE = 4, VS_FRAME_VIDEO = 8 };

/* Adds those `parts` of a frame. A file that cannot be read counts as such. */
void vs_checksum_add_frame(GChecksum *checksum, const VsFrame *frame, guint parts);
