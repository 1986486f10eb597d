/* In the direction to-virtual, every column gets marks for each frame, and the tables are made of
 * those. */
#pragma once

#include "app/evaluate/viewer.h"

typedef enum {
    VS_MARK_SSIM,
    VS_MARK_PSNR,
    VS_MARK_ABS_REL,
    VS_MARK_SQ_REL,
    VS_MARK_RMSE,
    VS_MARK_RECALL, /* 0 or 1 */
    VS_MARK_SHIFT,
    VS_MARK_COUNT,
} VsMark;

/* The Fréchet and the kernel distance. */
enum { VS_SLICE_DISTANCES = 2 };

/* Its columns are the contenders, and last the virtual frames themselves. */
struct VsMarks {
    guint columns, frames, slices;
    double *by_frame, *by_slice; /* NAN where there is none */
};

VsMarks *vs_marks_new(const VsEvaluation *evaluation);
void vs_marks_free(VsMarks *marks);

/* One for each case. Those of the next kind follow. */
static inline double *vs_marks_of(const VsMarks *marks, guint column, VsMark mark)
{
    return marks->by_frame + ((((gsize)column * VS_MARK_COUNT) + mark) * marks->frames);
}

static inline double *vs_slice_distances(const VsMarks *marks, guint column, guint slice)
{
    return marks->by_slice + ((((gsize)column * marks->slices) + slice) * VS_SLICE_DISTANCES);
}

/* Some kinds of mark in a row, which are given together. */
typedef struct {
    VsMark first;
    guint count;
} VsMarkRange;

/* As vs_result_recall() and vs_result_keep(). `identity` is of what marks, `of` of what is marked.
 */
gboolean vs_marks_recall(const VsEvaluation *evaluation, guint column, VsMarkRange range,
                         const char *identity, const char *of);
gboolean vs_marks_keep(const VsEvaluation *evaluation, guint column, VsMarkRange range,
                       const char *identity, const char *of, GError **error);

/* What marks pictures of the virtual look. */
typedef struct {
    VsMarkRange range;
    const char *identity; /* of all that they depend on, besides the cases and the picture */
    gboolean ceiling;     /* it marks the cases' partners too */
    /* On several threads at once. `marks` start as NAN. */
    gboolean (*mark)(gpointer data, const VsCase *one, const VsImage *image, VsBox view,
                     double *marks, GError **error);
    gpointer data;
    GDestroyNotify free_data;
} VsMarker;

void vs_add_marker(VsEvaluation *evaluation, GPtrArray *viewers, VsMarker marker);

/* Each adds its table without rows, and a marker unless the table says what is missing. */
void vs_add_paired_marker(VsEvaluation *evaluation, GPtrArray *viewers);
gboolean vs_add_depth_marker(VsEvaluation *evaluation, GPtrArray *viewers, GError **error);
gboolean vs_add_recall_marker(VsEvaluation *evaluation, GPtrArray *viewers, GError **error);
/* This one needs no translation, and marks at once. */
gboolean vs_mark_feature_shift(VsEvaluation *evaluation, GError **error);
/* Says how one of those tables was made, from `frames` of the cases. It takes `protocol`. */
void vs_marks_explain(const VsEvaluation *evaluation, VsScoreTable *table, guint frames,
                      char *protocol);
/* What the tables about corruptions lack, if there are none. */
const char *vs_no_corrupted_frames(void);
