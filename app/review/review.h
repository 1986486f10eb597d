/* A review as the project stores it, with its key: what each picture is. Reviewers never see this,
 * but only what desk.h gives them. A stored review never changes. */
#pragma once

#include "app/project/database.h"

/* Projects store these numbers. */
typedef enum {
    VS_REVIEW_QUALITY, /* one translation with its label */
    VS_REVIEW_REALISM, /* one picture: real or generated? */
    VS_REVIEW_COMPARE, /* two runs' translations of one frame: which is better? */
    VS_REVIEW_KIND_COUNT,
} VsReviewKind;

enum { VS_REVIEW_SIDES = 2, VS_REVIEW_MOST_ITEMS = 5000 };

/* "quality", "real-or-generated" or "which-is-better": for files and the command line. */
const char *vs_review_kind_name(VsReviewKind kind);
/* Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_review_kind_parse(const char *name, VsReviewKind *kind, GError **error);

static inline guint vs_review_kind_sides(VsReviewKind kind)
{
    return kind == VS_REVIEW_COMPARE ? 2 : 1;
}

/* A class in a picture's label. */
typedef struct {
    char *name;
    guint32 color; /* 0xRRGGBB */
    double x, y;   /* a place well inside it, for its name, in shares of the width and height */
} VsShownClass;

/* An empty array of VsShownClass, which frees their names. */
GArray *vs_shown_classes_new(void);

typedef struct {
    gint64 kept;    /* see kept.h; 0 for a real frame */
    char *run;      /* NULL for a real frame */
    char *identity; /* of the run's translations then; NULL for a real frame */
    int step;       /* of the run's checkpoint then; 0 if it has none */
    char *frame,
        *group;   /* a real frame's translation has "" for the first, so no report can tell it */
    double score; /* of distortion, if it was known then; else NaN */
    char *shown;  /* the object that reviewers see */
    char *label;  /* the object of the label that they see, or NULL: see VsBlindItem */
    char *label_digest; /* of the label as the project had it, or NULL */
    GArray *classes;    /* VsShownClass: those in the frame's label, even if that is not shown */
} VsReviewPicture;

typedef struct {
    guint first; /* the position of its first showing: its own, unless it is a repeat */
    VsReviewPicture sides[VS_REVIEW_SIDES]; /* left and right; a repeat has them swapped */
} VsReviewItem;

typedef struct {
    gint64 id; /* from 1, in order of making */
    char *uid; /* random, so that it tells this review from any other project's */
    VsReviewKind kind;
    gboolean worst_first; /* or else a random sample, which alone gives unbiased rates */
    guint64 seed;
    gint64 created; /* Unix time */
    GArray *items;  /* VsReviewItem, in the order of showing */
} VsReview;

/* With a fresh `uid`, and no items. */
VsReview *vs_review_new(VsReviewKind kind);
VsReview *vs_review_ref(VsReview *review);
void vs_review_unref(VsReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsReview, vs_review_unref)

static inline VsReviewItem *vs_review_item(const VsReview *review, guint position)
{
    return &g_array_index(review->items, VsReviewItem, position);
}

/* `copy` is zeroed. */
void vs_review_picture_copy(VsReviewPicture *copy, const VsReviewPicture *picture);
void vs_review_picture_clear(VsReviewPicture *picture);
/* Whether it is a real frame, or the translation of one. */
gboolean vs_review_picture_is_of_patient(const VsReviewPicture *picture);
/* Whether it is of runs in that direction. Each picture then has a real frame and its translation.
 */
gboolean vs_review_is_to_virtual(const VsReview *review);
/* Whether it shows patients. */
gboolean vs_review_has_real_frames(const VsReview *review);

/* Sets its `id`. */
void vs_review_store(VsDatabase *database, VsReview *review);
/* VsReview, oldest first. Check the database afterwards. */
GPtrArray *vs_reviews_load(VsDatabase *database);
/* One review in a transaction of its own. Fails with VS_ERROR_BAD_INPUT if there is no such. */
VsReview *vs_review_read(const char *project_folder, gint64 id, GError **error);
